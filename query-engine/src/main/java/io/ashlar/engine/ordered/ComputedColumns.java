package io.ashlar.engine.ordered;

import io.ashlar.engine.expr.ExprPatterns;
import io.ashlar.engine.pipeline.Pipeline;
import io.ashlar.engine.plan.InputExprs;
import io.ashlar.engine.plan.Plan;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.storage.eval.Evaluator;
import java.util.ArrayList;
import java.util.List;

/** Gathers the expressions that an operator works out before it sorts, so that it can then read them as columns. */
public final class ComputedColumns {
    private final List<Expr> exprs;

    public ComputedColumns(List<Expr> first) {
        this.exprs = new ArrayList<>(first);
    }

    public int position(Expr expr) {
        return InputExprs.intern(exprs, expr);
    }

    public List<Integer> positions(List<Expr> some) {
        return some.stream().map(this::position).toList();
    }

    /** The expression as it reads the columns. A constant needs none. */
    public Expr column(Expr expr) {
        return ExprPatterns.isConstant(expr) ? expr : new Expr.Input(position(expr), expr.type());
    }

    /** A call's sort keys, on the columns. */
    public List<Plan.SortKey> order(RowAggregateCall call) {
        return call.sortKeys().stream()
                .map(key ->
                        new Plan.SortKey(position(call.order().get(key.column())), key.descending(), key.nullsFirst()))
                .toList();
    }

    public List<SqlType> types() {
        return exprs.stream().map(Expr::type).toList();
    }

    public Pipeline of(Pipeline input) {
        return input.map(batch -> Evaluator.project(exprs, batch));
    }
}
