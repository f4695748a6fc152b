package io.ashlar.planner.optimizer;

import io.ashlar.engine.join.HashJoinOperator;
import io.ashlar.engine.operator.RandomColumnOperator;
import io.ashlar.engine.operator.RecursionOperator;
import io.ashlar.engine.operator.SharedPlan;
import io.ashlar.engine.ordered.RowAggregateOperator;
import io.ashlar.engine.plan.Plan;
import io.ashlar.engine.plan.Plans;
import io.ashlar.engine.window.WindowOperator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Finds the costly parts that a statement has more than once, as a WITH query or a finer grouping set, and shares them. */
final class CommonSubplans {
    private final ParameterSlots slots;
    private final Map<Plan, Integer> uses = new HashMap<>();
    private final Map<Plan, Plan> shared = new HashMap<>();

    private CommonSubplans(ParameterSlots slots) {
        this.slots = slots;
    }

    static List<Plan> share(List<Plan> plans, ParameterSlots slots) {
        CommonSubplans common = new CommonSubplans(slots);
        plans.forEach(common::count);
        return common.uses.values().stream().allMatch(count -> count == 1)
                ? plans
                : plans.stream().map(common::rewrite).toList();
    }

    /** What lies inside a repeat is not counted again, since it will run once. */
    private void count(Plan plan) {
        if (!isShareable(plan) || uses.merge(plan, 1, Integer::sum) == 1) {
            plan.inputs().forEach(this::count);
        }
    }

    private Plan rewrite(Plan plan) {
        boolean repeated = isCostly(plan) && uses.getOrDefault(plan, 0) > 1;
        Plan known = repeated ? shared.get(plan) : null;
        if (known != null) {
            return known;
        }
        Plan rebuilt =
                Plans.with(plan, plan.inputs().stream().map(this::rewrite).toList());
        if (!repeated) {
            return rebuilt;
        }
        Plan once = new SharedPlan(shared.size() + 1, rebuilt);
        shared.put(plan, once);
        return once;
    }

    private boolean isShareable(Plan plan) {
        return isCostly(plan)
                && slots.isIndependent(plan)
                && Plans.walk(plan).noneMatch(RandomColumnOperator.class::isInstance);
    }

    private static boolean isCostly(Plan plan) {
        return (plan instanceof Plan.Rollup rollup && !rollup.partial())
                || (plan instanceof Plan.Aggregate aggregate && !aggregate.partial())
                || (plan instanceof Plan.Sort sort && !sort.keys().isEmpty())
                || plan instanceof RecursionOperator
                || plan instanceof WindowOperator
                || plan instanceof RowAggregateOperator
                || plan instanceof InnerJoinGraph
                || plan instanceof HashJoinOperator;
    }
}
