package io.ashlar.planner.rules;

import io.ashlar.planner.plan.Plan;
import io.ashlar.planner.remainder.HashJoin;
import io.ashlar.planner.remainder.Inputs;
import io.ashlar.planner.typing.Unsupported;
import io.ashlar.schema.expr.Expr;
import java.util.List;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;

/** Folds a join into the facts if it is one of their model's, and otherwise keeps it as a hash join. */
final class FoldJoin extends FoldRule<Join> {
    FoldJoin(Folding folding) {
        super(Join.class, folding);
    }

    @Override
    Plan fold(Join join, List<Plan> inputs) {
        Plan left = inputs.get(0);
        Plan right = inputs.get(1);
        JoinRelType type = join.getJoinType();
        Plan product = algebra.join(HashJoin.Kind.INNER, left, right, Expr.Literal.TRUE);
        RowScope scope = new RowScope(folding, join, product);
        if (type == JoinRelType.INNER) {
            return scope.filter(join.getCondition());
        }
        Expr condition = scope.translate(join.getCondition());
        if (Inputs.width(scope.plan()) > Inputs.width(product)) {
            throw Unsupported.feature("RAND or a correlated sub-query in the ON clause of an outer join");
        }
        return switch (type) {
            case LEFT -> algebra.join(HashJoin.Kind.LEFT, left, right, condition);
            case FULL -> algebra.join(HashJoin.Kind.FULL, left, right, condition);
            case RIGHT -> {
                List<Expr> swapped =
                        Inputs.concat(Inputs.shift(Inputs.of(left), Inputs.width(right)), Inputs.of(right));
                yield algebra.project(
                        algebra.join(HashJoin.Kind.LEFT, right, left, Inputs.substitute(condition, swapped)), swapped);
            }
            default -> throw Unsupported.feature("A join of type " + type);
        };
    }
}
