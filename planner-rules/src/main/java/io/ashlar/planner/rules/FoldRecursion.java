package io.ashlar.planner.rules;

import io.ashlar.planner.plan.Plan;
import io.ashlar.planner.remainder.Plans;
import io.ashlar.planner.remainder.Recursion;
import io.ashlar.planner.typing.Types;
import io.ashlar.schema.expr.SqlType;
import java.util.List;
import org.apache.calcite.rel.core.RepeatUnion;

/** Plans WITH RECURSIVE. */
final class FoldRecursion extends FoldRule<RepeatUnion> {
    FoldRecursion(Folding folding) {
        super(RepeatUnion.class, folding);
    }

    @Override
    Plan fold(RepeatUnion union, List<Plan> inputs) {
        List<SqlType> types = Plans.walk(inputs.get(1))
                .filter(Recursion.LastRound.class::isInstance)
                .findFirst()
                .orElse(inputs.get(0))
                .types();
        Plan rounds = new Recursion(algebra.cast(inputs.get(0), types), algebra.cast(inputs.get(1), types), !union.all);
        return algebra.cast(rounds, Types.ofFields(union.getRowType()));
    }
}
