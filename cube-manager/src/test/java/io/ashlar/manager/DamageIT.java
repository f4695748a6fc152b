package io.ashlar.manager;

import static io.ashlar.manager.Shop.BY_CITY;
import static io.ashlar.manager.Shop.TOTALS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import com.google.common.collect.MoreCollectors;
import io.ashlar.builder.api.StreamWindowFile;
import io.ashlar.manager.jobs.JobService;
import io.ashlar.manager.jobs.model.JobRequest;
import io.ashlar.manager.jobs.scheduler.ZooKeeperNamespace;
import io.ashlar.manager.maintenance.StoreMaintenance;
import io.ashlar.manager.project.BuildOptions;
import io.ashlar.manager.project.Units;
import io.ashlar.manager.settings.GlobalSettings;
import io.ashlar.schema.AshlarException;
import io.ashlar.schema.expr.Values;
import io.ashlar.storage.StoreHandle;
import io.ashlar.storage.catalog.ManifestReference;
import io.ashlar.storage.catalog.RootFile;
import io.ashlar.storage.maintenance.StoreCopy;
import io.ashlar.storage.metadata.Cuboid;
import io.ashlar.storage.metadata.EventRange;
import io.ashlar.storage.metadata.ModelState;
import io.ashlar.storage.metadata.Project;
import io.ashlar.storage.metadata.Segment;
import io.ashlar.storage.store.ChecksummedBlobs;
import io.ashlar.storage.store.EnvironmentVariables;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Vector;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Spoils what is stored, and then does what {@code check} says. */
class DamageIT {
    private static final String MONTHS = "{\"column\": \"day\", \"segmentSize\": \"month\"},";
    private static final String OTHER = "SELECT COUNT(*), SUM(n) FROM other";

    private static final List<String> SERVERS_ROOTS =
            List.of("accounts", "saved-default", "use-default", "stream-1", "stream-key");

    @TempDir
    Path folder;

    private Shop shop;

    @BeforeEach
    void open() {
        shop = new Shop(folder);
    }

