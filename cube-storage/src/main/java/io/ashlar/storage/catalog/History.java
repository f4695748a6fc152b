package io.ashlar.storage.catalog;

import io.ashlar.schema.star.Demand;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What one build of a model leaves for the next.
 *
 * @param described by table, a print of the declaration and the source from which its columns were taken
 * @param files the fact table's files as last surveyed, for the live star
 * @param dropped ranges that are not to be built again unasked
 * @param learned by cube, the demands that {@code optimize} took from the query log
 * @param unfinished the ends of days that the source has supplied only in part, and that a stream completes, or
 *     a whole day if it has no times to be cut at; null where
 *     nothing has said, in which case a commit keeps those that there were
 * @param freezes oldest first; null as for {@code unfinished}
 */
public record History(
        Map<String, String> described,
        List<SourceFile> files,
        List<PartitionRange> dropped,
        Map<String, List<Demand>> learned,
        @Nullable List<PartitionRange> unfinished,
        @Nullable List<Freeze> freezes) {
    public History(
            Map<String, String> described,
            List<SourceFile> files,
            List<PartitionRange> dropped,
            Map<String, List<Demand>> learned) {
        this(described, files, dropped, learned, null, null);
    }

    public static final History NONE = new History(Map.of(), List.of(), List.of(), Map.of());
}
