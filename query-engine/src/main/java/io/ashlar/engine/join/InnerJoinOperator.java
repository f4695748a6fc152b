package io.ashlar.engine.join;

import io.ashlar.engine.expr.ExprPatterns;
import io.ashlar.engine.pipeline.Pipeline;
import io.ashlar.engine.plan.InputExprs;
import io.ashlar.engine.plan.KeyFilter;
import io.ashlar.engine.plan.Operator;
import io.ashlar.engine.plan.OperatorContext;
import io.ashlar.engine.plan.Plan;
import io.ashlar.engine.plan.ReadHints;
import io.ashlar.engine.plan.RowEstimate;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Exprs;
import io.ashlar.schema.expr.Op;
import io.ashlar.schema.expr.SqlType;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Inner joins of any number of inputs outside the star. A plan outlives builds and serves any parameters, so their order
 * is chosen each time that it runs.
 *
 * @param terms the conditions, on all the inputs' columns side by side
 * @param outputs those of the columns that it gives
 */
public record InnerJoinOperator(List<Plan> inputs, List<Expr> terms, List<Expr> outputs) implements Operator {
    @Override
    public List<SqlType> types() {
        return outputs.stream().map(Expr::type).toList();
    }

    @Override
    public List<Expr> exprs() {
        return InputExprs.concat(terms, outputs);
    }

    @Override
    public Plan with(List<Plan> others, UnaryOperator<Expr> rewrite) {
        return new InnerJoinOperator(
                List.copyOf(others),
                terms.stream().map(rewrite).toList(),
                outputs.stream().map(rewrite).toList());
    }

    @Override
    public String describe() {
        boolean keyed = terms.stream()
                .anyMatch(term -> (ExprPatterns.is(term, Op.EQUAL) || ExprPatterns.is(term, Op.NOT_DISTINCT)));
        return "%s(INNER, %s)".formatted(keyed ? "HashJoin" : "LoopJoin", Exprs.and(terms));
    }

    @Override
    public Pipeline open(OperatorContext context, ReadHints hints) {
        JoinGraph graph = new JoinGraph(this, hints.filters(), context);
        JoinGraph.Relation streamed = graph.keepAllButLargest();
        if (streamed == null) {
            return Pipeline.empty();
        }
        return new JoinChain(graph, outputs, context.task()).from(streamed, hints.stopsEarly());
    }

    /** Most joins follow foreign keys, and so give no more rows than their largest input has. */
    @Override
    public RowEstimate estimate(OperatorContext context, List<KeyFilter> filters) {
        List<RowEstimate> sizes = new JoinGraph(this, filters, context)
                .relations.stream().map(JoinGraph.Relation::size).toList();
        return new RowEstimate(
                sizes.stream().mapToDouble(RowEstimate::rows).max().orElseThrow(),
                sizes.stream().mapToDouble(RowEstimate::work).sum());
    }
}
