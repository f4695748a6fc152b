package io.ashlar.tck.benchmark;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.ashlar.manager.CubeManager;
import io.ashlar.manager.engine.SparkBuildEngine;
import io.ashlar.storage.build.BuildEngine;
import io.ashlar.storage.catalog.Project;
import io.ashlar.tck.DuckDb;
import io.ashlar.tck.benchmark.Contender.Execution;
import io.ashlar.tck.hbase.SandboxHBase;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** Each measure* method adds its rows to the report; a new kind of work is one more of them. */
@Command(
        name = "ssb",
        showDefaultValues = true,
        description = "Runs the Star Schema Benchmark on Ashlar and DuckDB, and checks the answers.")
final class SsbCommand implements Callable<Integer> {
    enum StoreKind {
        LOCAL,
        HBASE
    }

    @Spec
    @SuppressWarnings("NullAway.Init")
    private CommandSpec spec;

    @Option(names = "--scale", description = "From 0.01 to 300; 1 is six million facts.")
    private BigDecimal scale = BigDecimal.ONE;

    @Option(
            names = "--store",
            paramLabel = "local|hbase",
            description = "hbase starts a sandbox with two region servers.")
    private StoreKind store = StoreKind.LOCAL;

    @Option(names = "--dir", description = "Where generated data is kept for the next run.")
    private Path dir = Path.of(System.getProperty("ashlar.home", "."), "target", "benchmark");

    @Option(
            names = "--warm-up",
            paramLabel = "<seconds>",
            description = "How long each engine runs before it is timed.")
    private int warmUpSeconds = 15;

    @Option(names = "--rounds", description = "How many times each query is timed.")
    private int rounds = 300;

    @Override
    public Integer call() throws IOException, SQLException {
        if (scale.doubleValue() < 0.01 || scale.doubleValue() > 300 || rounds < 1) {
            throw new ParameterException(
                    spec.commandLine(), "--scale must be from 0.01 to 300, and --rounds at least 1.");
        }
        SsbData data =
                SsbData.prepare(dir.resolve("ssb-" + scale.stripTrailingZeros().toPlainString()), scale);
        Path scratch = Files.createTempDirectory(dir, "run-").toAbsolutePath();
        try {
            if (store == StoreKind.LOCAL) {
                measure(data, scratch.resolve("store").toString(), scratch);
            } else {
                try (SandboxHBase hbase = SandboxHBase.start(scratch.resolve("hbase"))) {
                    measure(data, hbase.url("ssb"), scratch);
                }
            }
        } finally {
            MoreFiles.deleteRecursively(scratch, RecursiveDeleteOption.ALLOW_INSECURE);
        }
        return 0;
    }

    private void measure(SsbData data, String location, Path scratch) throws IOException, SQLException {
        System.out.printf(
                "Star Schema Benchmark, scale %s, %s store, Java %s, %d cores%n",
                scale.toPlainString(),
                store.name().toLowerCase(Locale.ROOT),
                Runtime.version(),
                Runtime.getRuntime().availableProcessors());
        Report report = new Report(System.out);
        try (DuckDb duckDb = DuckDb.stock()) {
            measureBuild(report, data, location, duckDb, scratch);
            try (Connection ashlar = DriverManager.getConnection("jdbc:ashlar:" + location)) {
                measureQueries(report, ashlar, duckDb.connection());
            }
        }
        report.printSummary();
    }

    private static void measureBuild(Report report, SsbData data, String location, DuckDb duckDb, Path scratch)
            throws IOException, SQLException {
        System.err.println("Building the cube");
        long start = System.nanoTime();
        try (BuildEngine engine = new SparkBuildEngine()) {
            new CubeManager(location, Project.DEFAULT, engine, (step, fraction) -> {}).build(data.model());
        }
        long built = System.nanoTime();
        System.err.println("Building DuckDB's tables and aggregates");
        DuckDbPeer.load(duckDb, data, scratch);
        long loaded = System.nanoTime();
        report.add(new Report.Row(
                "Build, with Spark's start",
                "DuckDB loading and aggregating",
                "s",
                (built - start) / 1e9,
                (loaded - built) / 1e9));
        report.add(new Report.Row(
                "Bytes stored",
                "sources and aggregates as Parquet",
                "MB",
                StoredBytes.of(location) / 1e6,
                DuckDbPeer.parquetBytes(duckDb, data, scratch) / 1e6));
    }

    private void measureQueries(Report report, Connection ashlar, Connection duckDb) throws SQLException {
        List<QueryTemplate> queries = SsbData.queries("queries.sql");
        Contender ours = new Contender("Ashlar", ashlar, queries);
        Contender peer = new Contender("DuckDB on hand-made aggregates", duckDb, SsbData.queries("peer-queries.sql"));
        Race race = new Race(queries, Duration.ofSeconds(warmUpSeconds), rounds);
        race.checkPlans(ours);
        System.err.println("Timing " + peer.name());
        List<Execution> theirRuns = race.run(peer);
        System.err.println("Timing " + ours.name());
        List<Execution> ourRuns = race.run(ours);

        race.check(ours.name(), ourRuns, theirRuns);
        // The aggregates are made by hand, so one round is also checked against the queries as written.
        race.check(
                peer.name(),
                theirRuns,
                new Race(queries, Duration.ZERO, 1).run(new Contender("DuckDB", duckDb, queries)));
        System.out.printf(
                "All %d timed answers equal DuckDB's, and each query is planned on a cuboid.%n", ourRuns.size());
        report.addRace("SSB queries", queries, race.latencies(ours, ourRuns), race.latencies(peer, theirRuns));
    }
}
