package io.ashlar.planner.optimizer;

import com.google.common.collect.Lists;
import io.ashlar.engine.aggregate.TwoPhaseAggregation;
import io.ashlar.engine.expr.ExprCanonicalizer;
import io.ashlar.engine.expr.ExprPatterns;
import io.ashlar.engine.join.HashJoinOperator;
import io.ashlar.engine.plan.InputExprs;
import io.ashlar.engine.plan.Plan;
import io.ashlar.engine.plan.Plans;
import io.ashlar.schema.expr.AggregateCall;
import io.ashlar.schema.expr.Expr;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Builds aggregates, moving them beneath joins and unions so that cuboids can answer them. */
record AggregatePushdown(PlanBuilder builder) {
    /** Whether fact rows, not yet aggregated, come out of this plan. */
    static boolean streamsFacts(Plan plan) {
        if (plan instanceof Plan.Select select) {
            return select.rows() instanceof Plan.Facts;
        }
        boolean passes = plan instanceof Plan.Project
                || plan instanceof Plan.Filter
                || plan instanceof Plan.Union
                || plan instanceof InnerJoinGraph
                || plan instanceof HashJoinOperator;
        return passes && plan.inputs().stream().anyMatch(AggregatePushdown::streamsFacts);
    }

    Plan aggregate(Plan input, List<Expr> keys, List<AggregateCall> calls) {
        if (input instanceof Plan.Project project) {
            return aggregate(
                    project.input(), PlanBuilder.merge(keys, project.columns()), substitute(calls, project.columns()));
        }
        if (input instanceof Plan.Select select) {
            return new Plan.Rollup(
                    select.rows(),
                    select.filter(),
                    PlanBuilder.merge(keys, select.columns()),
                    substitute(calls, select.columns()));
        }
        Optional<Plan> pushed = Optional.empty();
        if (input instanceof Plan.Union union && streamsFacts(union)) {
            pushed = beneathUnion(union, keys, calls);
        } else if (streamsFacts(input)) {
            pushed = new PushAggregateThroughJoin(builder, input, keys, calls).push();
        }
        return pushed.orElseGet(() -> new Plan.Aggregate(input, keys, calls));
    }

    /** Marks the step that makes a plan's groups as free to leave them unmerged. */
    static Plan asPartial(Plan plan) {
        if (plan instanceof Plan.Rollup rollup) {
            return new Plan.Rollup(rollup.rows(), rollup.filter(), rollup.keys(), rollup.calls(), true);
        }
        if (plan instanceof Plan.Aggregate aggregate) {
            return new Plan.Aggregate(aggregate.input(), aggregate.keys(), aggregate.calls(), true);
        }
        return plan instanceof Plan.Project project
                ? new Plan.Project(asPartial(project.input()), project.columns())
                : plan;
    }

    private Optional<Plan> beneathUnion(Plan.Union union, List<Expr> keys, List<AggregateCall> calls) {
        if (!calls.stream()
                .allMatch(call -> TwoPhaseAggregation.splits(call) || TwoPhaseAggregation.ignoresRepeats(call))) {
            return Optional.empty();
        }
        List<Expr> lowerKeys = new ArrayList<>(keys);
        Plans.exprs(
                        List.of(),
                        calls.stream()
                                .filter(call -> !TwoPhaseAggregation.splits(call))
                                .toList())
                .stream()
                .filter(expr -> !ExprPatterns.isConstant(expr))
                .forEach(expr -> InputExprs.intern(lowerKeys, expr));
        TwoPhaseAggregation phases = new TwoPhaseAggregation(keys.size(), lowerKeys.size());
        List<Expr> results = new ArrayList<>();
        for (AggregateCall call : calls) {
            results.add(
                    TwoPhaseAggregation.splits(call)
                            ? phases.split(call)
                            : phases.upper(call.map(expr -> ExprPatterns.isConstant(expr)
                                    ? expr
                                    : new Expr.Input(lowerKeys.indexOf(expr), expr.type()))));
        }
        // With no keys a branch has a row even when it is empty, which an aggregate of a constant would count.
        if (lowerKeys.isEmpty() && !calls.stream().allMatch(TwoPhaseAggregation::splits)) {
            return Optional.empty();
        }
        Plan partial = builder.union(Lists.transform(
                union.inputs(), branch -> builder.partialAggregate(branch, lowerKeys, phases.lowerCalls())));
        Plan merged = new Plan.Aggregate(partial, InputExprs.of(partial).subList(0, keys.size()), phases.upperCalls());
        return Optional.of(builder.project(
                merged, InputExprs.concat(InputExprs.of(merged).subList(0, keys.size()), results)));
    }

    private static List<AggregateCall> substitute(List<AggregateCall> calls, List<Expr> columns) {
        return calls.stream()
                .map(call -> ExprCanonicalizer.of(call.map(
                        expr -> PlanBuilder.merge(List.of(expr), columns).get(0))))
                .toList();
    }
}
