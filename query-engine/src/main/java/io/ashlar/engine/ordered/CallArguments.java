package io.ashlar.engine.ordered;

import io.ashlar.engine.spill.RandomAccessRows;
import io.ashlar.schema.expr.Expr;
import io.ashlar.storage.eval.Evaluator;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads the arguments of a call from sorted rows, for a {@link RowAccumulator}. */
public record CallArguments(RowAggregateCall call, RandomAccessRows rows) {

    /** Null for a row that the call's filter leaves out. Its expressions are columns or constants. */
    public @Nullable List<@Nullable Object> at(int row) {
        return Objects.equals(value(call.filter(), row), true) ? unfiltered(row) : null;
    }

    List<@Nullable Object> unfiltered(int row) {
        List<@Nullable Object> args = new ArrayList<>(call.args().size());
        for (Expr arg : call.args()) {
            args.add(value(arg, row));
        }
        return args;
    }

    private @Nullable Object value(Expr expr, int row) {
        if (!(expr instanceof Expr.Input input)) {
            return Evaluator.constant(expr);
        }
        int at = rows.seek(row);
        return rows.page().column(input.index()).get(at);
    }
}
