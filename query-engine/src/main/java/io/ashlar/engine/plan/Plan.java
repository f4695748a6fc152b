package io.ashlar.engine.plan;

import io.ashlar.engine.pipeline.Pipeline;
import io.ashlar.schema.expr.AggregateCall;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.schema.star.TableName;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A query as Ashlar runs it. It names no segment or cuboid, so it outlives builds: those are chosen at each execution.
 *
 * <p>The expressions of {@link Select} and {@link Rollup} read the flat table's columns and matches. Above them,
 * expressions read {@link Expr.Input}s. Any may hold parameters.
 */
public sealed interface Plan {
    List<SqlType> types();

    default List<Plan> inputs() {
        return List.of();
    }

    /** Stored rows: a model's facts with every lookup left-joined, or one lookup table alone. */
    sealed interface Rows {}

    record Facts(String model) implements Rows {}

    /** Its columns have the table's bare name as their alias. */
    record LookupRows(TableName table) implements Rows {}

    /** One result row for each stored row that passes the filter. */
    record Select(Rows rows, Expr filter, List<Expr> columns) implements Plan {
        @Override
        public List<SqlType> types() {
            return typesOf(columns, List.of());
        }
    }

    /**
     * The keys and then the aggregates of the stored rows that pass the filter. With no keys there is always one row.
     *
     * @param partial whether a later aggregation merges its groups, so that a group may come in several rows
     */
    record Rollup(Rows rows, Expr filter, List<Expr> keys, List<AggregateCall> calls, boolean partial) implements Plan {
        public Rollup(Rows rows, Expr filter, List<Expr> keys, List<AggregateCall> calls) {
            this(rows, filter, keys, calls, false);
        }

        @Override
        public List<SqlType> types() {
            return typesOf(keys, calls);
        }
    }

    /** Rows of expressions that read nothing. */
    record Constants(List<SqlType> types, List<List<Expr>> rows) implements Plan {}

    /** A step with one input, whose columns it keeps unless it says otherwise. */
    sealed interface Step extends Plan {
        Plan input();

        @Override
        default List<Plan> inputs() {
            return List.of(input());
        }

        @Override
        default List<SqlType> types() {
            return input().types();
        }
    }

    record Filter(Plan input, Expr condition) implements Step {}

    record Project(Plan input, List<Expr> columns) implements Step {
        @Override
        public List<SqlType> types() {
            return typesOf(columns, List.of());
        }
    }

    /** As {@link Rollup}, over the result of another plan. */
    record Aggregate(Plan input, List<Expr> keys, List<AggregateCall> calls, boolean partial) implements Step {
        public Aggregate(Plan input, List<Expr> keys, List<AggregateCall> calls) {
            this(input, keys, calls, false);
        }

        @Override
        public List<SqlType> types() {
            return typesOf(keys, calls);
        }
    }

    /**
     * Orders, skips and limits. With no keys the input's order is kept.
     *
     * @param offset a literal or parameter, or null for none; so is {@code limit}
     */
    record Sort(
            Plan input,
            List<SortKey> keys,
            @Nullable Expr offset,
            @Nullable Expr limit) implements Step {}

    record SortKey(int column, boolean descending, boolean nullsFirst) {}

    /** All the rows of inputs that have the same types. */
    record Union(List<Plan> inputs) implements Plan {
        @Override
        public List<SqlType> types() {
            return inputs.get(0).types();
        }
    }

    /** A step that carries its own code to run: a join outside the star, a window, a system table and the like. */
    non-sealed interface Executable extends Plan {
        Pipeline open(OperatorContext context, ReadHints hints);

        /** Unless it says otherwise, it has as many rows as its first input. */
        default RowEstimate estimate(OperatorContext context, List<KeyFilter> filters) {
            return inputs().isEmpty() ? RowEstimate.of(1) : context.estimate(inputs().get(0), List.of());
        }

        /** One line for EXPLAIN. Its {@link #inputs} are shown beneath it. */
        String describe();
    }

    private static List<SqlType> typesOf(List<Expr> exprs, List<AggregateCall> calls) {
        return Stream.concat(exprs.stream().map(Expr::type), calls.stream().map(AggregateCall::type))
                .toList();
    }
}
