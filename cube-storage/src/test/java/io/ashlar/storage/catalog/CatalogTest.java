package io.ashlar.storage.catalog;

import static io.ashlar.storage.catalog.Snapshots.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.reflect.Reflection;
import io.ashlar.schema.AshlarException;
import io.ashlar.schema.Json;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.schema.star.CuboidDemand;
import io.ashlar.storage.StoreHandle;
import io.ashlar.storage.control.MemoryCache;
import io.ashlar.storage.dictionary.Dictionaries;
import io.ashlar.storage.local.LocalStoreProvider;
import io.ashlar.storage.metadata.DictionaryRef;
import io.ashlar.storage.metadata.JobCheckpoint;
import io.ashlar.storage.metadata.LookupSnapshot;
import io.ashlar.storage.metadata.Part;
import io.ashlar.storage.metadata.Project;
import io.ashlar.storage.metadata.SegmentSource;
import io.ashlar.storage.metadata.StoredColumn;
import io.ashlar.storage.store.BlockIndex;
import io.ashlar.storage.store.ChecksummedBlobs;
import io.ashlar.storage.store.Store;
import io.ashlar.storage.vector.Cursor;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CatalogTest {
    private static final Duration HOUR = Duration.ofHours(1);

    @TempDir
    Path folder;

    private StoreHandle handle;
    private Catalog catalog;

    @BeforeEach
    void open() {
        handle = StoreHandle.openOrCreate(folder.toString());
        catalog = handle.catalog("default");
    }

    @AfterEach
    void close() {
        handle.close();
    }

    private LookupSnapshot table(String name, String... values) {
        return Snapshots.write(handle, name, 1, text(values));
    }

    private static UnaryOperator<Project> holding(LookupSnapshot... lookups) {
        return project -> new Project(project.name(), project.version(), List.of(), List.of(lookups));
    }

    private static UnaryOperator<Project> adding(LookupSnapshot lookup) {
        return project -> holding(Stream.concat(project.lookups().stream(), Stream.of(lookup))
                        .toArray(LookupSnapshot[]::new))
                .apply(project);
    }

    /** Reads a snapshot with nothing cached. */
    private List<Object> stored(LookupSnapshot lookup) {
        Store store = new LocalStoreProvider().open(folder.toString());
        Part part = lookup.rows().raw().parts().get(0);
        int rows = store.read(part, BlockIndex.read(store, part), new int[1], new BitSet())
                .next()
                .rows();
        DictionaryRef ref = ((StoredColumn.Coded) lookup.rows().columns().get(0)).dictionary();
        return Dictionaries.open(store, new MemoryCache(1), ref).values(0, rows).toList();
    }

    private List<Path> files() throws IOException {
        try (Stream<Path> all = Files.walk(folder)) {
            return all.filter(Files::isRegularFile).toList();
        }
    }

    private void ageEverything() throws IOException {
        for (Path file : files()) {
            Files.setLastModifiedTime(file, FileTime.from(Instant.now().minus(Duration.ofDays(1))));
        }
    }

    @Test
    void anotherReaderSeesACommitAsSoonAsItReturns() {
        Catalog reader = new Catalog(handle.store(), "default");
        assertThat(reader.current().version()).isZero();
        LookupSnapshot first = table("a", "x");
        catalog.commit(change -> {
            assertThat(reader.current().lookups()).isEmpty();
            return adding(first).apply(change);
        });
        Project one = reader.current();
        assertThat(one).isEqualTo(new Project("default", 1, List.of(), List.of(first)));
        catalog.commit(adding(table("b", "y")));
        assertThat(reader.current().version()).isEqualTo(2);
        assertThat(reader.current().lookups().get(0)).isSameAs(one.lookups().get(0));
    }

    @Test
    void racingCommitsAllLand() {
        List<CompletableFuture<Project>> commits = IntStream.range(0, 8)
                .mapToObj(i -> CompletableFuture.supplyAsync(
                        () -> new Catalog(handle.store(), "default").commit(adding(table("t" + i, "x"))),
                        task -> new Thread(task).start()))
                .toList();
        commits.forEach(CompletableFuture::join);
        assertThat(catalog.current().version()).isEqualTo(8);
        assertThat(catalog.current().lookups()).hasSize(8);
    }

    @Test
    void cleanUpSparesWhatIsReferredToOrLatelyReplaced() throws IOException {
        LookupSnapshot replaced = table("a", "old");
        LookupSnapshot shared = table("a", "shared");
        LookupSnapshot elsewhere = table("a", "shared");
        LookupSnapshot abandoned = table("a", "abandoned");
        catalog.commit(holding(replaced, shared));
        handle.catalog("Default").commit(holding(elsewhere));
        ageEverything();
        Project emptied = catalog.commit(holding());

        catalog.cleanUp(HOUR);
        assertThat(stored(replaced)).containsExactly("old");
        assertThatThrownBy(() -> stored(abandoned)).hasMessageContaining("missing");

        catalog.cleanUp(Duration.ZERO);
        assertThatThrownBy(() -> stored(replaced)).hasMessageContaining("missing");
        assertThat(stored(elsewhere)).containsExactly("shared");
        assertThat(catalog.commit(UnaryOperator.identity())).isSameAs(emptied);

        handle.catalog("Default").commit(holding());
        catalog.cleanUp(Duration.ZERO);
        assertThat(files())
                .allMatch(file -> file.getFileName().toString().matches("(ashlar-store|(copy-)?project-).*"));
    }

    @Test
    void cleanUpSparesWhatARunningBuildWroteOrReused() throws IOException {
        table("a", "reused");
        ageEverything();
        LookupSnapshot written;
        try (Lease lease = catalog.lease()) {
            written = table("a", "reused");
            handle.catalog("other").cleanUp(Duration.ZERO);
            lease.check();
            assertThat(stored(written)).containsExactly("reused");
        }
        catalog.cleanUp(Duration.ZERO);
        assertThat(handle.store().blobs()).isEmpty();
    }

    @Test
    void aReaderGetsALeaseOnlyOnceItIsSlowAndOnlyForADay() throws IOException {
        LookupSnapshot old = table("a", "old");
        catalog.commit(holding(old));
        ageEverything();
        ActiveReaders readers = catalog.readers();
        Cursor<String> open = readers.reading(catalog.current(), () -> Cursor.of(List.of("row")));
        readers.look(Instant.now());
        assertThat(leases()).isZero();

        catalog.commit(holding(table("a", "new")));
        readers.look(Instant.now().plus(HOUR));
        catalog.cleanUp(Duration.ZERO);
        assertThat(stored(old)).containsExactly("old");
        open.close();
        assertThat(leases()).isZero();

        readers.hold();
        readers.look(Instant.now().plus(HOUR));
        assertThat(leases()).isOne();
        readers.look(Instant.now().plus(Duration.ofDays(2)));
        assertThat(leases()).isZero();
    }

    @Test
    void aReaderThatCannotWriteGoesOnAndHearsIfItsDataIsGone() {
        LookupSnapshot old = table("a", "old");
        Project version = catalog.commit(holding(old));
        Store readOnly = Reflection.newProxy(Store.class, (proxy, method, arguments) -> {
            if (method.getName().equals("putBlob")) {
                throw new AshlarException(AshlarException.Code.IO, "Permission denied.");
            }
            return method.invoke(handle.store(), arguments);
        });
        Catalog client = new Catalog(readOnly, "default");
        assertThat(client.leaseIfWritable()).isNull();
        ActiveReaders readers = client.readers();
        Cursor<List<Object>> rows = readers.reading(version, () -> () -> stored(old));
        readers.look(Instant.now().plus(HOUR));
        catalog.commit(holding());
        assertThat(rows.next()).containsExactly("old");

        catalog.cleanUp(Duration.ZERO);
        assertThatThrownBy(rows::next).hasMessageContaining("Run it again").hasMessageNotContaining("backup");
        rows.close();
    }

    @Test
    void keptWorkThatWasFoundUnderALeaseOutlastsItsRelease() throws IOException {
        LookupSnapshot kept = table("a", "kept");
        catalog.checkpoints().put(new JobCheckpoint("m", "1", List.of(kept), Map.of()));
        ageEverything();
        catalog.cleanUp(HOUR);
        try (Lease lease = catalog.lease()) {
            assertThat(catalog.checkpoints().find("2")).isEmpty();
            assertThat(catalog.checkpoints().find("1")).isPresent();
            catalog.checkpoints().put(new JobCheckpoint("M", "2", List.of(), Map.of()));
            assertThat(catalog.checkpoints().find("1")).isEmpty();
            catalog.cleanUp(Duration.ZERO);
            lease.check();
            assertThat(stored(kept)).containsExactly("kept");
        }
        catalog.cleanUp(Duration.ZERO);
        assertThat(handle.store().blobs()).allMatch(blob -> blob.name().startsWith("project-"));
    }

    private long leases() {
        return handle.store().blobs().stream()
                .filter(blob -> blob.name().startsWith("lease-"))
                .count();
    }

    @Test
    void aDeadBuildsLeaseLapses() throws IOException {
        try (Lease lease = catalog.lease()) {
            lease.check();
            table("a", "x");
            ageEverything();
            catalog.cleanUp(HOUR);
            assertThat(handle.store().blobs()).isEmpty();
        }
    }

    @Test
    void damageToDataIsReportedByName() throws IOException {
        catalog.commit(holding(table("a", "x", "y")));
        Runnable readAll = () -> stored(
                new Catalog(handle.store(), "default").current().lookups().get(0));
        List<Path> needed = files().stream()
                .filter(file -> file.toString().matches(".*(parts|blobs.(index|values)).*"))
                .toList();
        assertThat(needed).hasSize(3);
        for (Path file : needed) {
            byte[] whole = Files.readAllBytes(file);
            byte[] flipped = whole.clone();
            flipped[whole.length / 2] ^= 1;
            for (byte[] damaged : Arrays.asList(flipped, Arrays.copyOf(whole, whole.length - 1), new byte[0], null)) {
                Files.delete(file);
                if (damaged != null) {
                    Files.write(file, damaged);
                }
                assertThatThrownBy(readAll::run)
                        .hasMessageContaining(file.getFileName().toString())
                        .isInstanceOfSatisfying(
                                AshlarException.class,
                                e -> assertThat(e.code()).isEqualTo(AshlarException.Code.DAMAGED));
            }
            Files.write(file, whole);
        }
        readAll.run();
    }

    @Test
    void cleanUpDeletesNothingWhenARootIsLost() throws IOException {
        catalog.commit(holding(table("a", "x")));
        Files.delete(Path.of(handle.store().describeRoot(handle.store().roots().get(1))));
        List<Path> before = files();
        assertThatThrownBy(() -> catalog.cleanUp(Duration.ZERO)).hasMessageContaining("missing");
        assertThat(files()).isEqualTo(before);
    }

    @Test
    void refusesANewerRootByName() throws IOException {
        catalog.commit(holding());
        Path root = Path.of(handle.store().describeRoot(handle.store().roots().get(1)));
        for (Path file : List.of(root, root.resolveSibling("copy-" + root.getFileName()))) {
            Files.writeString(file, Files.readString(file).replace("\"format\":2", "\"format\":3"));
        }
        assertThatThrownBy(() -> new Catalog(handle.store(), "default").current())
                .hasMessageContainingAll(root.toString(), "storage format 3");
    }

    @Test
    void namesNeitherEscapeNorCollide() {
        List<String> names = List.of("sales", "SALES", "../../x", "a/b", "a_b", "", "é".repeat(400));
        assertThat(names.stream().map(name -> ChecksummedBlobs.space(name, name)))
                .doesNotHaveDuplicates()
                .allMatch(space -> space.matches("[a-z0-9_]{1,100}"));
        names.parallelStream().forEach(name -> handle.catalog(name).commit(holding()));
        assertThat(Catalog.projects(handle.store())).hasSameSizeAs(names);
    }

    @Test
    void queryLogsOfSeveralProcessesAddUp() {
        List<Expr> city = List.of(new Expr.Column("t", "city", SqlType.VARCHAR));
        for (int process = 0; process < 2; process++) {
            QueryLog log = new QueryLog(handle.store(), "default");
            log.record("m", "c", new CuboidDemand(city, List.of(), List.of(), 1));
            log.record("m", "c", new CuboidDemand(city, List.of(), List.of(), 1));
            log.record("m", "other", new CuboidDemand(List.of(), city, List.of(), 1));
            log.flush();
            log.flush();
        }
        assertThat(handle.queryLog("default").demands("m", "c"))
                .containsExactly(new CuboidDemand(city, List.of(), List.of(), 4));
    }

    @Test
    void aSegmentsSourceIsReadFromTheTextsOfFormat1() {
        Map.of(
                        "\"\"",
                        SegmentSource.NONE,
                        "\"ab\"",
                        SegmentSource.whole("", "ab"),
                        "\"ab:cd\"",
                        SegmentSource.whole("ab", "cd"),
                        "\"{\\\"shares\\\":[]}\"",
                        SegmentSource.NONE)
                .forEach((json, source) -> {
                    assertThat(Json.read(json.getBytes(StandardCharsets.UTF_8), SegmentSource.class))
                            .isEqualTo(source);
                    assertThat(Json.read(Json.write(source), SegmentSource.class))
                            .isEqualTo(source);
                });
    }
}
