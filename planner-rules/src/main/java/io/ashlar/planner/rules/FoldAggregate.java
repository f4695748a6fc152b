package io.ashlar.planner.rules;

import io.ashlar.engine.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.util.ImmutableBitSet;

/** Turns an aggregate into a rollup for each of its grouping sets. */
final class FoldAggregate extends FoldRule<Aggregate> {
    FoldAggregate(RuleRunner runner) {
        super(Aggregate.class, runner);
    }

    @Override
    Plan fold(Aggregate aggregate, List<Plan> inputs) {
        GroupingSetRollups rollups = new GroupingSetRollups(builder, inputs.get(0), aggregate.getGroupSets());
        List<Plan> sets = new ArrayList<>();
        for (ImmutableBitSet set : aggregate.getGroupSets()) {
            sets.add(new GroupingSetPlanner(builder, inputs.get(0), set).plan(aggregate, rollups));
        }
        return builder.union(sets);
    }
}
