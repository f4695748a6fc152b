package io.ashlar.storage.block;

/** What is known of a part's blocks without reading them. Thread-safe. */
public final class BlockIndex {
    public int blocks() {
        throw new UnsupportedOperationException();
    }

    public int keyWidth() {
        throw new UnsupportedOperationException();
    }

    public int rows(int block) {
        throw new UnsupportedOperationException();
    }

    /** One code of a block's first key. */
    public int firstKey(int block, int column) {
        throw new UnsupportedOperationException();
    }

    public int lastKey(int block, int column) {
        throw new UnsupportedOperationException();
    }

    /** The least long in a column of a block, NULLs aside; {@code Long.MIN_VALUE} where it holds objects. */
    public long min(int block, int column) {
        throw new UnsupportedOperationException();
    }

    public long max(int block, int column) {
        throw new UnsupportedOperationException();
    }
}
