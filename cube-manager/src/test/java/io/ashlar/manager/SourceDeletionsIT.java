package io.ashlar.manager;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.ObjectArrays;
import io.ashlar.manager.build.BuildReport;
import io.ashlar.manager.project.BuildOptions;
import io.ashlar.schema.AshlarException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Rows that leave the source are followed, sealed or stopped for, as the model's {@code sourceKeeps} says. */
class SourceDeletionsIT {
    private static final String SUMS = "SELECT COUNT(*), SUM(qty) FROM orders";
    private static final BuildOptions ACCEPT = BuildOptions.CHANGES.acceptingDeletes(true);

    private Shop shop;
    private CubeManager manager;

    @BeforeEach
    void open(@TempDir Path folder) throws IOException {
        shop = new Shop(folder);
        manager = shop.manager;
        shop.delete("orders/jan.csv", "orders/feb.csv");
    }

    @Test
    void deletionsOnANightWithNewRowsStopTheBuildOrAreFollowed() {
        shop.orders("all", "2024-01-01,1,a,1", "2024-01-01,1,b,2", "2024-01-02,1,c,4", "2024-01-02,1,d,8");
        manager.build(shop.model());
        shop.orders("all", "2024-01-01,1,a,1", "2024-01-02,1,c,4", "2024-01-03,1,e,16");
        assertStops(
                () -> manager.build("sales"),
                "1 of 2 on 2024-01-01, 1 of 2 on 2024-01-02",
                "sourceKeeps",
                "--accept-deletes");
        assertThat(manager.build(keeping("all")).warnings())
                .containsExactly("Removed 2 rows that the source no longer has, from [2024-01-01, 2024-01-03).");
        assertThat(shop.query(SUMS)).isEqualTo("3 21");
        shop.orders("all", "2024-01-01,1,a,32", "2024-01-02,1,c,4", "2024-01-03,1,e,16");
        manager.build("sales");
        assertThat(shop.query(SUMS)).isEqualTo("3 52");
    }

