package io.ashlar.tck.features;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;

import io.ashlar.tck.DuckDb;
import io.ashlar.tck.Stores;
import io.ashlar.tck.Workbench;
import io.ashlar.tools.init.InitRequest;
import io.ashlar.tools.init.ModelDraft;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What {@code init} drafts builds with no edit, and answers as DuckDB does. */
class DraftedModelsIT {
    private final Workbench bench = new Workbench();

    @AfterEach
    void close() throws SQLException {
        bench.close();
    }

    @Test
    void findsEachKindOfJoinAndNoneBetweenUnrelatedNumbers() throws Exception {
        csv("trips", """
                SELECT i AS id, 20240101 + i % 28 AS dt, 'A' || i % 20 AS origin, 'A' || i * 7 % 20 AS destination,
                  1 + i % 4 AS color_id, 1 + i % 3 AS size_id, 1 + i % 5 AS seats, 2020 + i % 3 AS built,
                  10001 + i % 6 AS zip, 10001 + i % 2 AS depot, (i / 100)::DECIMAL(9,2) AS fare FROM range(400) t(i)""");
        csv(
                "airports",
                "SELECT 'A' || i AS iata, ['DE', 'FR'][1 + i % 2] AS country, 1 + i % 3 AS region FROM range(30) t(i)");
        csv(
                "regions",
                "SELECT c AS country, i AS code, c || i AS name FROM unnest(['DE', 'FR']) a(c), range(1, 4) b(i)");
        csv("colors", "SELECT i AS id, 'c' || i AS name FROM range(1, 5) t(i)");
        csv("sizes", "SELECT i AS id, 's' || i AS name FROM range(1, 5) t(i)");
        csv("depots", "FROM (VALUES ('00123', 'x'), ('10001', 'y'), ('10002', 'z')) t(code, town)");
        csv("vendors", "SELECT i AS id, 'v' || i AS vendor FROM range(1, 6) t(i)");

        ModelDraft draft = draft(
                "vendors.csv", "airports.csv", "regions.csv", "colors.csv", "sizes.csv", "trips.csv", "depots.csv");
        assertThat(joins(draft))
                .containsExactly(
                        "trips.origin = airports.iata",
                        "trips.destination = airports.iata",
                        "trips.color_id = colors.id",
                        "trips.size_id = sizes.id",
                        "trips.depot = depots.code",
                        "origin.country = regions.country and origin.region = regions.code",
                        "destination.country = regions.country and destination.region = regions.code");
        assertThat(draft.notes()).anyMatch(note -> note.startsWith("Left out: vendors"));
        assertThat(draft.json())
                .contains("\"measures\": [\"SUM(trips.seats)\", \"SUM(trips.fare)\"]", "\"format\": \"yyyyMMdd\"")
                .contains("\"zip\": \"VARCHAR\"", "\"depot\": \"VARCHAR\"", "\"as\": \"destination\"");
        build(draft);
        bench.assertCuboidsAgree("""
                SELECT r.name, town, built, SUM(fare) FROM trips JOIN airports a ON destination = iata
                JOIN regions r ON a.country = r.country AND a.region = r.code JOIN depots d ON depot = d.code GROUP BY 1, 2, 3""");
    }

