package io.ashlar.benchmark;

import io.ashlar.benchmark.Measurement.Measure;
import io.ashlar.benchmark.engine.JdbcConnector;
import io.ashlar.benchmark.engine.Timings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The rows that show what segments cost. Their peer is Ashlar without them. */
record SegmentBenchmarks(BenchmarkContext context) {
    private static final String DAY = "19940101";

    /** Times a build that finds one new file beside a year's, and one that has only that file. */
    void addADay() throws Exception {
        BenchmarkModel year = monthly(days("19930101"));
        BenchmarkModel day = monthly(days(DAY));
        Path built = context.workspace.keep(
                year.place(context.workspace, "year"),
                context.settings.rebuild(),
                folder -> year.build(context.workspace, folder.toString(), "--to", DAY));
        JdbcConnector duckDb = new JdbcConnector(
                "jdbc:duckdb:",
                List.of(year.data()
                        .asSource()
                        .getOrDefault("views", "")
                        .replace("lineorder.parquet", "lineorder.parquet/*/*.parquet")));
        if (context.settings.prepare()) {
            return;
        }
        String store = context.workspace.scratch().resolve("year-and-a-day").toString();
        Checkout.ashlar("restore", built.toString(), "--store", store);
        touch(year.data().file("lineorder").resolve("day=" + DAY));
        double added = Workspace.seconds(() -> year.build(context.workspace, store));
        double alone = context.secondsToBuild(day);
        var unused = context.time(
                context.ashlar,
                BenchmarkContext.engine(store),
                StarSchemaBenchmark.queries(),
                0,
                context.oracle(duckDb, StarSchemaBenchmark.queries(), 0));
        context.add(
                "Adding a day to a year",
                "building that day alone",
                "s",
                Measure.of(added),
                Measure.of(alone),
                1 / 1.5);
    }

    void manySegments() throws Exception {
        JdbcConnector one = BenchmarkContext.engine(context.store(StarSchemaBenchmark.model(context)));
        BenchmarkModel monthly = monthly(StarSchemaBenchmark.data(context));
        String many = context.store(monthly);
        Path merged = context.workspace.keep(
                monthly.place(context.workspace, "merged"), context.settings.rebuild(), folder -> {
                    Checkout.ashlar("restore", many, "--store", folder.toString());
                    System.err.print(Checkout.ashlar("segments", "merge", "ssb", "--store", folder.toString())
                            .indent(4));
                });
        JdbcConnector duckDb = new DuckDbPeer(context.workspace, monthly.data()).onAggregates();
        if (context.settings.prepare()) {
            return;
        }
        Timings oracle = context.oracle(duckDb, StarSchemaBenchmark.queries("peer-queries.sql"), 4);
        List<JdbcConnector> engines =
                List.of(BenchmarkContext.engine(many), one, BenchmarkContext.engine(merged.toString()));
        // They share a JVM, so none is timed before all have warmed it up.
        for (JdbcConnector engine : engines) {
            context.checkPlans(engine, StarSchemaBenchmark.queries(), "CuboidScan");
            var unused = time(engine, 5, oracle);
        }
        Measure whole = time(one, 1, oracle);
        context.add("SSB in 80 monthly segments", "one segment", "ms", time(engines.get(0), 1, oracle), whole, 0.5);
        context.add("SSB with those merged", "one segment", "ms", time(engines.get(2), 1, oracle), whole, 1 / 1.2);
    }

    private Measure time(JdbcConnector engine, double warmUp, Timings oracle) throws Exception {
        return context.time(context.ashlar, engine, StarSchemaBenchmark.queries(), warmUp, oracle);
    }

    private Dataset days(String first) throws Exception {
        return Dataset.generate(
                context.workspace,
                "days" + context.scale.toPlainString(),
                "days-data.sql",
                Map.of("first", first, "last", DAY),
                StarSchemaBenchmark.data(context).asSource());
    }

    private static BenchmarkModel monthly(Dataset data) throws IOException {
        BenchmarkModel model = BenchmarkModel.of(data, "ssb", "ssb", StarSchemaBenchmark.queries());
        model.json().putObject("partitionBy").put("column", "lo_orderdate").put("segmentSize", "month");
        return model;
    }

    /** The year's build saw this day's file too, and must now take it for a new one. */
    private static void touch(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            for (Path file : files.toList()) {
                Files.setLastModifiedTime(file, FileTime.from(Instant.now()));
            }
        }
    }
}
