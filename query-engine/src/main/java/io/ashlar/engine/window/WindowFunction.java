package io.ashlar.engine.window;

import io.ashlar.engine.ordered.RowAggregateCall;
import io.ashlar.engine.plan.InputExprs;
import io.ashlar.schema.expr.Expr;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One function of a window. The call's order is the window's. */
public record WindowFunction(RowAggregateCall call, Frame frame, boolean ignoreNulls) {
    /** The functions that are not aggregates. */
    public static final Set<String> POSITIONAL = Set.of(
            "ROW_NUMBER",
            "RANK",
            "DENSE_RANK",
            "PERCENT_RANK",
            "CUME_DIST",
            "NTILE",
            "LAG",
            "LEAD",
            "FIRST_VALUE",
            "LAST_VALUE",
            "NTH_VALUE");

    /**
     * The rows that an aggregate sees. A bound is null when unbounded. For ROWS it is a signed count from the current row;
     * for RANGE, the value of the sort key where the frame ends, or TRUE for the current row's peers.
     */
    public record Frame(
            boolean rows, @Nullable Expr lower, @Nullable Expr upper, Exclusion exclusion) {
        public static final Frame ALL = new Frame(true, null, null, Exclusion.NO_OTHER);
    }

    public enum Exclusion {
        NO_OTHER,
        CURRENT_ROW,
        TIES,
        GROUP
    }

    public List<Expr> exprs() {
        return InputExprs.concat(
                call.exprs(),
                Stream.concat(Stream.ofNullable(frame.lower), Stream.ofNullable(frame.upper))
                        .toList());
    }

    WindowFunction map(UnaryOperator<Expr> rewrite) {
        Expr lower = frame.lower;
        Expr upper = frame.upper;
        return new WindowFunction(
                call.map(rewrite),
                new Frame(
                        frame.rows,
                        lower == null ? null : rewrite.apply(lower),
                        upper == null ? null : rewrite.apply(upper),
                        frame.exclusion),
                ignoreNulls);
    }

    /** Whether it gives the same in any order of a partition's rows. */
    boolean ignoresOrder() {
        return call.order().isEmpty()
                && call.mergeable().isPresent()
                && frame.exclusion == Exclusion.NO_OTHER
                && (!frame.rows || (frame.lower == null && frame.upper == null));
    }
}
