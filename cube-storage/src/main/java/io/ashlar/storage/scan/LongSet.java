package io.ashlar.storage.scan;

import java.util.BitSet;

/** A set of codes, or of the longs of a plain column, as ascending closed ranges. It never holds a plain NULL. */
public final class LongSet {
    /** Empty when {@code first > last}. */
    public static LongSet range(long first, long last) {
        throw new UnsupportedOperationException();
    }

    /** In any order, repeats allowed. */
    public static LongSet of(long... members) {
        throw new UnsupportedOperationException();
    }

    public static LongSet of(BitSet members) {
        throw new UnsupportedOperationException();
    }

    public LongSet and(LongSet other) {
        throw new UnsupportedOperationException();
    }

    public LongSet or(LongSet other) {
        throw new UnsupportedOperationException();
    }

    public LongSet minus(LongSet other) {
        throw new UnsupportedOperationException();
    }

    public boolean contains(long value) {
        throw new UnsupportedOperationException();
    }

    public boolean containsAll(long first, long last) {
        throw new UnsupportedOperationException();
    }

    public int ranges() {
        throw new UnsupportedOperationException();
    }

    public long first(int range) {
        throw new UnsupportedOperationException();
    }

    public long last(int range) {
        throw new UnsupportedOperationException();
    }

    /** How many members, or {@code Long.MAX_VALUE} for more. */
    public long count() {
        throw new UnsupportedOperationException();
    }
}
