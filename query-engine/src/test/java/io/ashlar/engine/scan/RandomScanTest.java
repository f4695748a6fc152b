package io.ashlar.engine.scan;

import static org.assertj.core.api.Assertions.assertThat;

import io.ashlar.engine.operator.PlanExecutor;
import io.ashlar.engine.plan.Plan;
import io.ashlar.engine.plan.QueryContext;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.star.Star;
import io.ashlar.storage.StoreHandle;
import io.ashlar.storage.control.QueryControl;
import io.ashlar.storage.control.QueryLimits;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class RandomScanTest {
    private static final int SCANS = 150;
    private static final int SEGMENT_DAYS = 5;

    static IntStream seeds() {
        return IntStream.range(0, Integer.getInteger("ashlar.seeds", 12));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void scansAgreeWithTheFlatTable(int seed, @TempDir Path folder) {
        Random random = new Random(seed * 0x9E3779B97F4A7C15L);
        RandomScans draw = new RandomScans(random);
        Star star = Shop.star(true, draw.cube("first"), draw.cube("second"));
        try (ShopStore store = new ShopStore(folder)) {
            for (int segment = 0; segment <= seed % 4; segment++) {
                // Now and then a segment was built for another model.
                store.model(segment == 3 ? Shop.star(true, draw.cube("first")) : star);
                int from = segment * SEGMENT_DAYS;
                store.segment(from, from + SEGMENT_DAYS, draw.facts(from, from + SEGMENT_DAYS));
            }
            store.model(star);
            List<Plan.Rollup> asked = new ArrayList<>();
            List<QueryContext> contexts = new ArrayList<>();
            List<Map<Expr, Object>> flat = store.flatTable();
            int fromCuboids = 0;
            for (int scan = 0; scan < SCANS; scan++) {
                draw.startScan(star);
                checkSelect(draw.select(), flat, context(store, draw));
                Plan.Rollup rollup = draw.rollup();
                fromCuboids += Naive.check(rollup, flat, context(store, draw)).contains("CuboidScan") ? 1 : 0;
                draw.redrawParameters();
                Naive.check(rollup, flat, context(store, draw));
                asked.add(rollup);
                contexts.add(context(store, draw));
            }
            assertThat(fromCuboids).isGreaterThan(SCANS / 8);

            changeALookup(store, seed % 3);
            flat = store.flatTable();
            for (int scan = 0; scan < SCANS; scan++) {
                Naive.check(
                        asked.get(scan),
                        flat,
                        store.context(contexts.get(scan).parameters(), QueryControl.unlimited()));
            }
        }
    }

    /** To a cache this small, every lookup and dimension is a large one. */
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5, 6})
    void scansAgreeWhenNoTableFitsTheCache(int seed, @TempDir Path folder) {
        RandomScans draw = new RandomScans(new Random(seed));
        Star star = Shop.star(true, draw.cube("first"), draw.cube("second"));

        try (ShopStore store = new ShopStore(folder)) {
            store.model(star);
            for (int from = 0; from <= seed % 3 * SEGMENT_DAYS; from += SEGMENT_DAYS) {
                store.segment(from, from + SEGMENT_DAYS, draw.facts(from, from + SEGMENT_DAYS));
            }
            StoreHandle cramped = StoreHandle.over(store.handle.store(), 80L * seed);
            List<Map<Expr, Object>> flat = store.flatTable();
            for (int scan = 0; scan < SCANS / 2; scan++) {
                draw.startScan(star);
                Plan.Select select = draw.select();
                Plan.Rollup rollup = draw.rollup();
                QueryContext usual = context(store, draw);
                QueryContext context = new QueryContext(cramped, usual.project(), usual.parameters(), usual.control());
                checkSelect(select, flat, context);
                Naive.check(rollup, flat, context);
                // With no memory to spare, it is aggregated in pieces, which spill.
                Naive.check(
                        rollup,
                        flat,
                        new QueryContext(
                                cramped,
                                usual.project(),
                                usual.parameters(),
                                new QueryControl(new QueryLimits(256, Duration.ZERO, Long.MAX_VALUE))));
            }
        }
    }

    private static QueryContext context(ShopStore store, RandomScans draw) {
        return store.context(List.copyOf(draw.parameters), QueryControl.unlimited());
    }

    private static void changeALookup(ShopStore store, int change) {
        switch (change) {
            case 0 ->
                store.lookup(
                        Shop.STORES,
                        Shop.rows(Shop.STORES, "1,Oslo,NO,1", "2,Lyon,NO,2", "3,Metz,FR,1", "4,,FR,", "5,Nice,FR,7"));
            case 1 ->
                store.lookup(
                        Shop.STORES,
                        Shop.rows(Shop.STORES, "1,Oslo,NO,1", "3,Bergen,NO,2", "4,Lyon,FR,1", "6,,FR,", "7,Nice,FR,7"));
            default ->
                store.lookup(Shop.REGIONS, Shop.rows(Shop.REGIONS, "FR,7,Rhone", "NO,1,East", "NO,2,", "SE,1,Svea"));
        }
    }

    private static void checkSelect(Plan.Select select, List<Map<Expr, Object>> flat, QueryContext context) {
        List<List<Object>> found = new ArrayList<>();
        PlanExecutor.open(select, context).drain(batch -> found.addAll(Naive.rowsOf(batch)));
        List<List<Object>> expected = Naive.tuples(
                select.columns().stream().map(context::bind).toList(),
                Naive.where(context.bind(select.filter()), flat));
        assertThat(Naive.sorted(found))
                .as("%s with %s", select, context.parameters())
                .isEqualTo(Naive.sorted(expected));
    }
}
