package io.ashlar.engine.plan;

import io.ashlar.schema.expr.Expr;
import java.util.List;
import java.util.function.UnaryOperator;

/** A step outside the star that the planner can see into and rebuild. */
public interface Operator extends Plan.Executable {
    List<Expr> exprs();

    /** The same step on other inputs, with each of its expressions rewritten. */
    Plan with(List<Plan> inputs, UnaryOperator<Expr> rewrite);

    /** An operator that keeps the columns of its first input, which its expressions read, and adds more. */
    interface Extension extends Operator {}
}
