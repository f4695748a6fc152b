package io.ashlar.engine.sort;

import static io.ashlar.engine.operator.MemoryTable.orNull;
import static io.ashlar.engine.operator.MemoryTable.pick;
import static org.assertj.core.api.Assertions.assertThat;

import io.ashlar.engine.expr.TypedExprs;
import io.ashlar.engine.operator.MemoryLimit;
import io.ashlar.engine.operator.MemoryTable;
import io.ashlar.engine.operator.PlanResult;
import io.ashlar.engine.plan.Plan;
import io.ashlar.schema.expr.SqlType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class SortOperatorTest {
    private static final int ROWS = 17_000;
    private static final Object[] LETTERS = {"", "\0", "a", "b", "ý", "þ", "ÿ", "Ā", "ｚ", "😀", "𝄞"};
    private static final Random RANDOM = new Random(1);

    /** The last column tells rows that tie apart. */
    private static final MemoryTable TABLE = MemoryTable.of(
            ROWS,
            row -> new Object[] {
                orNull(RANDOM, RANDOM.nextLong(-2, 3)),
                orNull(
                        RANDOM,
                        pick(
                                RANDOM,
                                Long.MIN_VALUE,
                                Long.MIN_VALUE + 1,
                                -1L,
                                0L,
                                Long.MAX_VALUE - 1,
                                Long.MAX_VALUE,
                                RANDOM.nextLong())),
                orNull(RANDOM, text()),
                orNull(RANDOM, "https://example.org/" + text()),
                orNull(
                        RANDOM,
                        new BigDecimal(new BigInteger(row % 9000 == 0 ? 100 : 12, RANDOM).subtract(BigInteger.TEN), 2)),
                orNull(
                        RANDOM,
                        pick(
                                RANDOM,
                                Double.NEGATIVE_INFINITY,
                                0.0,
                                Double.MIN_VALUE,
                                Double.NaN,
                                RANDOM.nextGaussian())),
                (long) row
            },
            SqlType.INTEGER,
            SqlType.BIGINT,
            SqlType.VARCHAR,
            SqlType.VARCHAR,
            SqlType.decimal(38, 2),
            SqlType.DOUBLE,
            SqlType.BIGINT);

    private static final List<Plan> SCANS = List.of(TABLE.scan(), TABLE.codedScan(ROWS), TABLE.codedScan(ROWS / 3));

    private static String text() {
        StringBuilder text = new StringBuilder((String) pick(RANDOM, "", "shared by a good many rows "));
        IntStream.range(0, RANDOM.nextInt(4)).forEach(unused -> text.append(pick(RANDOM, LETTERS)));
        return text.toString();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3, 4, 5})
    void everyKindOfKeySortsStablyWholeAndInPart(int column) {
        Random random = new Random(column);
        List<Plan.SortKey> keys = List.of(
                new Plan.SortKey(column, column % 2 == 0, column % 3 == 0),
                new Plan.SortKey((column + 2) % 6, column % 3 == 1, column % 2 == 0));
        List<List<Object>> expected =
                TABLE.rows().stream().sorted(MemoryTable.order(keys)).toList();
        for (MemoryLimit limit : MemoryLimit.values()) {
            Plan scan = SCANS.get((column + limit.ordinal()) % SCANS.size());
            PlanResult.of(new Plan.Sort(scan, keys, null, null), limit)
                    .assertSpillsUnlessItHasRoom()
                    .assertRowsInOrder(expected);
            int count = 1 + random.nextInt(100);
            PlanResult top = PlanResult.of(page(scan, keys, 5, count), limit);
            top.assertRowsInOrder(expected.subList(5, 5 + count));
            assertThat(top.spilledBytes()).isZero();
        }
    }

    @ParameterizedTest
    @EnumSource
    void pagesOfRowsThatTieNeitherOverlapNorLeaveGaps(MemoryLimit limit) {
        List<Plan.SortKey> keys = List.of(new Plan.SortKey(0, true, false));
        int[] edges = {0, 1, 100, 9000, ROWS + 7, ROWS + 9};
        List<List<Object>> expected =
                TABLE.rows().stream().sorted(MemoryTable.order(keys)).toList();
        for (int page = 1; page < edges.length; page++) {
            PlanResult.of(page(SCANS.get(1), keys, edges[page - 1], edges[page] - edges[page - 1]), limit)
                    .assertRowsInOrder(expected.subList(Math.min(ROWS, edges[page - 1]), Math.min(ROWS, edges[page])));
        }
    }

    @Test
    void moreRunsThanCanBeMergedAtOnceTakeSeveralPasses() {
        int rows = 40_000;
        MemoryTable table = MemoryTable.of(
                rows, row -> new Object[] {row * 7919L % rows * (Long.MAX_VALUE / rows)}, SqlType.BIGINT);
        List<Plan.SortKey> keys = List.of(new Plan.SortKey(0, false, false));
        PlanResult result = PlanResult.of(new Plan.Sort(table.scan(), keys, null, null), MemoryLimit.TINY);
        List<List<Object>> expected =
                table.rows().stream().sorted(MemoryTable.order(keys)).toList();
        result.assertRowsInOrder(expected);
        // The input, its twenty runs, and two passes that merge four at a time, at about seven bytes a row or more.
        assertThat(result.spilledBytes()).isGreaterThan(4L * 7 * rows);
        // With room, so many are sorted on several threads.
        PlanResult.of(new Plan.Sort(table.scan(), keys, null, null), MemoryLimit.ROOM)
                .assertRowsInOrder(expected);
    }

    @Test
    void withNoKeysAPageKeepsTheOrderOfItsInput() {
        PlanResult.of(page(SCANS.get(0), List.of(), 7000, 9500), MemoryLimit.TINY)
                .assertRowsInOrder(TABLE.rows().subList(7000, 16_500));
    }

    private static Plan page(Plan input, List<Plan.SortKey> keys, long offset, long limit) {
        return new Plan.Sort(input, keys, TypedExprs.integer(offset), TypedExprs.integer(limit));
    }
}