    @Test
    void buildsAwkwardFilesAsOneTable() throws Exception {
        String top = "Export\r\n\r\nOrder Date;select;\"Größe \"\"x\"\"\";a.b\r\n";
        Files.writeString(
                bench.file("Lines (jan, 1).csv"),
                "\uFEFF" + top + "03.01.2024;a;1.234,50;1\r\n;;;\r\n;b;0,25;2\r\n",
                UTF_16LE);
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(bench.file("feb.csv.gz")))) {
            out.write(
                    (top.toUpperCase(Locale.ROOT).replace("SS", "ß") + "31.12.9999;\"a\nb\";2,00;4\n01.01.1900;a;1;8\n")
                            .getBytes(StandardCharsets.UTF_8));
        }
        build(draft("order=Lines (jan, 1).csv", "order=feb.csv.gz"));
        bench.fromCuboids(
                        "SELECT \"select\", SUM(\"Größe \"\"x\"\"\"), SUM(\"a.b\"), MAX(\"Order Date\") FROM \"order\" GROUP BY 1")
                .containsExactlyInAnyOrder("a, 1235.5, 9, 2024-01-03", "b, 0.25, 2, null", "a\nb, 2, 4, 9999-12-31");
        assertThat(bench.manager().model("order").segments()).hasSize(2);
    }

    @Test
    void takesJoinsDimensionsAndMeasuresFromQueries() throws Exception {
        bench.table("visits", """
                SELECT TIMESTAMP '2024-01-01' + INTERVAL (i * 37) MINUTE AS seen, i % 7 AS via, i % 300 AS wait, i % 11 AS guest
                FROM range(3000) t(i)""");
        bench.table("doors", "SELECT i AS n, 'd' || i % 3 AS side FROM range(7) t(i)");
        Files.move(bench.file("visits.parquet"), bench.file("visits-2024.parquet"));
        List<String> queries = List.of(
                "WITH v AS (SELECT * FROM visits WHERE wait >= 15) SELECT side, COUNT(DISTINCT guest) FROM v, doors WHERE n = via GROUP BY 1",
                "SELECT EXTRACT(HOUR FROM seen), AVG(wait) FROM visits WHERE seen >= TIMESTAMP '2024-02-01 00:00:00' GROUP BY 1",
                "SELECT SUM(CASE WHEN side = 'd1' THEN wait * 2 ELSE 0 END) FROM visits LEFT JOIN doors ON via = n");
        Path file = Files.writeString(bench.file("q.sql"), "\uFEFF" + String.join(";\r\n", queries), UTF_16LE);
        InitRequest request = InitRequest.of(paths("visits-2024.parquet", "doors.parquet"), file, bench.file("models"));
        assertThat(draft("visits-2024.parquet").json()).contains("CAST(visits_2024.seen AS DATE)", "month_start");
        ModelDraft draft = draft(request);
        assertThat(joins(draft)).containsExactly("visits.via = doors.n");
        assertThat(draft.json()).contains("\"workload\": \"../q.sql\"", "visits.wait >= 15");

        Files.writeString(file, String.join(";", queries) + "; SELECT * FROM elsewhere");
        ModelDraft partial = draft(request);
        assertThat(partial.notes()).anyMatch(note -> note.contains("passed over") && note.contains("elsewhere"));
        build(partial);
        for (String sql : queries) {
            bench.assertCuboidsAgree(sql);
        }
    }

    private void csv(String table, String query) throws SQLException {
        bench.duckDb()
                .execute("CREATE TABLE %1$s AS %2$s; COPY %1$s TO %3$s"
                        .formatted(table, query, DuckDb.literal(bench.file(table + ".csv"))));
    }

    private List<String> paths(String... files) {
        return Stream.of(files)
                .map(file ->
                        file.substring(0, file.indexOf('=') + 1) + bench.file(file.substring(file.indexOf('=') + 1)))
                .toList();
    }

    private ModelDraft draft(String... files) {
        return draft(InitRequest.of(paths(files), null, bench.file("models")));
    }

    private static ModelDraft draft(InitRequest request) {
        return ModelDraft.of(request, Stores.engine(), (step, fraction) -> {});
    }

    private void build(ModelDraft draft) throws IOException {
        bench.manager()
                .build(Files.writeString(
                        Files.createDirectories(bench.file("models")).resolve("m.json"), draft.json()));
    }

    private static List<String> joins(ModelDraft draft) {
        return draft.notes().stream()
                .filter(note -> note.startsWith("Join: "))
                .map(note -> note.substring("Join: ".length(), note.indexOf(", because")))
                .toList();
    }
}