    /** Every file is spoilt and checked, but of the segments' manifests and indexes only the first. Repairs are run once for each kind of file and of advice. */
    @Test
    void aFlippedBitInEachKindOfObject() throws IOException {
        buildEveryKind();
        Set<String> kinds = new TreeSet<>();
        Set<String> repaired = new HashSet<>();
        for (Path file : files(shop)) {
            if (kind(file).matches(".*(segment|index-m)") && kinds.contains(kind(file))) {
                continue;
            }
            byte[] whole = Files.readAllBytes(shop.store.resolve(file));
            flip(shop, file);
            StoreMaintenance.Checked checked = check(shop);
            assertThat(checked.repairs()).as("the advice on %s", file).isNotEmpty();
            String faults = file + ": " + checked.faults();
            if (!faults.contains("Model other")) {
                kinds.add(kind(file));
                if (repaired.add(kind(file)
                        + (faults.contains("rollback") ? " of a rollback" : "")
                        + checked.repairs().toString().replaceAll("\\d", ""))) {
                    Shop copy = shop.copy();
                    // A backup reads every root and every copy in the same way.
                    if (!kind(file).matches(".*/copy-.*|.*/(accounts|saved|stream|use|zookeeper).*")) {
                        backUp(copy);
                    }
                    repair(copy);
                    assertThat(List.of(copy.query(TOTALS), copy.query(BY_CITY), copy.query(OTHER)))
                            .as(faults)
                            .containsExactly("9 511 9", "Oslo 341; Rome 170", "2 77");
                }
                assertThat(shop.query(OTHER)).as(faults).isEqualTo("2 77");
                assertRightOrDamaged(shop, TOTALS, "9 511 9");
                assertRightOrDamaged(shop, BY_CITY, "Oslo 341; Rome 170");
                if (!faults.contains("[2024-01-01") && !faults.contains("Lookup")) {
                    assertThat(shop.query(TOTALS + " WHERE day < DATE '2024-02-01'"))
                            .as(faults)
                            .isEqualTo("1 1 1");
                }
            }
            Files.write(shop.store.resolve(file), whole);
        }
        assertThat(repaired)
                .contains("blobs/ledger of a rollback[[repair]]", "blobs/copy-ledger of a rollback[[repair]]");
        assertDeletedRootsAreFoundAndRestored();
        lose(shop, rollbackOnly());
        repair(shop);
        assertThat(shop.query(TOTALS)).isEqualTo("9 511 9");
        assertThat(kinds)
                .containsExactlyInAnyOrder(
                        "ashlar-store.json",
                        "roots/project",
                        "roots/jobs",
                        "roots/accounts",
                        "roots/queries",
                        "roots/use",
                        "roots/saved",
                        "roots/stream",
                        "roots/stream-key",
                        "roots/zookeeper",
                        "roots/copy-saved",
                        "roots/copy-stream",
                        "roots/copy-stream-key",
                        "roots/copy-zookeeper",
                        "blobs/saved",
                        "blobs/stream",
                        "blobs/stream-key",
                        "blobs/zookeeper",
                        "roots/copy-project",
                        "roots/copy-jobs",
                        "roots/copy-accounts",
                        "blobs/project",
                        "blobs/jobs",
                        "blobs/accounts",
                        "blobs/model",
                        "blobs/segment",
                        "blobs/lookup",
                        "blobs/ledger",
                        "blobs/kept",
                        "blobs/restore",
                        "blobs/copy-model",
                        "blobs/copy-segment",
                        "blobs/copy-lookup",
                        "blobs/copy-ledger",
                        "blobs/copy-kept",
                        "blobs/copy-restore",
                        "blobs/job",
                        "blobs/values",
                        "blobs/integers",
                        "blobs/padded",
                        "blobs/pages",
                        "blobs/places",
                        "blobs/index-m",
                        "blobs/index-l",
                        "parts/m",
                        "parts/l");
    }

    @Test
    void aLostSegmentStopsOnlyItsRangeAndNoBuildHidesIt() throws IOException {
        shop.orders("mar", "2024-03-01,2,cy,8");
        shop.orders("none", ",1,dee,16");
        shop.manager.build(shop.model("\"day\",\n", MONTHS));
        Shop whole = shop.copy();
        String february = manifest(1);
        for (int lost = 0; lost < 4; lost++) {
            Shop copy = whole.copy();
            lose(copy, manifest(lost));
            List<String> filters = List.of(
                    "day < DATE '2024-02-01'", "day = DATE '2024-02-10'", "day = DATE '2024-03-01'", "day IS NULL");
            List<String> answers = List.of("2 3 2", "1 4 1", "1 8 1", "1 16 1");
            for (int i = 0; i < 4; i++) {
                String sql = TOTALS + " WHERE " + filters.get(i);
                if (i == lost) {
                    assertDamaged(() -> copy.query(sql));
                } else {
                    assertThat(copy.query(sql)).isEqualTo(answers.get(i));
                }
            }
            assertThat(backUp(copy).leftOut()).hasSize(1);
            repair(copy);
            assertThat(copy.query(TOTALS)).isEqualTo("5 31 4");
        }

        lose(shop, february);
        shop.orders("apr", "2024-04-01,2,eve,32");
        shop.write("stores.csv", "id,city,boss\n1,Bern,Ann\n2,Rome,Bob\n");
        assertThat(shop.manager.build("sales").warnings())
                .singleElement()
                .asString()
                .contains("[2024-02-01, 2024-03-01), whose manifest is lost");
        shop.manager.merge("sales", BuildOptions.CHANGES);
        assertDamaged(() -> shop.manager.build(shop.model("\"day\",\n", MONTHS + "\"filter\": \"qty > 4\",")));
        assertDamaged(() -> shop.query(TOTALS));
        assertThat(shop.query(TOTALS + " WHERE day >= DATE '2024-03-01'")).isEqualTo("2 40 2");

        Shop dropping = shop.copy();
        assertThatThrownBy(() -> dropping.manager.dropSegments("sales", time("2024-02-01"), time("2024-02-15")))
                .hasMessageContaining("dropped whole");
        dropping.manager.dropSegments("sales", time("2024-02-01"), time("2024-03-01"));
        assertThat(check(dropping).faults()).isEmpty();

        operations(shop).repair(Project.DEFAULT, whole.store.toString(), null);
        assertThat(shop.query(TOTALS)).isEqualTo("6 63 5");
        assertThat(shop.query(BY_CITY)).isEqualTo("Bern 21; Rome 42");
    }

