package io.ashlar.storage.catalog;

import io.ashlar.schema.star.Star;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A model in the catalog.
 *
 * @param live what queries see, and what the segments were built for
 * @param pending applied, and waiting for the build that will make it live
 * @param segments in range order; none before the first build
 */
public record ModelState(
        ModelVersion live,
        @Nullable ModelVersion pending,
        List<Segment> segments,
        List<DistinctDictionary> distinctDictionaries,
        History history) {
    /** A model with no past. */
    public ModelState(
            ModelVersion live,
            @Nullable ModelVersion pending,
            List<Segment> segments,
            List<DistinctDictionary> distinctDictionaries) {
        this(live, pending, segments, distinctDictionaries, History.NONE);
    }

    public Star star() {
        return live.star();
    }

    public String name() {
        return star().name();
    }
}
