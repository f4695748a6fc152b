package io.ashlar.engine.ordered;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import io.ashlar.engine.expr.UnsupportedSql;
import io.ashlar.engine.pipeline.Batches;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.schema.expr.Values;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The aggregates that have no state that a cuboid could keep, and DISTINCT ones over a window. */
public final class RowAccumulators {
    private static final Set<String> IN_DOUBLES =
            Set.of("AVG", "VAR_POP", "VAR_SAMP", "STDDEV_POP", "STDDEV_SAMP", "PERCENTILE_CONT");

    private RowAccumulators() {}

    /** Refuses, while planning, a call that could not be run. */
    public static RowAggregateCall require(RowAggregateCall call) {
        RowAccumulator unused = create(call);
        return call;
    }

    /** The type of an aggregate or window function. {@code declared} is Calcite's, for those whose type is fixed. */
    public static SqlType type(String name, List<Expr> args, SqlType declared) {
        return switch (name) {
            case "SUM" -> args.get(0).type().sumType();
            case "MIN",
                    "MAX",
                    "MODE",
                    "ARG_MIN",
                    "ARG_MAX",
                    "LAG",
                    "LEAD",
                    "FIRST_VALUE",
                    "LAST_VALUE",
                    "NTH_VALUE",
                    "PERCENTILE_DISC" -> args.get(0).type();
            default -> IN_DOUBLES.contains(name) || CovarianceState.NAMES.contains(name) ? SqlType.DOUBLE : declared;
        };
    }

    /** Rows with a NULL argument are skipped, and for a DISTINCT call, so are repeats. */
    static RowAccumulator create(RowAggregateCall call) {
        return create(call, false);
    }

    /** @param slides whether its rows will be taken back, the oldest first */
    public static RowAccumulator create(RowAggregateCall call, boolean slides) {
        boolean countsValues = call.distinct() && call.name().equals("COUNT");
        RowAccumulator inner = plain(call, slides && !call.distinct());
        Multiset<List<@Nullable Object>> seen = HashMultiset.create();
        boolean keepsNulls = call.name().equals("SINGLE_VALUE") || call.name().equals("ARRAY_AGG");
        return new RowAccumulator() {
            private long largest;

            @Override
            public void add(List<@Nullable Object> args, long times) {
                largest = call.distinct() ? Math.max(largest, RowAccumulator.bytesOf(args)) : 0;
                if (counts(args) && (!call.distinct() || seen.add(args, 1) == 0) && !countsValues) {
                    inner.add(args, call.distinct() ? 1 : times);
                }
            }

            @Override
            public boolean remove(List<@Nullable Object> args) {
                if (!counts(args)) {
                    return true;
                }
                boolean removed = countsValues || seen.count(args) > 1 || inner.remove(args);
                if (removed && call.distinct()) {
                    seen.remove(args);
                }
                return removed;
            }

            @Override
            public @Nullable Object result() {
                return countsValues ? (Object) (long) seen.elementSet().size() : inner.result();
            }

            @Override
            public long bytes() {
                return seen.elementSet().size() * largest + inner.bytes();
            }

            private boolean counts(List<@Nullable Object> args) {
                return keepsNulls || (call.name().equals("LISTAGG") ? args.get(0) != null : !args.contains(null));
            }
        };
    }

    private static RowAccumulator plain(RowAggregateCall call, boolean slides) {
        if (call.mergeable().isPresent()) {
            return new MergeableAccumulator(call);
        }
        if (CovarianceState.NAMES.contains(call.name())) {
            return new ReducingAccumulator<>(
                    CovarianceState::of, CovarianceState::merge, state -> state.result(call.name()), slides);
        }
        return switch (call.name()) {
            case "BIT_AND" -> bits((a, b) -> a & b, slides);
            case "BIT_OR" -> bits((a, b) -> a | b, slides);
            case "BIT_XOR" -> bits((a, b) -> a ^ b, slides);
            case "ARG_MIN" -> extreme(1, slides);
            case "ARG_MAX" -> extreme(-1, slides);

            case "SINGLE_VALUE" ->
                new Gathering(rows -> {
                    if (rows.size() > 1) {
                        throw Batches.tooManyRows();
                    }
                    return rows.get(0).get(0);
                });
            case "ARRAY_AGG" -> new Gathering(rows -> new ArrayList<>(Lists.transform(rows, row -> row.get(0))));
            case "LISTAGG" -> new Gathering(RowAccumulators::join);
            case "MODE", "MEDIAN", "PERCENTILE_CONT", "PERCENTILE_DISC" -> new FrequencyAccumulator(call);
            default -> throw UnsupportedSql.feature("The aggregate " + call.name() + ", used in this way,");
        };
    }

    private static RowAccumulator bits(BinaryOperator<Long> merge, boolean slides) {
        return new ReducingAccumulator<>(
                args -> (Long) Objects.requireNonNull(args.get(0)), merge, bits -> bits, slides);
    }

    private static RowAccumulator extreme(int sign, boolean slides) {
        return new ReducingAccumulator<List<@Nullable Object>>(
                args -> args,
                (a, b) -> sign * Values.compare(Objects.requireNonNull(a.get(1)), Objects.requireNonNull(b.get(1))) <= 0
                        ? a
                        : b,
                row -> row.get(0),
                slides);
    }

    /** Each value but the first comes after its own row's separator, which is nothing if it is NULL. */
    private static Object join(List<List<@Nullable Object>> rows) {
        StringBuilder text = new StringBuilder().append(rows.get(0).get(0));
        for (List<@Nullable Object> row : rows.subList(1, rows.size())) {
            text.append(row.size() > 1 ? Objects.toString(row.get(1), "") : ",").append(row.get(0));
        }
        return text.toString();
    }

    private static final class Gathering implements RowAccumulator {
        private final Function<List<List<@Nullable Object>>, @Nullable Object> finish;
        private final List<List<@Nullable Object>> rows = new ArrayList<>();
        private long bytes;

        Gathering(Function<List<List<@Nullable Object>>, @Nullable Object> finish) {
            this.finish = finish;
        }

        @Override
        public void add(List<@Nullable Object> args, long times) {
            bytes += times * RowAccumulator.bytesOf(args);
            rows.addAll(Collections.nCopies(Math.toIntExact(times), args));
        }

        @Override
        public @Nullable Object result() {
            return rows.isEmpty() ? null : finish.apply(rows);
        }

        /** A long text counts as several. */
        @Override
        public long bytes() {
            return bytes;
        }
    }
}
