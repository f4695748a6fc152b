package io.ashlar.storage.aggregate;

import io.ashlar.storage.QueryControl;
import io.ashlar.storage.vector.Batch;
import java.util.List;

/**
 * Groups rows and folds measures, for scans, merges, builds and SQL above the scans. For one thread.
 *
 * <p>A partial is a batch of the keys and then one state for each fold. A COUNT is never NULL; other states are NULL
 * for a group that had no value. An opaque state is a live object or its bytes in a {@code ByteBuffer}; either is
 * accepted, and neither is ever changed.
 */
public final class Aggregation {
    /** {@code expectedRows} is roughly how many rows will come, to choose between an array and a hash table. */
    public Aggregation(List<GroupKey> keys, List<Fold> folds, long expectedRows, QueryControl control) {}

    public void add(Batch rows) {
        throw new UnsupportedOperationException();
    }

    public void merge(Batch partial) {
        throw new UnsupportedOperationException();
    }

    public int groups() {
        throw new UnsupportedOperationException();
    }

    /** The partial of all that was added, in a repeatable order. With no keys it has one row, even over no input. */
    public Batch finish() {
        throw new UnsupportedOperationException();
    }
}
