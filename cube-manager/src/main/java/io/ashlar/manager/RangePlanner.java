package io.ashlar.manager;

import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import io.ashlar.manager.Drift.Standing;
import io.ashlar.schema.AshlarException;
import io.ashlar.schema.model.Model.Calendar;
import io.ashlar.schema.star.SegmentSize;
import io.ashlar.storage.catalog.PartitionRange;
import io.ashlar.storage.catalog.Segment;
import io.ashlar.storage.catalog.SourceFile;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Decides which ranges of a partitioned model to read. It never gives up rows that were purged from the source. */
final class RangePlanner {
    private static final int MOST_SEGMENTS = 10_000;

    private final String model;
    private final Calendar calendar;
    private final Survey source;
    private final RangeSet<LocalDateTime> sourceDays;
    private final Predicate<Segment> mustRead;
    private final Predicate<Segment> refreshed;
    private final IdentityHashMap<Segment, Drift> drifts = new IdentityHashMap<>();
    private final List<Drift.Update> updated = new ArrayList<>();
    private final List<Segment> kept = new ArrayList<>();
    private final List<PartitionRange> read = new ArrayList<>();
    private final RangeSet<LocalDateTime> purged = TreeRangeSet.create();
    private final List<String> warnings = new ArrayList<>();

    /** {@code mustRead} picks the segments whose stored rows cannot supply the model, and {@code refreshed} those that an earlier try at a refresh has read. */
    RangePlanner(
            String model, Calendar calendar, Survey source, Predicate<Segment> mustRead, Predicate<Segment> refreshed) {
        this.model = model;
        this.calendar = calendar;
        this.source = source;
        this.sourceDays = source.days();
        this.refreshed = refreshed;
        this.mustRead = mustRead;
    }

    RangePlan plan(
            Scope scope, BuildOptions options, List<Segment> segments, List<PartitionRange> dropped, Instant now) {
        switch (scope) {
            case CHANGES -> changes(segments, window(options, now), dropped);
            case RANGE -> range(segments, window(options, now));
            case REFRESH -> refresh(segments, Ranges.between(options.from(), options.to()));
            case STORED -> trimmed(segments, ImmutableRangeSet.of()).forEach(this::keepUnlessNeeded);
        }
        boolean nullsOwned =
                segments.stream().anyMatch(segment -> segment.range().nulls());
        if (!nullsOwned
                && (scope == Scope.CHANGES || scope == Scope.RANGE)
                && source.files().stream().anyMatch(SourceFile::nulls)) {
            read.add(PartitionRange.NULLS);
        }
        requireSettled(scope == Scope.RANGE && namesDepartures(Ranges.between(options.from(), options.to())));
        if (scope == Scope.CHANGES || scope == Scope.RANGE) {
            noteCorrections();
        }
        if (!purged.isEmpty()) {
            List<PartitionRange> days =
                    purged.asRanges().stream().map(Ranges::partition).toList();
            warnings.add(kept(days, days.get(days.size() - 1)));
        }
        read.sort(Ranges.ORDER);
        return new RangePlan(kept, read, updated, warnings);
    }

    private String kept(List<PartitionRange> ranges, PartitionRange latest) {
        return "Kept the rows of %s that the source has lost. To give up %s: ashlar segments refresh %s%s"
                .formatted(
                        Ranges.text(ranges),
                        ranges.size() == 1 ? "those" : "the latest",
                        model,
                        Ranges.options(latest));
    }

    /** Rows that may have moved are read again where they were, or else the user has said that they were purged. */
    private void requireSettled(boolean saidPurged) {
        Departures departures = source.departures();
        PartitionRange span = departures.span().map(Ranges::partition).orElse(null);
        if (span == null) {
            return;
        }
        RangeSet<LocalDateTime> fresh = rangesRead();
        String rows = Units.count(departures.rowsUnexplained(), "row");
        if (!saidPurged && !departures.unexplained().stream().map(Ranges::day).allMatch(fresh::intersects)) {
            String range = model + Ranges.options(span);
            throw new AshlarException(
                    AshlarException.Code.BAD_SOURCE,
                    "Nothing was built: the source has lost %s in %s and gained rows elsewhere, and moved rows would count twice. If they were moved or deleted, run 'ashlar segments refresh %s'. If they were purged and are to be kept, run 'ashlar build %s'. Then build again."
                            .formatted(rows, Ranges.text(span), range, range));
        }
        if (!departures.moved().isEmpty()) {
            warnings.add("Took %s that left %s as moved to other days.".formatted(rows, Ranges.text(span)));
        }
    }

