package io.ashlar.manager;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import io.ashlar.schema.AshlarException;
import io.ashlar.schema.star.Star;
import io.ashlar.storage.catalog.History;
import io.ashlar.storage.catalog.ModelState;
import io.ashlar.storage.catalog.Segment;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;

/** Takes segments out of a model. */
final class Segments {
    private Segments() {}

    static void requirePartitioned(Star star) {
        if (star.partitioning() == null) {
            throw new AshlarException(
                    AshlarException.Code.BAD_ARGUMENT,
                    "The model '" + star.name() + "' has no \"partitionBy\", so it has no ranges. "
                            + "Leave out --from and --to.");
        }
    }

    /** The model without the segments of a range. With no range it is as if it had never been built. */
    static ModelState drop(ModelState model, BuildOptions options) {
        if (!options.hasRange()) {
            Draft draft = Draft.of(model);
            return new ModelState(draft.version(), null, List.of(), List.of(), draft.history(List.of(), List.of()));
        }
        requirePartitioned(model.star());
        Range<LocalDateTime> asked = Ranges.between(options.from(), options.to());
        ModelState left = StreamedSegments.drop(model, options);
        List<Segment> kept = new ArrayList<>();
        RangeSet<LocalDateTime> dropped = Ranges.union(model.history().dropped());
        for (Segment segment : left.segments()) {
            Range<LocalDateTime> range = Ranges.values(segment.range());
            if (!Ranges.overlap(range, asked)) {
                kept.add(segment);
            } else if (Provenance.held(segment).asRanges().stream().allMatch(asked::encloses)) {
                owned(segment).subRangeSet(asked).asRanges().forEach(dropped::add);
            } else {
                throw new AshlarException(
                        AshlarException.Code.BAD_ARGUMENT,
                        "Segments are dropped whole, and %s has rows outside the range. To drop them too: ashlar segments drop %s%s"
                                .formatted(
                                        Ranges.text(segment.range()),
                                        model.name(),
                                        Ranges.options(Ranges.partition(range.span(asked)))));
            }
        }
        if (kept.equals(model.segments())) {
            throw new AshlarException(
                    AshlarException.Code.NOT_FOUND,
                    "The model '%s' has no segment in %s. 'ashlar segments %s' lists them."
                            .formatted(model.name(), Ranges.text(Ranges.partition(asked)), model.name()));
        }
        History history = Draft.of(model)
                .history(
                        model.history().files(),
                        dropped.asRanges().stream().map(Ranges::partition).toList());
        return new ModelState(model.live(), model.pending(), kept, model.distinctDictionaries(), history);
    }

    /** An open end stops with the rows, or dropping the newest segment would drop every day to come. */
    static RangeSet<LocalDateTime> owned(Segment segment) {
        RangeSet<LocalDateTime> owned = Ranges.union(List.of(segment.range()));
        if (segment.range().to() == null) {
            RangeSet<LocalDateTime> held = Provenance.held(segment);
            owned.remove(
                    held.isEmpty() ? Range.all() : Range.atLeast(held.span().upperEndpoint()));
        }
        return owned;
    }
}
