package io.ashlar.engine.scan;

import static io.ashlar.engine.scan.Shop.*;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ashlar.engine.operator.PlanExecutor;
import io.ashlar.engine.plan.Plan;
import io.ashlar.schema.AshlarException;
import io.ashlar.schema.AshlarException.Code;
import io.ashlar.schema.expr.AggregateCall;
import io.ashlar.schema.expr.AggregateCall.Kind;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Exprs;
import io.ashlar.schema.expr.Op;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.schema.star.Cube;
import io.ashlar.schema.star.CuboidDemand;
import io.ashlar.schema.star.Partitioning;
import io.ashlar.storage.block.Block;
import io.ashlar.storage.catalog.QueryLog;
import io.ashlar.storage.control.QueryControl;
import io.ashlar.storage.control.QueryLimits;
import io.ashlar.storage.metadata.Project;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Cursor;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import org.assertj.core.api.AbstractStringAssert;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Which rows are read, checked together with the answer. */
class StarScanTest {
    private static final Expr ALL = Expr.Literal.TRUE;
    private static final SqlType WIDE = SqlType.decimal(30, 2);
    private static final String[] JANUARY = {
        "2024-01-01,1,ann,10,5.00,1.00,0.5",
        "2024-01-01,1,ann,20,7.50,2.00,",
        "2024-01-02,2,bob,30,,3.00,1.5",
        "2024-01-02,9,,,2.25,4.00,2.5",
        "2024-01-03,,cy,0,1.00,5.00,2.5",
        "2024-01-03,4,ann,3,1.00,6.00,2.5"
    };
    private static final String[] FEBRUARY = {"2024-02-01,3,dee,1,9.00,1.00,1", "2024-02-02,1,bob,12,3.00,1.00,1"};

    private ShopStore store;

    @BeforeEach
    void open(@TempDir Path folder) {
        store = new ShopStore(folder);
    }

    @AfterEach
    void close() {
        store.close();
    }

    private void build(boolean rawRows, Cube... cubes) {
        store.model(star(rawRows, cubes)).segment(0, 31, JANUARY).segment(31, 60, FEBRUARY);
    }

    private static Cube sales(List<List<Expr>> cuboids, AggregateCall... calls) {
        return cube("sales", cuboids, calls);
    }

    /** Checks the answer, and goes on to the plan. */
    private AbstractStringAssert<?> assertPlan(Plan.Rollup rollup, Object... parameters) {
        return assertThat(Naive.check(rollup, store.flatTable(), store.context(parameters)));
    }

    private void assertRefused(Plan.Rollup rollup, Code code, String... words) {
        assertThatThrownBy(() -> Naive.run(rollup, store.context()))
                .isInstanceOfSatisfying(
                        AshlarException.class, e -> assertThat(e.code()).isEqualTo(code))
                .hasMessageContainingAll(words);
    }

    @Test
    void readsTheSmallestCuboidThatFits() {
        build(true, sales(List.of(List.of(DAY, BUYER, COUNTRY), List.of(COUNTRY)), sum(PRICE)));
        assertPlan(rollup(test(Op.EQUAL, COUNTRY, "NO"), List.of(COUNTRY), sum(PRICE)))
                .isEqualTo("CuboidScan(cube=sales, cuboid=(stores.country), rows=5, segments=2 of 2, keyRanges=2,"
                        + " rowsToScan=5, filters=[stores.country = 'NO'])");
        assertPlan(rollup(test(Op.LESS, DAY, day(5)), List.of(BUYER), ROWS))
                .contains("cuboid=(orders.day, orders.buyer, stores.country)", "segments=1 of 2");
    }

    @Test
    void aBusyCuboidOfManySegmentsIsMergedAndAnswersTheSame() {
        store.model(star(true, sales(List.of(List.of(BUYER, QTY)), sum(PRICE), call(Kind.MIN, WEIGHT))));
        for (int segment = 0; segment < 5; segment++) {
            String day = day(segment) + ",";
            store.segment(
                    segment,
                    segment + 1,
                    day + "1,ann,1," + segment + ".25,1.00," + segment,
                    day + "2,bob,2,,1.00,",
                    day + "2,,1,7.00,1.00,-1");
        }
        Plan.Rollup rollup = rollup(test(Op.LESS, QTY, 5), List.of(BUYER), ROWS, sum(PRICE), call(Kind.MIN, WEIGHT));
        LongSupplier scanned = () ->
                RollupScan.of(rollup, List.of(), store.context()).orElseThrow().rows();
        assertThat(scanned.getAsLong()).isEqualTo(15);
        for (int run = 0; run < 40; run++) {
            assertPlan(rollup).contains("segments=5 of 5");
        }
        assertThat(scanned.getAsLong()).isEqualTo(3);
    }

