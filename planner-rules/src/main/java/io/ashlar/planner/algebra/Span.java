package io.ashlar.planner.algebra;

import com.google.common.collect.Lists;
import io.ashlar.planner.plan.Plan;
import io.ashlar.planner.remainder.Inputs;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Exprs;
import java.util.ArrayList;
import java.util.List;

/** Where one input's columns lie in a joined row: {@code [from, to)}. */
record Span(int from, int to) {
    static Span of(List<Plan> inputs, int index) {
        int from = inputs.subList(0, index).stream().mapToInt(Inputs::width).sum();
        return new Span(from, from + Inputs.width(inputs.get(index)));
    }

    /** For each column of the inputs, where it lies once they are put in another order. */
    static List<Expr> reorder(List<Plan> inputs, List<Integer> order) {
        List<Plan> reordered = Lists.transform(order, inputs::get);
        List<Expr> columns = new ArrayList<>();
        for (int i = 0; i < inputs.size(); i++) {
            columns.addAll(Inputs.shift(
                    Inputs.of(inputs.get(i)), of(reordered, order.indexOf(i)).from()));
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
        return Inputs.within(expr, from, to);
    }

    boolean touches(Expr expr) {
        return Exprs.contains(expr, part -> part instanceof Expr.Input input && holds(input.index()));
    }

    /** The expression as the input itself reads it. */
    Expr local(Expr expr) {
        return Inputs.shift(expr, -from);
    }
}
