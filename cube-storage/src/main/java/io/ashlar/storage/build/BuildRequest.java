package io.ashlar.storage.build;

import io.ashlar.schema.star.Star;
import io.ashlar.storage.catalog.DistinctDictionary;
import io.ashlar.storage.catalog.Lookup;
import io.ashlar.storage.catalog.PartitionRange;
import io.ashlar.storage.catalog.Segment;
import java.util.List;

/**
 * What the builder is to write. It commits nothing: the result goes into the catalog with one swap.
 *
 * @param lookups the project's snapshots; the star's tables that are missing here are read from their sources
 * @param read ranges to read from the fact table's source, one segment each
 * @param recube segments to make anew from their raw rows, keeping the cuboids that still fit the star and the lookups
 * @param dryRun stop once the cuboids are planned
 */
public record BuildRequest(
        String store,
        String project,
        Star star,
        List<Lookup> lookups,
        List<DistinctDictionary> distinctDictionaries,
        List<PartitionRange> read,
        List<Segment> recube,
        boolean dryRun) {}