    @Test
    void sealedRowsThatTheSourceLacksOutliveWhatCanBeMadeAgain() throws IOException {
        buildAndPurgeJanuary();
        Segment january = shop.manager.model("sales").segments().get(0);
        for (Path file : List.of(part(january.cuboids().get(0)), ids())) {
            Shop copy = shop.copy();
            flip(copy, file);
            repair(copy);
            assertThat(copy.query(TOTALS)).isEqualTo("5 31 4");
            assertThat(copy.query(BY_CITY)).isEqualTo("Oslo 21; Rome 10");
        }

        Shop raw = shop.copy();
        flip(raw, part(january.raw()));
        assertThatThrownBy(() -> repair(raw)).hasMessageContaining("They are sealed");
        raw.manager.dropSegments("sales", null, time("2024-02-01"));
        assertThat(check(raw).faults()).isEmpty();

        lose(shop, manifest(0));
        shop.manager.build("sales");
        assertThatThrownBy(() -> shop.manager.refresh("sales", BuildOptions.CHANGES))
                .hasMessageContaining("--accept-deletes");
        assertThat(check(shop).faults().toString()).contains("Without a backup, the sealed rows");
        repair(shop);
        assertThat(shop.query(TOTALS)).isEqualTo("3 28 3");
    }

    @Test
    void withoutRawRowsIdsAreMadeFromTheSource() throws IOException {
        shop.orders("jan", "2024-01-05,1,ann,1", "2024-01-05,1,bob,2");
        shop.orders("feb", "2024-02-10,1,ann,4", "2024-02-10,1,cy,8", "2024-02-10,1,dee,16");
        shop.manager.build(shop.model(
                "\"day\",\n", MONTHS.replace("month", "day") + "\"sourceKeeps\": \"10 days\", \"rawRows\": false,"));
        flip(shop, ids());
        assertThatThrownBy(() -> shop.manager.refresh("sales", BuildOptions.CHANGES))
                .hasMessageContaining("has no raw rows");
        repair(shop);
        assertThat(shop.query(TOTALS)).isEqualTo("5 31 4");
    }

    @Test
    void aLostLedgerUnsealsNoDayAndBringsBackNoDroppedRange() throws IOException {
        shop.orders("dec", "2023-12-24,1,old,64");
        buildAndPurgeJanuary();
        shop.manager.dropSegments("sales", null, time("2024-01-01"));
        // Only the ledger now tells that January is sealed.
        shop.manager.build(shop.model("\"day\",\n", MONTHS + "\"sourceKeeps\": \"all\","));
        shop.manager.build(shop.returns());
        lose(shop, manifest(shop, use -> use.file().name().startsWith("ledger") && "sales".equals(use.model())));

        assertDamaged(() -> shop.query(TOTALS));
        assertDamaged(() -> shop.manager.build("sales"));
        assertDamaged(() -> shop.manager.merge("sales", BuildOptions.CHANGES));
        assertDamaged(() -> shop.manager.dropSegments("sales", time("2024-03-01"), null));
        shop.write("stores.csv", "id,city,boss\n1,Bern,Ann\n2,Rome,Bob\n");
        assertThat(shop.manager.build("returns").warnings().toString()).contains("'sales' shares a lookup");
        assertThat(backUp(shop).leftOut()).hasSize(1);

        repair(shop);
        shop.orders("apr", "2024-04-01,2,bob,32");
        assertThat(shop.manager.build("sales").warnings().toString())
                .contains("Kept 2 rows of sealed days", "1 row in ranges that were dropped");
        assertThat(shop.query(TOTALS)).isEqualTo("6 63 4");
        assertThat(shop.query(BY_CITY)).isEqualTo("Bern 21; Rome 42");
    }

