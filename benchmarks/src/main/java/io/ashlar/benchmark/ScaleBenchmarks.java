package io.ashlar.benchmark;

import io.ashlar.benchmark.engine.JdbcConnector;
import io.ashlar.benchmark.engine.LatencyTask;
import io.ashlar.benchmark.engine.QueryTemplate;
import io.ashlar.benchmark.engine.Timings;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The rows that show what sizes hold with the benchmark's heaps. They check answers, and give no figures. */
record ScaleBenchmarks(BenchmarkContext context) {
    /** Builds the data, model and queries that go by a name. Segments are checked apart, and again once merged. */
    void hold(String name) throws Exception {
        Dataset data = Dataset.generate(context.workspace, name, name + "-data.sql", Map.of(), Map.of());
        BenchmarkModel model = BenchmarkModel.of(data, name, name, List.of());
        String store = context.store(model);
        List<String> faults = faults(model, store);
        if (model.json().has("partitionBy")) {
            Path merged = context.workspace.keep(
                    model.place(context.workspace, "merged"), context.settings.rebuild(), folder -> {
                        Checkout.ashlar("restore", store, "--store", folder.toString());
                        Checkout.ashlar(
                                "segments",
                                "merge",
                                model.json().required("name").asText(),
                                "--store",
                                folder.toString());
                    });
            faults.addAll(faults(model, merged.toString()));
        }
        if (!faults.isEmpty()) {
            throw new IllegalStateException(String.join("\n", faults));
        }
    }

    private List<String> faults(BenchmarkModel model, String store) throws Exception {
        List<String> faults = new ArrayList<>();
        if (context.settings.prepare()) {
            return faults;
        }
        JdbcConnector duckDb = new JdbcConnector(
                "jdbc:duckdb:", List.copyOf(model.data().asSource().values()));
        for (QueryTemplate query : Dataset.queries(model.name() + ".sql")) {
            try {
                Timings ours = context.ashlar.run(once(BenchmarkContext.engine(store), query));
                Timings checked = ours.checkedAgainst(context.peers.run(once(duckDb, query)));
                System.err.printf(Locale.ROOT, "  %s is right, in %.0f ms%n", query.name(), checked.milliseconds(0)[0]);
            } catch (IOException | IllegalStateException e) {
                faults.add(query.name() + ": " + e.getMessage());
                System.err.printf("  %s failed%n", query.name());
            }
        }
        return faults;
    }

    private static LatencyTask once(JdbcConnector engine, QueryTemplate query) {
        return new LatencyTask(engine, List.of(query), Duration.ZERO, 1, Duration.ZERO);
    }
}