    private void noteCorrections() {
        RangeSet<LocalDateTime> fresh = rangesRead();
        RangeSet<LocalDateTime> days = TreeRangeSet.create();
        long rows = 0;
        for (Map.Entry<LocalDate, Long> lost :
                source.asBuilt().losses().corrections().entrySet()) {
            if (fresh.intersects(Ranges.day(lost.getKey()))
                    && !source.departures().moved().contains(lost.getKey())) {
                days.add(Ranges.day(lost.getKey()));
                rows += lost.getValue();
            }
        }
        if (rows > 0) {
            warnings.add("Removed %s that the source no longer has, from %s."
                    .formatted(
                            Units.count(rows, "row"),
                            Ranges.text(days.asRanges().stream()
                                    .map(Ranges::partition)
                                    .toList())));
        }
    }

    private RangeSet<LocalDateTime> rangesRead() {
        RangeSet<LocalDateTime> fresh = Ranges.union(read);
        updated.forEach(update -> fresh.addAll(Ranges.union(update.blend().read())));
        return fresh;
    }

    private boolean namesDepartures(Range<LocalDateTime> window) {
        return source.departures().span().filter(window::equals).isPresent();
    }

    /** An end that is not given comes from the model's start or lag. */
    private Range<LocalDateTime> window(BuildOptions options, Instant now) {
        Duration lag = calendar.lag();
        LocalDateTime horizon = lag == null
                ? null
                : LocalDateTime.ofInstant(now.minus(lag), ZoneOffset.UTC).truncatedTo(ChronoUnit.DAYS);
        return Ranges.between(
                options.from() != null ? options.from() : calendar.start(),
                options.to() != null ? options.to() : horizon);
    }

    private void changes(List<Segment> segments, Range<LocalDateTime> window, List<PartitionRange> dropped) {
        for (Segment whole : segments) {
            OpenEnds.trim(whole, sourceDays, ImmutableRangeSet.of())
                    // An open segment that is read again takes in the new rows, so one growing file stays one segment.
                    .ifPresent(segment -> follow(
                            segment, window.encloses(Ranges.values(whole.range())) ? whole.range() : segment.range()));
        }
        RangeSet<LocalDateTime> covered = Ranges.union(Stream.of(
                        kept.stream().map(Segment::range),
                        read.stream(),
                        updated.stream().map(update -> update.blend().range()))
                .flatMap(ranges -> ranges)
                .toList());
        RangeSet<LocalDateTime> open = TreeRangeSet.create(List.of(window));
        open.removeAll(covered);
        open.removeAll(Ranges.union(dropped));
        for (Range<LocalDateTime> piece : open.asRanges()) {
            boolean gapOrFirst =
                    covered.isEmpty() ? dropped.isEmpty() : covered.span().encloses(piece);
            if (gapOrFirst || sourceDays.intersects(piece)) {
                read.addAll(cut(piece));
            }
        }
    }

    private void range(List<Segment> segments, Range<LocalDateTime> window) {
        if (window.isEmpty()) {
            throw new AshlarException(
                    AshlarException.Code.BAD_ARGUMENT,
                    "The range lies outside the \"start\" and \"lag\" of '" + model + "'. Give both --from and --to.");
        }
        RangeSet<LocalDateTime> target = TreeRangeSet.create(List.of(window));
        List<Segment> inside = new ArrayList<>();
        for (Segment segment : trimmed(segments, ImmutableRangeSet.of(window))) {
            Range<LocalDateTime> range = Ranges.values(segment.range());
            if (!segment.range().values()) {
                follow(segment, segment.range());
            } else if (!Ranges.overlap(range, window)) {
                keepUnlessNeeded(segment);
            } else if (keepsItsRange(segment)
                    || (namesDepartures(window) && standing(segment).hasOnlyCopy())) {
                follow(segment, segment.range());
                target.remove(range);
            } else {
                requireSource(segment, window);
                inside.add(segment);
                target.add(range);
            }
        }
        Set<PartitionRange> pieces = new LinkedHashSet<>();
        target.asRanges().forEach(piece -> pieces.addAll(cut(piece)));
        for (Segment segment : inside) {
            if (standing(segment) == Standing.FRESH && !mustRead.test(segment) && pieces.remove(segment.range())) {
                kept.add(segment);
            }
        }
        read.addAll(pieces);
    }

