package io.ashlar.engine.aggregate;

import static io.ashlar.engine.operator.MemoryTable.orNull;
import static io.ashlar.engine.operator.MemoryTable.pick;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import io.ashlar.engine.expr.AggregateTypes;
import io.ashlar.engine.expr.TypedExprs;
import io.ashlar.engine.operator.MemoryLimit;
import io.ashlar.engine.operator.MemoryTable;
import io.ashlar.engine.operator.PlanResult;
import io.ashlar.engine.plan.Plan;
import io.ashlar.schema.expr.AggregateCall;
import io.ashlar.schema.expr.AggregateCall.Kind;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Exprs;
import io.ashlar.schema.expr.Op;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.storage.vector.ValueHashes;
import io.ashlar.storage.vector.Vector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Each table has two keys and then a number. */
class HashAggregationTest {
    private static final Expr VALUE = new Expr.Input(2, SqlType.INTEGER);
    private static final List<AggregateCall> CALLS = List.of(
            AggregateTypes.call(Kind.COUNT, List.of(), Expr.Literal.TRUE),
            AggregateTypes.call(Kind.SUM, List.of(VALUE), Expr.Literal.TRUE),
            AggregateTypes.call(Kind.MAX, List.of(VALUE), Exprs.predicate(Op.LESS, VALUE, TypedExprs.integer(5))),
            AggregateTypes.call(Kind.AVG, List.of(VALUE), Expr.Literal.TRUE));

    private final Random random = new Random(1);

    @ParameterizedTest
    @EnumSource
    void manyGroupsOfNumbers(MemoryLimit limit) {
        // With room, enough groups to be merged in partitions.
        int rows = limit == MemoryLimit.ROOM ? 90_000 : 20_000;
        MemoryTable table = table(
                rows,
                SqlType.BIGINT,
                row -> random.nextLong(rows / 4),
                SqlType.BIGINT,
                row -> pick(random, Long.MIN_VALUE, 0L, Long.MAX_VALUE));
        check(table, table.scan(), limit).assertSpillsUnlessItHasRoom();
    }

    @ParameterizedTest
    @EnumSource
    void textOfSeveralDictionariesAndDecimalsOfBothForms(MemoryLimit limit) {
        MemoryTable table = table(
                20_000,
                SqlType.VARCHAR,
                row -> "😀" + random.nextInt(3000),
                SqlType.decimal(38, 2),
                row -> row % 5000 == 0
                        ? new BigDecimal(BigInteger.ONE.shiftLeft(64), 2)
                        : BigDecimal.valueOf(random.nextInt(3), 2));
        check(table, table.scan(), limit).assertSpillsUnlessItHasRoom();
        check(table, table.codedScan(7000), limit).assertSpillsUnlessItHasRoom();
    }

    @ParameterizedTest
    @EnumSource
    void fewGroupsSpillOnlyWhereNotEvenOneBatchFits(MemoryLimit limit) {
        MemoryTable table =
                table(20_000, SqlType.BIGINT, row -> row / 7000L, SqlType.VARCHAR, row -> pick(random, "", "a"));
        assertThat(check(table, table.codedScan(20_000), limit).spilledBytes() > 0)
                .isEqualTo(limit == MemoryLimit.TINY);
    }

    @ParameterizedTest
    @EnumSource
    void keysWithOneHashStayApart(MemoryLimit limit) {
        // A row's hash is mixed from the sum of its last key and the hash of the keys before it.
        long[] firstHashes = ValueHashes.of(
                List.of(Vector.ofLongs(SqlType.BIGINT, LongStream.range(0, 100).toArray())), 100);
        MemoryTable table = MemoryTable.of(
                10_000,
                row -> new Object[] {row % 100L, -firstHashes[row % 100], row % 7L},
                SqlType.BIGINT,
                SqlType.BIGINT,
                SqlType.INTEGER);
        List<Vector> keys = Stream.of(0, 1)
                .map(key -> Vector.of(SqlType.BIGINT, Lists.transform(table.rows(), row -> row.get(key))))
                .toList();
        assertThat(LongStream.of(ValueHashes.of(keys, table.rows().size())).distinct())
                .hasSize(1);
        check(table, table.scan(), limit);
    }

    @ParameterizedTest
    @EnumSource
    void distinctAggregatesOfDifferentValues(MemoryLimit limit) {
        MemoryTable table = table(
                10_000, SqlType.BIGINT, row -> random.nextLong(1500), SqlType.VARCHAR, row -> "t" + random.nextInt(20));
        List<AggregateCall> calls = List.of(
                new AggregateCall(Kind.COUNT, List.of(table.column(1)), true, Expr.Literal.TRUE, SqlType.BIGINT),
                new AggregateCall(Kind.COUNT, List.of(VALUE), true, Expr.Literal.TRUE, SqlType.BIGINT),
                CALLS.get(0));
        PlanResult.of(new Plan.Aggregate(table.codedScan(4000), List.of(table.column(0)), calls), limit)
                .assertSpillsUnlessItHasRoom()
                .assertRows(table.groups(
                        1,
                        rows -> List.of(
                                present(rows, 1).distinct().count(),
                                present(rows, 2).distinct().count(),
                                (long) rows.size())));
    }

    @Test
    void noRowsMakeOneGroupOnlyWithoutKeys() {
        MemoryTable none = table(0, SqlType.BIGINT, row -> 0L, SqlType.BIGINT, row -> 0L);
        check(none, none.scan(), MemoryLimit.TINY);
        PlanResult.of(new Plan.Aggregate(none.scan(), List.of(), CALLS), MemoryLimit.TINY)
                .assertRows(List.of(Arrays.asList(0L, null, null, null)));
    }

    private MemoryTable table(
            int size, SqlType first, IntFunction<Object> firsts, SqlType second, IntFunction<Object> seconds) {
        return MemoryTable.of(
                size,
                row -> new Object[] {
                    orNull(random, firsts.apply(row)),
                    orNull(random, seconds.apply(row)),
                    orNull(random, random.nextLong(-3, 9))
                },
                first,
                second,
                SqlType.INTEGER);
    }

    private static PlanResult check(MemoryTable table, Plan scan, MemoryLimit limit) {
        PlanResult result =
                PlanResult.of(new Plan.Aggregate(scan, List.of(table.column(0), table.column(1)), CALLS), limit);
        result.assertRows(table.groups(2, rows -> {
            List<Long> values = present(rows, 2).map(Long.class::cast).toList();
            Optional<Long> sum = values.stream().reduce(Long::sum);
            return Arrays.asList(
                    (long) rows.size(),
                    sum.orElse(null),
                    values.stream().filter(value -> value < 5).reduce(Long::max).orElse(null),
                    sum.map(total -> (double) total / values.size()).orElse(null));
        }));
        return result;
    }

    private static Stream<Object> present(List<List<Object>> rows, int column) {
        return rows.stream().map(row -> row.get(column)).filter(Objects::nonNull);
    }
}
