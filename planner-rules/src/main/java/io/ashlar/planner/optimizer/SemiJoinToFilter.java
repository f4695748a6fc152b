package io.ashlar.planner.optimizer;

import io.ashlar.engine.expr.ExprPatterns;
import io.ashlar.engine.plan.InputExprs;
import io.ashlar.engine.plan.Plan;
import io.ashlar.engine.plan.Plans;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Exprs;
import io.ashlar.schema.expr.Op;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Turns a join that only picks rows, such as one to a top ten, into a filter on the keys that it holds. */
record SemiJoinToFilter(PlanBuilder builder, InnerJoinGraph joins) {
    /** The same rows without one of the inputs, whose columns become NULL, if {@code read} has no need of it. */
    Optional<Plan> rewrite(List<Expr> read) {
        List<Plan> inputs = joins.inputs();
        for (int i = 0; i < inputs.size(); i++) {
            Plan keySource = inputs.get(i);
            ColumnSpan span = ColumnSpan.of(inputs, i);
            List<Expr> links = joins.terms().stream().filter(span::touches).toList();
            List<Expr> keys = keys(links, span);
            if (links.size() != 1
                    || keys.size() != 1
                    || read.stream().anyMatch(span::touches)
                    || !isUnique(keySource, keys)
                    || !builder.slots().isIndependent(keySource)) {
                continue;
            }
            Expr link = links.get(0);
            Expr value = link.args().get(span.touches(link.args().get(0)) ? 1 : 0);
            // A list of keys is held in memory, and is worth that only for a cuboid.
            if (IntStream.range(0, inputs.size())
                    .noneMatch(other -> ColumnSpan.of(inputs, other).covers(value)
                            && builder.cubesMayServe(
                                    inputs.get(other),
                                    ColumnSpan.of(inputs, other).local(value)))) {
                continue;
            }
            List<Expr> terms = new ArrayList<>(joins.terms());
            terms.set(
                    terms.indexOf(link),
                    builder.slots()
                            .in(value, builder.project(keySource, keys), ExprPatterns.is(link, Op.NOT_DISTINCT)));
            List<Expr> columns = InputExprs.of(joins).stream()
                    .map(column -> span.covers(column)
                            ? new Expr.Literal(null, column.type())
                            : InputExprs.move(column, index -> index < span.from() ? index : index - span.width()))
                    .toList();
            List<Plan> rest = new ArrayList<>(inputs);
            rest.remove(i);
            return Optional.of(builder.project(
                    new JoinBuilder(builder).inner(rest, InputExprs.substitute(terms, columns)), columns));
        }
        return Optional.empty();
    }

    /** Whether a row of one of a join's two inputs meets at most one row of the other. */
    static boolean matchesOnce(Plan join, int index) {
        if (join.inputs().size() != 2) {
            return false;
        }
        List<Expr> terms = Exprs.conjuncts(Exprs.and(Plans.exprs(join)));
        return isUnique(join.inputs().get(1 - index), keys(terms, ColumnSpan.of(join.inputs(), 1 - index)));
    }

    /** The input's columns that the terms equate with something outside it. */
    private static List<Expr> keys(List<Expr> terms, ColumnSpan span) {
        return terms.stream()
                .filter(term -> ExprPatterns.is(term, Op.EQUAL) || ExprPatterns.is(term, Op.NOT_DISTINCT))
                .filter(term -> !term.args().stream().allMatch(span::touches))
                .filter(term -> term.args().get(0).type().isApproximate()
                        == term.args().get(1).type().isApproximate())
                .flatMap(term -> term.args().stream())
                .filter(arg -> arg instanceof Expr.Input && span.covers(arg))
                .map(span::local)
                .toList();
    }

    private static boolean isUnique(Plan plan, List<Expr> columns) {
        if (plan instanceof Plan.Project project) {
            return isUnique(project.input(), InputExprs.substitute(columns, project.columns()));
        }
        if (plan instanceof Plan.Filter || plan instanceof Plan.Sort) {
            return isUnique(plan.inputs().get(0), columns);
        }
        int keys = plan instanceof Plan.Rollup rollup && !rollup.partial()
                ? rollup.keys().size()
                : plan instanceof Plan.Aggregate aggregate && !aggregate.partial()
                        ? aggregate.keys().size()
                        : -1;
        return keys >= 0 && columns.containsAll(InputExprs.of(plan).subList(0, keys));
    }
}
