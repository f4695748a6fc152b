package io.ashlar.tck.stream;

import static io.ashlar.tck.stream.StreamServer.RAW;
import static io.ashlar.tck.stream.StreamServer.STORE;
import static io.ashlar.tck.stream.StreamServer.assertCount;
import static io.ashlar.tck.stream.StreamServer.build;
import static io.ashlar.tck.stream.StreamServer.cube;
import static io.ashlar.tck.stream.StreamServer.drop;
import static io.ashlar.tck.stream.StreamServer.run;
import static io.ashlar.tck.stream.StreamServer.server;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.ashlar.manager.jobs.model.JobRequest;
import io.ashlar.manager.project.BuildOptions;
import io.ashlar.storage.metadata.Project;
import io.ashlar.tck.Stores;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Models with a source and a stream: which of the two owns a time, and how that changes. {@link StreamIT} runs them on its server. */
abstract class StreamBoundaryCases {
    private static final String HISTORY = "\"source\": {\"path\": \"history\"},";

    @Test
    void stopsAFirstBuildThatIsToldOfNoBoundary() throws Exception {
        try (StreamedSales sales = new StreamedSales("undeclared")) {
            export(sales, "old", events(sales, 5, StreamedSales.START));
            assertThatThrownBy(() -> build(sales.model(HISTORY, "", "")))
                    .hasMessageContainingAll("Nothing was built", "\"startsAt\": ", "\"disjoint\": true");
            assertThat(server.context().store().catalog(Project.DEFAULT).current().model("undeclared").stream())
                    .allMatch(model -> model.segments().isEmpty());
        } finally {
            drop("undeclared");
        }
    }

    /** The topic has 1,000 events, 20 ms apart, and the source the first 500, with coarser times. */
    @ParameterizedTest
    @CsvSource({"SECONDS, 2024-03-01 10:00:10, 490, 10", "DAYS, 2024-03-01 10:00:10.2, 500, 0"})
    void countsEachFactOnceThoughTheSourceCutsItsTimes(ChronoUnit unit, String startsAt, int superseded, int unbuilt)
            throws Exception {
        try (StreamedSales sales = new StreamedSales("cut_to_" + unit.name().toLowerCase(Locale.ROOT))) {
            try {
                List<String> rows = new ArrayList<>();
                for (int i = 0; i < 1000; i++) {
                    Instant time = StreamedSales.START.plusMillis(200 + 20 * i);
                    String event = sales.event(0, time);
                    sales.expect(event);
                    sales.sendText(0, event);
                    rows.add(event.replace(
                            time.toString(), time.truncatedTo(unit).toString()));
                }
                export(sales, "old", rows.subList(0, 500));
                assertThat(build(startingAt(sales, startsAt)).warnings())
                        .hasSize(unbuilt == 0 ? 0 : 1)
                        .allMatch(note -> note.contains(unbuilt + " rows of the source at times that the stream"));
                assertCount(sales, 1000);
                cube(sales);
                sales.assertAgrees(server.uri());
                assertThat(sales.status(server.uri()).get("superseded").asLong())
                        .isEqualTo(superseded);
                assertThat(sales.status(server.uri()).get("problems")).isEmpty();

                // The boundary outlives its setting.
                build(sales.model(HISTORY, "", ""));
                sales.sendText(0, sales.event(0, StreamedSales.START));
                assertCount(sales, 1000);
            } finally {
                drop(sales.name);
            }
        }
    }

    /** The topic starts where the export ends, and the export's last row is dated an hour ahead. */
    @Test
    void countsEverythingOfADisjointStreamAndRefreshesNoEventAway() throws Exception {
        try (StreamedSales sales = new StreamedSales("disjoint")) {
            export(sales, "old", events(sales, 499, StreamedSales.START)).forEach(sales::expect);
            export(sales, "fast", events(sales, 1, StreamedSales.START.plusSeconds(3600)))
                    .forEach(sales::expect);
            sales.send(500, StreamedSales.START.plusSeconds(1));
            assertThat(build(sales.model(HISTORY, "\"disjoint\": true,", "")).warnings())
                    .isEmpty();
            assertCount(sales, 1000);
            cube(sales);

            export(sales, "more", events(sales, 7, StreamedSales.START.plusSeconds(1)))
                    .forEach(sales::expect);
            sales.send(30, StreamedSales.START);
            run(sales, JobRequest.Kind.REFRESH, new BuildOptions(march(1), march(2), false, true));
            assertCount(sales, 1037);
            sales.assertAgrees(server.uri(), RAW);
            assertThat(sales.status(server.uri()).get("superseded").asLong()).isZero();
        } finally {
            drop("disjoint");
        }
    }

