package io.ashlar.manager;

import com.google.common.collect.ImmutableRangeSet;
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
import io.ashlar.storage.StoreHandle;
import io.ashlar.storage.catalog.Cuboid;
import io.ashlar.storage.catalog.History;
import io.ashlar.storage.catalog.ModelState;
import io.ashlar.storage.catalog.PartitionRange;
import io.ashlar.storage.catalog.Segment;
import io.ashlar.storage.catalog.StoredColumn;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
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
        dated(built)
                .filter(segment -> segment.rows() > 0)
                .reduce((earlier, later) -> later)
                .ifPresent(last -> {
                    newest(
                                    last,
                                    Objects.requireNonNull(built.star().partitioning())
                                            .column(),
                                    store)
                            .ifPresent(millis -> {
                                LocalDate day = Values.timestamp(millis).toLocalDate();
                                Range<LocalDateTime> rest = Ranges.between(
                                        Values.timestamp(millis + 1), whole(day).upperEndpoint());
                                boolean finished = asked.test(day) && day.isBefore(LocalDate.now(ZoneOffset.UTC));
                                if (!finished
                                        && !rest.isEmpty()
                                        && (touched.test(day)
                                                || StreamedSegments.of(before).isEmpty())) {
                                    unfinished.add(Ranges.partition(rest));
                                }
                            });
                });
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

    /** Empty unless the segment stores the timestamps. */
    private static OptionalLong newest(Segment segment, Expr.Column time, StoreHandle store) {
        Cuboid raw = segment.raw();
        for (int column = 0;
                time.type().equals(SqlType.TIMESTAMP)
                        && column < segment.columns().size();
                column++) {
            StoredColumn stored = segment.columns().get(column);
            if (stored instanceof StoredColumn.Coded coded
                    && coded.expr().equals(time)
                    && coded.dictionary().size() > 0) {
                int size = coded.dictionary().size();
                return OptionalLong.of(store.dictionary(coded.dictionary())
                        .values(size - 1, size)
                        .longs()[0]);
            }
            if (raw != null
                    && stored instanceof StoredColumn.Plain plain
                    && plain.expr().equals(time)) {
                int position = raw.columns().indexOf(column);
                return raw.parts().stream()
                        .map(store::index)
                        .flatMapToLong(index ->
                                IntStream.range(0, index.blocks()).mapToLong(block -> index.max(block, position)))
                        .max();
            }
        }
        return OptionalLong.empty();
    }
}
