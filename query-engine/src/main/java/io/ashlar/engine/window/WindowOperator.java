package io.ashlar.engine.window;

import com.google.common.collect.Lists;
import io.ashlar.engine.ordered.ComputedColumns;
import io.ashlar.engine.ordered.RowAggregateCall;
import io.ashlar.engine.pipeline.Pipeline;
import io.ashlar.engine.plan.InputExprs;
import io.ashlar.engine.plan.KeyFilter;
import io.ashlar.engine.plan.Operator;
import io.ashlar.engine.plan.OperatorContext;
import io.ashlar.engine.plan.Plan;
import io.ashlar.engine.plan.ReadHints;
import io.ashlar.engine.plan.RowEstimate;
import io.ashlar.engine.sort.GroupSorter;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.SqlType;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Adds to each row the values of some window functions that share a partition and an order, and so one sort. */
public record WindowOperator(Plan input, List<Expr> partition, List<WindowFunction> functions)
        implements Operator.Extension {

    /** A plan with one more column. It joins the window beneath it if it can share that one's sort. */
    public static WindowOperator over(Plan input, List<Expr> partition, WindowFunction function) {
        if (input instanceof WindowOperator window
                && Set.copyOf(partition).equals(Set.copyOf(window.partition))
                && function.exprs().stream()
                        .allMatch(expr -> InputExprs.within(expr, 0, InputExprs.width(window.input)))
                && window.functions.stream().allMatch(other -> shareSort(function, other))) {
            return new WindowOperator(
                    window.input, window.partition, InputExprs.concat(window.functions, List.of(function)));
        }
        return new WindowOperator(input, partition, List.of(function));
    }

    private static boolean shareSort(WindowFunction first, WindowFunction second) {
        return first.ignoresOrder()
                || second.ignoresOrder()
                || (first.call().order().equals(second.call().order())
                        && first.call().sortKeys().equals(second.call().sortKeys()));
    }

    @Override
    public List<SqlType> types() {
        return InputExprs.concat(
                input.types(),
                Lists.transform(functions, function -> function.call().type()));
    }

    @Override
    public List<Plan> inputs() {
        return List.of(input);
    }

    @Override
    public List<Expr> exprs() {
        return InputExprs.concat(
                partition,
                functions.stream()
                        .flatMap(function -> function.exprs().stream())
                        .toList());
    }

    @Override
    public Plan with(List<Plan> inputs, UnaryOperator<Expr> rewrite) {
        return new WindowOperator(
                inputs.get(0),
                partition.stream().map(rewrite).toList(),
                functions.stream().map(function -> function.map(rewrite)).toList());
    }

    @Override
    public String describe() {
        return "Window(%s, partition=%s, order=%s)"
                .formatted(
                        Lists.transform(functions, WindowFunction::call),
                        partition,
                        ordering().order());
    }

    @Override
    public RowEstimate estimate(OperatorContext context, List<KeyFilter> filters) {
        return context.estimate(input, onPartition(filters));
    }

    @Override
    public Pipeline open(OperatorContext context, ReadHints hints) {
        int width = InputExprs.width(input);
        ComputedColumns columns = new ComputedColumns(InputExprs.of(input));
        List<Integer> keys = columns.positions(context.bind(partition));
        List<Plan.SortKey> order = columns.order(ordering().map(context::bind));
        List<WindowFunction> placed = functions.stream()
                .map(function -> WindowCursor.place(function.map(context::bind), columns))
                .toList();
        List<KeyFilter> filters = onPartition(hints.filters());
        return new GroupSorter(
                        columns.types(),
                        keys,
                        order,
                        context.task(),
                        sorted -> new WindowCursor(sorted, width, order, placed, context.task()))
                .run(
                        columns.of(context.open(input, ReadHints.of(filters))),
                        keys.isEmpty() ? 0 : context.estimate(input, filters).rows());
    }

    private RowAggregateCall ordering() {
        return functions.stream()
                .filter(function -> !function.ignoresOrder())
                .findFirst()
                .orElse(functions.get(0))
                .call();
    }

    /** Those that drop whole partitions. */
    private List<KeyFilter> onPartition(List<KeyFilter> filters) {
        return filters.stream()
                .filter(filter -> partition.stream()
                        .anyMatch(key -> key instanceof Expr.Input column && column.index() == filter.column()))
                .toList();
    }
}