    @Test
    void reportsRowsAndEventsOnTheWrongSideOfItsStart() throws Exception {
        try (StreamedSales sales = new StreamedSales("sides")) {
            export(sales, "old", events(sales, 499, StreamedSales.START));
            export(sales, "fast", events(sales, 1, StreamedSales.START.plusSeconds(3600)));
            sales.send(500, StreamedSales.START.plusSeconds(1));
            assertThat(build(startingAt(sales, "2024-03-01 10:00:01")).warnings())
                    .singleElement()
                    .asString()
                    .contains("1 row of the source at times that the stream supplies");
            assertCount(sales, 999);

            sales.send(30, StreamedSales.START.minus(Duration.ofDays(1)));
            cube(sales);
            assertCount(sales, 999);
            JsonNode status = sales.status(server.uri());
            assertThat(status.get("superseded").asLong()).isEqualTo(30);
            assertThat(status.get("problems").toString()).contains("30 events of 2024-02-29 do not count");

            export(sales, "missed", events(sales, 30, StreamedSales.START.minus(Duration.ofDays(1))));
            assertThat(run(sales, JobRequest.Kind.BUILD, null, null).warnings())
                    .anyMatch(note -> note.contains("1 row of the source"));
            assertCount(sales, 1029);
            StreamedSales.await(
                    "the problem to go",
                    () -> sales.status(server.uri()).get("problems").isEmpty());
        } finally {
            drop("sides");
        }
    }

    @Test
    void givesStreamedDaysToTheSourceOnlyByARefresh() throws Exception {
        try (StreamedSales sales = new StreamedSales("replaced")) {
            List<String> old = export(sales, "first", events(sales, 200, StreamedSales.START));
            old.forEach(sales::expect);
            build(startingAt(sales, "2024-03-01 10:01:00"));

            // The topic repeats the end of the history, and goes on in the same day and the next two.
            old.subList(150, 200).forEach(event -> sales.sendText(0, event));
            for (int day = 0; day < 3; day++) {
                sales.send(200, StreamedSales.START.plusSeconds(60).plus(Duration.ofDays(day)));
            }
            sales.assertAgrees(server.uri(), RAW);
            cube(sales);
            assertThat(sales.status(server.uri()).get("superseded").asLong()).isEqualTo(50);
            sales.rest(server.uri(), "/pause", "");
            sales.send(30, StreamedSales.START.plus(Duration.ofDays(1)));
            assertThat(sales.status(server.uri()).get("lag").asLong()).isEqualTo(30);
            assertThat(StreamedSales.number(server.uri(), "SELECT COUNT(*) FROM replaced"))
                    .isEqualTo(800);
            sales.rest(server.uri(), "/resume", "");

            List<String> corrected =
                    export(sales, "second", events(sales, 70, StreamedSales.START.plus(Duration.ofDays(1))));
            assertThat(run(sales, JobRequest.Kind.REFRESH, march(2), null).warnings())
                    .anyMatch(note -> note.endsWith("refresh replaced --from 2024-03-02 --to 2024-03-03"));
            assertThatThrownBy(() -> run(sales, JobRequest.Kind.REFRESH, march(2), march(3)))
                    .hasMessageContainingAll("fewer than the stream gave", "--accept-deletes");
            assertCount(sales, 830);
            run(sales, JobRequest.Kind.REFRESH, new BuildOptions(march(2), march(3), false, true));
            sales.forget(event -> event.contains("2024-03-02"));
            corrected.forEach(sales::expect);
            sales.assertAgrees(server.uri(), RAW);

            // The day is now the source's, which any build follows.
            export(sales, "late", events(sales, 3, StreamedSales.START.plus(Duration.ofDays(1))))
                    .forEach(sales::expect);
            assertThat(run(sales, JobRequest.Kind.BUILD, null, null).warnings()).isEmpty();
            cube(sales);
            sales.assertAgrees(server.uri(), RAW);
        } finally {
            drop("replaced");
        }
    }

    @Test
    void aRollbackKeepsLaterEventsAndBringsBackThoseThatARefreshReplaced() throws Exception {
        try (StreamedSales sales = new StreamedSales("undone")) {
            export(sales, "first", events(sales, 20, StreamedSales.START)).forEach(sales::expect);
            build(startingAt(sales, "2024-03-02"));
            sales.send(200, StreamedSales.START.plus(Duration.ofDays(1)));
            cube(sales);

            Path shops = sales.folder.resolve("shops.csv");
            String cities = Files.readString(shops);
            Files.writeString(shops, cities.replace("Oslo", "Nowhere"));
            export(sales, "short", events(sales, 7, StreamedSales.START.plus(Duration.ofDays(1))));
            run(sales, JobRequest.Kind.REFRESH, new BuildOptions(march(2), march(3), false, true));
            assertCount(sales, 27);
            sales.send(100, StreamedSales.START.plus(Duration.ofDays(2)));
            cube(sales);
            sales.send(10, StreamedSales.START.plus(Duration.ofDays(2)));

            Stores.manager(STORE).rollback("undone");
            Files.writeString(shops, cities);
            assertCount(sales, 330);
            sales.assertAgrees(server.uri(), RAW);
            cube(sales);
            sales.assertAgrees(server.uri(), RAW);
        } finally {
            drop("undone");
        }
    }

