package io.ashlar.engine.aggregate;

import com.google.common.collect.Lists;
import io.ashlar.engine.plan.InputExprs;
import io.ashlar.engine.plan.Plan;
import io.ashlar.schema.expr.AggregateCall;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Exprs;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;

/**
 * Answers DISTINCT aggregates by grouping twice: by the keys and the values, and then by the keys. Unlike a set for each
 * group, that runs on all cores and can spill.
 */
final class DistinctExpansion {
    private final List<Expr> keys;
    private final List<AggregateCall> calls;
    private final Map<List<Expr>, List<AggregateCall>> byValues = new LinkedHashMap<>();
    private final List<AggregateCall> others = new ArrayList<>();

    DistinctExpansion(List<Expr> keys, List<AggregateCall> calls) {
        this.keys = keys;
        this.calls = calls;
        for (AggregateCall call : calls) {
            (applies(call) ? byValues.computeIfAbsent(values(call), unused -> new ArrayList<>()) : others).add(call);
        }
    }

    static boolean applies(AggregateCall call) {
        return call.distinct() && call.kind() != AggregateCall.Kind.INTERSECT_COUNT;
    }

    /** How often the input is read. */
    int passes() {
        return byValues.size() + (othersSplit() ? 0 : 1);
    }

    /** @param aggregate groups the input by some keys, for some calls */
    Plan plan(BiFunction<List<Expr>, List<AggregateCall>, Plan> aggregate) {
        List<AggregateParts.Part> parts = new ArrayList<>();
        byValues.forEach((values, distinct) -> parts.add(part(
                values,
                InputExprs.concat(distinct, parts.isEmpty() && othersSplit() ? others : List.of()),
                aggregate)));
        if (!othersSplit()) {
            parts.add(new AggregateParts.Part(aggregate.apply(keys, others), others));
        }
        return AggregateParts.combine(keys.size(), calls, parts);
    }

    private boolean othersSplit() {
        return others.stream().allMatch(TwoPhaseAggregation::splits);
    }

    private AggregateParts.Part part(
            List<Expr> values, List<AggregateCall> some, BiFunction<List<Expr>, List<AggregateCall>, Plan> aggregate) {
        List<Expr> lowerKeys = InputExprs.concat(keys, values);
        List<Expr> grouped = InputExprs.of(Lists.transform(lowerKeys, Expr::type));
        TwoPhaseAggregation phases = new TwoPhaseAggregation(keys.size(), lowerKeys.size());
        List<Expr> results = new ArrayList<>(grouped.subList(0, keys.size()));
        for (AggregateCall call : some) {
            if (applies(call)) {
                List<Expr> args = InputExprs.concat(
                        grouped.subList(keys.size(), grouped.size()),
                        call.args().subList(values.size(), call.args().size()));
                results.add(phases.upper(new AggregateCall(call.kind(), args, false, Expr.Literal.TRUE, call.type())));
            } else {
                results.add(phases.split(call));
            }
        }
        Plan upper = new Plan.Aggregate(
                aggregate.apply(lowerKeys, phases.lowerCalls()), grouped.subList(0, keys.size()), phases.upperCalls());
        return new AggregateParts.Part(new Plan.Project(upper, results), some);
    }

    private static List<Expr> values(AggregateCall call) {
        return call.measures().get(0).args().stream()
                .map(arg -> Exprs.isTrue(call.filter()) ? arg : Exprs.when(call.filter(), arg))
                .toList();
    }
}
