package io.ashlar.storage.build;

import io.ashlar.storage.catalog.PartitionRange;
import io.ashlar.storage.catalog.Segment;
import java.util.List;

/**
 * One segment to make from stored ones. Only those with raw rows can be mixed with rows from the source.
 *
 * @param read ascending ranges whose rows come from the source, in place of those stored
 * @param added parts of the source whose rows in the range are added to those stored
 */
public record Blend(PartitionRange range, List<Segment> stored, List<PartitionRange> read, List<String> added) {
    public static Blend merge(PartitionRange range, List<Segment> stored) {
        return new Blend(range, stored, List.of(), List.of());
    }
}
