package io.ashlar.planner.optimizer;

import com.google.common.collect.Lists;
import io.ashlar.engine.expr.TypedExprs;
import io.ashlar.engine.expr.UnsupportedSql;
import io.ashlar.engine.operator.ApplyOperator;
import io.ashlar.engine.operator.RecursionOperator;
import io.ashlar.engine.operator.SubQueryFirstOperator;
import io.ashlar.engine.plan.InputExprs;
import io.ashlar.engine.plan.Plan;
import io.ashlar.engine.plan.Plans;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Exprs;
import io.ashlar.schema.expr.Op;
import io.ashlar.schema.expr.SqlType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Hands out the parameters that follow a statement's own: for the results of sub-queries, and for outer rows. */
public final class ParameterSlots {
    private final PlanBuilder builder;
    private final int own;
    private final List<SubQueryFirstOperator.Binding> bindings = new ArrayList<>();
    private final Set<Expr> perRow = new HashSet<>();
    private int next;

    ParameterSlots(PlanBuilder builder, int own) {
        this.builder = builder;
        this.own = own;
        this.next = own;
    }

    /** A parameter that stands, in a sub-query, for a value of the row outside it. */
    public Expr.Parameter outerValue(SqlType type) {
        Expr.Parameter parameter = new Expr.Parameter(next++, type);
        perRow.add(parameter);
        return parameter;
    }

    /** Whether a sub-query can run once, before the query. */
    public boolean isIndependent(Plan plan) {
        return !Plans.mentions(plan, part -> part instanceof Expr.Parameter && perRow.contains(part))
                && !readsLastRound(plan);
    }

    private static boolean readsLastRound(Plan plan) {
        return plan instanceof RecursionOperator.LastRound
                || (plan instanceof RecursionOperator recursion
                        ? readsLastRound(recursion.seed())
                        : plan.inputs().stream().anyMatch(ParameterSlots::readsLastRound));
    }

    /** The columns of an independent sub-query's only row; NULLs if it has none. */
    public List<Expr> row(Plan plan) {
        List<SqlType> types = plan.types();
        int slot = slot(plan, false, types.size());
        return IntStream.range(0, types.size())
                .<Expr>mapToObj(i -> new Expr.Parameter(slot + i, types.get(i)))
                .toList();
    }

    /** {@code value IN (plan)} for an independent sub-query of one column. */
    public Expr in(Expr value, Plan plan, boolean nullsMatch) {
        int slot = slot(builder.distinct(plan), true, 3);
        Expr listed = TypedExprs.in(
                value, List.of(new Expr.Parameter(slot, plan.types().get(0))));
        if (nullsMatch) {
            Expr bothNull = Exprs.and(
                    List.of(Exprs.predicate(Op.IS_NULL, value), new Expr.Parameter(slot + 2, SqlType.BOOLEAN)));
            return TypedExprs.connect(Op.OR, List.of(listed, bothNull));
        }
        return Exprs.and(List.of(new Expr.Parameter(slot + 1, SqlType.BOOLEAN), listed));
    }

    Plan bind(Plan query, UnaryOperator<List<Plan>> finish) {
        if (next == own) {
            return finish.apply(List.of(query)).get(0);
        }
        Set<Integer> filled = Plans.walk(query)
                .flatMap(step -> step instanceof ApplyOperator apply ? apply.slots().stream() : Stream.empty())
                .collect(Collectors.toSet());
        if (Plans.mentions(
                query,
                part -> part instanceof Expr.Parameter slot
                        && perRow.contains(slot)
                        && !filled.contains(slot.index()))) {
            throw UnsupportedSql.feature("A correlated sub-query in this place");
        }
        List<Plan> plans = finish.apply(
                InputExprs.concat(Lists.transform(bindings, SubQueryFirstOperator.Binding::plan), List.of(query)));
        List<SubQueryFirstOperator.Binding> finished = IntStream.range(0, bindings.size())
                .mapToObj(i -> new SubQueryFirstOperator.Binding(
                        plans.get(i), bindings.get(i).list(), bindings.get(i).slot()))
                .toList();
        return new SubQueryFirstOperator(finished, next, plans.get(bindings.size()));
    }

    private int slot(Plan plan, boolean list, int width) {
        for (SubQueryFirstOperator.Binding binding : bindings) {
            if (binding.list() == list && binding.plan().equals(plan)) {
                return binding.slot();
            }
        }
        bindings.add(new SubQueryFirstOperator.Binding(plan, list, next));
        next += width;
        return next - width;
    }
}
