package io.ashlar.planner.rules;

import io.ashlar.engine.expr.UnsupportedSql;
import io.ashlar.engine.join.HashJoinOperator;
import io.ashlar.engine.plan.Plan;
import io.ashlar.planner.optimizer.Decorrelator;
import java.util.List;
import org.apache.calcite.rel.core.Correlate;

/** Joins a LATERAL sub-query to the rows that it reads. */
final class FoldCorrelate extends FoldRule<Correlate> {
    FoldCorrelate(RuleRunner runner) {
        super(Correlate.class, runner);
    }

    @Override
    Plan fold(Correlate correlate, List<Plan> inputs) {
        HashJoinOperator.Kind kind = switch (correlate.getJoinType()) {
            case INNER -> HashJoinOperator.Kind.INNER;
            case LEFT -> HashJoinOperator.Kind.LEFT;
            default -> throw UnsupportedSql.feature("A lateral join of type " + correlate.getJoinType());
        };
        Plan outer = inputs.get(0);
        return new Decorrelator(builder, outer, runner.outerValues(correlate.getVariablesSet(), outer))
                .join(kind, inputs.get(1));
    }
}
