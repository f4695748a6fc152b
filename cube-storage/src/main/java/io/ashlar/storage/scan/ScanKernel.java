package io.ashlar.storage.scan;

import io.ashlar.storage.QueryControl;
import io.ashlar.storage.aggregate.Aggregation;
import io.ashlar.storage.block.Block;

/** Filters and aggregates blocks. The local store, the coprocessor and the HBase client all run it. For one thread. */
public final class ScanKernel {
    public ScanKernel(ScanRequest request, int keyWidth, long expectedRows, QueryControl control) {}

    public void add(Block block) {
        throw new UnsupportedOperationException();
    }

    public Aggregation aggregation() {
        throw new UnsupportedOperationException();
    }
}
