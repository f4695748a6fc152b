package io.ashlar.cli.output;

/** A column of output. */
public record Heading(String label, Kind kind) {
    public enum Kind {
        TEXT,
        NUMBER,
        BOOLEAN
    }

    public static Heading text(String label) {
        return new Heading(label, Kind.TEXT);
    }

    public static Heading number(String label) {
        return new Heading(label, Kind.NUMBER);
    }
}
