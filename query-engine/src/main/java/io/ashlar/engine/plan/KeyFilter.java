package io.ashlar.engine.plan;

import io.ashlar.engine.expr.ExprPatterns;
import io.ashlar.engine.pipeline.Pipeline;
import io.ashlar.schema.expr.Expr;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Says that rows whose column is not among some keys, or is NULL, will find no partner in a join above. */
public record KeyFilter(int column, KeySet keys) {

    /** Those that hold for the input of a step whose first columns are these expressions of it. */
    public static List<KeyFilter> beneath(List<KeyFilter> filters, List<Expr> columns) {
        List<KeyFilter> moved = new ArrayList<>(filters.size());
        for (KeyFilter filter : filters) {
            if (filter.column < columns.size()) {
                on(columns.get(filter.column), filter.keys).ifPresent(moved::add);
            }
        }
        return moved;
    }

    /**
     * The rows that pass. An operator that makes groups ends with this: where only some of its input obeyed a filter, the
     * unwanted groups are incomplete, and an expression above could fail on them.
     */
    public static Pipeline apply(List<KeyFilter> filters, Pipeline rows) {
        Pipeline kept = rows;
        for (KeyFilter filter : filters) {
            kept = kept.map(batch -> filter.keys.keep(batch, filter.column));
        }
        return kept;
    }

    /** The filter that an expression's keys imply, if it is just a column. */
    public static Optional<KeyFilter> on(Expr expr, KeySet keys) {
        return ExprPatterns.nonNullValue(expr) instanceof Expr.Input input && KeySet.areAlike(input.type(), keys.type())
                ? Optional.of(new KeyFilter(input.index(), keys))
                : Optional.empty();
    }
}