    @Test
    void underRowFiltersARefusalDoesNotShowWhetherAValueOccurs() {
        build(false, sales(List.of(List.of(BUYER)), sum(PRICE)));
        Plan.Rollup absent = rollup(test(Op.EQUAL, BUYER, "nobody"), List.of(), sum(COST));
        assertThat(Naive.rowsOf(Naive.run(absent, store.context()))).hasSize(1);
        assertThatThrownBy(() -> Naive.run(absent, store.context().hidingRows()))
                .isInstanceOfSatisfying(
                        AshlarException.class, e -> assertThat(e.code()).isEqualTo(Code.NO_CUBOID));
    }

    @Test
    void showsWhatWouldServeAQueryPrunedToNothing() {
        build(true, sales(List.of(List.of(BUYER)), sum(PRICE)));
        Plan.Rollup absent = rollup(test(Op.EQUAL, BUYER, "nobody"), List.of(), ROWS, sum(PRICE));
        assertPlan(absent).contains("cuboid=(orders.buyer)", "segments=0 of 2", "rowsToScan=0");
        assertThat(Naive.rowsOf(Naive.run(absent, store.context()))).containsExactly(Arrays.asList(0L, null));
    }

    @Test
    void prefersALargerCuboidWhoseKeyRangeLeavesFewerRows() {
        store.model(star(true, sales(List.of(List.of(BUYER, QTY), List.of(QTY, BUYER, DAY)))));
        store.segment(0, 31, manyFacts());
        Expr first = new Expr.Parameter(0, SqlType.INTEGER);
        Plan.Rollup rollup = rollup(test(Op.LESS, QTY, first), List.of(BUYER), ROWS);
        assertPlan(rollup, 1).contains("cuboid=(orders.qty, orders.buyer, orders.day)", "keyRanges=1");
        assertPlan(rollup, 49).contains("cuboid=(orders.buyer, orders.qty)");
        assertPlan(rollup(test(Op.IN, BUYER, "b7", "b300"), List.of(BUYER, QTY, DAY), ROWS))
                .startsWith("CuboidScan");
    }

    /** 400 buyers by 50 quantities on two days, each with a store of its own. */
    private static List<Map<Expr, Object>> manyFacts() {
        return IntStream.range(0, 40_000)
                .mapToObj(i -> row(ORDERS, "%s,%s,b%s,%s,1,1,1".formatted(day(i / 20_000), i, i % 400, i / 400 % 50)))
                .toList();
    }

    @Test
    void answersSmallAndLargeScansOfLargeDictionaries() {
        store.lookup(
                STORES,
                IntStream.range(0, 30_000)
                        .mapToObj(i -> row(STORES, "%s,c%s,%s,%s".formatted(i, i, i % 2 == 0 ? "NO" : "FR", i % 3)))
                        .toList());
        store.model(star(true)).segment(0, 31, manyFacts());
        Expr few = and(test(Op.EQUAL, DAY, day(0)), test(Op.LESS, STORE, 50));
        List<Expr> conditions = List.of(
                test(Op.EQUAL, COUNTRY, "NO"),
                test(Op.IN, CITY, "c1", "c20", "c33", "c29999"),
                test(Op.EQUAL, REGION, "East"),
                test(Op.EQUAL, apply(Op.MOD, SqlType.INTEGER, STORE, 7), 1));
        for (Expr condition : conditions) {
            for (Expr rows : List.of(few, ALL)) {
                Expr remainder = apply(Op.MOD, SqlType.INTEGER, STORE, 3);
                assertPlan(rollup(and(rows, condition), List.of(COUNTRY, remainder), call(Kind.MAX, CITY), sum(STORE)))
                        .startsWith("RawScan");
            }
        }

        List<Expr.Literal> candidates = IntStream.range(0, 50_000)
                .mapToObj(i -> literal(String.valueOf(3 * i)))
                .toList();
        Plan.Rollup listed = countWhere(test(Op.IN, STORE, new Expr.Parameter(0, SqlType.VARCHAR)));
        Batch count = Naive.run(listed, store.context(List.of(candidates), QueryControl.unlimited()));
        assertThat(count.column(0).get(0)).isEqualTo(13_334L);
    }

