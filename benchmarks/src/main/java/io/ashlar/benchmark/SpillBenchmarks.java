package io.ashlar.benchmark;

import io.ashlar.benchmark.Measurement.Measure;
import io.ashlar.benchmark.engine.JdbcConnector;
import io.ashlar.benchmark.engine.LatencyTask;
import io.ashlar.benchmark.engine.QueryTemplate;
import io.ashlar.benchmark.engine.Timings;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The row that shows what spilling costs. Its peer is Ashlar with a heap that needs none. */
record SpillBenchmarks(BenchmarkContext context) {
    private static final List<String> OPERATORS = List.of("A sort", "A join", "A group", "A window");
    private static final int SMALL_HEAP_MIB = 128;
    private static final int LARGE_HEAP_MIB = 8192;
    private static final Duration TIMEOUT = Duration.ofMinutes(10);

    void run() throws Exception {
        BenchmarkModel model = SuiteBenchmarks.eventsModel(context);
        JdbcConnector ours = BenchmarkContext.engine(context.store(model));
        JdbcConnector duckDb = new DuckDbPeer(context.workspace, model.data()).withAshlarsRules();
        if (context.settings.prepare()) {
            return;
        }
        List<QueryTemplate> queries = Dataset.queries("spill.sql");
        Map<String, String> failures = new LinkedHashMap<>();
        for (QueryTemplate query : context.chosen(queries)) {
            String operator = OPERATORS.get(queries.indexOf(query));
            try {
                Timings oracle;
                try (EngineJvm peer = context.newPeerJvm()) {
                    oracle = peer.run(new LatencyTask(duckDb, List.of(query), Duration.ZERO, 1, Duration.ZERO));
                }
                Measure spilling = time(ours, query, SMALL_HEAP_MIB, oracle);
                context.add(
                        "%s that spills, %d MiB heap".formatted(operator, SMALL_HEAP_MIB),
                        "the same with %d MiB".formatted(LARGE_HEAP_MIB),
                        "ms",
                        spilling,
                        time(ours, query, LARGE_HEAP_MIB, oracle),
                        1 / 3.0);
            } catch (IOException | IllegalStateException e) {
                failures.put(operator, String.valueOf(e.getMessage()));
            }
        }
        BenchmarkContext.failIfAny(failures);
    }

    private Measure time(JdbcConnector engine, QueryTemplate query, int heapMiB, Timings oracle)
            throws IOException, ClassNotFoundException {
        int rounds = context.settings.brief() ? 1 : 3;
        try (EngineJvm jvm = context.ashlarWithHeap(heapMiB)) {
            Timings timings =
                    jvm.run(new LatencyTask(engine, List.of(query), Duration.ZERO, rounds, Duration.ZERO), TIMEOUT);
            // The query has no placeholders, so DuckDB's one answer stands for every round.
            return Measure.of(timings.checkedAgainst(new Timings(
                    oracle.queries(),
                    Collections.nCopies(rounds, oracle.executions().get(0)))));
        }
    }
}
