package io.ashlar.storage.block;

import io.ashlar.schema.expr.SqlType;
import io.ashlar.storage.vector.Vector;

/** A few thousand rows, column by column, read in place. Thread-safe. */
public final class Block {
    public static final int MAX_ROWS = 4096;

    public int rows() {
        throw new UnsupportedOperationException();
    }

    /** Whether a column holds longs with no NULL, as codes always are. The methods on longs need that. */
    public boolean isPlainLongs(int column) {
        throw new UnsupportedOperationException();
    }

    /** A lower bound on a column's longs. */
    public long min(int column) {
        throw new UnsupportedOperationException();
    }

    public long max(int column) {
        throw new UnsupportedOperationException();
    }

    public long longAt(int column, int row) {
        throw new UnsupportedOperationException();
    }

    /** Unpacks the rows {@code [from, to)} into the start of {@code into}. */
    public void readLongs(int column, int from, int to, long[] into) {
        throw new UnsupportedOperationException();
    }

    /** Unpacks the first {@code count} of these rows into the start of {@code into}. */
    public void readLongs(int column, int[] rows, int count, long[] into) {
        throw new UnsupportedOperationException();
    }

    /** Any column, at the first {@code count} of these rows. An opaque value comes as a {@code ByteBuffer}. */
    public Vector read(int column, SqlType type, int[] rows, int count) {
        throw new UnsupportedOperationException();
    }
}