    @Test
    void streamsSingleRowsAndChecksTheEstimateFirst() {
        store.model(star(true)).segment(0, 31, manyFacts());
        Plan.Select select = new Plan.Select(FACTS, ALL, List.of(BUYER, CITY));
        try (Cursor<Batch> rows = PlanExecutor.open(select, store.context())) {
            assertThat(rows.next().size()).isBetween(1, Block.MAX_ROWS);
        }
        QueryControl capped = new QueryControl(new QueryLimits(Long.MAX_VALUE, Duration.ZERO, 39_999));
        assertThatThrownBy(() -> Naive.run(total(ROWS), store.context(List.of(), capped)))
                .hasMessageContaining("about 40000 rows");
    }

    @Test
    void looksUpThroughForeignKeys() {
        build(false, sales(List.of(List.of(STORE))));
        assertPlan(rollup(ALL, List.of(STORE_KEY, CITY, REGION, PEOPLE), ROWS)).contains("cuboid=(orders.store_id)");
        assertPlan(countWhere(test(Op.IS_NULL, CITY))).startsWith("CuboidScan");
        assertPlan(countWhere(test(Op.NOT, test(Op.EQUAL, REGION, "East")))).startsWith("CuboidScan");
    }

    @Test
    void takesAForeignKeyFromItsKeyOnlyWhereTheyMatch() {
        build(true, sales(List.of(List.of(STORE_KEY))));
        assertPlan(rollup(HAS_STORE, List.of(STORE, CITY), ROWS)).doesNotContain("RawScan");
        assertPlan(rollup(ALL, List.of(STORE), ROWS)).contains("RawScan(table=orders, rows=6", "CuboidScan");
    }

    @Test
    void avoidsOnlyTheColumnsThatALookupPutOutOfDate() {
        build(true, sales(List.of(List.of(CITY, COUNTRY))));
        Plan.Rollup byCity = rollup(ALL, List.of(CITY), ROWS);
        assertPlan(byCity).startsWith("CuboidScan");
        store.lookup(STORES, rows(STORES, "1,Bodø,NO,1", "2,Bergen,NO,2", "3,Lyon,FR,1", "4,,FR,", "5,Nice,FR,7"));
        assertPlan(byCity).startsWith("RawScan").contains("stores.city as it was before a lookup changed");
        assertPlan(rollup(HAS_STORE, List.of(COUNTRY), ROWS)).doesNotContain("RawScan");
    }

    @Test
    void neverFailsOnAValueThatTheFilterRemoves() {
        build(false, sales(List.of(List.of(QTY, BUYER))));
        Expr ratio = apply(Op.DIVIDE, SqlType.INTEGER, 60, QTY);
        assertPlan(rollup(and(test(Op.NOT_EQUAL, BUYER, "cy"), test(Op.GREATER, ratio, 2)), List.of(ratio), sum(ratio)))
                .startsWith("CuboidScan");
        assertRefused(total(sum(ratio)), Code.DIVISION_BY_ZERO, "zero");
    }

    @Test
    void skipsSegmentsByWhatAnOrImplies() {
        build(true, sales(List.of(List.of(BUYER, QTY))));
        Expr either = test(
                Op.OR,
                and(test(Op.EQUAL, BUYER, "ann"), test(Op.EQUAL, QTY, 10)),
                and(test(Op.EQUAL, BUYER, "cy"), test(Op.EQUAL, QTY, 1)));
        assertPlan(countWhere(either)).contains("segments=1 of 2");
        assertPlan(countWhere(test(Op.GREATER, COST, new BigDecimal("1.005")))).contains("RawScan", "segments=1 of 2");
    }

    @Test
    void derivesAggregatesFromStoredOnes() {
        AggregateCall revenue = sum(apply(Op.MULTIPLY, WIDE, QTY, PRICE));
        build(false, sales(List.of(List.of(STORE)), sum(PRICE), sum(COST), revenue, call(Kind.MAX, PRICE)));
        Expr inOslo = test(Op.EQUAL, CITY, "Oslo");
        List<AggregateCall> calls = List.of(
                sum(literal(1)),
                sum(STORE),
                call(Kind.COUNT, COST),
                call(Kind.AVG, Exprs.cast(PRICE, SqlType.DOUBLE)),
                call(Kind.VAR_POP, ZONE),
                call(Kind.MIN, apply(Op.NEGATE, MONEY, PRICE)),
                call(Kind.MAX, Exprs.cast(PRICE, WIDE)),
                distinct(Kind.COUNT, CITY),
                filtered(sum(PRICE), inOslo),
                sum(apply(Op.CASE, MONEY, inOslo, PRICE, 0)),
                sum(apply(Op.MULTIPLY, WIDE, PRICE, QTY)),
                sum(apply(Op.MULTIPLY, WIDE, ZONE, PRICE)),
                sum(apply(Op.ADD, WIDE, PRICE, 1)));
        for (AggregateCall call : calls) {
            assertPlan(rollup(ALL, List.of(COUNTRY), call)).startsWith("CuboidScan");
        }
    }

