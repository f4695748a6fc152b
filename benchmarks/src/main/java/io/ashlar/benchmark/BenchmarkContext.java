package io.ashlar.benchmark;

import com.google.common.base.Joiner;
import io.ashlar.benchmark.Measurement.Measure;
import io.ashlar.benchmark.engine.EngineConnector;
import io.ashlar.benchmark.engine.JdbcConnector;
import io.ashlar.benchmark.engine.LatencyTask;
import io.ashlar.benchmark.engine.QueryTemplate;
import io.ashlar.benchmark.engine.Timings;
import io.ashlar.tck.Answer;
import java.io.IOException;
import java.math.BigDecimal;
import java.sql.Connection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What the benchmarks ({@link BenchmarkRow}s) of one scale share: the engines' JVMs, the stores, the clock's settings and the figures so far. */
final class BenchmarkContext implements AutoCloseable {
    static final int QUERY_HEAP_MIB = 512;

    private static final String CLASS_PATH = System.getProperty("java.class.path");
    private static final int MOST_ROUNDS = 200;
    private static final int SHORTER = 3;

    /**
     * @param brief whether to time for a third as long, and without the peers that take long
     * @param prepare whether to stop each row where its timing would start
     * @param queries the names of those to run, or none for all
     */
    record Settings(
            boolean brief,
            boolean prepare,
            boolean rebuild,
            boolean pinot,
            List<String> queries,
            List<String> jvmOptions) {}

    final Workspace workspace;
    final BigDecimal scale;
    final Settings settings;
    final EngineJvm ashlar;
    final EngineJvm peers;
    private final List<Measurement> figures = new ArrayList<>();
    private String row = "";

    BenchmarkContext(Workspace workspace, BigDecimal scale, Settings settings) {
        this.workspace = workspace;
        this.scale = scale;
        this.settings = settings;
        this.ashlar = ashlarWithHeap(QUERY_HEAP_MIB);
        this.peers = newPeerJvm();
    }

    /** A JVM of its own, for the caller to close. */
    EngineJvm ashlarWithHeap(int mebibytes) {
        List<String> options = new ArrayList<>(List.of("-Xmx" + mebibytes + "m"));
        options.addAll(settings.jvmOptions());
        return new EngineJvm("Ashlar", CLASS_PATH, options, workspace.scratch());
    }

    /** A JVM of its own, for the caller to close, so that DuckDB gives back the memory that a large dataset took. */
    EngineJvm newPeerJvm() {
        return new EngineJvm("Peer", CLASS_PATH, List.of("-Xmx4g"), workspace.scratch());
    }

    /** Fails the row, once its other queries have given their figures. */
    static void failIfAny(Map<String, String> failures) {
        if (!failures.isEmpty()) {
            throw new IllegalStateException(
                    "\n" + Joiner.on('\n').withKeyValueSeparator(": ").join(failures));
        }
    }

    /** Those that {@code --queries} names. */
    List<QueryTemplate> chosen(List<QueryTemplate> queries) {
        List<String> names = queries.stream().map(QueryTemplate::name).toList();
        if (!names.containsAll(settings.queries())) {
            throw new IllegalArgumentException("--queries takes some of " + String.join(",", names));
        }
        return queries.stream()
                .filter(query ->
                        settings.queries().isEmpty() || settings.queries().contains(query.name()))
                .toList();
    }

    static JdbcConnector engine(String store) {
        return new JdbcConnector("jdbc:ashlar:" + store, List.of());
    }

    /** Whether to run the peers that take minutes, which beyond scale 1 would take hours. */
    boolean withSlowPeers() {
        return !settings.brief() && scale.compareTo(BigDecimal.ONE) <= 0;
    }

    boolean withPinot() {
        return settings.pinot() && withSlowPeers();
    }

    Duration seconds(double seconds) {
        return Duration.ofMillis((long) (seconds * 1000 / (settings.brief() ? SHORTER : 1)));
    }

    /** A local store that holds the model, built now or in an earlier run. */
    String store(BenchmarkModel model) throws Exception {
        return workspace
                .keep(model.place(workspace, "store"), settings.rebuild(), builder(model))
                .toString();
    }

    double secondsToBuild(BenchmarkModel model) throws Exception {
        return workspace.remake(model.place(workspace, "store"), builder(model));
    }

    /** Times DuckDB, whose answers all others must give. It runs as many rounds as its time allows. */
    Timings oracle(EngineConnector duckDb, List<QueryTemplate> queries, double seconds) throws Exception {
        return peers.run(new LatencyTask(duckDb, queries, seconds(seconds / 4), MOST_ROUNDS, seconds(seconds)));
    }

    /** Times an engine on the statements that DuckDB answered, and checks every answer. */
    Measure time(EngineJvm jvm, EngineConnector engine, List<QueryTemplate> queries, double warmUp, Timings oracle)
            throws Exception {
        return Measure.of(jvm.run(new LatencyTask(engine, queries, seconds(warmUp), oracle.rounds(), seconds(4)))
                .checkedAgainst(oracle));
    }

    /** Ashlar on a local store against DuckDB on the same tables. Each plan must use only the given scan, if any. */
    void race(String work, BenchmarkModel model, List<QueryTemplate> queries, String scan, double target)
            throws Exception {
        JdbcConnector ours = engine(store(model));
        JdbcConnector theirs = new DuckDbPeer(workspace, model.data()).star();
        if (settings.prepare()) {
            return;
        }
        checkPlans(ours, queries, scan);
        Timings oracle = oracle(theirs, queries, 2);
        add(work, DuckDbPeer.ON_THE_STAR, "ms", time(ashlar, ours, queries, 2.5, oracle), Measure.of(oracle), target);
    }

    void checkPlans(JdbcConnector engine, List<QueryTemplate> queries, String scan) throws Exception {
        ashlar.run(() -> {
            try (Connection connection = engine.open()) {
                for (String sql : LatencyTask.statements(queries, 1)) {
                    String plan = Answer.plan(connection, sql);
                    if (!Pattern.compile("(Cuboid|Raw)Scan")
                            .matcher(plan)
                            .results()
                            .allMatch(used -> used.group().startsWith(scan))) {
                        throw new IllegalStateException("Expected only a %s for%n%s%n%s".formatted(scan, sql, plan));
                    }
                }
            }
            return true;
        });
    }

    void startRow(String name) {
        row = name;
        figures.clear();
    }

    void add(String work, String peer, String unit, Measure ours, @Nullable Measure theirs, double target) {
        Measurement figure = new Measurement(row, scale.toPlainString(), work, peer, unit, ours, theirs, target);
        figures.add(figure);
        System.err.print(MarkdownTables.summary(List.of(figure))
                .lines()
                .skip(2)
                .collect(Collectors.joining())
                .indent(2));
    }

    /** Those of the row that was started last. */
    List<Measurement> figures() {
        return figures;
    }

    @Override
    public void close() throws IOException {
        ashlar.close();
        peers.close();
    }

    private Workspace.Maker builder(BenchmarkModel model) {
        return folder -> model.build(workspace, folder.toString());
    }
}
