package io.ashlar.manager;

import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.MapMaker;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.Sets;
import com.google.common.collect.TreeRangeSet;
import com.google.common.math.LongMath;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Exprs;
import io.ashlar.schema.expr.Op;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.schema.expr.Values;
import io.ashlar.schema.star.Star;
import io.ashlar.storage.QueryControl;
import io.ashlar.storage.StoreHandle;
import io.ashlar.storage.catalog.Cuboid;
import io.ashlar.storage.catalog.History;
import io.ashlar.storage.catalog.ModelState;
import io.ashlar.storage.catalog.PartitionRange;
import io.ashlar.storage.catalog.Segment;
import io.ashlar.storage.catalog.StoredColumn;
import io.ashlar.storage.dictionary.Dictionary;
import io.ashlar.storage.scan.CuboidScan;
import io.ashlar.storage.scan.ScanInput;
import io.ashlar.storage.scan.Selection;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Where a model's history meets its stream. On each day for which the source has supplied rows, the source is the truth
 * and events do not count. A day that may be unfinished is the source's only up to its newest row. With no times
 * to cut it at, it is the source's whole, but unconfirmed until a build names it. {@link SourceShare} decides which days the source may supply.
 */
public final class Seam {
    private static final Map<ModelState, RangeSet<Long>> KNOWN =
            new MapMaker().weakKeys().makeMap();

    private static final Map<ModelState, Map<LocalDate, Long>> ROWS =
            new MapMaker().weakKeys().makeMap();

    /** So many of the last days that no day with rows follows are doubted. A stray row must not finish the true last. */
    private static final int DOUBTED_DAYS = 4;

    private Seam() {}

    /** Times have no zone, so one is over only when it is in UTC and here too. */
    static LocalDateTime now() {
        return Collections.min(List.of(LocalDateTime.now(ZoneOffset.UTC), LocalDateTime.now(ZoneId.systemDefault())))
                .truncatedTo(ChronoUnit.SECONDS);
    }

