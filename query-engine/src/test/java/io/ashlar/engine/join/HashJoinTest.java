package io.ashlar.engine.join;

import static io.ashlar.engine.operator.MemoryTable.orNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ashlar.engine.expr.TypedExprs;
import io.ashlar.engine.join.HashJoinOperator.Kind;
import io.ashlar.engine.operator.MemoryLimit;
import io.ashlar.engine.operator.MemoryTable;
import io.ashlar.engine.operator.PlanResult;
import io.ashlar.engine.plan.InputExprs;
import io.ashlar.engine.plan.Plan;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Exprs;
import io.ashlar.schema.expr.Op;
import io.ashlar.schema.expr.SqlType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Each table has a key and then its row's position. */
class HashJoinTest {
    private static final int ROWS = 10_000;
    private static final SqlType WIDE = SqlType.decimal(38, 2);

    private final Random random = new Random(1);

    static Stream<Arguments> kindsAndLimits() {
        return Stream.of(Kind.INNER, Kind.LEFT, Kind.FULL, Kind.FIRST)
                .flatMap(kind -> Stream.of(MemoryLimit.values()).map(limit -> Arguments.of(kind, limit)));
    }

    @ParameterizedTest
    @MethodSource("kindsAndLimits")
    void eitherSideMayBeBuilt(Kind kind, MemoryLimit limit) {
        MemoryTable small = table(ROWS * 2 / 3, SqlType.BIGINT, row -> random.nextLong(0, ROWS));
        MemoryTable large = table(ROWS, SqlType.BIGINT, row -> random.nextLong(-ROWS / 2, ROWS / 2));
        assertThat(check(kind, large, small, Op.EQUAL, limit)
                        .assertSpillsUnlessItHasRoom()
                        .analysis())
                .doesNotContain("builds on its left");
        assertThat(check(kind, small, large, Op.EQUAL, limit)
                        .assertSpillsUnlessItHasRoom()
                        .analysis()
                        .contains("builds on its left"))
                .isEqualTo(kind != Kind.FIRST);
    }

    @ParameterizedTest
    @MethodSource("kindsAndLimits")
    void oneKeyMayHaveMoreRowsThanFit(Kind kind, MemoryLimit limit) {
        MemoryTable skewed = table(ROWS, SqlType.BIGINT, row -> row % 20 == 0 ? row : 7L);
        MemoryTable even = table(ROWS + 1, SqlType.BIGINT, row -> row % 4000L);
        check(kind, even, skewed, Op.EQUAL, limit).assertSpillsUnlessItHasRoom();
        check(kind, skewed, even, Op.EQUAL, limit).assertSpillsUnlessItHasRoom();
    }

    @ParameterizedTest
    @MethodSource("kindsAndLimits")
    void withNoKeyEveryPairIsTried(Kind kind, MemoryLimit limit) {
        MemoryTable left = table(60, SqlType.BIGINT, row -> 9000L + 20L * row);
        MemoryTable right = table(ROWS, SqlType.BIGINT, row -> (long) row);
        Expr less = Exprs.predicate(Op.LESS, left.column(0), new Expr.Input(2, SqlType.BIGINT));
        // Under a LIMIT the right side is built, however large it is.
        Plan join = new Plan.Sort(
                new HashJoinOperator(kind, left.scan(), right.scan(), less),
                List.of(),
                null,
                TypedExprs.integer(Integer.MAX_VALUE));
        PlanResult.of(join, limit)
                .assertSpillsUnlessItHasRoom()
                .assertRows(joined(
                        kind,
                        left,
                        right,
                        row -> right.rows().stream()
                                .filter(other -> row.get(0) != null
                                        && other.get(0) != null
                                        && (Long) row.get(0) < (Long) other.get(0))
                                .toList()));
    }

    @ParameterizedTest
    @EnumSource
    void keysOfAnyTypesMeetByTheirValues(MemoryLimit limit) {
        MemoryTable integers = table(3000, SqlType.INTEGER, row -> row - 1000L);
        MemoryTable tenths = table(3000, SqlType.decimal(9, 1), row -> BigDecimal.valueOf(5L * row, 1));
        // Only the first batch has values too wide for a long.
        MemoryTable wide = table(
                3000,
                WIDE,
                row -> BigDecimal.valueOf(50L * row, 2)
                        .add(row < 100 ? new BigDecimal(BigInteger.ONE.shiftLeft(64), 2) : BigDecimal.ZERO));
        MemoryTable narrow = table(3000, SqlType.decimal(12, 2), row -> BigDecimal.valueOf(25L * row, 2));
        MemoryTable doubles = table(3000, SqlType.DOUBLE, row -> row / 4.0);
        MemoryTable extremes = table(
                3000,
                SqlType.BIGINT,
                row -> row % 3 == 0 ? Long.MIN_VALUE + row : row % 3 == 1 ? Long.MAX_VALUE - row + 1 : row);
        MemoryTable greatest = table(3000, SqlType.BIGINT, row -> Long.MAX_VALUE - row);
        for (List<MemoryTable> sides : List.of(
                List.of(integers, tenths),
                List.of(tenths, wide),
                List.of(wide, wide),
                List.of(wide, narrow),
                List.of(narrow, wide),
                List.of(doubles, integers),
                List.of(extremes, extremes),
                List.of(extremes, greatest),
                List.of(extremes, tenths))) {
            check(Kind.FULL, sides.get(0), sides.get(1), Op.EQUAL, limit);
        }
    }

