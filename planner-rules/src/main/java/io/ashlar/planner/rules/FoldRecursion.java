package io.ashlar.planner.rules;

import io.ashlar.engine.operator.RecursionOperator;
import io.ashlar.engine.plan.Plan;
import io.ashlar.engine.plan.Plans;
import io.ashlar.planner.types.CalciteTypes;
import io.ashlar.schema.expr.SqlType;
import java.util.List;
import org.apache.calcite.rel.core.RepeatUnion;

/** Plans WITH RECURSIVE. */
final class FoldRecursion extends FoldRule<RepeatUnion> {
    FoldRecursion(RuleRunner runner) {
        super(RepeatUnion.class, runner);
    }

    @Override
    Plan fold(RepeatUnion union, List<Plan> inputs) {
        List<SqlType> types = Plans.walk(inputs.get(1))
                .filter(RecursionOperator.LastRound.class::isInstance)
                .findFirst()
                .orElse(inputs.get(0))
                .types();
        Plan rounds = new RecursionOperator(
                builder.cast(inputs.get(0), types), builder.cast(inputs.get(1), types), !union.all);
        return builder.cast(rounds, CalciteTypes.ofFields(union.getRowType()));
    }
}
