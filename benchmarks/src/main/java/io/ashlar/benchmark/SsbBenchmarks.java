package io.ashlar.benchmark;

import io.ashlar.benchmark.Measurement.Measure;
import io.ashlar.benchmark.engine.EngineConnector;
import io.ashlar.benchmark.engine.JdbcConnector;
import io.ashlar.benchmark.engine.LatencyTask;
import io.ashlar.benchmark.engine.QueryTemplate;
import io.ashlar.benchmark.engine.ThroughputTask;
import io.ashlar.benchmark.engine.Timings;
import io.ashlar.tck.hbase.SandboxHBase;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows that run the 13 queries. Each peer is timed once, for all of them. */
final class SsbBenchmarks implements AutoCloseable {
    static final String LOCAL = "SSB, local store";

    private static final int CLIENTS = 8;

    private final BenchmarkContext context;
    private final PinotPeer pinot;
    private @Nullable Timings oracle;
    private @Nullable Measure pinotLatency;
    private boolean warm;

    SsbBenchmarks(BenchmarkContext context) {
        this.context = context;
        this.pinot = new PinotPeer(context);
    }

    void local() throws Exception {
        JdbcConnector ours = BenchmarkContext.engine(context.store(StarSchemaBenchmark.model(context)));
        if (!preparedOnly()) {
            Measure measure = time(ours, 10);
            warm = true;
            context.add(LOCAL, DuckDbPeer.ON_AGGREGATES, "ms", measure, Measure.of(oracle()), 10);
            addAgainstPinot(LOCAL, measure, 3);
        }
    }

    void throughput() throws Exception {
        JdbcConnector ours = BenchmarkContext.engine(context.store(StarSchemaBenchmark.model(context)));
        if (preparedOnly()) {
            return;
        }
        String work = "Throughput, %d clients".formatted(CLIENTS);
        Measure measure = load(context.ashlar, ours, StarSchemaBenchmark.queries(), warm ? 2 : 12);
        if (context.withPinot()) {
            // Timing one client first warms Pinot up.
            var unused = pinotLatency();
            context.add(
                    work,
                    PinotPeer.NAME,
                    Measurement.PER_SECOND,
                    measure,
                    load(pinot.jvm(), pinot.engine(), pinot.queries(), 2),
                    3);
        } else {
            Measure theirs =
                    load(context.peers, duckDb().onAggregates(), StarSchemaBenchmark.queries("peer-queries.sql"), 0.5);
            context.add(work, DuckDbPeer.ON_AGGREGATES, Measurement.PER_SECOND, measure, theirs, 3);
        }
    }

    void onHBase(HBaseBenchmarks hbase) throws Exception {
        String store = hbase.store(StarSchemaBenchmark.model(context));
        if (preparedOnly()) {
            return;
        }
        Measure uncached = time(BenchmarkContext.engine(store + SandboxHBase.NO_CACHE), 30);
        context.add("SSB, HBase without the cache", DuckDbPeer.ON_AGGREGATES, "ms", uncached, Measure.of(oracle()), 2);
        String work = "SSB, HBase with the cache";
        Measure cached = time(BenchmarkContext.engine(store), 8);
        context.add(work, DuckDbPeer.ON_AGGREGATES, "ms", cached, Measure.of(oracle()), 2);
        addAgainstPinot(work, cached, 2);
    }

    void throughServer(HBaseBenchmarks hbase) throws Exception {
        String store = hbase.store(StarSchemaBenchmark.model(context));
        if (context.settings.prepare()) {
            var unused = duckDb().onAggregates();
            return;
        }
        Measure theirs = Measure.of(oracle());
        try (BenchmarkServer server = new BenchmarkServer(context, store)) {
            context.add(
                    "SSB, through the server on HBase",
                    DuckDbPeer.ON_AGGREGATES,
                    "ms",
                    time(server.engine(), 20),
                    theirs,
                    2);
        }
    }

    /** Times {@code ./ashlar sql -e} from its launch to its exit. */
    void launch() throws Exception {
        String store = context.store(StarSchemaBenchmark.model(context));
        JdbcConnector duckDb = duckDb().star();
        if (context.settings.prepare()) {
            return;
        }
        List<QueryTemplate> query = List.of(StarSchemaBenchmark.queries().get(3));
        Timings answers = context.peers.run(new LatencyTask(duckDb, query, Duration.ZERO, 3, Duration.ZERO));
        Measure ours = context.time(context.peers, Checkout.sql(store), query, 0, answers);
        context.add(
                "`ashlar sql -e`, launch to exit",
                BenchmarkResults.LIMIT,
                "ms",
                Measure.of(ours.value()),
                Measure.of(1500),
                1);
    }

    @Override
    public void close() throws IOException {
        pinot.close();
    }

    private boolean preparedOnly() throws Exception {
        if (context.settings.prepare()) {
            var unused = duckDb().onAggregates();
            if (context.withPinot()) {
                var unusedToo = pinot.engine();
            }
        }
        return context.settings.prepare();
    }

    private void addAgainstPinot(String work, Measure ours, double target) throws Exception {
        if (context.withPinot()) {
            context.add(work, PinotPeer.NAME, "ms", ours, pinotLatency(), target);
        }
    }

    private Measure time(JdbcConnector ours, double warmUp) throws Exception {
        context.checkPlans(ours, StarSchemaBenchmark.queries(), "CuboidScan");
        return context.time(context.ashlar, ours, StarSchemaBenchmark.queries(), warmUp, oracle());
    }

    private Measure load(EngineJvm jvm, EngineConnector engine, List<QueryTemplate> queries, double warmUp)
            throws Exception {
        return Measure.of(jvm.run(
                new ThroughputTask(engine, queries, oracle(), CLIENTS, context.seconds(warmUp), context.seconds(2))));
    }

    private Timings oracle() throws Exception {
        if (oracle == null) {
            // The aggregates are made by hand, so one round is also checked against the queries as written.
            Timings asWritten = context.peers.run(
                    new LatencyTask(duckDb().star(), StarSchemaBenchmark.queries(), Duration.ZERO, 1, Duration.ZERO));
            oracle = context.oracle(duckDb().onAggregates(), StarSchemaBenchmark.queries("peer-queries.sql"), 4)
                    .checkedAgainst(asWritten);
        }
        return oracle;
    }

    private Measure pinotLatency() throws Exception {
        if (pinotLatency == null) {
            pinotLatency = context.time(pinot.jvm(), pinot.engine(), pinot.queries(), 22, oracle());
        }
        return pinotLatency;
    }

    private DuckDbPeer duckDb() throws Exception {
        return new DuckDbPeer(context.workspace, StarSchemaBenchmark.data(context));
    }
}
