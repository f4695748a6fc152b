package io.ashlar.manager;

import io.ashlar.schema.star.Star;
import io.ashlar.storage.build.BuildEngine;
import io.ashlar.storage.build.BuildProgress;
import io.ashlar.storage.build.BuildRequest;
import io.ashlar.storage.build.BuildResult;
import io.ashlar.storage.catalog.DistinctDictionary;
import io.ashlar.storage.catalog.Lookup;
import io.ashlar.storage.catalog.PartitionRange;
import io.ashlar.storage.catalog.Segment;
import java.util.List;

/** The build engine, aimed at one project of one store. */
record Builder(BuildEngine engine, BuildProgress progress, String store, String project, boolean dryRun) {
    BuildResult build(
            Star star,
            List<Lookup> lookups,
            List<DistinctDictionary> dictionaries,
            List<PartitionRange> read,
            List<Segment> recube) {
        return engine.build(
                new BuildRequest(store, project, star, lookups, dictionaries, read, recube, dryRun), progress);
    }
}
