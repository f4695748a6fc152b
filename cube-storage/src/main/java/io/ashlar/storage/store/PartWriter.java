package io.ashlar.storage.store;

import io.ashlar.storage.block.Block;
import io.ashlar.storage.block.BlockEncoder;
import io.ashlar.storage.block.EncodedBlock;
import io.ashlar.storage.block.EncodingGoal;
import io.ashlar.storage.metadata.Part;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Vector;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Cuts sorted rows into blocks. Nothing that it writes can be read before {@link Store#load}. */
public final class PartWriter implements AutoCloseable {
    /** A block ends early once its text and opaque values pass this size. */
    private static final int FULL_BYTES = 1 << 20;

    private final Store store;
    private final String space;
    private final String id = UUID.randomUUID().toString().replace("-", "");
    private final int keyWidth;
    private final PartSink sink;
    private final List<long[]> entries = new ArrayList<>();
    private final List<Batch> pending = new ArrayList<>();
    private int pendingRows;
    private long pendingBytes;
    private long rows;
    private long bytes;

    /** Starts a part. {@code staging} is a folder, as a Hadoop URL, that the process calling {@code load} can read. */
    public PartWriter(Store store, String space, String staging, int keyWidth) {
        this.store = store;
        this.space = space;
        this.keyWidth = keyWidth;
        this.sink = store.createPart(space, staging, id);
    }

    /** Any number of rows, continuing in key order. An opaque value must be a {@code ByteBuffer}. */
    public void add(Batch rows) {
        List<Vector> objects =
                rows.columns().stream().filter(column -> !column.isLongs()).toList();
        for (int from = 0, to; from < rows.size(); from = to) {
            int limit = from + Math.min(rows.size() - from, Block.MAX_ROWS - pendingRows);
            for (to = objects.isEmpty() ? limit : from; to < limit && pendingBytes < FULL_BYTES; to++) {
                for (Vector column : objects) {
                    pendingBytes += size(column.objects()[to]);
                }
            }
            pending.add(rows.slice(from, to));
            pendingRows += to - from;
            if (pendingRows == Block.MAX_ROWS || pendingBytes >= FULL_BYTES) {
                writeBlock();
            }
        }
    }

    /** Writes the last block and the index, and syncs. */
    public Part finish() {
        if (pendingRows > 0) {
            writeBlock();
        }
        // The index goes first, since it is how a clean-up finds the blocks of a build that never committed.
        ChecksummedBlobs.put(store, BlockIndex.blobName(space, id), BlockIndex.encode(entries));
        sink.finish();
        return new Part(space, id, entries.size(), rows, bytes);
    }

    /** Discards an unfinished part. */
    @Override
    public void close() {
        sink.close();
    }

    private void writeBlock() {
        Batch batch =
                Batch.concat(pending.get(0).columns().stream().map(Vector::type).toList(), pending);
        EncodedBlock block = BlockEncoder.encode(batch, EncodingGoal.SMALLEST);
        int[] lastKey = new int[keyWidth];
        Arrays.setAll(lastKey, column -> (int) batch.column(column).longs()[batch.size() - 1]);
        sink.add(lastKey, block);
        entries.add(BlockIndex.entry(block, keyWidth));
        rows += pendingRows;
        bytes += block.length();
        pending.clear();
        pendingRows = 0;
        pendingBytes = 0;
    }

    private static int size(@Nullable Object value) {
        if (value instanceof ByteBuffer opaque) {
            return opaque.remaining();
        }
        return value instanceof String text ? text.length() : 0;
    }
}
