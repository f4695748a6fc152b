package io.ashlar.engine.scan;

import io.ashlar.engine.cuboid.AggregationStrategy;
import io.ashlar.engine.cuboid.CuboidTerm;
import io.ashlar.engine.cuboid.ExprValueCodes;
import io.ashlar.engine.cuboid.MeasureStateSlot;
import io.ashlar.engine.cuboid.PerCodeResultCache;
import io.ashlar.engine.pipeline.Batches;
import io.ashlar.engine.pipeline.Morsel;
import io.ashlar.engine.pipeline.Pipeline;
import io.ashlar.engine.plan.QueryContext;
import io.ashlar.engine.plan.ReadHints;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Measure;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.storage.aggregate.AggregateSpec;
import io.ashlar.storage.aggregate.AggregateStates;
import io.ashlar.storage.aggregate.Aggregation;
import io.ashlar.storage.aggregate.GroupKey;
import io.ashlar.storage.control.QueryControl;
import io.ashlar.storage.scan.CuboidScan;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Cursor;
import io.ashlar.storage.vector.Vector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Aggregates the segments of a rollup, merges their partials, and finishes the result. */
final class MultiSegmentRollup {
    private static final int ROWS_DECODED = 1 << 14;

    private final AggregationStrategy strategy;
    private final List<Expr> keys;
    private final long rows;
    private final QueryContext context;
    private final QueryControl control;
    private final List<SegmentRollup> segments = new ArrayList<>();

    /** For each key, the coding that all segments have; null where they are merged by value. */
    private final @Nullable ExprValueCodes[] shared;

    /** {@code last} says that no other partial will join its own, so that its sets may hold codes. */
    MultiSegmentRollup(AggregationStrategy strategy, SegmentRead.Choice choice, boolean last, QueryContext context) {
        this.strategy = strategy;
        this.keys = strategy.matcher().columns;
        this.rows = choice.rows();
        this.context = context;
        this.control = context.control();
        for (SegmentRead read : choice.reads()) {
            segments.add(new SegmentRollup(read, context));
        }
        List<MeasureStateSlot> slots = strategy.matcher().slots;
        for (int slot = 0; slot < slots.size(); slot++) {
            if (!last || slots.get(slot).members() != MeasureStateSlot.Members.COUNTED || !addBitmapAggregates(slot)) {
                for (SegmentRollup segment : segments) {
                    segment.addAggregate(slot);
                }
            }
        }
        shared = new ExprValueCodes[keys.size()];
        for (int key = 0; key < shared.length && last && !segments.isEmpty(); key++) {
            shared[key] = sharedCoding(key);
        }
    }

    /** Whether a distinct aggregate must keep sets of values, which take far more than bitmaps and cannot spill. */
    boolean keepsValueSets() {
        return !segments.isEmpty()
                && segments.get(0).specs.stream()
                        .anyMatch(spec -> spec.measure().kind() == Measure.Kind.DISTINCT
                                && spec.mode() == AggregateSpec.Mode.VALUES);
    }

    /** The keys and states, all at once. */
    Batch partial() {
        if (segments.size() == 1) {
            return decoded(partial(segments.get(0)), segments.get(0).codings);
        }
        Aggregation merged = new Aggregation(groupKeys(), merging(strategy.matcher().slots), rows, control);
        for (SegmentRollup segment : segments) {
            Batch partial = partial(segment);
            // Values count against the query's memory only once they are merged.
            for (int from = 0; from < partial.size(); from += ROWS_DECODED) {
                merged.merge(
                        inSharedCodes(partial.slice(from, Math.min(partial.size(), from + ROWS_DECODED)), segment));
            }
        }
        return decoded(merged.finish(), shared);
    }

    /** The same in pieces, each from at most so many blocks unless a key's order lets them be whole. */
    PartialAggregates pieces(int mostBlocks, ReadHints.@Nullable TopRows top) {
        List<Morsel> morsels = new ArrayList<>();
        boolean disjoint = false;
        for (SegmentRollup segment : segments) {
            SegmentRollup.Request request = segment.request();
            CuboidScan scan = segment.read.scan();
            // A range of one key bounds a piece's size only if there is no other key.
            Optional<List<Supplier<Batch>>> ranges = scan.aggregateByKeyRange(
                    request.scan(), keys.size() == 1 ? Integer.MAX_VALUE : 4 * mostBlocks, control);
            disjoint = ranges.isPresent() && segments.size() == 1;
            for (Supplier<Batch> piece :
                    ranges.orElseGet(() -> scan.aggregateInSlices(request.scan(), mostBlocks, control))) {
                morsels.add(() ->
                        Cursor.of(List.of(inSharedCodes(request.restore().apply(piece.get()), segment))));
            }
        }
        return new PartialAggregates(
                Pipeline.of(morsels),
                groupKeys(),
                merging(strategy.matcher().slots),
                disjoint,
                partial -> finish(decoded(candidates(partial, top), shared)));
    }