    private void refresh(List<Segment> segments, Range<LocalDateTime> window) {
        List<Segment> others = new ArrayList<>();
        for (Segment segment : segments) {
            PartitionRange range = segment.range();
            if (range.values() && !Ranges.overlap(Ranges.values(range), window)) {
                others.add(segment);
            } else if (refreshed.test(segment) && standing(segment) == Standing.FRESH) {
                others.add(segment);
            } else if (source.provenance(range).shares().isEmpty()
                    && standing(segment).hasOnlyCopy()
                    && range.values()
                    && !namesDepartures(window)) {
                warnings.add("Kept %s: the source has no rows there. To remove it: ashlar segments drop %s%s"
                        .formatted(Ranges.text(range), model, Ranges.options(range)));
                others.add(segment);
            } else if (range.values() && hasOnlyCopyOutside(segment, window)) {
                trimmed(List.of(segment), ImmutableRangeSet.of()).forEach(rest -> refreshDays(rest, window));
            } else if (range.values() || window.equals(Range.all())) {
                readAgain(segment, range);
            } else {
                follow(segment, range);
            }
        }
        trimmed(others, ImmutableRangeSet.of()).forEach(this::keepUnlessNeeded);
    }

    private boolean hasOnlyCopyOutside(Segment segment, Range<LocalDateTime> window) {
        return !ImmutableRangeSet.of(window).enclosesAll(purgedDays(segment));
    }

    private RangeSet<LocalDateTime> purgedDays(Segment segment) {
        return drift(segment).noted().purgedDays().subRangeSet(Ranges.values(segment.range()));
    }

    /** A refresh of one day must not cost the purged rows of the year that it was merged into. */
    private void refreshDays(Segment segment, Range<LocalDateTime> window) {
        if (segment.raw() == null || mustRead.test(segment)) {
            throw new AshlarException(
                    AshlarException.Code.BAD_SOURCE,
                    "Nothing was refreshed: segment %s can only be read whole, and it holds rows outside the range that the source lacks. Restore them, or give them up with: ashlar segments refresh %s%s"
                            .formatted(Ranges.text(segment.range()), model, Ranges.options(segment.range())));
        }
        new DatedDrift(segment, source).refresh(window).ifPresentOrElse(updated::add, () -> kept.add(segment));
    }

    /** Whether a segment in a range that is asked for is only brought up to date, and not read as a part of it. */
    private boolean keepsItsRange(Segment segment) {
        Drift drift = drift(segment);
        return switch (drift.standing()) {
            case PURGED -> true;
            case TORN -> !drift.disputed() && canUpdate(segment);
            case FRESH, STALE ->
                calendar.segmentSize() != null
                        && segment.range().from() != null
                        && segment.range().to() != null;
        };
    }

    /** Takes in what has changed in a segment's source, as far as nothing is lost. All of it is read as {@code range}. */
    private void follow(Segment segment, PartitionRange range) {
        Drift drift = drift(segment);
        Drift.Update update = canUpdate(segment) ? drift.update() : null;
        if (drift.standing() == Standing.TORN && (update == null || drift.disputed())) {
            warnings.add("Not built: " + wouldLose(segment));
        } else if (drift.standing().hasOnlyCopy() && range.values()) {
            purged.addAll(purgedDays(segment));
        } else if (drift.standing().hasOnlyCopy()) {
            warnings.add(kept(List.of(range), range));
        } else if (!range.values() && source.nullRows() < segment.rows() && drift.standing() == Standing.STALE) {
            warnings.add("Took %s with no partition value as dated or deleted."
                    .formatted(Units.count(segment.rows() - source.nullRows(), "row")));
        }
        if (update != null) {
            updated.add(update);
        } else if (drift.standing() == Standing.STALE) {
            readAgain(segment, range);
        } else {
            keepUnlessNeeded(Manifests.withProvenance(segment, drift.noted()));
        }
    }

