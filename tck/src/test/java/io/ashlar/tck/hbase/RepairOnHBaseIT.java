package io.ashlar.tck.hbase;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.reflect.Reflection;
import io.ashlar.manager.maintenance.StoreMaintenance;
import io.ashlar.storage.StoreHandle;
import io.ashlar.storage.catalog.Catalog;
import io.ashlar.storage.catalog.RootFile;
import io.ashlar.storage.maintenance.StoreCopy;
import io.ashlar.storage.metadata.Project;
import io.ashlar.storage.store.ChecksummedBlobs;
import io.ashlar.storage.store.Store;
import io.ashlar.testkit.StoredSamples;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RepairOnHBaseIT {
    private static final String SAMPLE = StoredSamples.STORE;

    @Test
    void swapsThatAreSentTwiceCountOnceAndDamageIsRepaired(@TempDir Path staging) {
        String url = SandboxHBase.shared().url("repaired") + SandboxHBase.NO_CACHE;
        StoreMaintenance operations = new StoreMaintenance(url, (step, fraction) -> {});
        try (StoreHandle sample = StoreHandle.open(SAMPLE);
                StoreHandle handle = StoreHandle.openOrCreate(url)) {
            Store store = handle.store();
            // As HBase's client does when the first reply is lost.
            Store resending = Reflection.newProxy(Store.class, (proxy, method, arguments) -> {
                if (method.getName().equals("replaceRoot")) {
                    method.invoke(store, arguments);
                }
                return method.invoke(store, arguments);
            });
            StoreCopy.copy(sample.store(), resending, staging.toUri().toString(), (step, fraction) -> {});
            Catalog catalog = new Catalog(resending, Project.DEFAULT);
            long version = catalog.current().version();
            catalog.fence();
            assertThat(catalog.current().version()).isEqualTo(version + 1);

            String root = RootFile.ofProject(store, Project.DEFAULT).name();
            byte[] whole = store.root(root).orElseThrow();
            store.replaceRoot(root, whole, flipped(whole));
            for (Store.Listed blob : store.blobs()) {
                if (blob.name().matches("(model|segment|lookup|ledger)-.*")) {
                    store.putBlob(blob.name(), flipped(store.blob(blob.name()).orElseThrow()));
                }
            }
            assertThat(new Catalog(store, Project.DEFAULT).current()).isEqualTo(catalog.current());
            assertThat(operations.check(Project.DEFAULT, null).repairs()).containsExactly(List.of("repair"));

            store.dropSpace(ChecksummedBlobs.space(Project.DEFAULT, null), () -> true);
            operations.repair(Project.DEFAULT, null, null);
            assertThat(operations.check(Project.DEFAULT, null).faults())
                    .singleElement()
                    .asString()
                    .startsWith("Lookup stores of sample");
            operations.repair(Project.DEFAULT, SAMPLE, null);
            assertThat(operations.check(Project.DEFAULT, null).faults()).isEmpty();
        }
    }

    private static byte[] flipped(byte[] bytes) {
        byte[] flipped = bytes.clone();
        flipped[bytes.length / 2] ^= 1;
        return flipped;
    }
}