    @Test
    void aLostLookupOrDefinition() throws IOException {
        shop.manager.build(shop.model());
        buildOther();
        lose(shop, manifest(shop, use -> use.file().name().startsWith("lookup")));
        assertThat(shop.query(OTHER)).isEqualTo("2 77");
        repair(shop);
        assertThat(shop.query(BY_CITY)).isEqualTo("Oslo 5; Rome 2");

        lose(shop, manifest(shop, use -> use.file().name().startsWith("model") && "sales".equals(use.model())));
        assertDamaged(() -> shop.manager.build("sales"));
        assertThat(backUp(shop).leftOut()).hasSize(1);
        repair(shop);
        assertThat(shop.query(OTHER)).isEqualTo("2 77");
        shop.manager.build(shop.model());
        assertThat(shop.query(BY_CITY)).isEqualTo("Oslo 5; Rome 2");
    }

    @Test
    void streamedSegmentsAreMadeAgainFromTheirRawRows() throws IOException {
        shop.manager.build(shop.model(
                "\"cubes\"",
                "\"stream\": {\"kafka\": \"127.0.0.1:1\", \"topic\": \"t\", \"disjoint\": true}, \"cubes\""));
        addEvents(0, "ann", "cy");
        Segment last = addEvents(2, "bob", "dee");
        for (Path file : List.of(part(last.cuboids().get(0)), ids())) {
            Shop copy = shop.copy();
            flip(copy, file);
            repair(copy);
            assertThat(copy.manager.model("sales").distinctDictionaries().get(0).size())
                    .isEqualTo(4);
            assertThat(Units.rows(copy.manager.model("sales").segments())).isEqualTo(7);
        }
    }

    private void assertDeletedRootsAreFoundAndRestored() throws IOException {
        for (String root : List.of("accounts", "jobs", "jobs-" + ChecksummedBlobs.label(Project.DEFAULT))) {
            Path file = shop.store.resolve("roots/" + root + ".json");
            byte[] whole = Files.readAllBytes(file);
            Files.delete(file);
            assertThat(check(shop).faults()).singleElement().asString().contains("'" + root + "'", "it is missing");
            repair(shop);
            assertThat(file).hasBinaryContent(whole);
        }
    }

    private void buildEveryKind() throws IOException {
        shop.delete("orders/jan.csv", "orders/feb.csv");
        // Eight runs of ids are merged, and two long values make a dictionary of two pages.
        for (int month = 1; month <= 8; month++) {
            writeMonth(month);
        }
        shop.write(
                "stores.csv",
                "id,city,boss\n1,Oslo,%s\n2,Rome,%s\n".formatted("A".repeat(140_000), "B".repeat(140_000)));
        shop.manager.build(shop.model(
                "\"day\",\n", MONTHS + "\"sourceKeeps\": \"100 days\",",
                "\"city\"],",
                        "\"city\", {\"column\": \"code\", \"encoding\": \"int\"}, {\"column\": \"tag\", \"encoding\": \"fixed_length\"}],",
                "\"source\": {\"path\": \"orders\"}",
                        "\"source\": {\"path\": \"orders\"}, \"columns\": {\"code\": \"VARCHAR\"}"));
        buildOther();
        writeMonth(9);
        shop.manager.build("sales");
        writeMonth(10);
        assertThatThrownBy(() ->
                        shop.failingAtCommit(1).keepingWorkOf("sales", "night").build("sales"))
                .hasMessage("stopped");
        shop.delete("orders/10.csv");
        try (JobService jobs = JobService.open(
                        shop.store.toString(), new GlobalSettings(Map.of(), new EnvironmentVariables(Map.of())));
                StoreHandle handle = StoreHandle.open(shop.store.toString())) {
            for (int i = 0; i < 2; i++) {
                jobs.run(
                        new JobRequest(Project.DEFAULT, "other", JobRequest.Kind.BUILD, null, null, "ann"),
                        (step, fraction) -> {},
                        CubeManager::models);
            }
            ZooKeeperNamespace.of(jobs);
            // The server and the receivers keep these. What a root holds makes no difference to its damage.
            for (String root : SERVERS_ROOTS) {
                new RootFile(handle.store(), root).readOrCreate(Object.class, () -> Map.of("projects", Map.of()));
            }
        }
        shop.query(BY_CITY);
    }

