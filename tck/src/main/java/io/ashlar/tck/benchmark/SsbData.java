package io.ashlar.tck.benchmark;

import io.ashlar.tck.DuckDb;
import io.ashlar.tck.Resources;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;

/** The Star Schema Benchmark's Parquet files at one scale, with a model of them. */
record SsbData(Path folder) {
    static final List<String> TABLES = List.of("lineorder", "dates", "customer", "supplier", "part");

    /** Generates the files, unless an earlier run left them there. */
    static SsbData prepare(Path folder, BigDecimal scale) throws IOException, SQLException {
        Files.createDirectories(folder);
        String script = Resources.script(SsbData.class, "generate.sql", folder).replace("${sf}", scale.toPlainString());
        // Written last, so that files from an interrupted run or from another generator are not trusted.
        Path generatedBy = folder.resolve("generated-by.sql");
        if (!Files.exists(generatedBy) || !Files.readString(generatedBy).equals(script)) {
            System.err.println("Generating the data in " + folder);
            Files.deleteIfExists(generatedBy);
            try (DuckDb duckDb = DuckDb.stock()) {
                duckDb.execute(script);
            }
            Files.writeString(generatedBy, script);
        }
        SsbData data = new SsbData(folder);
        Files.writeString(data.model(), Resources.text(SsbData.class, "ssb.json"));
        Random random = new Random(0);
        Files.write(
                folder.resolve("workload.sql"),
                queries("queries.sql").stream()
                        .map(query -> query.sql(query.draw(random)) + ";")
                        .toList());
        return data;
    }

    static List<QueryTemplate> queries(String file) {
        return QueryTemplate.parse(Resources.text(SsbData.class, file));
    }

    Path model() {
        return folder.resolve("ssb.json");
    }

    Path file(String table) {
        return folder.resolve(table + ".parquet");
    }
}
