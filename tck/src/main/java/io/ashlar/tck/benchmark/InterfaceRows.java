package io.ashlar.tck.benchmark;

import com.google.common.collect.ImmutableMap;
import io.ashlar.tck.benchmark.Figure.Measure;
import io.ashlar.tck.benchmark.engine.Engine;
import io.ashlar.tck.benchmark.engine.Jdbc;
import io.ashlar.tck.benchmark.engine.QueryTemplate;
import io.ashlar.tck.benchmark.engine.Timings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Small answers and a large one through each way in. The peer is DuckDB in process, which crosses no socket. */
record InterfaceRows(Bench bench) {
    private static final String SMALL = "SSB, through ";
    private static final String LARGE = "Half a million rows, through ";
    private static final String REMOTE = "Ashlar's remote driver";
    private static final String PGJDBC = "pgjdbc";

    void run() throws Exception {
        String store = bench.store(Ssb.model(bench));
        DuckDbPeer duckDb = new DuckDbPeer(bench.workspace, Ssb.data(bench));
        Jdbc aggregates = duckDb.onAggregates();
        Jdbc star = duckDb.star();
        if (bench.settings.prepare()) {
            return;
        }
        List<QueryTemplate> export = Dataset.queries("export.sql");
        Timings small = bench.judge(aggregates, Ssb.queries("peer-queries.sql"), 2);
        Timings large = bench.judge(star, export, 2);
        try (Server server = new Server(bench, store)) {
            Map<String, Engine> ways = ImmutableMap.of(
                    REMOTE,
                    server.engine(),
                    PGJDBC,
                    server.postgres(),
                    "REST as JSON",
                    server.rest(Rest.Format.JSON),
                    "REST as CSV",
                    server.rest(Rest.Format.CSV),
                    "Avatica's driver",
                    server.avatica(),
                    "a Calcite model file",
                    calcite(store));
            // The ways share the server's code, so the first must not be the one that warms it up.
            var unused = bench.time(bench.peers, server.engine(), Ssb.queries(), 12, small);
            Map<String, Measure> ssb = new HashMap<>();
            for (Map.Entry<String, Engine> way : ways.entrySet()) {
                Measure ours = bench.time(bench.peers, way.getValue(), Ssb.queries(), 10, small);
                ssb.put(way.getKey(), ours);
                bench.add(SMALL + way.getKey(), DuckDbPeer.ON_AGGREGATES, "ms", ours, Measure.of(small), 0);
                addLarge(way.getKey(), bench.time(bench.peers, way.getValue(), export, 2, large), large);
            }
            bench.add(SMALL + PGJDBC, REMOTE, "ms", Objects.requireNonNull(ssb.get(PGJDBC)), ssb.get(REMOTE), 1);
        }
        addLarge("`ashlar sql -e`", bench.time(bench.peers, Checkout.sql(store), export, 0, large), large);
    }

    private void addLarge(String way, Measure ours, Timings duckDb) {
        bench.add(LARGE + way, DuckDbPeer.ON_THE_STAR, "ms", ours, Measure.of(duckDb), 0);
    }

    private static Jdbc calcite(String store) {
        return new Jdbc(
                "jdbc:calcite:schemaFactory=io.ashlar.planner.AshlarSchemaFactory;caseSensitive=false;"
                        + "typeSystem=io.ashlar.planner.AshlarTypeSystem;schema.store=" + store,
                List.of());
    }
}