    @Test
    void subtractsSumsOnlyInSegmentsWithoutNulls() {
        build(true, sales(List.of(List.of()), sum(PRICE), sum(COST)));
        assertPlan(total(sum(apply(Op.SUBTRACT, WIDE, PRICE, COST))))
                .contains("RawScan(table=orders, rows=6", "CuboidScan", "\"SUM(orders.price - orders.cost)\"");
    }

    @Test
    void matchesParametersInsideStoredExpressions() {
        build(true, sales(List.of(List.of(BULK)), sum(Exprs.when(test(Op.GREATER, COST, 2), PRICE))));
        Expr first = new Expr.Parameter(0, SqlType.INTEGER);
        Plan.Rollup small = countWhere(test(Op.LESS, QTY, first));
        assertPlan(small, 10).startsWith("CuboidScan");
        assertPlan(small, 11).startsWith("RawScan");
        Plan.Rollup dear = total(filtered(sum(PRICE), test(Op.LESS, first, COST)));
        assertPlan(dear, 3).startsWith("RawScan");
        assertPlan(dear, 2).startsWith("CuboidScan");
    }

    @Test
    void countsDistinctValuesAcrossSegmentsInOneIdSpace() {
        Cube withBitmap = sales(List.of(List.of(DAY)), distinct(Kind.COUNT, BUYER));
        store.model(star(true, withBitmap)).segment(0, 31, JANUARY);
        Expr early = test(Op.LESS, DAY, day(2));
        Plan.Rollup buyers = total(
                distinct(Kind.COUNT, BUYER),
                call(Kind.APPROX_COUNT_DISTINCT, BUYER),
                call(Kind.INTERSECT_COUNT, BUYER, early, test(Op.NOT, early)));
        assertPlan(buyers).startsWith("CuboidScan");
        store.model(star(true, sales(List.of(List.of(DAY))))).segment(31, 60, FEBRUARY);
        assertPlan(buyers).startsWith("RawScan").contains("segments=2 of 2");
        assertPlan(rollup(early, List.of(), distinct(Kind.COUNT, BUYER))).startsWith("CuboidScan");
    }

    @Test
    void mergesAVarianceFromCuboidsWithOneFromRawRows() {
        store.model(star(true, sales(List.of(List.of()), call(Kind.VAR_POP, PRICE))))
                .segment(0, 31, JANUARY);
        store.model(star(true)).segment(31, 60, FEBRUARY);
        for (SqlType type : List.of(SqlType.DOUBLE, SqlType.decimal(20, 5))) {
            assertPlan(total(call(Kind.VAR_POP, Exprs.cast(PRICE, type)))).contains("CuboidScan", "RawScan");
        }
    }

    @Test
    void neverCountsExactlyFromASketch() {
        build(true, sales(List.of(List.of()), call(Kind.APPROX_COUNT_DISTINCT, BUYER)));
        assertPlan(total(call(Kind.APPROX_COUNT_DISTINCT, BUYER))).startsWith("CuboidScan");
        assertPlan(total(distinct(Kind.COUNT, BUYER))).startsWith("RawScan");
    }

    @Test
    void saysWhatToAddForAMiss() {
        build(
                false,
                sales(List.of(List.of(DAY), List.of(BULK)), sum(PRICE)),
                cube("costs", List.of(List.of()), sum(COST)));
        assertRefused(
                rollup(ALL, List.of(CITY), sum(PRICE)),
                Code.NO_CUBOID,
                "cube sales lacks dimension stores.city: add \"stores.city\" to its \"dimensions\"");
        assertRefused(
                total(sum(PRICE), sum(COST)),
                Code.NO_CUBOID,
                "cube sales lacks measure SUM(orders.cost): add \"SUM(orders.cost)\" to its \"measures\"",
                "cube costs lacks measure SUM(orders.price)");
        assertRefused(
                rollup(BULK, List.of(DAY), ROWS),
                Code.NO_CUBOID,
                "add [\"bulk\", \"orders.day\"] to \"cuboids\", or run `ashlar optimize shop`");
        assertThatThrownBy(() -> PlanExecutor.open(new Plan.Select(FACTS, ALL, List.of(DAY)), store.context()))
                .hasMessageContainingAll("single rows", "\"rawRows\": true");
    }

    @Test
    void tellsAnUnbuiltModelFromAMiss() {
        store.model(star(true));
        assertRefused(total(ROWS), Code.NOT_BUILT, "not built yet", "ashlar build shop");
    }

