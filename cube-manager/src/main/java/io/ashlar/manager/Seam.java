package io.ashlar.manager;

import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.Lists;
import com.google.common.collect.MapMaker;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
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
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Where a model's history meets its stream. On each day for which the source has supplied rows, the source is the truth
 * and events do not count. A last day that may be unfinished is the source's only up to its newest row.
 */
public final class Seam {
    private static final Map<ModelState, RangeSet<Long>> KNOWN =
            new MapMaker().weakKeys().makeMap();

    private Seam() {}

    /** The times that the source supplies, in milliseconds. */
    public static RangeSet<Long> of(ModelState model) {
        return KNOWN.computeIfAbsent(model, unused -> {
            RangeSet<LocalDateTime> supplied = TreeRangeSet.create();
            dated(model).forEach(segment -> supplied.addAll(Provenance.held(segment)));
            supplied.removeAll(Ranges.union(unfinished(model)));
            return ImmutableRangeSet.unionOf(supplied.asRanges().stream()
                    .map(times -> Range.closedOpen(
                            Values.millis(times.lowerEndpoint()), Values.millis(times.upperEndpoint())))
                    .toList());
        });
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

    /**
     * A model after a build, with the days that it leaves unfinished. Such a day stays so, even once later ones are built,
     * until its rows change or it is asked for.
     */
    static ModelState moved(ModelState before, ModelState built, BuildOptions options, StoreHandle store) {
        Predicate<LocalDate> asked =
                day -> options.hasRange() && Ranges.overlap(Ranges.between(options.from(), options.to()), whole(day));
        Predicate<LocalDate> touched = day -> asked.test(day) || rowsOn(before, day) != rowsOn(built, day);
        List<PartitionRange> unfinished = new ArrayList<>(unfinished(before));
        unfinished.removeIf(
                rest -> touched.test(Objects.requireNonNull(rest.from()).toLocalDate()));
        // No clock is past tomorrow, so a row that is says nothing of whether the days before it are over.
        LocalDate today = LocalDate.now(ZoneOffset.UTC);
        for (long limit : List.of(Values.millis(whole(today.plusDays(1)).upperEndpoint()), Long.MAX_VALUE)) {
            newest(built, limit, store).ifPresent(millis -> {
                LocalDate day = Values.timestamp(millis).toLocalDate();
                Range<LocalDateTime> rest =
                        Ranges.between(Values.timestamp(millis + 1), whole(day).upperEndpoint());
                boolean finished = asked.test(day) && day.isBefore(today);
                if (!finished
                        && !rest.isEmpty()
                        && (touched.test(day) || StreamedSegments.of(before).isEmpty())) {
                    unfinished.add(Ranges.partition(rest));
                }
            });
        }
        return with(built, unfinished.stream().distinct().toList());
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
        History history = new History(old.described(), old.files(), old.dropped(), old.learned(), unfinished);
        return new ModelState(model.live(), model.pending(), model.segments(), model.distinctDictionaries(), history);
    }

    private static List<PartitionRange> unfinished(ModelState model) {
        return Objects.requireNonNullElse(model.history().unfinished(), List.of());
    }

    private static Stream<Segment> dated(ModelState model) {
        return model.segments().stream()
                .filter(segment -> segment.range().values() && model.star().partitioning() != null);
    }

    private static Range<LocalDateTime> whole(LocalDate day) {
        return Range.closedOpen(day.atStartOfDay(), day.plusDays(1).atStartOfDay());
    }

    private static long rowsOn(ModelState model, LocalDate day) {
        return dated(model)
                .filter(segment -> Ranges.overlap(Ranges.values(segment.range()), whole(day)))
                .flatMap(segment -> Provenance.of(segment).files().stream())
                .mapToLong(file -> file.rowsByDay().getOrDefault(day, 0L))
                .sum();
    }

    /** The time of the source's newest row before a limit. Empty unless the timestamps are stored. */
    private static OptionalLong newest(ModelState model, long limit, StoreHandle store) {
        for (Segment segment :
                Lists.reverse(dated(model).filter(each -> each.rows() > 0).toList())) {
            Expr.Column time =
                    Objects.requireNonNull(model.star().partitioning()).column();
            OptionalLong newest = newest(segment, time, limit, store);
            if (newest.isPresent()) {
                return newest;
            }
        }
        return OptionalLong.empty();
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
