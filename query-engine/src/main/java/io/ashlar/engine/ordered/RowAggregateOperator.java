package io.ashlar.engine.ordered;

import com.google.common.collect.Lists;
import io.ashlar.engine.aggregate.AggregateOperator;
import io.ashlar.engine.pipeline.Pipeline;
import io.ashlar.engine.pipeline.TaskContext;
import io.ashlar.engine.plan.InputExprs;
import io.ashlar.engine.plan.KeyFilter;
import io.ashlar.engine.plan.Operator;
import io.ashlar.engine.plan.OperatorContext;
import io.ashlar.engine.plan.Plan;
import io.ashlar.engine.plan.ReadHints;
import io.ashlar.engine.plan.RowEstimate;
import io.ashlar.engine.sort.GroupSorter;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Exprs;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * The keys and then aggregates that need every value of their group, such as a median. The calls share one sort.
 *
 * @param weight how many rows each row of the input stands for
 */
public record RowAggregateOperator(Plan input, List<Expr> keys, List<RowAggregateCall> calls, Expr weight)
        implements Operator {

    /** Whether two calls can be answered from rows in one order. */
    public static boolean shareSort(RowAggregateCall first, RowAggregateCall second) {
        return order(first).equals(order(second));
    }

    /** What the rows of a group must be sorted by, and how. */
    private static List<?> order(RowAggregateCall call) {
        if (!call.isRanked()) {
            return List.of(call.order(), call.sortKeys());
        }
        return RankSelector.suits(call.args().get(0).type())
                ? List.of(List.of(), List.of())
                : List.of(rankedValue(call));
    }

    private static Expr rankedValue(RowAggregateCall call) {
        return Exprs.isTrue(call.filter())
                ? call.args().get(0)
                : Exprs.when(call.filter(), call.args().get(0));
    }

    @Override
    public List<SqlType> types() {
        return InputExprs.concat(Lists.transform(keys, Expr::type), Lists.transform(calls, RowAggregateCall::type));
    }

    @Override
    public List<Plan> inputs() {
        return List.of(input);
    }

    @Override
    public List<Expr> exprs() {
        return Stream.of(keys.stream(), calls.stream().flatMap(call -> call.exprs().stream()), Stream.of(weight))
                .flatMap(exprs -> exprs)
                .toList();
    }

    @Override
    public Plan with(List<Plan> inputs, UnaryOperator<Expr> rewrite) {
        return new RowAggregateOperator(
                inputs.get(0),
                keys.stream().map(rewrite).toList(),
                calls.stream().map(call -> call.map(rewrite)).toList(),
                rewrite.apply(weight));
    }

    @Override
    public String describe() {
        return "RowAggregate(keys=" + keys + ", " + calls + ")";
    }

    @Override
    public RowEstimate estimate(OperatorContext context, List<KeyFilter> filters) {
        return AggregateOperator.estimate(input, keys, context, filters);
    }

    @Override
    public Pipeline open(OperatorContext context, ReadHints hints) {
        ComputedColumns columns = new ComputedColumns(List.of());
        List<Integer> groupColumns = columns.positions(context.bind(keys));
        RowAggregateCall first = calls.get(0).map(context::bind);
        List<Integer> ranked = calls.stream()
                .map(call -> call.isRanked() ? columns.position(context.bind(rankedValue(call))) : -1)
                .toList();
        List<Plan.SortKey> order = !first.isRanked()
                ? columns.order(first)
                : RankSelector.suits(first.args().get(0).type())
                        ? List.of()
                        : List.of(new Plan.SortKey(ranked.get(0), false, false));
        List<RowAggregateCall> placed = calls.stream()
                .map(call -> call.map(expr -> columns.column(context.bind(expr))))
                .toList();
        Expr weights = columns.column(context.bind(weight));
        List<KeyFilter> filters = KeyFilter.beneath(hints.filters(), keys);
        Pipeline groups = new GroupSorter(
                        columns.types(),
                        groupColumns,
                        order,
                        context.task(),
                        sorted -> new GroupAggregator(sorted, groupColumns, ranked, placed, weights, context.task()))
                .run(
                        columns.of(context.open(input, ReadHints.of(filters))),
                        keys.isEmpty() ? 0 : context.estimate(input, filters).rows());
        return keys.isEmpty() ? orEmptyGroup(groups, context.task()) : groups;
    }

    private Pipeline orEmptyGroup(Pipeline groups, TaskContext task) {
        List<Batch> rows = new ArrayList<>();
        groups.rows(task).drain(rows::add);
        return Pipeline.of(
                rows.isEmpty()
                        ? new Batch(
                                1,
                                calls.stream()
                                        .map(call -> Vector.repeat(
                                                call.type(),
                                                RowAccumulators.create(call).result(),
                                                1))
                                        .toList())
                        : rows.get(0),
                task);
    }
}