    @Test
    void guardsEventsThatAreNotCubedYetToo() throws Exception {
        try (StreamedSales sales = new StreamedSales("uncubed")) {
            export(sales, "old", events(sales, 5, StreamedSales.START));
            String window = "\"window\": \"36500 days\", \"startsAt\": \"2024-03-0%s\",";
            build(sales.model(HISTORY, window.formatted(2), ""));
            Instant next = StreamedSales.START.plus(Duration.ofDays(1));
            sales.send(30, next);
            assertCount(sales, 35);
            assertThatThrownBy(() -> build(sales.model(HISTORY, window.formatted(3), "")))
                    .hasMessageContaining("30 rows from its stream");

            // The source has as many rows as are cubed, and lacks the rest.
            cube(sales);
            sales.send(12, next);
            assertCount(sales, 47);
            export(sales, "most", events(sales, 30, next));
            assertThatThrownBy(() -> run(sales, JobRequest.Kind.REFRESH, march(2), march(3)))
                    .hasMessageContainingAll("12 rows fewer", "--accept-deletes");
            assertCount(sales, 47);

            export(sales, "rest", events(sales, 13, next));
            run(sales, JobRequest.Kind.REFRESH, march(2), march(3));
            assertCount(sales, 48);
        } finally {
            drop("uncubed");
        }
    }

    /** Source and topic both have 30 facts on each of three days. The source's have the page 'old'. */
    @Test
    void movesItsStartOverBuiltRowsOnlyByARefresh() throws Exception {
        try (StreamedSales sales = new StreamedSales("moved")) {
            sales.timeType = "DATE";
            for (int day = 0; day < 3; day++) {
                List<String> facts = days(events(sales, 30, StreamedSales.START.plus(Duration.ofDays(day))));
                facts.forEach(event -> sales.sendText(0, event));
                export(
                        sales,
                        "day" + day,
                        facts.stream()
                                .map(row -> row.replaceFirst("\"p\\d\"", "\"old\""))
                                .toList());
            }
            String window = "\"window\": \"36500 days\", \"startsAt\": \"2024-03-0%s\",";
            build(sales.model(HISTORY, window.formatted(3), ""));
            assertFromSource(sales, 60);

            // Earlier, while the receivers still hold every event.
            Path earlier = sales.model(HISTORY, window.formatted(2), "");
            assertThatThrownBy(() -> build(earlier))
                    .hasMessageContaining("ashlar segments refresh moved --from 2024-03-02 --to 2024-03-03");
            assertFromSource(sales, 60);
            Stores.manager(STORE).apply(earlier);
            run(sales, JobRequest.Kind.REFRESH, march(2), march(3));
            assertFromSource(sales, 30);
            cube(sales);

            Path later = sales.model(HISTORY, window.formatted(3), "");
            assertThatThrownBy(() -> build(later))
                    .hasMessageContainingAll(
                            "30 rows from its stream", "refresh moved --from 2024-03-02 --to 2024-03-03");
            assertFromSource(sales, 30);
            Stores.manager(STORE).apply(later);
            run(sales, JobRequest.Kind.REFRESH, march(2), march(3));
            assertFromSource(sales, 60);

            // Earlier again. Those events are gone now, so the source keeps the day.
            Stores.manager(STORE).apply(sales.model(HISTORY, window.formatted(2), ""));
            run(sales, JobRequest.Kind.REFRESH, march(2), march(3));
            assertFromSource(sales, 60);
        } finally {
            drop("moved");
        }
    }

    @Test
    void expiresItsHistoryAsTheStreamAdvances() throws Exception {
        try (StreamedSales sales = new StreamedSales("aged")) {
            export(sales, "old", events(sales, 20, StreamedSales.START));
            build(sales.model(HISTORY, "\"startsAt\": \"2024-03-02\",", "\"retention\": \"5 days\","));
            sales.send(30, StreamedSales.START.plus(Duration.ofDays(9)));
            cube(sales);
            run(sales, JobRequest.Kind.BUILD, null, null);
            assertCount(sales, 30);
        } finally {
            drop("aged");
        }
    }

    private static void assertFromSource(StreamedSales sales, int rows) throws Exception {
        assertCount(sales, 90);
        assertThat(StreamedSales.number(server.uri(), "SELECT COUNT(*) FROM moved WHERE page = 'old'"))
                .isEqualTo(rows);
    }

    private static List<String> events(StreamedSales sales, int count, Instant from) {
        return IntStream.range(0, count)
                .mapToObj(i -> sales.event(0, from.plusMillis(i)))
                .toList();
    }

    private static List<String> days(List<String> events) {
        return events.stream()
                .map(event -> event.replaceFirst("T[0-9:.]+Z", ""))
                .toList();
    }

    /** Adds a file to the model's source. */
    private static List<String> export(StreamedSales sales, String file, List<String> rows) throws IOException {
        Files.write(Files.createDirectories(sales.folder.resolve("history")).resolve(file + ".jsonl"), rows);
        return rows;
    }

    private static Path startingAt(StreamedSales sales, String time) throws IOException {
        return sales.model(HISTORY, "\"startsAt\": \"" + time + "\",", "");
    }

    private static LocalDateTime march(int day) {
        return LocalDateTime.of(2024, 3, day, 0, 0);
    }
}
