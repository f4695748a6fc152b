package io.ashlar.engine.aggregate;

import com.google.common.collect.MapMaker;
import com.google.common.primitives.Longs;
import io.ashlar.engine.pipeline.Batches;
import io.ashlar.engine.pipeline.Pipeline;
import io.ashlar.engine.pipeline.TaskContext;
import io.ashlar.engine.plan.KeyFilter;
import io.ashlar.engine.plan.OperatorContext;
import io.ashlar.engine.plan.Plan;
import io.ashlar.engine.plan.ReadHints;
import io.ashlar.engine.plan.RowEstimate;
import io.ashlar.engine.scan.PartialAggregates;
import io.ashlar.engine.scan.RollupScan;
import io.ashlar.schema.expr.AggregateCall;
import io.ashlar.schema.expr.Measure;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.storage.block.Block;
import java.util.List;
import java.util.Map;

/** GROUP BY over stored rows. How it runs depends on how many groups there can be. */
public record RollupOperator(Plan.Rollup rollup) implements Plan.Executable {
    /** So few rows or groups are cheap however they are grouped. */
    private static final int FEW = 1 << 12;

    private static final int MOST_ROWS_WHOLE = 1 << 16;

    /** Up to here a table of all the possible groups is faster than pieces. */
    private static final int MOST_GROUPS_WHOLE = 1 << 19;

    private static final int MOST_BLOCKS_IN_A_PIECE = 15;
    private static final int BYTES_PER_VALUE = 24;
    private static final int BYTES_PER_OBJECT_STATE = 512;

    /** A scan is matched once for each plan object, so the plans that stand in for a rollup live as long as it does. */
    private static final Map<Plan.Rollup, Plan> UNGROUPED =
            new MapMaker().weakKeys().makeMap();

    private static final Map<Plan.Rollup, Plan> EXPANDED =
            new MapMaker().weakKeys().makeMap();

    @Override
    public List<SqlType> types() {
        return rollup.types();
    }

    @Override
    public String describe() {
        return "Rollup(keys=%s, calls=%s)".formatted(rollup.keys(), rollup.calls());
    }

    @Override
    public Pipeline open(OperatorContext context, ReadHints hints) {
        TaskContext task = context.task();
        RollupScan scan =
                RollupScan.of(rollup, hints.filters(), context.query()).orElse(null);
        if (scan == null) {
            return Pipeline.of(RollupScan.pushDown(rollup, context.query()), task);
        }
        long groupBytes = groupBytes();
        if (scan.rows() <= FEW && scan.rows() * groupBytes <= task.laneBytes()) {
            return Pipeline.of(scan.run(), task);
        }
        double groups = scan.mostGroups();
        if (isWasted(scan, groups)) {
            task.note(() -> "not grouped, since that would save little");
            return context.open(UNGROUPED.computeIfAbsent(rollup, RollupOperator::ungrouped), hints);
        }
        if (rollup.calls().stream().anyMatch(DistinctExpansion::applies)
                && scan.isRaw()
                && (groups > FEW || scan.keepsValueSets())) {
            return context.open(
                    EXPANDED.computeIfAbsent(rollup, RollupOperator::expanded), ReadHints.of(hints.filters()));
        }
        boolean few = groups <= MOST_ROWS_WHOLE || (groups <= MOST_GROUPS_WHOLE && groups < (double) scan.rows() / 4);
        if (rollup.keys().isEmpty() || (few && groups * (double) groupBytes <= (double) task.laneBytes())) {
            return Pipeline.of(scan.run(), task);
        }
        PartialAggregates partial = scan.runInPieces(
                (int) Longs.constrainToRange(
                        2 * task.laneBytes() / groupBytes / Block.MAX_ROWS, 1, MOST_BLOCKS_IN_A_PIECE),
                hints.top());
        Pipeline merged = partial.disjoint()
                ? partial.pieces()
                : new HashAggregation(partial.keys(), partial.specs(), task)
                        .ofPartials(partial.pieces(), Math.min(groups, scan.selectedRows()));
        return merged.map(partial.finish()).flatMap(Batches::slices);
    }

    @Override
    public RowEstimate estimate(OperatorContext context, List<KeyFilter> filters) {
        RollupScan scan = RollupScan.of(rollup, filters, context.query()).orElse(null);
        if (scan == null) {
            return RowEstimate.of(FEW);
        }
        if (context.query().hidesRows()) {
            return RowEstimate.of(rollup.keys().isEmpty() ? 1 : scan.selectedRows());
        }
        double groups = rollup.keys().isEmpty() ? 1 : scan.mostGroups();
        return new RowEstimate(groups <= FEW ? groups : Math.min(groups, scan.selectedRows()), (double) scan.rows());
    }

    /** Whether grouping would hardly shrink rows that are to be grouped again anyway. */
    private boolean isWasted(RollupScan scan, double groups) {
        return rollup.partial() && groups > FEW && scan.isRaw() && groups > scan.selectedRows() / 8;
    }

    private long groupBytes() {
        long bytes = BYTES_PER_VALUE * (1L + rollup.keys().size());
        for (AggregateCall call : rollup.calls()) {
            for (Measure measure : call.measures()) {
                bytes += measure.type().equals(SqlType.OBJECT) && measure.kind() != Measure.Kind.MOMENTS
                        ? BYTES_PER_OBJECT_STATE
                        : BYTES_PER_VALUE;
            }
        }
        return bytes;
    }

    private static Plan ungrouped(Plan.Rollup rollup) {
        return new Plan.Select(
                rollup.rows(), rollup.filter(), TwoPhaseAggregation.ofOneRow(rollup.keys(), rollup.calls()));
    }

    private static Plan expanded(Plan.Rollup rollup) {
        return new DistinctExpansion(rollup.keys(), rollup.calls())
                .plan((keys, calls) ->
                        new RollupOperator(new Plan.Rollup(rollup.rows(), rollup.filter(), keys, calls)));
    }
}
