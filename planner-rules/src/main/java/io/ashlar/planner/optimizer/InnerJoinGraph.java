package io.ashlar.planner.optimizer;

import io.ashlar.engine.expr.ExprCanonicalizer;
import io.ashlar.engine.expr.ExprPatterns;
import io.ashlar.engine.expr.Predicates;
import io.ashlar.engine.pipeline.Pipeline;
import io.ashlar.engine.plan.Operator;
import io.ashlar.engine.plan.OperatorContext;
import io.ashlar.engine.plan.Plan;
import io.ashlar.engine.plan.ReadHints;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Exprs;
import io.ashlar.schema.expr.Op;
import io.ashlar.schema.expr.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Inner joins that are still being planned, so that a later table or filter may still fold with any of them.
 *
 * @param terms the conditions, on all the inputs' columns side by side
 */
record InnerJoinGraph(List<Plan> inputs, List<Expr> terms) implements Operator {
    @Override
    public List<SqlType> types() {
        return inputs.stream().flatMap(input -> input.types().stream()).toList();
    }

    @Override
    public List<Expr> exprs() {
        return terms;
    }

    @Override
    public Plan with(List<Plan> others, UnaryOperator<Expr> rewrite) {
        return new InnerJoinGraph(
                List.copyOf(others), terms.stream().map(rewrite).toList());
    }

    @Override
    public String describe() {
        return "InnerJoins" + terms;
    }

    @Override
    public Pipeline open(OperatorContext context, ReadHints hints) {
        throw new IllegalStateException("A finished plan has an InnerJoinOperator in its place");
    }

    /** The inputs, each with what an OR across several of them implies for it alone. */
    List<Plan> filteredInputs(PlanBuilder builder) {
        List<Plan> filtered = new ArrayList<>();
        for (Plan input : inputs) {
            ColumnSpan span = ColumnSpan.of(inputs, filtered.size());
            List<Expr> implied = terms.stream()
                    .filter(term -> ExprPatterns.is(term, Op.OR))
                    .map(term -> Predicates.loosen(
                            term, part -> span.covers(part) && span.touches(part) && !ExprCanonicalizer.mayFail(part)))
                    .toList();
            filtered.add(builder.filter(input, span.local(Exprs.and(implied))));
        }
        return filtered;
    }
}
