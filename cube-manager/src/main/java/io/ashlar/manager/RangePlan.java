package io.ashlar.manager;

import io.ashlar.storage.catalog.PartitionRange;
import io.ashlar.storage.catalog.Segment;
import java.util.List;

/**
 * What becomes of a model's segments.
 *
 * @param kept those that stay, some with an open end closed
 * @param read the ranges to read from the source, in order; none overlaps another or a kept segment
 */
record RangePlan(List<Segment> kept, List<PartitionRange> read, List<String> warnings) {}
