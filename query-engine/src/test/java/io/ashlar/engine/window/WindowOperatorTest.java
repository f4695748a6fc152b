package io.ashlar.engine.window;

import static io.ashlar.engine.operator.MemoryTable.orNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.math.Quantiles;
import io.ashlar.engine.expr.TypedExprs;
import io.ashlar.engine.operator.MemoryLimit;
import io.ashlar.engine.operator.MemoryTable;
import io.ashlar.engine.operator.PlanResult;
import io.ashlar.engine.ordered.RowAggregateCall;
import io.ashlar.engine.plan.Plan;
import io.ashlar.engine.window.WindowFunction.Exclusion;
import io.ashlar.engine.window.WindowFunction.Frame;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Op;
import io.ashlar.schema.expr.SqlType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each table has a partition key, a sort key with ties, a value, and its row's position, which ties keep. */
class WindowOperatorTest {
    private static final Expr PARTITION = new Expr.Input(0, SqlType.VARCHAR);
    private static final Expr KEY = new Expr.Input(1, SqlType.BIGINT);
    private static final Expr VALUE = new Expr.Input(2, SqlType.INTEGER);

    /** Signed distances from the current row. Null is unbounded. */
    private static final List<Bounds> BOUNDS = List.of(
            new Bounds(null, 0),
            new Bounds(null, null),
            new Bounds(0, null),
            new Bounds(0, 0),
            new Bounds(-3, 2),
            new Bounds(-40, -2),
            new Bounds(1, 4),
            new Bounds(null, -1),
            new Bounds(2, 1));

    private record Bounds(Integer lower, Integer upper) {}

    /** A function, and its value for the row at a position of a sorted partition. */
    private record Expectation(WindowFunction function, BiFunction<List<List<Object>>, Integer, Object> value) {}

    private final Random random = new Random(1);

