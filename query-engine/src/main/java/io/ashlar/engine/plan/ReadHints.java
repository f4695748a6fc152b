package io.ashlar.engine.plan;

import io.ashlar.schema.expr.Expr;
import io.ashlar.storage.vector.Vector;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What the reader of a plan can do without. A plan is free to ignore any of it.
 *
 * @param stopsEarly whether a LIMIT may leave most of the rows unread
 */
public record ReadHints(
        List<KeyFilter> filters,
        boolean stopsEarly,
        @Nullable TopRows top) {
    public static final ReadHints NONE = new ReadHints(List.of(), false, null);

    /**
     * The reader keeps only the first rows in an order that starts with one column.
     *
     * @param candidates the positions of the values that could still be among them; it runs on any thread
     */
    public record TopRows(int column, Function<Vector, int[]> candidates) {}

    public static ReadHints of(List<KeyFilter> filters) {
        return new ReadHints(filters, false, null);
    }

    /** For the input of a step that yields these expressions of it, row for row. */
    public ReadHints beneath(List<Expr> columns) {
        TopRows moved = top != null && columns.get(top.column) instanceof Expr.Input input
                ? new TopRows(input.index(), top.candidates)
                : null;
        return new ReadHints(KeyFilter.beneath(filters, columns), stopsEarly, moved);
    }
}