    /** Drops the groups that an aggregate puts outside the top rows, before their keys are decoded. */
    private Batch candidates(Batch partial, ReadHints.@Nullable TopRows top) {
        return top == null || top.column() < keys.size()
                ? partial
                : Batches.keep(partial, top.candidates().apply(finish(partial, top.column() - keys.size())));
    }

    private Batch partial(SegmentRollup segment) {
        SegmentRollup.Request request = segment.request();
        return request.restore().apply(segment.read.scan().aggregate(request.scan(), control));
    }

    private List<GroupKey> groupKeys() {
        List<GroupKey> groupKeys = new ArrayList<>();
        for (int key = 0; key < shared.length; key++) {
            ExprValueCodes coding = shared[key];
            groupKeys.add(
                    coding == null
                            ? GroupKey.ofValues(
                                    new Expr.Input(key, keys.get(key).type()))
                            : new GroupKey(new Expr.Input(key, SqlType.INTEGER), coding.size()));
        }
        return groupKeys;
    }

    private Batch inSharedCodes(Batch partial, SegmentRollup segment) {
        @Nullable ExprValueCodes[] own = new ExprValueCodes[shared.length];
        for (int key = 0; key < own.length; key++) {
            own[key] = shared[key] == null ? segment.codings[key] : null;
        }
        return decoded(partial, own);
    }

    private @Nullable ExprValueCodes sharedCoding(int key) {
        ExprValueCodes first = segments.get(0).codings[key];
        for (SegmentRollup segment : segments) {
            ExprValueCodes coding = segment.codings[key];
            if (first == null || coding == null || !coding.meaning().equals(first.meaning())) {
                return null;
            }
        }
        return first;
    }

    /**
     * Counts codes in place of values, if every segment has them. The outcome depends on the argument alone, so the sets
     * that one call intersects agree.
     */
    private boolean addBitmapAggregates(int slot) {
        List<ExprValueCodes> codings = new ArrayList<>();
        Map<Object, Integer> sizes = new HashMap<>();
        for (SegmentRollup segment : segments) {
            List<CuboidTerm> args = segment.stateSource(slot).args();
            ExprValueCodes coding = args.size() == 1 ? segment.inputs.coding(args.get(0)) : null;
            if (coding == null) {
                return false;
            }
            codings.add(coding);
            sizes.put(coding.meaning(), coding.size());
        }
        int[][] ids = null;
        if (sizes.size() > 1) {
            long codes = sizes.values().stream().mapToLong(Integer::longValue).sum();
            long maxCodes = context.store().cache().capacity() / 2 / Integer.BYTES;
            if (codes > Math.min(maxCodes, ScanInputs.tableLimit(rows))) {
                return false;
            }
            ids = PerCodeResultCache.sharedIds(codings, context);
        }
        for (int i = 0; i < segments.size(); i++) {
            segments.get(i).addBitmapAggregate(slot, codings.get(i), ids == null ? null : ids[i]);
        }
        return true;
    }

    /** The aggregates of an aggregation that is given only partials. */
    static List<AggregateSpec> merging(List<MeasureStateSlot> slots) {
        return slots.stream()
                .map(slot -> AggregateSpec.ofValues(slot.measure().map(expr -> new Expr.Input(0, expr.type()))))
                .toList();
    }

    private static Batch decoded(Batch partial, @Nullable ExprValueCodes[] codings) {
        List<Vector> columns = new ArrayList<>(partial.columns());
        for (int key = 0; key < codings.length; key++) {
            ExprValueCodes coding = codings[key];
            if (coding != null) {
                columns.set(key, coding.decoder().apply(columns.get(key)));
            }
        }
        return new Batch(partial.size(), columns);
    }

    Batch finish(Batch partial) {
        List<Vector> columns = new ArrayList<>(partial.columns().subList(0, keys.size()));
        for (int call = 0; call < strategy.calls().size(); call++) {
            columns.add(finish(partial, call));
        }
        return new Batch(partial.size(), columns);
    }

    private Vector finish(Batch partial, int call) {
        List<Vector> states = new ArrayList<>(2);
        for (int slot : strategy.slotsOfCalls().get(call)) {
            states.add(partial.column(keys.size() + slot));
        }
        return AggregateStates.finish(strategy.calls().get(call), states);
    }
}
