package io.ashlar.planner.optimizer;

import com.google.common.collect.Lists;
import io.ashlar.engine.plan.InputExprs;
import io.ashlar.engine.plan.Plan;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Exprs;
import java.util.ArrayList;
import java.util.List;

/** Where one input's columns lie in a joined row: {@code [from, to)}. */
record ColumnSpan(int from, int to) {
    static ColumnSpan of(List<Plan> inputs, int index) {
        int from = inputs.subList(0, index).stream().mapToInt(InputExprs::width).sum();
        return new ColumnSpan(from, from + InputExprs.width(inputs.get(index)));
    }

    /** For each column of the inputs, where it lies once they are put in another order. */
    static List<Expr> reorder(List<Plan> inputs, List<Integer> order) {
        List<Plan> reordered = Lists.transform(order, inputs::get);
        List<Expr> columns = new ArrayList<>();
        for (int i = 0; i < inputs.size(); i++) {
            columns.addAll(InputExprs.shift(
                    InputExprs.of(inputs.get(i)),
                    of(reordered, order.indexOf(i)).from()));
        }
        return columns;
    }

    int width() {
        return to - from;
    }

    boolean holds(int index) {
        return index >= from && index < to;
    }

    /** Whether the expression reads no other input. */
    boolean covers(Expr expr) {
        return InputExprs.within(expr, from, to);
    }

    boolean touches(Expr expr) {
        return Exprs.contains(expr, part -> part instanceof Expr.Input input && holds(input.index()));
    }

    /** The expression as the input itself reads it. */
    Expr local(Expr expr) {
        return InputExprs.shift(expr, -from);
    }
}
