package io.ashlar.engine.join;

import io.ashlar.engine.expr.ExprPatterns;
import io.ashlar.engine.plan.InputExprs;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Op;
import io.ashlar.storage.eval.Comparisons;
import io.ashlar.storage.vector.Vector;
import java.util.Optional;

/**
 * An equality between the two sides of a join. Both expressions read the joined row.
 *
 * @param nullsMatch whether NULL equals NULL
 */
public record JoinEquality(Expr left, Expr right, boolean nullsMatch) {
    /** The term as a key, where the left side's columns are those before {@code split}. */
    public static Optional<JoinEquality> of(Expr term, int split) {
        boolean nullsMatch = ExprPatterns.is(term, Op.NOT_DISTINCT);
        for (int i = 0; i < 2 && (nullsMatch || ExprPatterns.is(term, Op.EQUAL)); i++) {
            Expr left = term.args().get(i);
            Expr right = term.args().get(1 - i);
            if (!ExprPatterns.isConstant(left)
                    && !ExprPatterns.isConstant(right)
                    && InputExprs.within(left, 0, split)
                    && InputExprs.within(right, split, Integer.MAX_VALUE)) {
                return Optional.of(new JoinEquality(left, right, nullsMatch));
            }
        }
        return Optional.empty();
    }

    /** One side's values, in a type whose values are the same exactly when the two sides compare equal. */
    Vector comparable(Vector side) {
        return left.type().isInteger() && right.type().isInteger()
                ? side
                : Comparisons.toCommonType(side, Comparisons.commonType(left.type(), right.type()));
    }
}
