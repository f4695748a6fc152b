package io.ashlar.benchmark;

import io.ashlar.benchmark.Measurement.Measure;
import io.ashlar.benchmark.Measurement.Query;
import io.ashlar.benchmark.engine.JdbcConnector;
import io.ashlar.benchmark.engine.QueryTemplate;
import io.ashlar.benchmark.suite.StatementTask;
import io.ashlar.benchmark.suite.SuiteEngine;
import io.ashlar.benchmark.suite.SuiteRun;
import io.ashlar.benchmark.tpcds.TpcdsQueries;
import io.ashlar.benchmark.tpcds.TpcdsStar;
import io.ashlar.benchmark.tpcds.TpcdsTables;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The rows that time many long queries on models without cubes. A query that fails is reported, and the others are still timed. */
record SuiteBenchmarks(BenchmarkContext context) {
    private static final String PEER = "DuckDB on the same tables";
    private static final Duration TIMEOUT = Duration.ofMinutes(2);
    private static final int MOST_ROUNDS = 9;
    private static final double WORST_RATIO = 0.5;

    static BenchmarkModel eventsModel(BenchmarkContext context) throws Exception {
        String scale = context.scale.toPlainString();
        Dataset data =
                Dataset.generate(context.workspace, "events" + scale, "events-data.sql", Map.of("sf", scale), Map.of());
        return BenchmarkModel.withoutCube(data, "events");
    }

    void tpcds() throws Exception {
        Workspace workspace = context.workspace;
        Path jar = workspace.keep(
                workspace.place("tpcds-queries", TpcdsQueries.ARTIFACT),
                false,
                draft -> Checkout.maven(
                        "--non-recursive",
                        "dependency:copy",
                        "-Dartifact=" + TpcdsQueries.ARTIFACT,
                        "-DoutputDirectory=" + draft));
        Path folder = workspace.keep(
                workspace.place("tpcds" + context.scale.toPlainString(), TpcdsTables.schema()),
                false,
                draft -> TpcdsTables.write(context.scale.doubleValue(), draft));
        Dataset data = new Dataset(folder, TpcdsTables.names());
        List<BenchmarkModel> models = TpcdsStar.all().stream()
                .map(star -> new BenchmarkModel(
                        star.tables().get(0), new Dataset(folder, star.tables()), star.json(), List.of()))
                .toList();
        Path store = workspace.keep(
                data.derived(
                        workspace,
                        "store",
                        models.stream().map(BenchmarkModel::json).toList().toString()),
                context.settings.rebuild(),
                draft -> {
                    for (BenchmarkModel model : models) {
                        model.build(workspace, draft.toString());
                    }
                });
        int heap = context.scale.compareTo(BigDecimal.ONE) <= 0 ? 512 : 2048;
        race("TPC-DS", store.toString(), data, TpcdsQueries.read(jar), heap, 2);
    }

    void events() throws Exception {
        BenchmarkModel model = eventsModel(context);
        race("Events", context.store(model), model.data(), Dataset.queries("events.sql"), 2048, 1.5);
    }

    private void race(String name, String store, Dataset data, List<QueryTemplate> all, int heapMiB, double target)
            throws Exception {
        JdbcConnector duckDb = new DuckDbPeer(context.workspace, data).withAshlarsRules();
        if (context.settings.prepare()) {
            return;
        }
        List<QueryTemplate> queries = context.chosen(all);
        SuiteRun.Schedule schedule = new SuiteRun.Schedule(
                context.seconds(30), context.settings.brief() ? 1 : 3, MOST_ROUNDS, context.seconds(20));
        try (EngineJvm ashlar = context.ashlarWithHeap(heapMiB);
                EngineJvm peer = context.newPeerJvm()) {
            SuiteRun theirs = SuiteRun.of(engine(peer, duckDb), queries, schedule);
            SuiteRun ours = SuiteRun.of(engine(ashlar, BenchmarkContext.engine(store)), queries, schedule);
            ours.checkAgainst(theirs);
            report("%s, %d MiB heap".formatted(name, heapMiB), queries, ours, theirs, target);
        }
    }

    /** Both engines' times cover only the queries that Ashlar answered rightly. */
    private void report(String work, List<QueryTemplate> queries, SuiteRun ours, SuiteRun theirs, double target) {
        List<String> right = queries.stream()
                .map(QueryTemplate::name)
                .filter(query -> !ours.failures().containsKey(query))
                .toList();
        if (!right.isEmpty()) {
            Measure our = measure(ours, right);
            Measure their = measure(theirs, right);
            context.add(work, PEER, "ms", our, their, target);
            context.add(work + ": in all", PEER, "s", total(our), total(their), 0);
            int worst = IntStream.range(0, right.size())
                    .boxed()
                    .min(Comparator.comparing(
                            i -> median(their, i).value() / median(our, i).value()))
                    .orElseThrow();
            context.add(
                    work + ": the lowest ratio, " + right.get(worst),
                    PEER,
                    "ms",
                    median(our, worst),
                    median(their, worst),
                    WORST_RATIO);
        }
        context.add(
                work + ": right answers",
                BenchmarkResults.ALL_QUERIES,
                Measurement.QUERIES,
                new Measure(right.size(), List.of(), ours.failures()),
                Measure.of(queries.size()),
                1);
        BenchmarkContext.failIfAny(ours.failures());
    }

    private static Measure measure(SuiteRun run, List<String> queries) {
        return Measure.of(queries.stream()
                .map(query -> Query.of(query, run.milliseconds(query)))
                .toList());
    }

    private static Measure total(Measure measure) {
        return Measure.of(measure.queries().stream().mapToDouble(Query::median).sum() / 1000);
    }

    private static Measure median(Measure measure, int query) {
        return Measure.of(measure.queries().get(query).median());
    }

    private static SuiteEngine engine(EngineJvm jvm, JdbcConnector connector) {
        return sql -> {
            try {
                return jvm.run(new StatementTask(connector, sql, TIMEOUT), TIMEOUT.plusSeconds(30));
            } catch (IOException | ClassNotFoundException e) {
                return new StatementTask.Outcome(0, List.of(), String.valueOf(e.getMessage()));
            }
        };
    }
}