    @ParameterizedTest
    @EnumSource
    void textMeetsWhateverItsDictionary(MemoryLimit limit) {
        MemoryTable left = table(5000, SqlType.VARCHAR, row -> "😀" + random.nextInt(6000));
        MemoryTable right = table(4000, SqlType.VARCHAR, row -> "😀" + random.nextInt(3000, 9000));
        Plan coded = left.codedScan(ROWS);
        for (Plan other : List.of(right.scan(), right.codedScan(ROWS), right.codedScan(1500))) {
            PlanResult.of(join(Kind.FULL, coded, other, Op.EQUAL), limit)
                    .assertRows(expected(Kind.FULL, left, right, Op.EQUAL));
        }
        PlanResult.of(join(Kind.FULL, coded, coded, Op.EQUAL), limit)
                .assertRows(expected(Kind.FULL, left, left, Op.EQUAL));
    }

    @ParameterizedTest
    @EnumSource
    void nullMeetsNullOnlyWhereItIsNotDistinct(MemoryLimit limit) {
        MemoryTable numbers = table(500, SqlType.BIGINT, row -> (long) row);
        MemoryTable texts = table(500, SqlType.VARCHAR, row -> "t" + row);
        check(Kind.FULL, numbers, numbers, Op.NOT_DISTINCT, limit);
        check(Kind.FULL, texts, texts, Op.NOT_DISTINCT, limit);
    }

    @ParameterizedTest
    @MethodSource("kindsAndLimits")
    void aSideMayBeEmpty(Kind kind, MemoryLimit limit) {
        MemoryTable some = table(500, SqlType.BIGINT, row -> (long) row);
        MemoryTable none = table(0, SqlType.BIGINT, row -> 0L);
        check(kind, some, none, Op.EQUAL, limit);
        check(kind, none, some, Op.EQUAL, limit);
    }

    @ParameterizedTest
    @EnumSource
    void aSecondMatchOfASingleJoinIsAnErrorEvenInAnotherPart(MemoryLimit limit) {
        MemoryTable left = MemoryTable.of(ROWS, row -> new Object[] {(long) row, 1L}, SqlType.BIGINT, SqlType.BIGINT);
        MemoryTable unique = table(ROWS, SqlType.BIGINT, row -> 2L * row);
        check(Kind.SINGLE, left, unique, Op.EQUAL, limit).assertSpillsUnlessItHasRoom();
        MemoryTable repeating =
                MemoryTable.of(ROWS, row -> new Object[] {row % (ROWS - 1L), 1L}, SqlType.BIGINT, SqlType.BIGINT);
        assertThatThrownBy(() -> PlanResult.of(join(Kind.SINGLE, left.scan(), repeating.scan(), Op.EQUAL), limit))
                .hasMessageContaining("more than one row");
    }

    private MemoryTable table(int size, SqlType key, IntFunction<Object> keys) {
        return MemoryTable.of(
                size, row -> new Object[] {orNull(random, keys.apply(row)), (long) row}, key, SqlType.BIGINT);
    }

    private static PlanResult check(Kind kind, MemoryTable left, MemoryTable right, Op equality, MemoryLimit limit) {
        PlanResult result = PlanResult.of(join(kind, left.scan(), right.scan(), equality), limit);
        result.assertRows(expected(kind, left, right, equality));
        return result;
    }

    /** Beside equal keys, the positions must not add up to a multiple of five. */
    private static Plan join(Kind kind, Plan left, Plan right, Op equality) {
        List<Expr> columns = InputExprs.of(InputExprs.concat(left.types(), right.types()));
        Expr rest = TypedExprs.arithmetic(
                Op.MOD, TypedExprs.arithmetic(Op.ADD, columns.get(1), columns.get(3)), TypedExprs.integer(5));
        return new HashJoinOperator(
                kind,
                left,
                right,
                Exprs.and(List.of(
                        Exprs.predicate(equality, columns.get(0), columns.get(2)),
                        Exprs.predicate(Op.NOT_EQUAL, rest, TypedExprs.integer(0)))));
    }

    private static List<List<Object>> expected(Kind kind, MemoryTable left, MemoryTable right, Op equality) {
        Map<Optional<Object>, List<List<Object>>> byKey = right.rows().stream()
                .filter(row -> row.get(0) != null || equality == Op.NOT_DISTINCT)
                .collect(Collectors.groupingBy(HashJoinTest::key));
        return joined(
                kind,
                left,
                right,
                row -> byKey.getOrDefault(key(row), List.of()).stream()
                        .filter(other -> ((Long) row.get(1) + (Long) other.get(1)) % 5 != 0)
                        .toList());
    }

    private static Optional<Object> key(List<Object> row) {
        return Optional.ofNullable(row.get(0))
                .map(key -> key instanceof Number ? new BigDecimal(key.toString()).stripTrailingZeros() : key);
    }

    private static List<List<Object>> joined(
            Kind kind, MemoryTable left, MemoryTable right, Function<List<Object>, List<List<Object>>> matches) {
        List<Object> nulls = Arrays.asList(null, null);
        List<List<Object>> rows = new ArrayList<>();
        Set<List<Object>> unmatched = new HashSet<>(kind == Kind.FULL ? right.rows() : List.of());
        for (List<Object> row : left.rows()) {
            List<List<Object>> found = matches.apply(row);
            for (List<Object> other : kind == Kind.FIRST && !found.isEmpty() ? found.subList(0, 1) : found) {
                rows.add(InputExprs.concat(row, other));
                unmatched.remove(other);
            }
            if (found.isEmpty() && kind != Kind.INNER) {
                rows.add(InputExprs.concat(row, nulls));
            }
        }
        unmatched.forEach(other -> rows.add(InputExprs.concat(nulls, other)));
        return rows;
    }
}
