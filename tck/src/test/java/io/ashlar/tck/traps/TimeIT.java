package io.ashlar.tck.traps;

import static org.assertj.core.api.Assertions.assertThat;

import io.ashlar.tck.Launch;
import io.ashlar.tck.Workbench;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TimeIT {
    private static final String MOMENTS =
            "SELECT day, seen, EXTRACT(HOUR FROM seen), CAST(seen AS DATE), COUNT(*) FROM %s "
                    + "WHERE seen <> TIMESTAMP '2024-03-10 03:30:00' GROUP BY day, seen ORDER BY day";

    @AutoClose
    static final Workbench bench = new Workbench();

    @BeforeAll
    static void build() throws Exception {
        bench.table("events", "dt VARCHAR, city VARCHAR", """
                ('2024-01-31', 'Oslo'), ('2024-02-29', '北京'), ('2024-03-01', '😀'), ('2024-03-02', 'ｚ'),
                ('2024-04-10', 'Oslo'), ('2024-04-25', 'Oslo'), ('2024-05-05', 'Oslo')""");
        bench.build("events", """
                {"tables": [{"name": "events", "source": {"path": "events.parquet"}}],
                 "partitionBy": {"column": "dt", "format": "yyyy-MM-dd", "segmentSize": "1 month"},
                 "cubes": [
                   {"name": "by_day", "dimensions": ["dt", "city"], "cuboids": [["dt", "city"]]},
                   {"name": "by_month", "cuboids": [["month"]],
                    "dimensions": [{"name": "month", "expression": "FLOOR(CAST(dt AS DATE) TO MONTH)"}]}]}""");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "CAST(dt AS TIMESTAMP) >= TIMESTAMP '2024-01-31 00:00:00' | 7",
                "CAST(dt AS TIMESTAMP) < TIMESTAMP '2024-01-31 00:00:01' | 1",
                "CAST(dt AS DATE) <= DATE '2024-03-01' | 3",
                "dt = '2024-02-29' | 1",
                "dt > '2024-1' | 0",
                "dt >= '2024-03' | 5",
                "city = '北京' | 1",
                "city > 'Oslo' | 3",
                "city BETWEEN 'ｚ' AND '😀' | 2"
            })
    void pruningComparesAsTheFilterDoes(String condition, String count) throws Exception {
        bench.fromCuboids("SELECT COUNT(*) FROM events WHERE " + condition).containsExactly(count);
    }

    @Test
    void aMonthlyCuboidDoesNotAnswerForPartOfAMonth() throws Exception {
        bench.fromCuboids("SELECT COUNT(*) FROM events WHERE CAST(dt AS DATE) >= DATE '2024-04-21'")
                .containsExactly("2");
        assertThat(bench.plan("SELECT COUNT(*) FROM events WHERE dt >= '2024-04-21'"))
                .contains("segments=2 of");
    }

    /** Each JVM builds a table of its own, and reads that and the one built before it in another zone. */
    @Test
    void noZoneOrCalendarShiftsADate() throws Exception {
        // The second time does not exist in Los Angeles, and the first day is another in the Julian calendar.
        Files.writeString(
                bench.file("moments.csv"),
                "day,seen\n1500-01-01,1500-01-01 00:00:00\n2024-01-01,2024-03-10 02:30:00\n");
        String rows = "1500-01-01,1500-01-01 00:00:00,0,1500-01-01,1\n2024-01-01,2024-03-10 02:30:00,2,2024-03-10,1\n";
        bench.manager().build(moments("here"));
        inZone("America/Los_Angeles", "build", moments("there").toString());

        for (String zone : List.of("America/Los_Angeles", "UTC", "Asia/Shanghai")) {
            String out = inZone(
                    zone, "sql", "--format", "csv", "-e", MOMENTS.formatted("here") + ";" + MOMENTS.formatted("there"));
            assertThat(out.lines().filter(line -> line.matches("\\d.*")))
                    .as(zone)
                    .containsExactlyElementsOf(rows.repeat(2).lines().toList());
        }
    }

    private static Path moments(String name) throws IOException {
        return bench.model(name, """
                {"tables": [{"name": "%1$s", "source": {"path": "moments.csv"}}], "partitionBy": "day",
                 "cubes": [{"name": "%1$s_cube", "dimensions": ["day", "seen"], "cuboids": [["day", "seen"]]}]}""".formatted(name));
    }

    /** The variable reaches the builder's JVM too. */
    private static String inZone(String zone, String... arguments) throws Exception {
        ProcessBuilder command = Launch.command(Launch.LAUNCHER, bench.file("."), arguments);
        command.environment().put("TZ", zone);
        command.environment().put("ASHLAR_STORE", bench.store());
        return Launch.of(command).output();
    }
}