    /** How many rows the source had on a day when it was built. */
    public static long rowsOn(ModelState model, LocalDate day) {
        return ROWS.computeIfAbsent(model, unused -> {
                    Map<LocalDate, Long> rows = new HashMap<>();
                    // Segments that share a day each list all of its rows.
                    dated(model)
                            .forEach(segment -> Provenance.of(segment).files().stream()
                                    .flatMap(file -> file.rowsByDay().entrySet().stream())
                                    .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue, Long::sum))
                                    .forEach((each, count) -> rows.merge(each, count, Math::max)));
                    return rows;
                })
                .getOrDefault(day, 0L);
    }

    /** The times that the source supplies, in milliseconds. */
    public static RangeSet<Long> of(ModelState model) {
        return KNOWN.computeIfAbsent(model, unused -> {
            RangeSet<LocalDateTime> supplied = TreeRangeSet.create();
            dated(model).forEach(segment -> supplied.addAll(Provenance.held(segment)));
            supplied.removeAll(Ranges.union(
                    unfinished(model).stream().filter(rest -> !isUncut(rest)).toList()));
            return ImmutableRangeSet.unionOf(supplied.asRanges().stream()
                    .map(times -> Range.closedOpen(
                            Values.millis(times.lowerEndpoint()), Values.millis(times.upperEndpoint())))
                    .toList());
        });
    }

    /** What to tell the user about the events, by day, that did not count and may be missing from the source too. */
    public static List<String> problems(ModelState model, Map<LocalDate, Long> superseded) {
        Set<LocalDate> unconfirmed = unconfirmed(model);
        List<String> problems = new ArrayList<>();
        superseded.forEach((day, events) -> {
            long rows = rowsOn(model, day);
            // The topic reaches back past the day, and has just as much of it.
            boolean repeated = events == rows && superseded.keySet().stream().anyMatch(day::isAfter);
            if (rows > 0 && (rows < events || (unconfirmed.contains(day) && !repeated))) {
                problems.add(
                        "%s of %s do not count, since the source supplies that day, but its %s there may not be all. %s"
                                .formatted(
                                        Units.count(events, "event"),
                                        day,
                                        Units.count(rows, "row"),
                                        remedy(model, day)));
            }
        });
        return problems;
    }

    /** A build's note on the last day that it took whole without knowing that it is. */
    static Stream<String> notes(ModelState before, ModelState built) {
        return Sets.difference(unconfirmed(built), unconfirmed(before)).stream().max(LocalDate::compareTo).stream()
                .map(day ->
                        "The source's last day, %s, has no stored times to cut it at, so none of its events will count. %s"
                                .formatted(day, remedy(built, day)));
    }

    private static String remedy(ModelState model, LocalDate day) {
        return "See that the source has all of the day, and confirm it with: ashlar segments refresh "
                + model.name()
                + Ranges.options(Ranges.partition(Ranges.day(day)));
    }

    /** A condition: that an event's time is not in {@code [from, to)}. */
    public static Expr outside(Star star, long from, long to) {
        Expr.Column time = Objects.requireNonNull(star.partitioning()).column();
        long unit = time.type().equals(SqlType.DATE) ? Values.MILLIS_PER_DAY : 1;
        return Exprs.predicate(
                Op.OR,
                Exprs.predicate(
                        Op.LESS,
                        time,
                        new Expr.Literal(LongMath.divide(from, unit, RoundingMode.CEILING), time.type())),
                Exprs.predicate(
                        Op.GREATER_OR_EQUAL,
                        time,
                        new Expr.Literal(LongMath.divide(to, unit, RoundingMode.CEILING), time.type())));
    }

    /** A model after a build, with the days that it leaves unfinished. Such a day stays so until it is over and named. */
    static ModelState moved(ModelState before, ModelState built, BuildOptions options, StoreHandle store) {
        Map<LocalDate, PartitionRange> known = new TreeMap<>();
        unfinished(before).forEach(rest -> known.put(start(rest).toLocalDate(), rest));
        Set<LocalDate> doubted = new TreeSet<>(known.keySet());
        RangeSet<LocalDateTime> held = TreeRangeSet.create();
        dated(built)
                .forEach(segment ->
                        held.addAll(Ranges.days(Provenance.of(segment).files())));
        held.asDescendingSetOfRanges().stream()
                .limit(DOUBTED_DAYS)
                .map(run -> run.upperEndpoint().toLocalDate().minusDays(1))
                .filter(day -> StreamedSegments.of(before).isEmpty() || rowsOn(before, day) == 0)
                .forEach(doubted::add);
        List<PartitionRange> unfinished = new ArrayList<>();
        for (LocalDate day : doubted) {
            Range<LocalDateTime> whole = Ranges.day(day);
            // A range with no end does not say where the source's rows stop.
            boolean named = options.to() != null
                    && Ranges.between(options.from(), options.to()).encloses(whole);
            if (named && day.isBefore(now().toLocalDate())) {
                continue;
            }
            if (known.containsKey(day) && !named && rowsOn(before, day) == rowsOn(built, day)) {
                unfinished.add(known.get(day));
            } else if (rowsOn(built, day) > 0) {
                OptionalLong newest = newest(built, whole, store);
                Range<LocalDateTime> rest = newest.isEmpty()
                        ? whole
                        : Ranges.between(Values.timestamp(newest.getAsLong() + 1), whole.upperEndpoint());
                if (!rest.isEmpty()) {
                    unfinished.add(Ranges.partition(rest));
                }
            }
        }
        return with(built, unfinished);
    }

    /** A model as it is to replace another, which only a build changes the seam of. */
    static ModelState keptFrom(ModelState before, ModelState after) {
        return after.history().unfinished() != null
                        || before.history().unfinished() == null
                        || after.segments().isEmpty()
                ? after
                : with(after, unfinished(before));
    }

    private static ModelState with(ModelState model, List<PartitionRange> unfinished) {
        History old = model.history();
        History history =
                new History(old.described(), old.files(), old.dropped(), old.learned(), unfinished, old.freezes());
        return new ModelState(model.live(), model.pending(), model.segments(), model.distinctDictionaries(), history);
    }

    private static List<PartitionRange> unfinished(ModelState model) {
        return Objects.requireNonNullElse(model.history().unfinished(), List.of());
    }

    private static Set<LocalDate> unconfirmed(ModelState model) {
        return unfinished(model).stream()
                .filter(Seam::isUncut)
                .map(rest -> start(rest).toLocalDate())
                .collect(Collectors.toSet());
    }

    /** A day that was cut after a row never starts at midnight. */
    private static boolean isUncut(PartitionRange rest) {
        return start(rest).toLocalTime().equals(LocalTime.MIDNIGHT);
    }

    private static LocalDateTime start(PartitionRange rest) {
        return Objects.requireNonNull(rest.from());
    }

    private static Stream<Segment> dated(ModelState model) {
        return model.segments().stream()
                .filter(segment -> segment.range().values() && model.star().partitioning() != null);
    }

    /** The time of the source's newest row on a day. Empty unless the timestamps are stored. */
    private static OptionalLong newest(ModelState model, Range<LocalDateTime> day, StoreHandle store) {
        return dated(model)
                .filter(segment -> segment.rows() > 0 && Ranges.overlap(Ranges.values(segment.range()), day))
                .flatMapToLong(segment -> newest(
                        segment,
                        Objects.requireNonNull(model.star().partitioning()).column(),
                        Values.millis(day.upperEndpoint()),
                        store)
                        .stream())
                .filter(millis -> millis >= Values.millis(day.lowerEndpoint()))
                .max();
    }

    private static OptionalLong newest(Segment segment, Expr.Column time, long limit, StoreHandle store) {
        Cuboid raw = segment.raw();
        for (int column = 0;
                time.type().equals(SqlType.TIMESTAMP)
                        && column < segment.columns().size();
                column++) {
            StoredColumn stored = segment.columns().get(column);
            if (stored instanceof StoredColumn.Coded coded
                    && coded.expr().equals(time)
                    && coded.dictionary().size() > 0) {
                Dictionary times = store.dictionary(coded.dictionary());
                return IntStream.iterate(coded.dictionary().size() - 1, code -> code >= 0, code -> code - 1)
                        .mapToLong(code -> times.values(code, code + 1).longs()[0])
                        .filter(millis -> millis < limit)
                        .findFirst();
            }
            if (raw != null
                    && stored instanceof StoredColumn.Plain plain
                    && plain.expr().equals(time)) {
                return newest(raw, raw.columns().indexOf(column), limit, store);
            }
        }
        return OptionalLong.empty();
    }

    /** The blocks' bounds tell, unless some row is past the limit. */
    private static OptionalLong newest(Cuboid raw, int position, long limit, StoreHandle store) {
        OptionalLong ofAll = raw.parts().stream()
                .map(store::index)
                .flatMapToLong(
                        index -> IntStream.range(0, index.blocks()).mapToLong(block -> index.max(block, position)))
                .max();
        if (ofAll.orElse(Long.MIN_VALUE) < limit) {
            return ofAll;
        }
        Expr time = new Expr.Input(0, SqlType.TIMESTAMP);
        Selection earlier = new Selection(
                List.of(),
                List.of(new ScanInput.Stored(position, time.type())),
                Exprs.predicate(Op.LESS, time, new Expr.Literal(limit, time.type())));
        LongSummaryStatistics found = new LongSummaryStatistics();
        CuboidScan.of(store, raw, List.of())
                .read(earlier, List.of(time), QueryControl.unlimited())
                .drain(rows ->
                        Arrays.stream(rows.column(0).longs(), 0, rows.size()).forEach(found));
        return found.getCount() == 0 ? OptionalLong.empty() : OptionalLong.of(found.getMax());
    }
}
