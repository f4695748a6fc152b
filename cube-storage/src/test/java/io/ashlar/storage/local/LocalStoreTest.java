package io.ashlar.storage.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ashlar.schema.expr.SqlType;
import io.ashlar.schema.star.CuboidDemand;
import io.ashlar.storage.StoreHandle;
import io.ashlar.storage.block.Block;
import io.ashlar.storage.catalog.Snapshots;
import io.ashlar.storage.lookup.LookupReader;
import io.ashlar.storage.metadata.LookupSnapshot;
import io.ashlar.storage.metadata.Part;
import io.ashlar.storage.metadata.Project;
import io.ashlar.storage.store.BlockIndex;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Vector;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LocalStoreTest {
    @TempDir
    Path folder;

    @Test
    void aMissingStoreIsNamedByItsAbsolutePathAndNotCreated() {
        assertThatThrownBy(() -> StoreHandle.open("no-such-store"))
                .hasMessageContaining(Path.of("no-such-store").toAbsolutePath().toString());
        assertThatThrownBy(() -> StoreHandle.open(folder.toString())).hasMessageContaining("no Ashlar store");
        assertThatThrownBy(() -> StoreHandle.open("s3://bucket/x")).hasMessageContaining("s3://");
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void leavesOtherPeoplesFilesAlone() throws IOException {
        Path notes = Files.writeString(folder.resolve("notes.txt"), "mine");
        Path taken = Files.createDirectories(folder.resolve("taken/blobs")).getParent();
        assertThatThrownBy(() -> StoreHandle.openOrCreate(taken.toString())).hasMessageContaining("in the way");
        assertThatThrownBy(() -> StoreHandle.openOrCreate(notes.toString())).hasMessageContaining("in the way");
        try (StoreHandle handle = StoreHandle.openOrCreate(folder.toString())) {
            Path stray = Files.writeString(
                    Files.createDirectories(folder.resolve("blobs")).resolve("readme.txt"), "mine");
            handle.catalog("default").cleanUp(Duration.ZERO);
            assertThat(List.of(notes, stray))
                    .allSatisfy(file -> assertThat(file).hasContent("mine"));
        }
    }

    @Test
    void noFlippedBitMakesTheMarkerThatOfANewerStore() throws IOException {
        StoreHandle.openOrCreate(folder.toString()).close();
        Path marker = folder.resolve("ashlar-store.json");
        byte[] whole = Files.readAllBytes(marker);
        for (int bit = 0; bit < whole.length * 8; bit++) {
            byte[] flipped = whole.clone();
            flipped[bit / 8] ^= (byte) (1 << bit % 8);
            Files.write(marker, flipped);
            try (StoreHandle handle = StoreHandle.open(folder.toString())) {
                assertThat(handle.store().markerFault()).as("bit %s", bit).isPresent();
            }
        }
        Files.writeString(marker, "{\"format\":1}\n");
        try (StoreHandle handle = StoreHandle.open(folder.toString())) {
            handle.catalog("default").cleanUp(Duration.ZERO);
        }
        assertThat(marker).hasBinaryContent(whole);
    }

    @ParameterizedTest
    @ValueSource(strings = {"{\"format\": 7}", "{\"format\":7,\"again\":7}"})
    void refusesANewerStoreByName(String marker) throws IOException {
        Files.writeString(folder.resolve("ashlar-store.json"), marker);
        assertThatThrownBy(() -> StoreHandle.openOrCreate(folder.toString())).hasMessageContaining("storage format 7");
    }

    @Test
    void allSpellingsOfAFolderShareOneHandle() {
        try (StoreHandle first = StoreHandle.openOrCreate(folder.toString());
                StoreHandle second = StoreHandle.open(folder + "/x/..");
                StoreHandle third = StoreHandle.open(folder.toUri().toString())) {
            assertThat(first).isSameAs(second).isSameAs(third);
        }
    }

    @Test
    void readingWritesNothingAndALogThatCannotBeWrittenIsDropped() throws IOException {
        StoreHandle.openOrCreate(folder.toString()).close();
        // Unlike permissions, this stops a superuser too.
        Path lock = Files.createDirectory(folder.resolve("ashlar-store.lock"));
        try (StoreHandle handle = StoreHandle.open(folder.toString())) {
            assertThat(handle.catalog("default").current().models()).isEmpty();
            assertThat(folder.toFile().list()).hasSize(2);
            handle.queryLog("default").record("m", "c", new CuboidDemand(List.of(), List.of(), List.of(), 1));
            assertThatThrownBy(() -> handle.store().putBlob("x", new byte[1]))
                    .hasMessageContaining(lock.getFileName().toString());
        }
        assertThat(folder.resolve("roots")).doesNotExist();
    }

    @Test
    void anInterruptedThreadWritesAndReadsAndStaysInterrupted() {
        Thread.currentThread().interrupt();
        try (StoreHandle handle = StoreHandle.openOrCreate(folder.toString())) {
            LookupSnapshot lookup = Snapshots.write(handle, "t", 1, Snapshots.text("a", "b"));
            handle.catalog("p").commit(project -> new Project("p", 0, List.of(), List.of(lookup)));
            assertThat(new LookupReader(handle, lookup).codesByRow("c0")).containsExactly(0, 1, 2);
        } finally {
            assertThat(Thread.interrupted()).isTrue();
        }
    }

    @Test
    void readsAFileOfSeveralWindows() {
        long[] values = new Random(3).longs(10 * Block.MAX_ROWS + 5).toArray();
        try (StoreHandle handle = StoreHandle.openOrCreate(folder.toString())) {
            Part part = Snapshots.part(handle, 0, Batch.of(Vector.ofLongs(SqlType.BIGINT, values)));
            BlockIndex index = handle.index(part);
            Path file = folder.resolve("parts").resolve(part.space()).resolve(part.id());
            for (long window : new long[] {1, 100_000}) {
                LongStream.Builder read = LongStream.builder();
                new MappedPart(file, index, window, new MappedFileCache(folder, deleted -> {}))
                        .read(index, IntStream.range(0, 11).toArray(), new BitSet())
                        .drain(block -> Arrays.stream(block.read(0, SqlType.BIGINT, 0, block.rows())
                                        .longs())
                                .forEach(read));
                assertThat(read.build().toArray()).isEqualTo(values);
            }
        }
    }
}
