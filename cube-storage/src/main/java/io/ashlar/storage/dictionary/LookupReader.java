package io.ashlar.storage.dictionary;

import io.ashlar.storage.vector.Vector;
import java.util.List;

/** Joins to a lookup snapshot, for builds and queries alike. Row number {@link #rows} stands for no match. Thread-safe. */
public final class LookupReader {
    public int rows() {
        throw new UnsupportedOperationException();
    }

    /** The row that each key finds. A key with a NULL finds none. Exact numbers match across types. */
    public Vector find(List<String> keyColumns, List<Vector> keys) {
        throw new UnsupportedOperationException();
    }

    /** For each code of a foreign key's dictionary, NULL's included, the row that it finds. Cached and shared. */
    public int[] rowsByCode(String keyColumn, Dictionary foreignKey) {
        throw new UnsupportedOperationException();
    }

    /** For each row, a column's code, and then NULL's code for no match. Cached and shared. */
    public int[] codesByRow(String column) {
        throw new UnsupportedOperationException();
    }

    public Dictionary dictionary(String column) {
        throw new UnsupportedOperationException();
    }
}
