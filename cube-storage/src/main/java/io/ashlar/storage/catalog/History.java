package io.ashlar.storage.catalog;

import io.ashlar.schema.star.Demand;
import java.util.List;
import java.util.Map;

/**
 * What one build of a model leaves for the next. Queries do not read it.
 *
 * @param described by table, a print of the declaration and the source from which its columns were taken
 * @param files the fact table's files as last surveyed, for the live star
 * @param dropped ranges that are not to be built again unasked
 * @param learned by cube, the demands that {@code optimize} took from the query log
 */
public record History(
        Map<String, String> described,
        List<SourceFile> files,
        List<PartitionRange> dropped,
        Map<String, List<Demand>> learned) {
    public static final History NONE = new History(Map.of(), List.of(), List.of(), Map.of());
}
