package io.ashlar.planner.rules;

import com.google.common.collect.Lists;
import io.ashlar.engine.aggregate.TwoPhaseAggregation;
import io.ashlar.engine.plan.InputExprs;
import io.ashlar.engine.plan.Plan;
import io.ashlar.planner.optimizer.PlanBuilder;
import io.ashlar.schema.expr.AggregateCall;
import io.ashlar.schema.expr.Expr;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.util.ImmutableBitSet;

/** Groups one input by several sets of keys. Where the calls allow it, each set is rolled up from the next finer one. */
final class GroupingSetRollups {
    private final PlanBuilder builder;
    private final Plan input;
    private final List<ImmutableBitSet> sets;
    private final Map<ImmutableBitSet, Plan> planned = new HashMap<>();

    GroupingSetRollups(PlanBuilder builder, Plan input, List<ImmutableBitSet> sets) {
        this.builder = builder;
        this.input = input;
        this.sets = sets;
    }

    /** The set's keys, and then the calls, which are the same for every set. */
    Plan aggregate(ImmutableBitSet set, List<AggregateCall> calls) {
        if (sets.size() == 1 || !calls.stream().allMatch(TwoPhaseAggregation::splits)) {
            return builder.aggregate(input, keys(set), calls);
        }
        List<AggregateCall> parts = new ArrayList<>();
        List<Expr> results = new ArrayList<>(InputExprs.of(Lists.transform(keys(set), Expr::type)));
        for (AggregateCall call : calls) {
            results.add(TwoPhaseAggregation.merge(
                    call, part -> new Expr.Input(set.cardinality() + InputExprs.intern(parts, part), part.type())));
        }
        return builder.project(totals(set, parts), results);
    }

    private Plan totals(ImmutableBitSet set, List<AggregateCall> parts) {
        Plan plan = planned.get(set);
        if (plan == null) {
            plan = sets.stream()
                    .filter(other -> other.contains(set) && !other.equals(set))
                    .min(Comparator.comparingInt(ImmutableBitSet::cardinality))
                    .map(finer -> rollUp(finer, set, parts))
                    .orElseGet(() -> builder.aggregate(input, keys(set), parts));
            planned.put(set, plan);
        }
        return plan;
    }

    private Plan rollUp(ImmutableBitSet finer, ImmutableBitSet set, List<AggregateCall> parts) {
        Plan groups = totals(finer, parts);
        List<Expr> columns = InputExprs.of(groups);
        TwoPhaseAggregation phases = new TwoPhaseAggregation(set.cardinality(), finer.cardinality());
        List<Expr> results = parts.stream().map(phases::split).toList();
        Plan merged = builder.aggregate(
                groups,
                set.asList().stream()
                        .map(key -> columns.get(finer.indexOf(key)))
                        .toList(),
                phases.upperCalls());
        return builder.project(merged, InputExprs.concat(InputExprs.of(merged).subList(0, set.cardinality()), results));
    }

    private List<Expr> keys(ImmutableBitSet set) {
        return set.asList().stream().map(InputExprs.of(input)::get).toList();
    }
}