    private boolean canUpdate(Segment segment) {
        return segment.raw() != null && drift(segment).update() != null && !mustRead.test(segment);
    }

    private void keepUnlessNeeded(Segment segment) {
        if (!mustRead.test(segment)) {
            kept.add(segment);
        } else if (standing(segment).hasOnlyCopy()) {
            throw sourceGone(model, segment.range());
        } else {
            readAgain(segment, segment.range());
        }
    }

    /** A range that widens to a segment must not cost rows that were not asked about. */
    private void requireSource(Segment segment, Range<LocalDateTime> window) {
        RangeSet<LocalDateTime> unasked = TreeRangeSet.create(Provenance.held(segment));
        unasked.remove(window);
        if (standing(segment) == Standing.TORN || !sourceDays.enclosesAll(unasked)) {
            throw new AshlarException(AshlarException.Code.BAD_SOURCE, "Nothing was built: " + wouldLose(segment));
        }
    }

    private String wouldLose(Segment segment) {
        return "the source of segment %s has changed, and also lacks rows that the segment holds. Restore them, or give them up with: ashlar segments refresh %s%s"
                .formatted(Ranges.text(segment.range()), model, Ranges.options(segment.range()));
    }

    static AshlarException sourceGone(String model, PartitionRange range) {
        return new AshlarException(
                AshlarException.Code.BAD_SOURCE,
                "The stored rows of '%s' cannot supply this change, and the source of %s is gone. Restore it, or give those rows up with: ashlar segments drop %s%s"
                        .formatted(model, Ranges.text(range), model, Ranges.options(range)));
    }

    /** What was merged stays merged. */
    private void readAgain(Segment segment, PartitionRange range) {
        SegmentSize size = calendar.segmentSize();
        RangeSet<LocalDateTime> held = Provenance.held(segment);
        boolean merged = size != null
                && range.from() != null
                && range.to() != null
                && !held.isEmpty()
                && size.next(held.span().lowerEndpoint()).isBefore(held.span().upperEndpoint());
        read.addAll(range.values() && !merged ? cut(Ranges.values(range)) : List.of(range));
    }

    /** At each multiple of the segment size. A run of empty segments is one, so a stray date costs little. */
    private List<PartitionRange> cut(Range<LocalDateTime> range) {
        SegmentSize size = calendar.segmentSize();
        RangeSet<LocalDateTime> days = sourceDays.subRangeSet(range);
        if (size == null || days.isEmpty()) {
            return List.of(Ranges.partition(range));
        }
        LocalDateTime from = range.hasLowerBound()
                ? range.lowerEndpoint()
                : size.floor(days.span().lowerEndpoint());
        LocalDateTime end = range.hasUpperBound()
                ? range.upperEndpoint()
                : size.next(days.span().upperEndpoint().minusNanos(1));
        List<PartitionRange> pieces = new ArrayList<>();
        while (from.isBefore(end)) {
            RangeSet<LocalDateTime> ahead = days.subRangeSet(Range.atLeast(from));
            LocalDateTime busy = ahead.isEmpty() ? end : size.floor(ahead.span().lowerEndpoint());
            LocalDateTime to = Collections.min(List.of(end, busy.isAfter(from) ? busy : size.next(from)));
            pieces.add(Ranges.partition(Range.closedOpen(from, to)));
            from = to;
            if (pieces.size() > MOST_SEGMENTS) {
                throw new AshlarException(
                        AshlarException.Code.LIMIT_EXCEEDED,
                        "One build makes at most %s segments. Raise \"segmentSize\", or build a shorter range."
                                .formatted(MOST_SEGMENTS));
            }
        }
        return pieces;
    }

    private List<Segment> trimmed(List<Segment> segments, RangeSet<LocalDateTime> asked) {
        return segments.stream()
                .flatMap(segment -> OpenEnds.trim(segment, sourceDays, asked).stream())
                .toList();
    }

    private Standing standing(Segment segment) {
        return drift(segment).standing();
    }

    private Drift drift(Segment segment) {
        return drifts.computeIfAbsent(segment, unused -> Drift.of(segment, source));
    }
}