    @Test
    void aPurgeThatThinsTheOldestDaysCostsNoRow() {
        shop.orders("all", days(1, 10, 10));
        manager.build(shop.model());
        shop.orders("all", days(1, 5, 1), days(6, 10, 10));
        assertStops(() -> manager.build("sales"), "oldest unsealed day, 2024-01-01", "45 rows");
        assertStops(() -> manager.build(keeping("6 days")), "oldest unsealed day, 2024-01-05", "9 of 10 on 2024-01-05");
        assertThat(manager.build(keeping("5 days")).warnings())
                .containsExactly(
                        "Kept 45 rows of sealed days that the source no longer has: [2024-01-01, 2024-01-06).");
        assertThat(shop.query("SELECT sealed, sealed_until = TIMESTAMP '2024-01-06 00:00:00' FROM system.segments"))
                .isEqualTo("false true");

        // Sealing outlives the setting, and a day that is purged further does not hide a late row.
        shop.orders("all", days(6, 11, 10));
        manager.build(keeping("all"));
        shop.orders("all", days(2, 2, 3), days(6, 11, 10));
        for (int build = 0; build < 2; build++) {
            BuildReport report = manager.build("sales");
            assertThat(report.warnings().get(0))
                    .startsWith("Not built: 3 rows that turned up in sealed days, [2024-01-02, 2024-01-03)");
            assertThat(report.lines()).noneMatch(line -> line.startsWith("Nothing to do"));
        }
        manager.refresh("sales", BuildOptions.CHANGES);
        assertThat(shop.query(SUMS)).isEqualTo("110 110");
        assertStops(
                () -> manager.build(keeping("all", "\"cubes\"", "\"filter\": \"qty > 0\", \"cubes\"")),
                "sealed rows of 'sales' cannot supply");
        assertStops(() -> manager.refresh("sales", day(2)), "sealed", "--accept-deletes");
        manager.refresh("sales", day(2).acceptingDeletes(true));
        assertThat(shop.query(SUMS)).isEqualTo("103 103");
        assertThat(manager.build("sales").lines())
                .containsExactly(
                        "Nothing to do: 'sales' holds 103 rows in 2 segments. Values in sealed days are not compared with the source.");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "30 days"})
    void aCorrectedDateCountsOnce(String keeps) {
        shop.orders("all", "2016-01-02,1,a,1", "2024-01-01,1,b,2");
        manager.build(keeps.isEmpty() ? shop.model() : keeping(keeps));
        shop.orders("all", "2024-01-02,1,a,1", "2024-01-01,1,b,2");
        if (keeps.isEmpty()) {
            assertStops(() -> manager.build("sales"), "1 of 1 on 2016-01-02");
            manager.build("sales", ACCEPT);
        } else {
            assertThat(manager.build("sales").warnings())
                    .singleElement()
                    .asString()
                    .startsWith("Kept 1 row of sealed days");
            manager.refresh("sales", new BuildOptions(null, LocalDateTime.of(2017, 1, 1, 0, 0), false, true));
        }
        assertThat(shop.query(SUMS)).isEqualTo("2 3");
    }

    @Test
    void aCopiedFileGoesAndAnEmptyOneComesBack() throws IOException {
        shop.orders("one", days(1, 1, 2));
        shop.orders("two", days(2, 2, 5));
        shop.orders("copy", days(2, 2, 5));
        shop.write("orders/three.csv", "");
        manager.build(shop.model());
        shop.delete("orders/copy.csv");
        shop.orders("three", days(3, 3, 500));
        manager.build("sales");
        assertThat(shop.query(SUMS)).isEqualTo("507 507");

        shop.write("orders/three.csv", "");
        assertStops(() -> manager.build("sales"), "the day 2024-01-03 would be emptied");
        manager.build("sales", ACCEPT);
        assertThat(shop.query(SUMS)).isEqualTo("7 7");
        shop.orders("three", days(3, 3, 500));
        manager.build("sales");
        assertThat(shop.query(SUMS)).isEqualTo("507 507");
    }

    @Test
    void anEmptiedTableOrLookupStopsABuildAndAMissingOneAlwaysFailsIt() throws IOException {
        shop.orders("all", days(1, 2, 1));
        Path whole = shop.model("\"partitionBy\": \"day\",", "");
        manager.build(whole);
        shop.write("stores.csv", "id,city,boss\n");
        for (boolean dryRun : List.of(true, false)) {
            assertThatThrownBy(() -> manager.build("sales", new BuildOptions(null, null, dryRun)))
                    .hasMessageContaining("the lookup 'stores' would be emptied")
                    .hasMessageNotContaining("90 days");
        }
        assertThat(manager.build("sales", ACCEPT).warnings())
                .containsExactly("Emptied the lookup 'stores': its source no longer has its 2 rows.");
        shop.delete("stores.csv");
        assertStops(() -> manager.build("sales", ACCEPT), "there is nothing at", "stores.csv");
        shop.write("stores.csv", "id,city,boss\n1,Oslo,Ann\n");
        shop.write("orders/all.csv", "day,store,buyer,qty\n");
        assertStops(() -> manager.build(whole), "the table 'orders' would be emptied");
        shop.delete("orders/all.csv");
        assertStops(() -> manager.build(keeping("all"), ACCEPT), "there is nothing at", "orders");
    }

    @Test
    void withoutRawRowsOnlySealedDaysMerge() throws IOException {
        shop.orders("old", days(1, 2, 1));
        shop.orders("new", days(3, 4, 1));
        String[] rawless = {"\"day\",\n", "{\"column\": \"day\", \"segmentSize\": \"day\"}, \"rawRows\": false,"};
        assertThatThrownBy(() -> manager.build(keeping("2 days", rawless[0], "\"day\", \"rawRows\": false,")))
                .hasMessageContaining("\"segmentSize\": \"day\"");
        manager.build(keeping("2 days", rawless));
        manager.merge("sales", BuildOptions.CHANGES);
        assertThat(shop.query("SELECT row_count, sealed FROM system.segments ORDER BY range_start"))
                .isEqualTo("2 true; 1 false; 1 false");
        shop.delete("orders/old.csv");
        shop.write("stores.csv", "id,city,boss\n1,Bergen,Ann\n");
        assertStops(() -> manager.build("sales"), "cannot supply", "no raw rows");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void daysThatCameWhileNoBuildRanAreReadBeforeTheyAreSealed(boolean afterARefresh) throws IOException {
        shop.orders("first", days(1, 3, 1));
        manager.build(keeping("2 days", "\"day\",\n", "{\"column\": \"day\", \"segmentSize\": \"month\"},"));
        shop.orders("later", days(4, 12, 1));
        if (afterARefresh) {
            manager.refresh("sales", day(3));
        }
        assertThat(manager.build("sales").warnings()).isEmpty();
        assertThat(shop.query(SUMS)).isEqualTo("12 12");

        shop.delete("orders/first.csv");
        shop.orders("later", days(11, 12, 1));
        manager.build("sales");
        assertThat(shop.query(SUMS)).isEqualTo("12 12");
    }

    @Test
    void aPurgeStopsTheBuildThatFirstCutsTheSegmentByTheCalendar() {
        shop.orders("all", days(1, 4, 1));
        manager.build(shop.model());
        shop.orders("all", days(3, 4, 1));
        assertStops(
                () -> manager.build(shop.model("\"day\",\n", "{\"column\": \"day\", \"segmentSize\": \"day\"},")),
                "1 of 1 on 2024-01-01, 1 of 1 on 2024-01-02");
    }

    @Test
    void withoutRawRowsSealedDaysStayApartOnceThePeriodIsGone() {
        String[] rawless = {"\"day\",\n", "{\"column\": \"day\", \"segmentSize\": \"day\"}, \"rawRows\": false,"};
        shop.orders("all", days(1, 4, 1));
        manager.build(keeping("2 days", rawless));
        manager.build(keeping("all", rawless));
        manager.merge("sales", BuildOptions.CHANGES);
        shop.orders("all", days(3, 4, 2));
        manager.build("sales");
        assertThat(shop.query(SUMS)).isEqualTo("6 6");
    }

    @Test
    void aFirstBuildThatStopsHalfWayLeavesGapsAndALaterOneDoesNot() {
        shop.orders("all", days(1, 4, 2));
        Path model = shop.model("\"day\",\n", "{\"column\": \"day\", \"segmentSize\": \"day\"}, \"allowGaps\": true,");
        assertThatThrownBy(() -> shop.failingAtCommit(3).build(model)).hasMessage("stopped");
        assertThatThrownBy(() -> shop.query(SUMS)).hasMessageContaining("reaches into [2024-01-03, 2024-01-05)");
        assertThat(shop.query(SUMS + " WHERE day < DATE '2024-01-03'")).isEqualTo("4 4");
        assertThatThrownBy(() -> shop.failingAtCommit(2).build("sales")).hasMessage("stopped");
        assertThatThrownBy(() -> shop.query(SUMS)).hasMessageContaining("reaches into [2024-01-04, 2024-01-05)");
        manager.build("sales");
        shop.orders("more", days(5, 6, 2));
        assertThatThrownBy(() -> shop.failingAtCommit(2).build("sales")).hasMessage("stopped");
        assertThat(shop.query(SUMS)).isEqualTo("10 10");
    }

    @Test
    void aScheduleGoesOnWithTheOldModelWhenAChangeIsRefused() {
        shop.orders("all", days(1, 3, 1));
        manager.build(keeping("1 day"));
        manager.apply(keeping("1 day", "\"cubes\"", "\"filter\": \"qty > 1\", \"cubes\""));
        shop.orders("all", days(3, 4, 1));
        assertStops(() -> manager.build("sales"), "cannot supply");
        BuildReport report = manager.buildOnSchedule("sales");
        assertThat(report.warnings()).anyMatch(note -> note.startsWith("Not built: the change that was applied"));
        assertThat(report.model().pending()).isNotNull();
        assertThat(shop.query(SUMS)).isEqualTo("4 4");
    }

    @ParameterizedTest
    @ValueSource(strings = {"\"day\",", "{\"column\": \"day\", \"segmentSize\": \"day\"},"})
    void aDayThatARangeHasCutIsSealedOnlyOnceItIsWhole(String partitionBy) {
        shop.orders("all", "2024-01-01 03:00:00,1,a,1", "2024-01-01 15:00:00,1,a,10", "2024-01-02 03:00:00,1,a,100");
        manager.build(
                keeping("1 day", "\"day\",\n", partitionBy),
                new BuildOptions(LocalDateTime.of(2024, 1, 1, 12, 0), null, false));
        manager.build("sales");
        assertThat(shop.query(SUMS)).isEqualTo("3 111");

        shop.orders("all", "2024-01-02 03:00:00,1,a,100");
        manager.build("sales");
        assertThat(shop.query(SUMS)).isEqualTo("3 111");
    }

    @Test
    void aRowWithALaterYearDoesNotSealTheDaysToCome() {
        shop.orders("all", days(1, 2, 2), "2025-01-03,1,ann,1");
        manager.build(keeping("90 days", "\"day\",\n", "{\"column\": \"day\", \"segmentSize\": \"month\"},"));
        shop.orders("all", days(1, 4, 2));
        assertThat(manager.build("sales", ACCEPT).isBehind()).isFalse();
        assertThat(shop.query(SUMS)).isEqualTo("8 8");
    }

    @Test
    void aRowWithALaterYearDoesNotExpireSealedDays() {
        shop.orders("all", days(1, 2, 2));
        manager.build(keeping(
                "1 day", "\"day\",\n", "{\"column\": \"day\", \"segmentSize\": \"day\"}, \"retention\": \"2 days\","));
        shop.orders("all", days(2, 2, 2), "2025-01-03,1,ann,1");
        assertStops(() -> manager.build("sales"), "would drop every day", "4 rows", "2025-01-03", "--accept-deletes");

        shop.orders("all", days(2, 3, 2));
        assertThat(manager.build("sales").warnings())
                .containsExactly("Past the retention of sales, and not kept: [2024-01-01, 2024-01-02).");
        assertThat(shop.query(SUMS)).isEqualTo("4 4");

        shop.orders("all", days(20, 20, 1));
        manager.build("sales", ACCEPT);
        assertThat(shop.query(SUMS)).isEqualTo("1 1");
    }

    @Test
    void aFileThatIsRewrittenWithItsOldSizeAndTimeIsReadAgain() throws IOException {
        shop.orders("all", "2024-01-01,1,ann,1");
        manager.build(shop.model());
        for (List<String> edit :
                List.of(List.of("orders/all.csv", "ann,1", "ann,7"), List.of("stores.csv", "Oslo", "Bern"))) {
            Path file = shop.folder.resolve(edit.get(0));
            FileTime time = Files.getLastModifiedTime(file);
            Files.writeString(file, Files.readString(file).replace(edit.get(1), edit.get(2)));
            Files.setLastModifiedTime(file, time);
        }
        manager.build("sales");
        assertThat(shop.query(Shop.BY_CITY)).isEqualTo("Bern 7");
    }

    @Test
    void aStrayDateDoesNotHideAPurge() {
        String stray = "1970-01-01,1,ann,1";
        shop.orders("all", stray, days(1, 10, 2));
        manager.build(shop.model());
        shop.orders("all", stray, days(1, 1, 1), days(2, 10, 2));
        assertStops(() -> manager.build("sales"), "after a year with no rows, 2024-01-01", "1 of 2");
    }

    @Test
    void aRowWithALaterMonthDoesNotExpirePartOfTheHistory() {
        shop.orders("all", days(1, 3, 1));
        shop.orders("stray", "2099-01-01,1,ann,1");
        manager.build(keeping(
                "1 day", "\"day\",\n", "{\"column\": \"day\", \"segmentSize\": \"day\"}, \"retention\": \"33 days\","));
        shop.orders("all", days(3, 4, 1), "2024-02-04,1,ann,1");
        assertStops(() -> manager.build("sales"), "would drop days", "2 rows up to 2024-01-02", "2024-02-04");
    }

    @Test
    void rowsThatLeaveADayStillToComeAreNoPurge() {
        String open = "9999-12-31,1,ann,1";
        shop.orders("all", days(1, 2, 1), open, open);
        manager.build(shop.model());
        shop.orders("all", days(1, 3, 1), open);
        manager.build("sales");
        assertThat(shop.query("SELECT COUNT(*) FROM orders WHERE day > DATE '2024-01-03'"))
                .isEqualTo("1");
    }

    private void assertStops(ThrowingCallable build, String... words) {
        long version = shop.version();
        assertThatThrownBy(build).isInstanceOf(AshlarException.class).hasMessageContainingAll(words);
        assertThat(shop.version()).isEqualTo(version);
    }

    private Path keeping(String keeps, String... edits) {
        return shop.model(ObjectArrays.concat(
                new String[] {"\"fact\"", "\"sourceKeeps\": \"" + keeps + "\", \"fact\""}, edits, String.class));
    }

    private static BuildOptions day(int day) {
        return BuildOptions.range(LocalDate.of(2024, 1, day), LocalDate.of(2024, 1, day + 1));
    }

    /** So many rows on each of some days of January. */
    private static String days(int first, int last, int rows) {
        return IntStream.rangeClosed(first, last)
                .mapToObj(day -> "2024-01-%02d,1,ann,1\n".formatted(day).repeat(rows))
                .collect(Collectors.joining())
                .strip();
    }
}