    @Test
    void refusesToReachIntoAGap() {
        store.model(star(true)).segment(0, 10, JANUARY).segment(31, 60, FEBRUARY);
        String advice = "ashlar build shop --from 2024-01-11 --to 2024-02-01";
        Expr before = test(Op.LESS, DAY, day(10));
        assertRefused(total(ROWS), Code.NOT_BUILT, advice);
        assertRefused(countWhere(test(Op.LESS_OR_EQUAL, DAY, day(10))), Code.NOT_BUILT, advice);
        assertRefused(countWhere(test(Op.OR, before, BULK)), Code.NOT_BUILT, advice);
        assertPlan(countWhere(before, BULK)).contains("segments=1 of 2");
        assertPlan(countWhere(test(Op.OR, and(before, BULK), test(Op.GREATER, DAY, day(30).atTime(1, 0)))))
                .contains("segments=2 of 2");
        store.model(star(new Partitioning(DAY, null), true, true));
        assertPlan(total(ROWS)).contains("segments=2 of 2");
    }

    @Test
    void findsGapsInFormattedPartitionColumns() {
        store.model(star(true)).segment(0, 10, JANUARY).segment(31, 60, FEBRUARY);
        store.model(star(new Partitioning(STORE, "yyyyMMdd"), true, false));
        assertRefused(countWhere(test(Op.LESS_OR_EQUAL, STORE, 20240111)), Code.NOT_BUILT, "never built");
        assertPlan(countWhere(test(Op.LESS, STORE, 20240111))).startsWith("RawScan");
        assertPlan(countWhere(test(Op.EQUAL, CITY, "Oslo"))).startsWith("RawScan");
        assertRefused(countWhere(test(Op.IS_NULL, CITY)), Code.NOT_BUILT, "never built");

        store.model(star(new Partitioning(BUYER, "yyyy-MM-dd HH:mm"), true, false));
        assertRefused(countWhere(test(Op.GREATER, BUYER, "2024-01-31 23:58")), Code.NOT_BUILT, "never built");
        assertPlan(countWhere(test(Op.GREATER, BUYER, "2024-01-31 23:59"))).startsWith("RawScan");
    }

    @Test
    void findsGapsInTextThatSpellsIsoDates() {
        store.model(star(new Partitioning(BUYER, null), true, false))
                .segment(0, 10, "2024-01-01,1,2024-01-01,1,1,1,1")
                .segment(31, 60, "2024-02-01,1,2024-02-01,1,1,1,1");
        assertRefused(countWhere(test(Op.EQUAL, BUYER, "2024-01-11")), Code.NOT_BUILT, "never built");
        assertPlan(countWhere(test(Op.LESS, Exprs.cast(BUYER, SqlType.DATE), day(10))))
                .contains("segments=1 of 2");
    }

    @Test
    void scansALookupAlone() {
        store.model(star(true));
        Plan.Rollup cities = new Plan.Rollup(
                new Plan.LookupRows(name("stores")),
                test(Op.GREATER, STORE_KEY, 1),
                List.of(COUNTRY),
                List.of(call(Kind.COUNT, CITY)));
        assertThat(Naive.rowsOf(Naive.run(cities, store.context())))
                .containsExactlyInAnyOrder(List.of("FR", 2L), List.of("NO", 1L));
        assertThat(StarScan.explain(cities, store.context()))
                .containsExactly(
                        "LookupScan(table=stores, rows=5, keyRanges=1, rowsToScan=5, filters=[stores.id > 1])");
    }

    @Test
    void logsWhatAQueryNeedsEvenWhenItMisses() {
        Cube cube = sales(List.of(List.of(DAY), List.of(STORE), List.of(BUYER), List.of(BULK)), sum(PRICE));
        build(true, cube);
        Plan.Rollup rollup = rollup(
                and(HAS_STORE, test(Op.GREATER, DAY, day(0)), test(Op.IN, BUYER, "ann", "bob")),
                List.of(BUYER, CITY),
                filtered(sum(PRICE), BULK));
        assertThat(StarScan.demand(rollup, star(true, cube), cube))
                .contains(new CuboidDemand(List.of(BUYER), List.of(DAY), List.of(STORE, BULK), 1));
        assertThat(StarScan.demand(total(sum(COST)), star(true, cube), cube)).isEmpty();

        assertPlan(rollup).startsWith("RawScan");
        assertPlan(rollup).startsWith("RawScan");
        QueryLog log = store.handle.queryLog(Project.DEFAULT);
        log.flush();
        assertThat(log.demands("shop", "sales"))
                .containsExactly(new CuboidDemand(List.of(BUYER), List.of(DAY), List.of(STORE, BULK), 2));
    }
}
