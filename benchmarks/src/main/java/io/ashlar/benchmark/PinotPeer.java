package io.ashlar.benchmark;

import io.ashlar.benchmark.engine.EngineConnector;
import io.ashlar.benchmark.engine.EngineTask;
import io.ashlar.benchmark.engine.QueryTemplate;
import io.ashlar.tck.ClassResources;
import io.ashlar.tck.DuckDb;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Apache Pinot with star-trees, in a JVM of its own. Its module is outside the reactor, and is built on first use. */
final class PinotPeer implements AutoCloseable {
    static final String NAME = "Pinot star-tree, in process";

    private static final String MODULE = "benchmarks/pinot";
    private static final Pattern GROUP_BY = Pattern.compile("GROUP BY (.*)");

    private final BenchmarkContext context;
    private @Nullable EngineJvm jvm;

    PinotPeer(BenchmarkContext context) {
        this.context = context;
    }

    /** Pinot has no joins here: it reads one joined table, in which the measures' expressions are columns. */
    List<QueryTemplate> queries() {
        return StarSchemaBenchmark.queries().stream()
                .map(query ->
                        query.reworded(withStoredMeasures(query.text()).replaceAll("JOIN .*\n", "") + "\nLIMIT 10000"))
                .toList();
    }

    EngineConnector engine() throws Exception {
        Dataset data = StarSchemaBenchmark.data(context);
        String script = Dataset.text("pinot.sql");
        String trees = trees();
        Path folder = context.workspace.keep(data.derived(context.workspace, "pinot", script + trees), false, draft -> {
            try (DuckDb duckDb = DuckDb.stock()) {
                duckDb.execute(Dataset.fill(ClassResources.script(Dataset.class, "pinot.sql", draft), data.asSource()));
            }
            Files.writeString(draft.resolve("trees.txt"), trees);
            try (EngineJvm builder = newJvm()) {
                builder.run(new EngineTask.Named("io.ashlar.benchmark.pinot.PinotSegmentBuilder", draft.toString()));
            }
        });
        return new EngineConnector.Named("io.ashlar.benchmark.pinot.InProcessPinot", folder.toString());
    }

    EngineJvm jvm() throws IOException {
        if (jvm == null) {
            jvm = newJvm();
        }
        return jvm;
    }

    @Override
    public void close() throws IOException {
        if (jvm != null) {
            jvm.close();
        }
    }

    /** A line for each distinct hand-made aggregate, narrowest first: its measure, then its keys. */
    private static String trees() {
        return DuckDbPeer.aggregates().stream()
                .map(aggregate -> withStoredMeasures(aggregate.text()))
                .map(sql -> sql.replaceFirst("(?s).*SUM\\((\\w+)\\).*", "$1, ")
                        + GROUP_BY.matcher(sql)
                                .results()
                                .findFirst()
                                .orElseThrow()
                                .group(1))
                .distinct()
                .sorted(Comparator.comparingLong(
                        line -> line.chars().filter(letter -> letter == ',').count()))
                .collect(Collectors.joining("\n"));
    }

    private static String withStoredMeasures(String sql) {
        return sql.replace("lo_extendedprice * lo_discount", "lo_discounted")
                .replace("lo_revenue - lo_supplycost", "lo_profit");
    }

    private EngineJvm newJvm() throws IOException {
        if (isStale()) {
            System.err.println("  Building " + MODULE + ". The first time, Maven also downloads Pinot.");
            Checkout.maven("-f", MODULE + "/pom.xml", "package");
        }
        List<String> options = Stream.concat(
                        Stream.of("-Xmx7g", "-XX:+UseParallelGC"),
                        EngineJvm.opening(
                                "java.nio",
                                "sun.nio.ch",
                                "java.lang",
                                "java.util",
                                "java.lang.reflect",
                                "jdk.internal.misc"))
                .toList();
        return new EngineJvm("Pinot", Checkout.classPath(MODULE), options, context.workspace.scratch());
    }

    private static boolean isStale() throws IOException {
        long built =
                Checkout.HOME.resolve(MODULE + "/target/built.txt").toFile().lastModified();
        for (String source :
                List.of(MODULE + "/pom.xml", MODULE + "/src", "benchmarks/src/main/java/io/ashlar/benchmark/engine")) {
            try (Stream<Path> files = Files.walk(Checkout.HOME.resolve(source))) {
                if (files.anyMatch(file -> file.toFile().lastModified() > built)) {
                    return true;
                }
            }
        }
        return false;
    }
}
