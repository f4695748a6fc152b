package io.ashlar.engine.aggregate;

import io.ashlar.engine.pipeline.Pipeline;
import io.ashlar.engine.plan.BufferScan;
import io.ashlar.engine.plan.KeyFilter;
import io.ashlar.engine.plan.OperatorContext;
import io.ashlar.engine.plan.Plan;
import io.ashlar.engine.plan.ReadHints;
import io.ashlar.engine.plan.RowEstimate;
import io.ashlar.engine.spill.RowBuffer;
import io.ashlar.schema.expr.AggregateCall;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Measure;
import io.ashlar.storage.aggregate.AggregateSpec;
import io.ashlar.storage.aggregate.AggregateStates;
import io.ashlar.storage.aggregate.GroupKey;
import java.util.List;

/** GROUP BY over the rows of another operator. */
public final class AggregateOperator {
    /** It only sizes the first partitions, which are dealt again if they prove too large. */
    private static final int EXPECTED_GROUPS = 3_000_000;

    private AggregateOperator() {}

    public static Pipeline open(Plan.Aggregate aggregate, OperatorContext context, ReadHints hints) {
        if (aggregate.calls().stream().anyMatch(DistinctExpansion::applies)) {
            return expanded(aggregate, context, hints);
        }
        List<GroupKey> keys =
                context.bind(aggregate.keys()).stream().map(GroupKey::ofValues).toList();
        List<AggregateCall> calls =
                aggregate.calls().stream().map(call -> call.map(context::bind)).toList();
        List<Measure> measures = calls.stream()
                .flatMap(call -> call.measures().stream())
                .distinct()
                .toList();
        Pipeline input =
                context.open(aggregate.input(), ReadHints.of(KeyFilter.beneath(hints.filters(), aggregate.keys())));
        return new HashAggregation(
                        keys, measures.stream().map(AggregateSpec::ofValues).toList(), context.task())
                .ofRows(input, keys.isEmpty() ? 1 : EXPECTED_GROUPS)
                .map(partial -> AggregateStates.finish(partial, keys.size(), calls, measures));
    }

    /** Nothing tells how many values a key has by now, so it guesses that groups halve the rows. */
    public static RowEstimate estimate(Plan input, List<Expr> keys, OperatorContext context, List<KeyFilter> filters) {
        RowEstimate rows = context.estimate(input, KeyFilter.beneath(filters, keys));
        return new RowEstimate(keys.isEmpty() ? 1 : rows.rows() / 2, rows.work() + rows.rows());
    }

    private static Pipeline expanded(Plan.Aggregate aggregate, OperatorContext context, ReadHints hints) {
        DistinctExpansion expansion = new DistinctExpansion(aggregate.keys(), aggregate.calls());
        ReadHints onKeys = ReadHints.of(hints.filters());
        if (expansion.passes() == 1) {
            return context.open(
                    expansion.plan((keys, calls) -> new Plan.Aggregate(aggregate.input(), keys, calls)), onKeys);
        }
        RowBuffer rows = context.collect(aggregate.input(), KeyFilter.beneath(hints.filters(), aggregate.keys()));
        Plan kept = new BufferScan("Buffered", rows);
        return context.open(expansion.plan((keys, calls) -> new Plan.Aggregate(kept, keys, calls)), onKeys)
                .onClose(rows::release);
    }
}
