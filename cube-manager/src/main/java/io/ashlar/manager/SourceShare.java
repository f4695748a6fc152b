package io.ashlar.manager;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.schema.star.Star;
import io.ashlar.storage.catalog.Events;
import io.ashlar.storage.catalog.ModelState;
import io.ashlar.storage.catalog.PartitionRange;
import io.ashlar.storage.catalog.Segment;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * The times that one build of a streamed model may read from its source. Rows there put events out of the count, so it
 * takes no time that is not over, and none from a stream that has begun unless its range names it.
 */
record SourceShare(ModelState before, Star star, BuildOptions options, LocalDateTime now) {
    /** Whether a segment that was built without a stream has rows on days that the stream is to supply. */
    boolean overreaches(Segment segment) {
        return star.settings().stream() != null
                && !hasBegun()
                && segment.range().values()
                && Provenance.held(segment).intersects(Range.atLeast(storesTimes() ? today().plusDays(1) : today()));
    }

    /** The plan without what the stream supplies. */
    RangePlan clip(RangePlan plan, Survey source) {
        if (star.settings().stream() == null) {
            return plan;
        }
        RangeSet<LocalDateTime> share = share(source);
        List<PartitionRange> read = plan.read().stream()
                .flatMap(range -> range.values()
                        ? share.subRangeSet(Ranges.values(range)).asRanges().stream()
                                .map(Ranges::partition)
                        : Stream.of(range))
                .toList();
        RangeSet<LocalDateTime> left = Ranges.union(plan.read());
        left.removeAll(share);
        left.removeAll(source.days().complement());
        List<String> warnings = new ArrayList<>(plan.warnings());
        if (!left.isEmpty()) {
            warnings.add(
                    "The stream supplies %s, so the source's rows there were not built. Once a day is over and the source has all of it: ashlar segments refresh %s%s"
                            .formatted(
                                    Ranges.text(left.asRanges().stream()
                                            .map(Ranges::partition)
                                            .toList()),
                                    star.name(),
                                    Ranges.options(Ranges.partition(Ranges.day(
                                            left.span().lowerEndpoint().toLocalDate())))));
        }
        return new RangePlan(plan.kept(), read, plan.updated(), warnings);
    }

    private RangeSet<LocalDateTime> share(Survey source) {
        LocalDateTime over = storesTimes() ? now : today();
        RangeSet<LocalDateTime> share = TreeRangeSet.create();
        if (options.hasRange()) {
            share.add(Ranges.between(options.from(), options.to()));
        }
        RangeSet<LocalDateTime> days = source.days().subRangeSet(Range.lessThan(over));
        List<LocalDateTime> ends =
                new ArrayList<>(List.of(days.isEmpty() ? over : days.span().upperEndpoint()));
        RangeSet<LocalDateTime> owned = owned();
        if (hasBegun() && !owned.isEmpty()) {
            ends.add(owned.span().upperEndpoint());
        }
        Events.of(before.segments())
                .map(Events::first)
                .ifPresent(first -> ends.add(first.truncatedTo(ChronoUnit.DAYS)));
        share.add(Range.lessThan(Collections.min(ends)));
        share.addAll(owned);
        share.remove(Range.atLeast(over));
        if (hasBegun()) {
            share.addAll(owned);
        }
        return share;
    }

    /** The ranges of the source's segments. One with an open end stops with its rows. */
    private RangeSet<LocalDateTime> owned() {
        RangeSet<LocalDateTime> owned = TreeRangeSet.create();
        before.segments().stream()
                .filter(segment -> segment.range().values() && before.star().partitioning() != null)
                .forEach(segment -> owned.addAll(Segments.owned(segment)));
        return owned;
    }

    private boolean hasBegun() {
        return !StreamedSegments.of(before).isEmpty();
    }

    private LocalDateTime today() {
        return now.truncatedTo(ChronoUnit.DAYS);
    }

    /** Only then can a day be cut where the source's rows end. */
    private boolean storesTimes() {
        Expr.Column time = Objects.requireNonNull(star.partitioning()).column();
        return time.type().equals(SqlType.TIMESTAMP)
                && (star.rawRows()
                        || star.cubes().stream()
                                .anyMatch(cube -> star.storedDimensions(cube).contains(time)));
    }
}
