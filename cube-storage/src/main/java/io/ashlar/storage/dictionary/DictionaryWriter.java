package io.ashlar.storage.dictionary;

import io.ashlar.schema.expr.SqlType;
import io.ashlar.schema.star.Dimension;
import io.ashlar.storage.Store;
import io.ashlar.storage.catalog.DictionaryRef;
import io.ashlar.storage.vector.Vector;
import java.util.List;

/** Writes dictionaries. Ranges of values can be written in parallel, and joined afterwards. */
public final class DictionaryWriter {
    /** A stored run of sorted values. */
    public record Page(String blob, int size, String firstValue) {}

    private DictionaryWriter() {}

    /** Stores values that are ascending, distinct and not NULL. */
    public static DictionaryRef write(Store store, Vector values, Dimension.Encoding encoding) {
        throw new UnsupportedOperationException();
    }

    /** Stores one range of a large dictionary. */
    public static List<Page> writePages(Store store, Vector values, Dimension.Encoding encoding) {
        throw new UnsupportedOperationException();
    }

    /** Makes one dictionary of pages that are in order. */
    public static DictionaryRef join(Store store, SqlType type, List<Page> pages) {
        throw new UnsupportedOperationException();
    }
}