    private void writeMonth(int month) {
        shop.write(
                "orders/%s.csv".formatted(month),
                "day,store,buyer,qty,code,tag\n2024-%02d-05,%s,b%s,%s,7,x\n"
                        .formatted(month, 2 - month % 2, month, 1 << (month - 1)));
    }

    private void buildOther() {
        shop.write("other.csv", "n\n33\n44\n");
        shop.manager.build(shop.write("other.json", """
                {"name": "other", "tables": [{"name": "other", "source": "other.csv"}], "fact": "other"}"""));
    }

    /** The ids of February's new buyers are a blob that no segment shares. */
    private void buildAndPurgeJanuary() throws IOException {
        shop.orders("feb", "2024-02-10,1,ann,4", "2024-02-11,2,cy,8");
        shop.orders("mar", "2024-03-01,1,dee,16");
        shop.manager.build(shop.model("\"day\",\n", MONTHS + "\"sourceKeeps\": \"25 days\","));
        shop.delete("orders/jan.csv");
    }

    private Segment addEvents(long offset, String... buyers) throws IOException {
        ModelState model = shop.manager.model("sales");
        Path file = folder.resolve("window" + offset);
        Map<String, String> row = Map.of("day", "2024-03-01", "store", "1", "qty", "8");
        try (OutputStream out = Files.newOutputStream(file)) {
            StreamWindowFile window = new StreamWindowFile(out);
            window.add(new Batch(
                    buyers.length,
                    model.star().factColumns().stream()
                            .map(column -> Vector.of(
                                    column.type(),
                                    Stream.of(buyers)
                                            .map(buyer ->
                                                    Values.parse(row.getOrDefault(column.name(), buyer), column.type()))
                                            .toList()))
                            .toList()));
            window.finish();
        }
        EventRange events = new EventRange(
                EventRange.of(model.segments()).orElseThrow().stream(),
                Map.of(0, new EventRange.Run(offset, offset + buyers.length)),
                time("2024-03-01"),
                time("2024-03-01"));
        return shop.manager.addWindow(model.star(), events, List.of(file.toUri().toString()));
    }

    /** Runs the commands that {@code check} gives, after which it must find nothing. */
    private static void repair(Shop shop) {
        StoreMaintenance.Checked checked = check(shop);
        assertThat(checked.repairs()).as("the advice on %s", checked.faults()).isNotEmpty();
        for (List<String> words : checked.repairs()) {
            Function<String, LocalDateTime> option =
                    name -> words.contains(name) ? time(words.get(words.indexOf(name) + 1)) : null;
            BuildOptions options = new BuildOptions(
                    option.apply("--from"), option.apply("--to"), false, words.contains("--accept-deletes"));
            switch (String.join(" ", Iterables.limit(words, 2))) {
                case "repair" -> operations(shop).repair(Project.DEFAULT, null, null);
                case "build sales" -> shop.manager.build("sales");
                case "segments refresh" -> shop.manager.refresh(words.get(2), options);
                case "models drop" -> shop.manager.dropModel(words.get(2));
                default -> throw new AssertionError(words + " for " + checked.faults());
            }
        }
        assertThat(check(shop).faults())
                .as("after %s for %s", checked.repairs(), checked.faults())
                .isEmpty();
    }

