package io.ashlar.engine.plan;

import io.ashlar.schema.expr.AggregateCall;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Exprs;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Looks into and rebuilds plans of any kind. */
public final class Plans {
    private Plans() {}

    /** A plan and all those beneath it. */
    public static Stream<Plan> walk(Plan plan) {
        return Stream.concat(Stream.of(plan), plan.inputs().stream().flatMap(Plans::walk));
    }

    /** Whether an expression anywhere in the plan has a part that passes the test. */
    public static boolean mentions(Plan plan, Predicate<Expr> test) {
        return walk(plan).flatMap(step -> exprs(step).stream()).anyMatch(expr -> Exprs.contains(expr, test));
    }

    /** The expressions of one step. */
    public static List<Expr> exprs(Plan plan) {
        if (plan instanceof Plan.Select select) {
            return InputExprs.concat(List.of(select.filter()), select.columns());
        }
        if (plan instanceof Plan.Rollup rollup) {
            return InputExprs.concat(List.of(rollup.filter()), exprs(rollup.keys(), rollup.calls()));
        }
        if (plan instanceof Plan.Aggregate aggregate) {
            return exprs(aggregate.keys(), aggregate.calls());
        }
        if (plan instanceof Plan.Constants constants) {
            return constants.rows().stream().flatMap(List::stream).toList();
        }
        if (plan instanceof Plan.Filter filter) {
            return List.of(filter.condition());
        }
        if (plan instanceof Plan.Project project) {
            return project.columns();
        }
        return plan instanceof Operator operator ? operator.exprs() : List.of();
    }

    public static List<Expr> exprs(List<Expr> keys, List<AggregateCall> calls) {
        List<Expr> exprs = new ArrayList<>(keys);
        for (AggregateCall call : calls) {
            exprs.addAll(call.args());
            exprs.add(call.filter());
        }
        return exprs;
    }

    /** The same step on other inputs of the same types. */
    public static Plan with(Plan plan, List<Plan> inputs) {
        if (plan instanceof Plan.Filter filter) {
            return new Plan.Filter(inputs.get(0), filter.condition());
        }
        if (plan instanceof Plan.Project project) {
            return new Plan.Project(inputs.get(0), project.columns());
        }
        if (plan instanceof Plan.Aggregate aggregate) {
            return new Plan.Aggregate(inputs.get(0), aggregate.keys(), aggregate.calls(), aggregate.partial());
        }
        if (plan instanceof Plan.Sort sort) {
            return new Plan.Sort(inputs.get(0), sort.keys(), sort.offset(), sort.limit());
        }
        if (plan instanceof Plan.Union) {
            return new Plan.Union(inputs);
        }
        return plan instanceof Operator operator ? operator.with(inputs, UnaryOperator.identity()) : plan;
    }
}
