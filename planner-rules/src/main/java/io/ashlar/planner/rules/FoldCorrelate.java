package io.ashlar.planner.rules;

import io.ashlar.planner.algebra.Correlation;
import io.ashlar.planner.plan.Plan;
import io.ashlar.planner.remainder.HashJoin;
import io.ashlar.planner.typing.Unsupported;
import java.util.List;
import org.apache.calcite.rel.core.Correlate;

/** Joins a LATERAL sub-query to the rows that it reads. */
final class FoldCorrelate extends FoldRule<Correlate> {
    FoldCorrelate(Folding folding) {
        super(Correlate.class, folding);
    }

    @Override
    Plan fold(Correlate correlate, List<Plan> inputs) {
        HashJoin.Kind kind = switch (correlate.getJoinType()) {
            case INNER -> HashJoin.Kind.INNER;
            case LEFT -> HashJoin.Kind.LEFT;
            default -> throw Unsupported.feature("A lateral join of type " + correlate.getJoinType());
        };
        Plan outer = inputs.get(0);
        return new Correlation(algebra, outer, folding.outerValues(correlate.getVariablesSet(), outer))
                .join(kind, inputs.get(1));
    }
}
