package io.ashlar.testkit;

import java.nio.file.Path;

/** Small stores that a released version wrote, with their models and sources. Nothing may write to them. */
public final class StoredSamples {
    public static final Path FORMAT_1 = Path.of(System.getProperty("ashlar.home"), "testkit/samples/format-1");

    /** The location of a store that has every kind of column, dictionary and measure. */
    public static final String STORE = FORMAT_1.resolve("store").toString();

    private StoredSamples() {}
}
