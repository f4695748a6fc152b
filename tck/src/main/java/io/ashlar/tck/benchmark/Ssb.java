package io.ashlar.tck.benchmark;

import com.google.common.collect.Streams;
import io.ashlar.tck.benchmark.engine.QueryTemplate;
import java.util.List;
import java.util.Map;

/** The Star Schema Benchmark's data, queries and model. */
final class Ssb {
    private Ssb() {}

    static Dataset data(Bench bench) throws Exception {
        String scale = bench.scale.toPlainString();
        return Dataset.generate(bench.workspace, "ssb" + scale, "generate.sql", Map.of("sf", scale), Map.of());
    }

    static List<QueryTemplate> queries() {
        return Dataset.queries("queries.sql");
    }

    /** The same queries, as a file words them for a peer. */
    static List<QueryTemplate> queries(String file) {
        return Streams.zip(
                        queries().stream(),
                        Dataset.queries(file).stream(),
                        (query, other) -> query.reworded(other.text()))
                .toList();
    }

    /** Raw rows, and only the cuboids that the 13 queries need. */
    static Model model(Bench bench) throws Exception {
        return Model.of(data(bench), "ssb", "ssb", queries());
    }
}
