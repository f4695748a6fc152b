package io.ashlar.storage.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.reflect.Reflection;
import io.ashlar.schema.AshlarException;
import io.ashlar.storage.StoreHandle;
import io.ashlar.storage.metadata.LookupSnapshot;
import io.ashlar.storage.metadata.Project;
import io.ashlar.storage.store.ChecksummedBlobs;
import io.ashlar.storage.store.Store;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GarbageCollectorTest {
    @TempDir
    Path folder;

    @Test
    void whatWasDroppedGoesEvenIfNothingCanBeWritten() {
        try (StoreHandle handle = StoreHandle.openOrCreate(folder.toString())) {
            LookupSnapshot lookup = Snapshots.write(handle, "a", 1, Snapshots.text("x"));
            for (List<LookupSnapshot> lookups : List.of(List.of(lookup), List.<LookupSnapshot>of())) {
                handle.catalog("p").commit(old -> new Project("p", old.version(), List.of(), lookups));
            }
            Store full = Reflection.newProxy(Store.class, (proxy, method, arguments) -> {
                if (method.getName().equals("withReserve")) {
                    return ((Supplier<?>) arguments[0]).get();
                }
                if (method.getName().matches("putBlob|replaceRoot")) {
                    throw new AshlarException(AshlarException.Code.IO, "No space left on device.");
                }
                return method.invoke(handle.store(), arguments);
            });
            assertThat(new Catalog(full, "p").cleanUp(Duration.ZERO)).isPositive();
            assertThat(folder.resolve("parts")).isEmptyDirectory();
            // The root still names what is gone, which must trouble nobody.
            assertThat(handle.catalog("p").cleanUp(Duration.ofHours(1))).isZero();
        }
    }

    @Test
    void theLeaseOfAProcessThatHasEndedHoldsNothingBack() throws Exception {
        assumeTrue(Files.exists(Path.of("/proc/self/ns/pid")));
        Process ended = new ProcessBuilder("true").start();
        ended.waitFor();
        try (StoreHandle handle = StoreHandle.openOrCreate(folder.toString())) {
            String lease = "lease-" + System.currentTimeMillis() + "-x" + ProcessIdentity.SUFFIX;
            ChecksummedBlobs.put(handle.store(), lease.replaceFirst("\\d+$", String.valueOf(ended.pid())), new byte[0]);
            Snapshots.write(handle, "a", 1, Snapshots.text("x"));
            handle.catalog("p").cleanUp(Duration.ZERO);
            assertThat(handle.store().blobs()).isEmpty();
        }
    }
}
