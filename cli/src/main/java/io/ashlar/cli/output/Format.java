package io.ashlar.cli.output;

import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.Locale;

/** How rows are printed. */
public enum Format {
    TABLE,
    CSV,
    JSON;

    public RowWriter open(List<Heading> headings, Writer out) throws IOException {
        return switch (this) {
            case TABLE -> new TableWriter(headings, out);
            case CSV -> new CsvRowWriter(headings, out);
            case JSON -> new JsonWriter(headings, out);
        };
    }

    /** As it is typed, for help and completion. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
