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
import io.ashlar.storage.catalog.ModelState;
import io.ashlar.storage.catalog.Segment;
import io.ashlar.storage.catalog.StoredColumn;
import java.math.RoundingMode;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.stream.IntStream;

/**
 * Where a model's history meets its stream. On each day for which the source has supplied rows, the source is the truth
 * and events do not count. A last day that may be unfinished is the source's only up to its newest row.
 */
public final class Seam {
    private static final Map<ModelState, RangeSet<Long>> KNOWN =
            new MapMaker().weakKeys().makeMap();

    private Seam() {}

    /** The times that the source supplies, in milliseconds. */
    public static RangeSet<Long> of(ModelState model, StoreHandle store) {
        return KNOWN.computeIfAbsent(model, unused -> {
            RangeSet<Long> supplied = TreeRangeSet.create();
            model.segments().stream()
                    .filter(segment -> segment.range().values())
                    .forEach(segment -> supplied.addAll(of(segment, model.star(), store)));
            return ImmutableRangeSet.copyOf(supplied);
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

    private static RangeSet<Long> of(Segment segment, Star star, StoreHandle store) {
        RangeSet<Long> held = TreeRangeSet.create();
        if (star.partitioning() != null) {
            Provenance.held(segment)
                    .asRanges()
                    .forEach(days -> held.add(Range.closedOpen(
                            Values.millis(days.lowerEndpoint()), Values.millis(days.upperEndpoint()))));
        }
        if (!held.isEmpty()
                && (segment.range().to() == null
                        || held.span().upperEndpoint() > segment.built().toEpochMilli())) {
            newest(segment, Objects.requireNonNull(star.partitioning()).column(), store)
                    .ifPresent(millis -> held.remove(Range.atLeast(millis + 1)));
        }
        return held;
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
