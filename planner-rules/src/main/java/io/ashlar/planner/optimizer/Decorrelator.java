package io.ashlar.planner.optimizer;

import io.ashlar.engine.expr.AggregateTypes;
import io.ashlar.engine.expr.ExprPatterns;
import io.ashlar.engine.expr.TypedExprs;
import io.ashlar.engine.join.HashJoinOperator;
import io.ashlar.engine.operator.ApplyOperator;
import io.ashlar.engine.plan.InputExprs;
import io.ashlar.engine.plan.Plan;
import io.ashlar.engine.plan.Plans;
import io.ashlar.schema.expr.AggregateCall;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Exprs;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Joins a sub-query to the rows outside it, whose values it reads as parameters. Where its conditions on them can be
 * lifted out it becomes a hash join, or folds into the star; otherwise it runs for each distinct value.
 *
 * @param values what each of those parameters holds, as an expression on the outer plan
 */
public record Decorrelator(PlanBuilder builder, Plan outer, Map<Expr.Parameter, Expr> values) {

    /** The outer columns, then the sub-query's. The kind is not FULL. */
    public Plan join(HashJoinOperator.Kind kind, Plan query) {
        return asJoin(kind, query).or(() -> asGroups(query)).orElseGet(() -> {
            List<Expr.Parameter> read = values.keySet().stream()
                    .filter(parameter -> Plans.mentions(query, parameter::equals))
                    .toList();
            boolean first = kind == HashJoinOperator.Kind.FIRST;
            return new ApplyOperator(
                    first ? HashJoinOperator.Kind.LEFT : kind,
                    outer,
                    first ? new Plan.Sort(pushed(query), List.of(), null, TypedExprs.integer(1)) : query,
                    read.stream().map(Expr.Parameter::index).toList(),
                    read.stream().map(values::get).toList());
        });
    }

    private Optional<Plan> asJoin(HashJoinOperator.Kind kind, Plan query) {
        return lifter().lift(query).map(lifted -> {
            Plan right = builder.project(
                    lifted.plan(), InputExprs.concat(InputExprs.of(lifted.plan()), List.of(Expr.Literal.TRUE)));
            Expr found = onJoin(InputExprs.last(right));
            Plan joined = builder.join(kind, outer, right, onJoin(Exprs.and(lifted.terms())));
            if (joined instanceof HashJoinOperator join
                    && kind == HashJoinOperator.Kind.FIRST
                    && lifted.columns().stream().allMatch(ExprPatterns::isConstant)) {
                joined = withDistinctRight(join, found);
            }
            return result(
                    joined,
                    lifted.columns().stream()
                            .map(column -> kind == HashJoinOperator.Kind.INNER || column instanceof Expr.Input
                                    ? onJoin(column)
                                    : Exprs.when(found, onJoin(column)))
                            .toList());
        });
    }

    /** A test for existence needs each combination of the values it reads only once, which a cuboid can give. */
    private Plan withDistinctRight(HashJoinOperator join, Expr found) {
        ColumnSpan span = ColumnSpan.of(join.inputs(), 1);
        List<Expr> read =
                Exprs.references(join.condition()).stream().filter(span::covers).toList();
        if (read.isEmpty()) {
            return join;
        }
        Plan groups =
                builder.aggregate(join.right(), read.stream().map(span::local).toList(), List.of());
        List<Expr> columns = InputExprs.of(join.right()).stream()
                .map(column -> InputExprs.shift(column, span.from()))
                .<Expr>map(column -> read.contains(column)
                        ? new Expr.Input(read.indexOf(column), column.type())
                        : column.equals(found) ? Expr.Literal.TRUE : new Expr.Literal(null, column.type()))
                .toList();
        return Plans.with(join, List.of(join.left(), builder.project(groups, columns)));
    }

    /** An aggregate of the rows that equal some outer values is a join to the aggregates of all such groups. */
    private Optional<Plan> asGroups(Plan query) {
        Plan bare = query instanceof Plan.Project project ? project.input() : query;
        List<Expr> columns = query instanceof Plan.Project project ? project.columns() : InputExprs.of(query);
        Plan.Aggregate aggregate = bare instanceof Plan.Rollup rollup
                ? CorrelationLifter.overRows(rollup)
                : bare instanceof Plan.Aggregate above ? above : null;
        if (aggregate == null || !aggregate.keys().isEmpty()) {
            return Optional.empty();
        }
        return lifter().groups(aggregate).map(groups -> {
            List<Expr> totals = new ArrayList<>();
            for (AggregateCall call : aggregate.calls()) {
                Expr total = groups.columns().get(totals.size());
                totals.add(
                        AggregateTypes.counts(call.kind())
                                ? TypedExprs.coalesce(List.of(total, TypedExprs.integer(0)))
                                : total);
            }
            Plan joined =
                    builder.join(HashJoinOperator.Kind.LEFT, outer, groups.plan(), onJoin(Exprs.and(groups.terms())));
            return result(
                    joined,
                    InputExprs.substitute(columns, totals).stream()
                            .map(this::onJoin)
                            .toList());
        });
    }

    /** With a test that was left on top moved down, since it now runs for each value. */
    private Plan pushed(Plan query) {
        if (query instanceof Plan.Project project) {
            return builder.project(pushed(project.input()), project.columns());
        }
        return query instanceof Plan.Filter filter ? builder.filter(filter.input(), filter.condition()) : query;
    }

    private CorrelationLifter lifter() {
        return new CorrelationLifter(builder, this::isOuter);
    }

    private Plan result(Plan joined, List<Expr> columns) {
        return builder.project(joined, InputExprs.concat(InputExprs.of(outer), columns));
    }

    /** An expression of the sub-query, as it reads the joined row. */
    private Expr onJoin(Expr expr) {
        return Exprs.replace(
                InputExprs.shift(expr, InputExprs.width(outer)), part -> isOuter(part) ? values.get(part) : null);
    }

    private boolean isOuter(Expr part) {
        return part instanceof Expr.Parameter && values.containsKey(part);
    }
}
