package io.ashlar.manager.maintenance;

import static io.ashlar.manager.Shop.BY_CITY;
import static io.ashlar.manager.Shop.TOTALS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.io.MoreFiles;
import io.ashlar.manager.Shop;
import io.ashlar.manager.project.BuildOptions;
import io.ashlar.manager.project.Projects;
import io.ashlar.storage.StoreHandle;
import io.ashlar.storage.catalog.RootFile;
import io.ashlar.storage.metadata.Cuboid;
import io.ashlar.storage.metadata.ModelState;
import io.ashlar.storage.metadata.Project;
import io.ashlar.storage.metadata.Segment;
import io.ashlar.storage.metadata.StoredColumn;
import io.ashlar.storage.store.ChecksummedBlobs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StoreMaintenanceIT {
    private Shop shop;
    private StoreMaintenance operations;
    private String backup;

    @BeforeEach
    void build(@TempDir Path folder) {
        shop = new Shop(folder);
        shop.manager.build(shop.model());
        operations = new StoreMaintenance(shop.store.toString(), (step, fraction) -> {});
        backup = folder.resolve("backup").toString();
    }

    @Test
    void aCheckOrBackupKeepsItsDataThroughADropAndACleanUp() {
        StoreMaintenance overtaken = new StoreMaintenance(shop.store.toString(), (step, fraction) -> {
            if (!shop.manager.models().isEmpty()) {
                shop.manager.dropModel("sales");
                operations.cleanUp(Duration.ZERO);
            }
        });
        StoreMaintenance.Checked checked = overtaken.check(Project.DEFAULT, null);
        assertThat(checked.segments()).isPositive();
        assertThat(checked.faults()).isEmpty();

        shop.manager.build(shop.model());
        overtaken.backUp(backup, null);
        assertThat(new StoreMaintenance(backup, operations.progress())
                        .check(Project.DEFAULT, "sales")
                        .faults())
                .isEmpty();
    }

    @Test
    void aDamagedLookupIsReadAgain() throws IOException {
        damage("parts/l_.*");
        assertThat(shop.manager.build("sales").warnings())
                .singleElement()
                .asString()
                .contains("'stores' was damaged");
        assertThat(faults()).isEqualTo("[]");

        String cities = shop.manager.current().lookups().get(0).rows().columns().stream()
                .map(column -> ((StoredColumn.Coded) column).dictionary().id())
                .toList()
                .get(1);
        damage("blobs/(index-l_.*|" + cities + ")");
        shop.manager.refresh("sales", BuildOptions.CHANGES);
        assertThat(faults()).isEqualTo("[]");
        assertThat(shop.query(BY_CITY)).isEqualTo("Oslo 5; Rome 2");
    }

    @Test
    void cuboidsThatAreWholeButDisagreeAreFound() {
        Segment first = shop.manager.model("sales").segments().get(0);
        shop.orders("feb", "2024-02-10,1,ann,5");
        shop.manager.refresh("sales", BuildOptions.CHANGES);
        ModelState model = shop.manager.model("sales");
        Segment now = model.segments().get(0);
        List<Cuboid> both = List.of(first.cuboids().get(0), now.cuboids().get(0));
        Segment mixed = new Segment(
                "mixed",
                now.range(),
                now.rows(),
                now.columns(),
                now.raw(),
                both,
                now.lookupFingerprints(),
                now.source(),
                now.built());
        try (StoreHandle handle = StoreHandle.open(shop.store.toString())) {
            handle.catalog(Project.DEFAULT)
                    .commit(latest -> Projects.with(
                            latest,
                            List.of(new ModelState(model.live(), null, List.of(mixed), model.distinctDictionaries())),
                            List.of()));
        }
        assertThat(operations.check(Project.DEFAULT, "sales").faults())
                .singleElement()
                .asString()
                .contains("disagree on SUM(");
    }

    @Test
    void aRestoredStoreHasEveryRootAndGoesOnBuilding() throws IOException {
        try (StoreHandle handle = StoreHandle.open(shop.store.toString())) {
            new RootFile(handle.store(), "others").readOrCreate(Object.class, () -> Map.of("log", "log-1"));
            ChecksummedBlobs.put(handle.store(), "log-1", new byte[] {7});
        }
        operations.backUp(backup, null);
        assertThatThrownBy(() -> operations.restore(backup, null)).hasMessageContaining("is not empty");
        MoreFiles.deleteRecursively(shop.store);
        operations.restore(backup, null);
        try (StoreHandle handle = StoreHandle.open(shop.store.toString())) {
            assertThat(handle.store().root("others")).isPresent();
            assertThat(ChecksummedBlobs.get(handle.store(), "log-1").get()).isEqualTo((byte) 7);
        }
        shop.orders("mar", "2024-03-01,2,ann,8");
        assertThat(shop.manager.build("sales").read()).hasSize(1);
        assertThat(shop.query(TOTALS)).isEqualTo("4 15 2");

        Files.writeString(Path.of(backup, "ashlar-store.json"), "{\"format\":3}");
        assertThatThrownBy(() -> operations.restore(backup, null))
                .hasMessageContainingAll("ashlar-store.json", "format 3", "reads format 2");
    }

    @Test
    void aDisabledModelAnswersNothingUntilItIsEnabled() {
        shop.manager.setEnabled("SALES", null, false);
        shop.manager.build(
                shop.model("\"cubes\": [", "\"cubes\": [{\"name\": \"other\", \"dimensions\": [\"day\"]}, "));
        assertThatThrownBy(() -> shop.query(TOTALS)).hasMessageContaining("is disabled");
        shop.manager.setEnabled("sales", null, true);
        assertThat(shop.explain(BY_CITY)).contains("CuboidScan");
        shop.manager.setEnabled("sales", "sales_cube", false);
        assertThat(shop.explain(BY_CITY)).contains("RawScan");
        assertThat(shop.query(BY_CITY)).isEqualTo("Oslo 5; Rome 2");
    }

    private void damage(String paths) throws IOException {
        try (Stream<Path> all = Files.walk(shop.store)) {
            for (Path file : all.filter(Files::isRegularFile).toList()) {
                if (shop.store.relativize(file).toString().matches(paths)) {
                    byte[] bytes = Files.readAllBytes(file);
                    bytes[bytes.length - 3] ^= 1;
                    Files.write(file, bytes);
                }
            }
        }
        assertThat(faults()).contains("is damaged");
    }

    private String faults() {
        try {
            return operations.check(Project.DEFAULT, null).faults().toString();
        } catch (RuntimeException e) {
            return e.getMessage();
        }
    }
}