    @ParameterizedTest
    @EnumSource
    void everyFrameOfRowsAndOfARange(Exclusion exclusion) {
        MemoryTable table = table(300, row -> orNull(random, "p" + Integer.numberOfTrailingZeros(row)), 30);
        for (Bounds bounds : BOUNDS) {
            for (boolean rows : List.of(true, false)) {
                Plan.SortKey order = new Plan.SortKey(1, random.nextBoolean(), random.nextBoolean());
                check(
                        table,
                        true,
                        order,
                        framed(rows, bounds, exclusion, order, Integer.MAX_VALUE),
                        MemoryLimit.ROOM,
                        MemoryLimit.TINY);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void framesCrossThePagesOfAPartitionThatDoesNotFit(boolean rows) {
        MemoryTable table = table(10_000, row -> row % 10 == 0 ? "p" + row % 300 : "most", 5000);
        Plan.SortKey order = new Plan.SortKey(1, rows, true);
        // No NULL keys, whose thousand peers would make the plain answer slow.
        table.rows().forEach(row -> row.set(1, Objects.requireNonNullElse(row.get(1), row.get(3))));
        check(
                        table,
                        rows,
                        order,
                        framed(rows, new Bounds(-3, 2), rows ? Exclusion.NO_OTHER : Exclusion.TIES, order, 30),
                        MemoryLimit.values())
                .forEach(PlanResult::assertSpillsUnlessItHasRoom);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void ranksNeighboursAndRunningTotalsOfManyRows(boolean partitioned) {
        MemoryTable table = table(35_000, row -> row % 2 == 0 ? "p" + row % 1000 : null, 3000);
        Plan.SortKey order = new Plan.SortKey(1, partitioned, false);
        Comparator<List<Object>> byKey = MemoryTable.order(List.of(order));
        BiFunction<List<List<Object>>, Integer, Long> before = (rows, at) ->
                -1L - Collections.binarySearch(rows, rows.get(at), (row, own) -> byKey.compare(row, own) < 0 ? -1 : 1);
        BiFunction<List<List<Object>>, Integer, Long> through = (rows, at) ->
                -1L - Collections.binarySearch(rows, rows.get(at), (row, own) -> byKey.compare(row, own) <= 0 ? -1 : 1);
        long[] dense = {0};
        long[] total = {0};
        Frame running = new Frame(true, null, TypedExprs.integer(0), Exclusion.NO_OTHER);
        List<Expectation> expectations = List.of(
                new Expectation(function("ROW_NUMBER", SqlType.BIGINT, order, Frame.ALL, false), (rows, at) -> at + 1L),
                new Expectation(
                        function("RANK", SqlType.BIGINT, order, Frame.ALL, false),
                        (rows, at) -> before.apply(rows, at) + 1),
                new Expectation(
                        function("DENSE_RANK", SqlType.BIGINT, order, Frame.ALL, false),
                        (rows, at) -> dense[0] =
                                at == 0 ? 1 : dense[0] + (byKey.compare(rows.get(at - 1), rows.get(at)) == 0 ? 0 : 1)),
                new Expectation(
                        function("PERCENT_RANK", SqlType.DOUBLE, order, Frame.ALL, false),
                        (rows, at) -> (double) before.apply(rows, at) / Math.max(1, rows.size() - 1)),
                new Expectation(
                        function("CUME_DIST", SqlType.DOUBLE, order, Frame.ALL, false),
                        (rows, at) -> (double) through.apply(rows, at) / rows.size()),
                new Expectation(
                        function("NTILE", SqlType.BIGINT, order, Frame.ALL, false, TypedExprs.integer(2)),
                        (rows, at) -> at < (rows.size() + 1) / 2 ? 1L : 2L),
                new Expectation(
                        function(
                                "LAG",
                                SqlType.INTEGER,
                                order,
                                Frame.ALL,
                                false,
                                VALUE,
                                TypedExprs.integer(5000),
                                new Expr.Literal(-99L, SqlType.INTEGER)),
                        (rows, at) -> at < 5000
                                ? Long.valueOf(-99)
                                : rows.get(at - 5000).get(2)),
                new Expectation(
                        function("LEAD", SqlType.INTEGER, order, Frame.ALL, true, VALUE, TypedExprs.integer(2)),
                        (rows, at) -> rows.subList(at + 1, rows.size()).stream()
                                .map(row -> row.get(2))
                                .filter(Objects::nonNull)
                                .skip(1)
                                .findFirst()
                                .orElse(null)),
                new Expectation(
                        function("COUNT", SqlType.BIGINT, order, running, false, VALUE),
                        (rows, at) -> total[0] =
                                (at == 0 ? 0 : total[0]) + (rows.get(at).get(2) == null ? 0 : 1)),
                new Expectation(
                        function(
                                "COUNT",
                                SqlType.BIGINT,
                                order,
                                new Frame(false, Expr.Literal.TRUE, null, Exclusion.NO_OTHER),
                                false),
                        (rows, at) -> rows.size() - before.apply(rows, at)),
                new Expectation(
                        function(
                                "COUNT",
                                SqlType.BIGINT,
                                order,
                                new Frame(true, TypedExprs.integer(-9000), TypedExprs.integer(0), Exclusion.NO_OTHER),
                                false),
                        (rows, at) -> Math.min(at, 9000) + 1L));
        check(table, partitioned, order, expectations, MemoryLimit.values())
                .forEach(PlanResult::assertSpillsUnlessItHasRoom);
    }

    private MemoryTable table(int size, IntFunction<Object> partition, int keys) {
        return MemoryTable.of(
                size,
                row -> new Object[] {
                    partition.apply(row),
                    orNull(random, random.nextLong(keys)),
                    random.nextInt(4) == 0 ? null : random.nextLong(-9, 9),
                    (long) row
                },
                SqlType.VARCHAR,
                SqlType.BIGINT,
                SqlType.INTEGER,
                SqlType.BIGINT);
    }

    /** The functions that read a frame, of which no row is further from the current one than {@code reach}. */
    private static List<Expectation> framed(
            boolean byRows, Bounds bounds, Exclusion exclusion, Plan.SortKey order, int reach) {
        Frame frame =
                new Frame(byRows, bound(byRows, bounds.lower, order), bound(byRows, bounds.upper, order), exclusion);
        Map<Object, List<Long>> frames = new HashMap<>();
        BiFunction<WindowFunction, Function<List<Long>, Object>, Expectation> over =
                (function, value) -> new Expectation(function, (rows, at) -> {
                    List<Long> values = frames.computeIfAbsent(
                            rows.get(at).get(3),
                            unused -> IntStream.range(
                                            Math.max(0, at - reach), (int) Math.min(rows.size(), (long) at + reach))
                                    .filter(other -> isInFrame(rows, at, other, byRows, bounds, order)
                                            && !isExcluded(rows, at, other, exclusion))
                                    .mapToObj(other -> (Long) rows.get(other).get(2))
                                    .toList());
                    boolean seesNulls =
                            WindowFunction.POSITIONAL.contains(function.call().name()) && !function.ignoreNulls();
                    return value.apply(
                            seesNulls
                                    ? values
                                    : values.stream().filter(Objects::nonNull).toList());
                });
        WindowFunction count = function("COUNT", SqlType.BIGINT, order, frame, false, VALUE);
        RowAggregateCall distinct = new RowAggregateCall(
                "COUNT",
                List.of(VALUE),
                true,
                Expr.Literal.TRUE,
                List.of(KEY),
                count.call().sortKeys(),
                SqlType.BIGINT);
        List<Expectation> all = new ArrayList<>(List.of(
                over.apply(count, values -> (long) values.size()),
                over.apply(
                        new WindowFunction(distinct, frame, false),
                        values -> values.stream().distinct().count()),
                over.apply(
                        function("SUM", SqlType.BIGINT, order, frame, false, VALUE),
                        values -> values.stream().reduce(Long::sum).orElse(null)),
                over.apply(
                        function("MIN", SqlType.INTEGER, order, frame, false, VALUE),
                        values -> values.stream().reduce(Long::min).orElse(null)),
                over.apply(
                        function("BIT_XOR", SqlType.INTEGER, order, frame, false, VALUE),
                        values -> values.stream().reduce((a, b) -> a ^ b).orElse(null)),
                over.apply(
                        function("MEDIAN", SqlType.DOUBLE, order, frame, false, VALUE),
                        values -> values.isEmpty() ? null : Quantiles.median().compute(values))));
        for (boolean ignoreNulls : List.of(false, true)) {
            all.add(over.apply(
                    function("FIRST_VALUE", SqlType.INTEGER, order, frame, ignoreNulls, VALUE),
                    values -> Iterables.getFirst(values, null)));
            all.add(over.apply(
                    function("LAST_VALUE", SqlType.INTEGER, order, frame, ignoreNulls, VALUE),
                    values -> Iterables.getLast(values, null)));
            all.add(over.apply(
                    function("NTH_VALUE", SqlType.INTEGER, order, frame, ignoreNulls, VALUE, TypedExprs.integer(3)),
                    values -> Iterables.get(values, 2, null)));
        }
        return all;
    }

    private static Expr bound(boolean byRows, Integer distance, Plan.SortKey order) {
        if (distance == null) {
            return null;
        }
        if (byRows) {
            return TypedExprs.integer(distance);
        }
        return distance == 0
                ? Expr.Literal.TRUE
                : TypedExprs.arithmetic(order.descending() ? Op.SUBTRACT : Op.ADD, KEY, TypedExprs.integer(distance));
    }

    private static boolean isInFrame(
            List<List<Object>> rows, int at, int other, boolean byRows, Bounds bounds, Plan.SortKey order) {
        IntUnaryOperator side = distance -> {
            if (byRows) {
                return other - at - distance;
            }
            Long key = (Long) rows.get(at).get(1);
            Long edge = key == null ? null : (Long) (key + (order.descending() ? -distance : distance));
            return MemoryTable.order(List.of(order)).compare(rows.get(other), Arrays.asList(null, edge));
        };
        return (bounds.lower == null || side.applyAsInt(bounds.lower) >= 0)
                && (bounds.upper == null || side.applyAsInt(bounds.upper) <= 0);
    }

    private static boolean isExcluded(List<List<Object>> rows, int at, int other, Exclusion exclusion) {
        boolean peer = Objects.equals(rows.get(at).get(1), rows.get(other).get(1));
        return switch (exclusion) {
            case NO_OTHER -> false;
            case CURRENT_ROW -> other == at;
            case TIES -> peer && other != at;
            case GROUP -> peer;
        };
    }

    private static WindowFunction function(
            String name, SqlType type, Plan.SortKey order, Frame frame, boolean ignoreNulls, Expr... args) {
        return new WindowFunction(
                new RowAggregateCall(
                        name,
                        List.of(args),
                        false,
                        Expr.Literal.TRUE,
                        List.of(KEY),
                        List.of(new Plan.SortKey(0, order.descending(), order.nullsFirst())),
                        type),
                frame,
                ignoreNulls);
    }

    private static List<PlanResult> check(
            MemoryTable table,
            boolean partitioned,
            Plan.SortKey order,
            List<Expectation> expectations,
            MemoryLimit... limits) {
        List<List<Object>> expected = new ArrayList<>();
        for (List<List<Object>> rows : table.rows().stream()
                .sorted(MemoryTable.order(List.of(order)))
                .collect(Collectors.groupingBy(row -> row.subList(0, partitioned ? 1 : 0)))
                .values()) {
            for (int at = 0; at < rows.size(); at++) {
                List<Object> row = new ArrayList<>(rows.get(at));
                for (Expectation expectation : expectations) {
                    row.add(expectation.value.apply(rows, at));
                }
                expected.add(row);
            }
        }
        Plan window = new WindowOperator(
                table.codedScan(6000),
                partitioned ? List.of(PARTITION) : List.of(),
                Lists.transform(expectations, Expectation::function));
        List<PlanResult> results =
                Stream.of(limits).map(limit -> PlanResult.of(window, limit)).toList();
        results.forEach(result -> result.assertRows(expected));
        return results;
    }
}
