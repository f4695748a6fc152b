package io.ashlar.manager;

import io.ashlar.storage.catalog.PartitionRange;
import io.ashlar.storage.catalog.Segment;
import java.util.List;

/**
 * What becomes of a model's segments. No two of the ranges here overlap.
 *
 * @param kept those that stay, some with an open end closed
 * @param read the ranges to read from the source, in order
 * @param updated segments of which only a part is read again
 */
record RangePlan(List<Segment> kept, List<PartitionRange> read, List<Drift.Update> updated, List<String> warnings) {
    RangePlan(List<Segment> kept, List<PartitionRange> read, List<String> warnings) {
        this(kept, read, List.of(), warnings);
    }
}
