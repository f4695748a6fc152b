package io.ashlar.engine.ordered;

import static io.ashlar.engine.operator.MemoryTable.orNull;

import com.google.common.collect.Lists;
import com.google.common.math.Quantiles;
import io.ashlar.engine.expr.TypedExprs;
import io.ashlar.engine.operator.MemoryLimit;
import io.ashlar.engine.operator.MemoryTable;
import io.ashlar.engine.operator.PlanResult;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.SqlType;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RowAggregateOperatorTest {
    private final Random random = new Random(1);

    /** A key, a value and a weight. Half of the rows are one group, and the last groups have no value. */
    private final MemoryTable table = MemoryTable.of(
            40_000,
            row -> new Object[] {
                row % 2 == 0 ? null : "g" + row / 40,
                row > 39_900 ? null : orNull(random, random.nextLong(-5000, 5000)),
                random.nextLong(1, 4)
            },
            SqlType.VARCHAR,
            SqlType.INTEGER,
            SqlType.BIGINT);

    private final List<RowAggregateCall> calls = List.of(
            call("MEDIAN", SqlType.DOUBLE),
            call("PERCENTILE_CONT", SqlType.DOUBLE, Expr.Literal.FALSE, new Expr.Literal(0.25, SqlType.DOUBLE)),
            call("PERCENTILE_DISC", SqlType.INTEGER, Expr.Literal.TRUE, new Expr.Literal(0.25, SqlType.DOUBLE)));

    @ParameterizedTest
    @EnumSource
    void percentilesOfSmallGroupsAndOfOneThatDoesNotFit(MemoryLimit limit) {
        PlanResult.of(
                        new RowAggregateOperator(
                                table.codedScan(15_000), List.of(table.column(0)), calls, TypedExprs.integer(1)),
                        limit)
                .assertSpillsUnlessItHasRoom()
                .assertRows(table.groups(1, rows -> percentiles(rows, false)));
    }

    @ParameterizedTest
    @EnumSource
    void aRowMayStandForSeveral(MemoryLimit limit) {
        PlanResult.of(new RowAggregateOperator(table.scan(), List.of(), calls, table.column(2)), limit)
                .assertSpillsUnlessItHasRoom()
                .assertRows(table.groups(0, rows -> percentiles(rows, true)));
    }

    @Test
    void noRowsHaveNoMedian() {
        PlanResult.of(
                        new RowAggregateOperator(
                                new MemoryTable(table.types(), List.of()).scan(),
                                List.of(),
                                calls,
                                TypedExprs.integer(1)),
                        MemoryLimit.TINY)
                .assertRows(List.of(Arrays.asList(null, null, null)));
    }

    private RowAggregateCall call(String name, SqlType type, Expr... more) {
        return new RowAggregateCall(
                name, Lists.asList(table.column(1), more), false, Expr.Literal.TRUE, List.of(), List.of(), type);
    }

    private static List<Object> percentiles(List<List<Object>> rows, boolean weighted) {
        List<Long> values = rows.stream()
                .filter(row -> row.get(1) != null)
                .flatMap(row ->
                        Collections.nCopies(weighted ? Math.toIntExact((Long) row.get(2)) : 1, (Long) row.get(1))
                                .stream())
                .sorted()
                .toList();
        return values.isEmpty()
                ? Arrays.asList(null, null, null)
                : List.of(
                        Quantiles.median().compute(values),
                        Quantiles.quartiles().index(1).compute(values),
                        values.get(values.size() - (values.size() + 3) / 4));
    }
}
