package io.ashlar.engine.join;

import static io.ashlar.engine.operator.MemoryTable.orNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Collections2;
import io.ashlar.engine.operator.MemoryLimit;
import io.ashlar.engine.operator.MemoryTable;
import io.ashlar.engine.operator.PlanResult;
import io.ashlar.engine.operator.SharedPlan;
import io.ashlar.engine.plan.InputExprs;
import io.ashlar.engine.plan.Plan;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Exprs;
import io.ashlar.schema.expr.Op;
import io.ashlar.schema.expr.SqlType;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class InnerJoinOperatorTest {
    private final Random random = new Random(1);

    /** Each has a key and a value. */
    private final MemoryTable sales = MemoryTable.of(
            20_000,
            row -> new Object[] {orNull(random, random.nextLong(9000)), (long) row},
            SqlType.BIGINT,
            SqlType.BIGINT);

    private final MemoryTable stores = MemoryTable.of(
            8000, row -> new Object[] {(long) row, "city " + row % 50}, SqlType.INTEGER, SqlType.VARCHAR);
    private final MemoryTable cities =
            MemoryTable.of(40, row -> new Object[] {"city " + row, 500L * row}, SqlType.VARCHAR, SqlType.BIGINT);

    @ParameterizedTest
    @EnumSource
    void theOrderOfItsInputsChangesNeitherRowsNorTheOrderOfJoins(MemoryLimit limit) {
        List<List<Object>> expected = sales.rows().stream()
                .filter(sale -> sale.get(0) instanceof Long store
                        && store < 8000
                        && store % 50 < 40
                        && (Long) sale.get(1) > 500 * (store % 50))
                .map(sale -> List.of(sale.get(1), "city " + (Long) sale.get(0) % 50))
                .toList();
        List<Plan> scans = List.of(sales.scan(), stores.codedScan(3000), cities.codedScan(40));
        for (List<Plan> inputs : Collections2.permutations(scans)) {
            List<Expr> columns = InputExprs.of(
                    inputs.stream().flatMap(input -> input.types().stream()).toList());
            IntFunction<Expr> column =
                    position -> columns.get(2 * inputs.indexOf(scans.get(position / 2)) + position % 2);
            Plan join = new InnerJoinOperator(
                    inputs,
                    List.of(
                            Exprs.predicate(Op.EQUAL, column.apply(0), column.apply(2)),
                            Exprs.predicate(Op.EQUAL, column.apply(3), column.apply(4)),
                            Exprs.predicate(Op.GREATER, column.apply(1), column.apply(5))),
                    List.of(column.apply(1), column.apply(4)));
            PlanResult result = PlanResult.of(join, limit).assertSpillsUnlessItHasRoom();
            result.assertRows(expected);
            assertThat(result.analysis()).contains("streams its last input past 8000 rows, 40 rows");
        }
    }

    @ParameterizedTest
    @EnumSource
    void aSharedPlanRunsOnce(MemoryLimit limit) {
        Plan shared = new SharedPlan(1, sales.scan());
        List<Expr> columns = InputExprs.of(Collections.nCopies(4, SqlType.BIGINT));
        PlanResult result = PlanResult.of(
                new InnerJoinOperator(
                        List.of(shared, shared),
                        List.of(Exprs.predicate(Op.EQUAL, columns.get(1), columns.get(3))),
                        List.of(columns.get(0), columns.get(3))),
                limit);
        result.assertSpillsUnlessItHasRoom().assertRows(sales.rows());
        assertThat(result.analysis()).containsOnlyOnce("Table [rows=20000").containsOnlyOnce("Table");
    }
}
