package io.ashlar.engine.operator;

import io.ashlar.engine.join.HashJoinOperator;
import io.ashlar.engine.join.InnerJoinOperator;
import io.ashlar.engine.pipeline.Pipeline;
import io.ashlar.engine.plan.KeyFilter;
import io.ashlar.engine.plan.Operator;
import io.ashlar.engine.plan.OperatorContext;
import io.ashlar.engine.plan.Plan;
import io.ashlar.engine.plan.ReadHints;
import io.ashlar.engine.plan.RowEstimate;
import io.ashlar.engine.spill.RowBuffer;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.SqlType;
import java.util.List;
import java.util.function.UnaryOperator;

/** A part of a query that it reads more than once, such as a WITH query. It runs once, and its rows are kept to the end. */
public record SharedPlan(int id, Plan input) implements Operator {
    /** A reader whose join keys leave less than this share of the work runs the plan for those keys alone. */
    private static final double LEAST_SHARE_OF_WORK = 0.25;

    @Override
    public List<SqlType> types() {
        return input.types();
    }

    @Override
    public List<Plan> inputs() {
        return List.of(input);
    }

    @Override
    public List<Expr> exprs() {
        return List.of();
    }

    @Override
    public Plan with(List<Plan> inputs, UnaryOperator<Expr> rewrite) {
        return new SharedPlan(id, inputs.get(0));
    }

    @Override
    public String describe() {
        return "Shared(" + id + ")";
    }

    @Override
    public Pipeline open(OperatorContext context, ReadHints hints) {
        RowBuffer rows = context.sharedResults().get(id);
        if (rows == null) {
            if ((hints.stopsEarly() && streams(input)) || runsAlone(context, hints.filters())) {
                return context.open(input, hints);
            }
            rows = context.collect(input, List.of());
            context.sharedResults().put(id, rows);
        }
        return rows.read();
    }

    @Override
    public RowEstimate estimate(OperatorContext context, List<KeyFilter> filters) {
        RowBuffer rows = context.sharedResults().get(id);
        return rows != null
                ? RowEstimate.of((double) rows.rows())
                : context.estimate(input, runsAlone(context, filters) ? filters : List.of());
    }

    /** Whether its first rows come before its last are made. */
    private static boolean streams(Plan plan) {
        return plan instanceof Plan.Project project
                ? streams(project.input())
                : plan instanceof InnerJoinOperator
                        || plan instanceof HashJoinOperator
                        || plan instanceof RecursionOperator;
    }

    private boolean runsAlone(OperatorContext context, List<KeyFilter> filters) {
        if (filters.isEmpty()) {
            return false;
        }
        RowEstimate all = context.estimate(input, List.of());
        RowEstimate some = context.estimate(input, filters);
        // Skipping a row in a scan costs a small part of what keeping one does.
        return some.rows() + some.work() / 16 < LEAST_SHARE_OF_WORK * (all.rows() + all.work() / 16);
    }
}
