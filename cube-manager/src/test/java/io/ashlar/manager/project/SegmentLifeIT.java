package io.ashlar.manager.project;

import static io.ashlar.manager.Shop.BY_CITY;
import static io.ashlar.manager.Shop.TOTALS;
import static io.ashlar.manager.Shop.months;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.hash.Hashing;
import io.ashlar.manager.CubeManager;
import io.ashlar.manager.Shop;
import io.ashlar.manager.maintenance.StoreMaintenance;
import io.ashlar.schema.Json;
import io.ashlar.storage.StoreHandle;
import io.ashlar.storage.metadata.ModelState;
import io.ashlar.storage.metadata.Project;
import io.ashlar.storage.metadata.Segment;
import io.ashlar.storage.metadata.SegmentSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Segments are committed one by one, merged and expired, and answers stay right throughout. */
class SegmentLifeIT {
    private Shop shop;
    private CubeManager manager;

    @BeforeEach
    void open(@TempDir Path folder) {
        shop = new Shop(folder);
        manager = shop.manager;
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aMergeNeedsNoSourceAndChangesNoAnswer(boolean rawRows) throws IOException {
        // Each month has its own first buyer, only March has NULLs, and ('1', '23') must not pass for ('12', '3').
        shop.write("orders/jan.csv", "day,store,buyer,qty\n2024-01-05,1,ann,1\n2024-01-31,2,1,23\n");
        shop.orders("feb", "2024-02-10,1,bob,4", "2024-02-11,1,12,3");
        shop.orders("mar", "2024-03-01,3,ann,", "2024-03-02,2,,8");
        Path model = monthly(
                "\"rawRows\": " + rawRows,
                "[\"day\", \"city\"]",
                "[\"day\", \"city\", \"buyer\"]",
                "\"SUM(qty)\"",
                "\"SUM(qty)\", \"COUNT(DISTINCT buyer, qty)\", \"APPROX_COUNT_DISTINCT(buyer)\", \"MAX(buyer)\"");
        manager.build(model, months(1, 2));
        shop.write("stores.csv", "id,city,boss\n1,Bergen,Ann\n2,Rome,Bob\n");
        manager.build("sales");
        String measures =
                "COUNT(*), AVG(qty), COUNT(DISTINCT buyer), COUNT(DISTINCT buyer, qty), APPROX_COUNT_DISTINCT(buyer), MAX(buyer)";
        List<String> queries = List.of(
                "SELECT " + measures + " FROM sales_cube",
                "SELECT city, " + measures + " FROM sales_cube GROUP BY 1 ORDER BY 1",
                "SELECT buyer, day, SUM(qty) FROM sales_cube GROUP BY 1, 2 ORDER BY 1, 2",
                BY_CITY);
        List<String> before = queries.stream().map(shop::query).toList();
        assertThat(before.get(0)).isEqualTo("6 7.8 4 4 4 bob");
        assertThat(before.get(3)).isEqualTo("Bergen 8; Rome 31");

        shop.delete("orders/jan.csv", "orders/feb.csv", "orders/mar.csv", "stores.csv");
        assertThat(manager.merge("sales", BuildOptions.CHANGES).lines())
                .contains("Merged 3 segments into [2024-01-01, 2024-04-01)");
        assertThat(queries.stream().map(shop::query)).containsExactlyElementsOf(before);
        assertThat(shop.explain(BY_CITY)).contains("CuboidScan");

        shop.orders("apr", "2024-04-01,2,bob,1");
        shop.write("stores.csv", "id,city,boss\n1,Bergen,Ann\n2,Rome,Bob\n");
        manager.build("sales", months(4, 5));
        assertThat(shop.query(TOTALS)).isEqualTo("7 40 4");
    }

    @Test
    void aMergeDoesNotHideAGap() {
        shop.orders("mar", "2024-03-01,2,cy,8");
        manager.build(monthly(""), months(1, 2));
        manager.build("sales", months(3, 4));
        assertThat(manager.merge("sales", BuildOptions.CHANGES).warnings())
                .singleElement()
                .asString()
                .contains("gap");
        assertThat(ranges()).isEqualTo("[2024-01-01, 2024-02-01), [2024-03-01, 2024-04-01)");
    }

    @Test
    void lateRowsJoinAMergedSegmentAndLeaveItsHistoryAlone() throws IOException {
        shop.orders("undated", ",2,dee,16");
        shop.orders("more", "2024-01-06,2,dee,0");
        manager.build(monthly(
                "\"sourceKeeps\": \"9 days\"",
                "\"orders.store\"}",
                "\"orders.store\"}, \"freeze\": {\"then\": \"city\"}"));
        manager.merge("sales", BuildOptions.CHANGES);
        shop.delete("orders/jan.csv", "orders/more.csv");
        shop.write("stores.csv", "id,city,boss\n1,Bergen,Ann\n2,Rome,Bob\n");
        shop.orders("late", "2024-02-20,1,eve,32", ",1,eve,64");
        assertThat(manager.build("sales").lines())
                .anyMatch(line -> line.contains("with [2024-02-20, 2024-02-21) from the source"));
        assertThat(shop.query(TOTALS)).isEqualTo("7 119 4");
        assertThat(shop.query(BY_CITY)).isEqualTo("Bergen 101; Rome 18");
        assertThat(shop.query("SELECT \"then\", SUM(qty) FROM orders GROUP BY 1 ORDER BY 1"))
                .isEqualTo("Bergen 96; Oslo 5; Rome 18");
        assertThat(manager.build("sales").changed()).isFalse();
    }

    @Test
    void frozenHistoryOutlivesAGrowingOrRenamedFile() throws IOException {
        String byThen = "SELECT \"then\", SUM(qty) FROM orders GROUP BY 1 ORDER BY 1";
        manager.build(shop.model("\"orders.store\"}", "\"orders.store\"}, \"freeze\": {\"then\": \"city\"}"));
        shop.write("stores.csv", "id,city,boss\n1,Bergen,Ann\n2,Milan,Bob\n");
        shop.delete("orders/jan.csv");
        shop.orders("compacted", "2024-01-31,2,bob,16", "2024-01-05,1,ann,1");
        shop.orders("feb", "2024-02-10,1,ann,4", "2024-02-11,1,ann,8");
        assertThat(manager.build("sales").warnings()).isEmpty();
        assertThat(shop.query(byThen)).isEqualTo("Bergen 8; Milan 16; Oslo 5");
        long version = shop.version();
        manager.build("sales");
        assertThat(shop.version()).isEqualTo(version);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void frozenValuesWithNoDayOutliveARestoredFile(boolean partitioned) {
        String byThen = "SELECT \"then\", SUM(qty) FROM orders WHERE day IS NULL GROUP BY 1";
        shop.orders("undated", ",1,dee,16");
        manager.build(shop.model(
                "\"orders.store\"}",
                "\"orders.store\"}, \"freeze\": {\"then\": \"city\"}",
                "\"partitionBy\": \"day\",",
                partitioned ? "\"partitionBy\": \"day\"," : ""));
        shop.write("stores.csv", "id,city,boss\n1,Bergen,Ann\n2,Rome,Bob\n");
        shop.orders("undated", ",1,dee,16");
        manager.build("sales");
        assertThat(shop.query(byThen)).isEqualTo("Oslo 16");
        shop.orders("undated", ",1,dee,32");
        manager.build("sales");
        assertThat(shop.query(byThen)).isEqualTo("Bergen 32");
    }

    @Test
    void frozenValuesOfAWholeTableOutliveAnUpgrade() throws IOException {
        shop.delete("orders/jan.csv");
        manager.build(shop.model(
                "\"orders.store\"}",
                "\"orders.store\"}, \"freeze\": {\"then\": \"city\"}",
                "\"partitionBy\": \"day\",",
                ""));
        // Format 1 knew a file by its size and time alone.
        Path file = shop.folder.resolve("orders/feb.csv");
        byte[] stamps = Json.write(Map.of(
                file.toString(),
                Files.size(file) + "@" + Files.getLastModifiedTime(file).toMillis()));
        ModelState model = manager.model("sales");
        SegmentSource old = SegmentSource.whole(
                "",
                Fingerprints.of(
                        model.star().fact().source(),
                        Hashing.murmur3_128().hashBytes(stamps).toString()));
        ModelState upgraded = model.withSegments(
                List.of(SegmentCopies.withSource(model.segments().get(0), old)), model.distinctDictionaries());
        try (StoreHandle handle = StoreHandle.open(shop.store.toString())) {
            handle.catalog(Project.DEFAULT)
                    .commit(now -> new Project(now.name(), now.version(), List.of(upgraded), now.lookups()));
        }
        assertThat(manager.model("sales").segments().get(0).source()).isEqualTo(old);
        shop.write("stores.csv", "id,city,boss\n1,Bergen,Ann\n2,Rome,Bob\n");
        manager.build("sales");
        assertThat(shop.query("SELECT \"then\", city FROM orders JOIN stores ON store = id"))
                .isEqualTo("Oslo Bergen");
    }

    @Test
    void aLongBuildCommitsSegmentBySegmentAndGoesOnWhereItFailed() {
        shop.orders("mar", "2024-03-01,2,cy,8");
        Path model = monthly("");
        assertThatThrownBy(() -> shop.failingAtCommit(3).build(model)).hasMessage("stopped");
        assertThat(shop.query(TOTALS + " WHERE day < DATE '2024-03-01'")).isEqualTo("3 7 2");
        assertThat(Ranges.text(manager.build(model).read())).isEqualTo("[2024-03-01, 2024-04-01)");

        Instant began = Instant.now();
        assertThatThrownBy(() -> shop.failingAtCommit(2).refresh("sales", BuildOptions.CHANGES))
                .hasMessage("stopped");
        assertThat(shop.query(TOTALS)).isEqualTo("4 15 3");
        assertThat(manager.resuming(began)
                        .refresh("sales", BuildOptions.CHANGES)
                        .read())
                .hasSize(2);
        assertThat(shop.query(TOTALS)).isEqualTo("4 15 3");
    }

    @Test
    void noCommitShowsAMovedRowTwiceOrAGap() {
        shop.orders("old", "2023-11-01,1,cy,8", "2023-12-01,1,cy,16");
        manager.build(monthly(""), months(1, 3));
        shop.orders("jan", "2024-01-05,1,ann,1", "2024-01-31,2,bob,2", "2024-01-10,1,ann,4");
        shop.orders("feb", "2024-02-10,1,ann,0");
        List<String> seen = new ArrayList<>();
        shop.manager((step, fraction) -> {
                    if (step.equals("Committing")) {
                        seen.add(shop.query(TOTALS));
                    }
                })
                .build("sales");
        assertThat(seen).containsExactly("3 7 2", "5 23 3");
        assertThat(shop.query(TOTALS)).isEqualTo("6 31 3");
    }

    @Test
    void oldSegmentsAreMergedAndThenExpire() {
        shop.orders("ancient", "2022-06-01,1,old,1000");
        shop.orders("mar", "2024-03-01,2,cy,8");
        shop.orders("apr", "2024-04-01,2,cy,16");
        manager.build(monthly(
                "\"retention\": \"1 year\", \"autoMerge\": {\"sizes\": \"quarter\", \"keepRecent\": \"40 days\"}"));
        assertThat(shop.query(TOTALS)).isEqualTo("5 31 3");
        assertThat(ranges()).doesNotContain("[2024-01-01, 2024-04-01)");

        shop.orders("may", "2024-05-01,2,cy,32");
        manager.build("sales");
        assertThat(ranges()).endsWith("[2024-01-01, 2024-04-01), [2024-04-01, 2024-05-01), [2024-05-01, 2024-06-01)");

        shop.orders("typo", "2924-01-01,2,cy,0");
        shop.orders("next", "2025-03-01,2,ann,64");
        manager.build("sales");
        assertThat(shop.query(TOTALS)).isEqualTo("4 112 2");

        shop.orders("late", "2024-01-07,1,ann,128", "2020-01-01,1,ann,256");
        assertThat(manager.build(monthly("")).changed()).isFalse();
        manager.build("sales", months(1, 4));
        assertThat(shop.query(TOTALS)).isEqualTo("9 255 3");
    }

    @Test
    void aRefreshReachesEverySegmentAndDoublesNothing() {
        manager.build(monthly(""));
        manager.build("sales", months(1, 3));
        shop.write("stores.csv", "id,city,boss\n1,Bergen,Ann\n2,Rome,Bob\n");
        manager.refresh("sales", months(2, 3));
        assertThat(shop.query(BY_CITY)).isEqualTo("Bergen 5; Rome 2");
        assertThat(shop.query(TOTALS)).isEqualTo("3 7 2");
    }

    @Test
    void mergedDistinctIdsAreKeptAndBackedUpUntilTheirModelGoes() throws IOException {
        shop.orders(
                "more",
                IntStream.rangeClosed(3, 9)
                        .mapToObj(month -> "2024-0%s-01,1,b%s,1".formatted(month, 20 - month))
                        .toArray(String[]::new));
        shop.orders("feb", "2024-02-10,1,cy,4");
        manager.build(monthly(""));
        StoreMaintenance operations = new StoreMaintenance(shop.store.toString(), (step, fraction) -> {});
        operations.cleanUp(Duration.ZERO);
        assertThat(placePages()).isOne();
        String backup = shop.store + "-backup";
        operations.backUp(backup, null);
        assertThat(new StoreMaintenance(backup, operations.progress())
                        .check(Project.DEFAULT, null)
                        .faults())
                .isEmpty();
        shop.orders("oct", "2024-10-01,1,b12,1", "2024-10-01,1,ann,1", "2024-10-01,1,new,1");
        manager.build("sales");
        assertThat(shop.query(TOTALS)).isEqualTo("13 17 11");
        assertThat(shop.query("SELECT COUNT(DISTINCT buyer) FROM orders WHERE day >= DATE '2024-08-01'"))
                .isEqualTo("4");
        manager.dropModel("sales");
        operations.cleanUp(Duration.ZERO);
        assertThat(placePages()).isZero();
    }

    private long placePages() throws IOException {
        try (Stream<Path> blobs = Files.list(shop.store.resolve("blobs"))) {
            return blobs.filter(blob -> blob.getFileName().toString().startsWith("places-"))
                    .count();
        }
    }

    @Test
    void rowsThatANewFilterLeavesOutAreNotTakenForPurged() {
        manager.build(shop.model());
        shop.orders("jan", "2024-01-05,1,ann,1", "2024-01-31,2,bob,2", "2024-01-31,2,bob,8");
        manager.build(shop.model("\"fact\"", "\"filter\": \"qty > 1\", \"fact\""));
        assertThat(shop.query(TOTALS)).isEqualTo("3 14 2");
    }

    @Test
    void aFileThatVanishesBeforeItIsReadIsNotTakenAsBuilt() {
        Path model = monthly("");
        Path february = shop.folder.resolve("orders/feb.csv");
        shop.manager((step, fraction) -> {
                    if (step.equals("Starting Spark")) {
                        february.toFile().delete();
                    }
                })
                .build(model);
        shop.orders("feb", "2024-02-10,1,ann,4");
        manager.build("sales");
        assertThat(shop.query(TOTALS)).isEqualTo("3 7 2");
    }

    @Test
    void aSourceThatNeverStopsGrowingIsBuilt() {
        Path model = shop.model();
        List<String> rows = new ArrayList<>(List.of("2024-02-10,1,ann,4"));
        CubeManager overtaken = shop.manager((step, fraction) -> {
            if (step.equals("Starting Spark")) {
                rows.add("2024-02-10,1,ann,0");
                rows.add("2024-03-01,1,ann,0");
                shop.orders("feb", rows.toArray(String[]::new));
            }
        });
        overtaken.build(model);
        assertThat(ranges()).isEqualTo("[..., ...)");
        assertThat(shop.query(TOTALS)).isEqualTo("4 7 2");
        manager.build("sales");
        assertThat(shop.query(TOTALS)).isEqualTo((2 + rows.size()) + " 7 2");
    }

    @Test
    void droppingTheNewestSegmentDoesNotDropTheDaysToCome() {
        manager.build(shop.model());
        shop.orders("mar", "2024-03-01,2,cy,8");
        manager.build("sales");
        assertThat(manager.dropSegments("sales", months(3, 4).from(), null)).hasSize(1);
        shop.orders("apr", "2024-04-01,2,cy,16");
        assertThat(Ranges.text(manager.build("sales").read())).isEqualTo("[2024-03-02, ...)");
    }

    private Path monthly(String keys, String... edits) {
        List<String> all = new ArrayList<>(List.of(
                "\"partitionBy\": \"day\",",
                "\"partitionBy\": {\"column\": \"day\", \"segmentSize\": \"month\"},"
                        + (keys.isEmpty() ? "" : keys + ",")));
        all.addAll(List.of(edits));
        return shop.model(all.toArray(String[]::new));
    }

    private String ranges() {
        return Ranges.text(
                manager.model("sales").segments().stream().map(Segment::range).toList());
    }
}