    private StoreCopy.Copied backUp(Shop damaged) throws IOException {
        return operations(damaged)
                .backUp(Files.createTempDirectory(folder, "backup").toString(), null);
    }

    private static StoreMaintenance operations(Shop shop) {
        return new StoreMaintenance(shop.store.toString(), (step, fraction) -> {});
    }

    private static StoreMaintenance.Checked check(Shop shop) {
        return operations(shop).check(Project.DEFAULT, null);
    }

    private static void assertRightOrDamaged(Shop shop, String sql, String right) {
        try {
            assertThat(shop.query(sql)).isEqualTo(right);
        } catch (AshlarException e) {
            assertThat(e.code()).as(e.getMessage()).isEqualTo(AshlarException.Code.DAMAGED);
        }
    }

    private static void assertDamaged(Runnable call) {
        assertThatThrownBy(call::run)
                .isInstanceOfSatisfying(
                        AshlarException.class,
                        e -> assertThat(e.code()).as(e.getMessage()).isEqualTo(AshlarException.Code.DAMAGED));
    }

    /** But for the manifests that neither the project nor a rollback needs. */
    private static List<Path> files(Shop shop) throws IOException {
        try (Stream<Path> all = Files.walk(shop.store);
                StoreHandle handle = StoreHandle.open(shop.store.toString())) {
            List<String> used = ManifestReference.of(handle.store(), Project.DEFAULT).stream()
                    .map(use -> use.file().name())
                    .toList();
            return all.filter(Files::isRegularFile)
                    .map(shop.store::relativize)
                    .filter(file -> used.stream().anyMatch(file.toString()::endsWith)
                            || !file.toString().matches("blobs/(copy-)?(ledger|segment|lookup)-.*|.*\\.(reserve|lock)"))
                    .sorted()
                    .toList();
        }
    }

    private static String kind(Path file) {
        return file.toString().replaceFirst("^(\\w+/(copy-|index-)?[a-z]+(-key)?).*", "$1");
    }

    private String manifest(int segment) {
        String id = shop.manager.model("sales").segments().get(segment).id();
        return manifest(
                shop,
                use -> use.content().orElseThrow() instanceof Segment found
                        && found.id().equals(id));
    }

    private static String manifest(Shop shop, Predicate<ManifestReference> wanted) {
        try (StoreHandle handle = StoreHandle.open(shop.store.toString())) {
            return ManifestReference.of(handle.store(), Project.DEFAULT).stream()
                    .filter(use -> !use.isForRollback() && wanted.test(use))
                    .collect(MoreCollectors.onlyElement())
                    .file()
                    .name();
        }
    }

    private String rollbackOnly() {
        try (StoreHandle handle = StoreHandle.open(shop.store.toString())) {
            return ManifestReference.of(handle.store(), Project.DEFAULT).stream()
                    .filter(use -> use.isForRollback() && use.file().name().startsWith("ledger"))
                    .findFirst()
                    .orElseThrow()
                    .file()
                    .name();
        }
    }

    /** The second run of ids. */
    private Path ids() {
        return Path.of(
                "blobs",
                shop.manager
                        .model("sales")
                        .distinctDictionaries()
                        .get(0)
                        .runs()
                        .get(1)
                        .id());
    }

    private static Path part(Cuboid cuboid) {
        return Path.of(
                "parts", cuboid.parts().get(0).space(), cuboid.parts().get(0).id());
    }

    private static void lose(Shop shop, String manifest) throws IOException {
        flip(shop, Path.of("blobs", manifest));
        Files.delete(shop.store.resolve("blobs/copy-" + manifest));
    }

    private static void flip(Shop shop, Path file) throws IOException {
        byte[] bytes = Files.readAllBytes(shop.store.resolve(file));
        bytes[bytes.length / 2 - 1] ^= 1;
        Files.write(shop.store.resolve(file), bytes);
    }

    private static LocalDateTime time(String day) {
        return LocalDate.parse(day).atStartOfDay();
    }
}
