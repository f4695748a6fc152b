package io.ashlar.streaming.fragment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ashlar.schema.expr.Expr;
import io.ashlar.storage.StoreHandle;
import io.ashlar.storage.block.Block;
import io.ashlar.storage.metadata.EventRange;
import io.ashlar.storage.metadata.StoredColumn;
import io.ashlar.storage.request.LongRangeSet;
import io.ashlar.storage.request.ScanSelection;
import io.ashlar.storage.scan.CuboidScan;
import io.ashlar.storage.vector.Batch;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PartitionLogTest {
    private static final EventSchema SCHEMA = Orders.schema(Expr.Literal.TRUE);

    @TempDir
    Path folder;

    private StoreHandle base;
    private FragmentStore store;

    @BeforeEach
    void open() {
        base = StoreHandle.openOrCreate(folder.resolve("store").toString());
        store = new FragmentStore(base.store());
    }

    @AfterEach
    void close() {
        base.close();
    }

    @Test
    void recoversJustWhatWasFlushed() throws IOException {
        PartitionLog log = log(0);
        for (int i = 0; i < 4; i++) {
            fill(log, 100);
        }
        Path input = folder.resolve("log/100-200.fragment");
        byte[] bytes = Files.readAllBytes(input);
        log.compact(0);
        assertThat(log.sizes(0).fragments()).isEqualTo(1);
        fill(log, 100);
        fill(log, 100);
        log.append(chunk(600, 50));
        assertThat(offsets(log, 0)).isEqualTo(LongStream.range(0, 650).boxed().toList());

        // As a crash leaves them: an input of the compaction, and half a draft.
        Files.write(input, bytes);
        Files.write(folder.resolve("log/draft"), Arrays.copyOf(bytes, 50));
        assertThat(offsets(log(0), 0))
                .isEqualTo(LongStream.range(0, 600).boxed().toList());

        Path damaged = folder.resolve("log/400-500.fragment");
        bytes = Files.readAllBytes(damaged);
        bytes[40] ^= 1;
        Files.delete(damaged);
        Files.write(damaged, bytes);
        assertThat(log(150).end()).isEqualTo(400);
        assertThat(log(1000).end()).isEqualTo(1000);
        assertThat(folder.resolve("log")).isEmptyDirectory();
    }

    @Test
    void aBitThatFlipsInAnOpenFragmentCostsOnlyTheEventsFromThere() throws IOException {
        PartitionLog log = log(0);
        fill(log, 100);
        fill(log, 100);
        log.verify(Duration.ZERO);
        assertThat(log.isDamaged()).isFalse();
        try (RandomAccessFile file =
                new RandomAccessFile(folder.resolve("log/100-200.fragment").toFile(), "rw")) {
            file.seek(40);
            int whole = file.read();
            file.seek(40);
            file.write(whole ^ 1);
        }
        log.verify(Duration.ZERO);
        assertThat(log.isDamaged()).isTrue();
        PartitionLog next = log(0);
        assertThat(next.end()).isEqualTo(100);
        fill(next, 100);
        assertThat(offsets(log(0), 0))
                .isEqualTo(LongStream.range(0, 200).boxed().toList());
    }

    @Test
    void keepsNothingOfAnAppendThatFails() throws IOException {
        PartitionLog log = new PartitionLog(store, Orders.schema(Expr.Literal.TRUE, false), folder.resolve("log"), 0);
        log.append(chunk(0, 10));
        EventChunk whole = chunk(10, Block.MAX_ROWS);
        // It fails where a full heap would: when the events are rolled up.
        EventChunk broken =
                new EventChunk(10, whole.to(), Batch.of(whole.rows().column(0)), List.of(), List.of(), List.of());
        assertThatThrownBy(() -> log.append(broken)).isInstanceOf(RuntimeException.class);

        log.append(whole);
        assertThat(log.sizes(0).summary().rows()).isEqualTo(whole.to());
        assertThat(offsets(log, 0))
                .isEqualTo(LongStream.range(0, whole.to()).boxed().toList());
    }

    @Test
    void refusesOffsetsThatItHasDropped() throws IOException {
        PartitionLog log = log(0);
        fill(log, 100);
        fill(log, 100);
        log.dropBelow(150);
        assertThat(log.fragments(new EventRange.Run(99, 200))).isEmpty();
        assertThat(offsets(log, 150))
                .isEqualTo(LongStream.range(150, 200).boxed().toList());
    }

    @Test
    void erasesUpToAnOffsetInsideAFragment() throws IOException {
        PartitionLog log = log(0);
        fill(log, 100);
        log.append(chunk(100, 100));
        log.eraseBelow(150);

        assertThat(log.start()).isEqualTo(150);
        assertThat(folder.resolve("log").toFile().list()).containsExactly("150-200.fragment");
        assertThat(offsets(log(150), 150))
                .isEqualTo(LongStream.range(150, 200).boxed().toList());
    }

    @Test
    void readsOnlyTheBlocksThatHoldAValue() throws IOException {
        PartitionLog log = log(0);
        fill(log, 5 * Block.MAX_ROWS);
        Fragment fragment =
                log.fragments(new EventRange.Run(0, log.end())).orElseThrow().get(0);
        int code = store.handle()
                .dictionary(((StoredColumn.Coded) fragment.segment().columns().get(1)).dictionary())
                .find("m3");
        CuboidScan scan = CuboidScan.of(
                store.handle(),
                fragment.segment().raw(),
                List.of(new ScanSelection.ColumnFilter(1, LongRangeSet.of(code))));
        assertThat(scan.rows())
                .as("what the blocks' least and greatest codes leave")
                .isEqualTo(5L * Block.MAX_ROWS);
        assertThat(scan.blocks()).isEqualTo(1);
        assertThat(fragment.read(store.handle()).rows().column(1).get(3 * Block.MAX_ROWS + 1))
                .isEqualTo("m3");
    }

    private PartitionLog log(long from) throws IOException {
        return new PartitionLog(store, SCHEMA, folder.resolve("log"), from);
    }

    private static void fill(PartitionLog log, int events) throws IOException {
        log.append(chunk(log.end(), events));
        log.flush(0, Duration.ZERO);
    }

    private static EventChunk chunk(long from, int events) {
        return Orders.read(
                SCHEMA,
                from,
                LongStream.range(from, from + events)
                        .mapToObj(offset -> "{\"ts\": 1, \"item\": \"%s\"}"
                                .formatted(List.of("a", "m" + offset / Block.MAX_ROWS, "z", "z")
                                        .get((int) offset % 4)))
                        .toList());
    }

    private List<Object> offsets(PartitionLog log, long from) {
        EventRange.Run run = new EventRange.Run(from, log.end());
        return log.fragments(run).orElseThrow().stream()
                .flatMap(fragment -> fragment.read(store.handle()).within(run).rows().column(4).toList().stream())
                .toList();
    }
}
