package io.ashlar.storage.store;

import io.ashlar.schema.expr.SqlType;
import io.ashlar.storage.block.Block;
import io.ashlar.storage.block.BlockCodec;
import io.ashlar.storage.block.EncodedBlock;
import io.ashlar.storage.block.LongSequence;
import io.ashlar.storage.block.StorageFormat;
import io.ashlar.storage.metadata.Part;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Vector;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** What is known of a part's blocks without reading them. It is stored as a block with a row for each. Thread-safe. */
public final class BlockIndex {
    private static final String PREFIX = "index-";
    // An entry: these four, the first and last code of each key column, then the figures of each column.
    private static final int KEY_WIDTH = 0;
    private static final int ROWS = 1;
    private static final int LENGTH = 2;
    private static final int CHECKSUM = 3;
    private static final int KEYS = 4;
    private static final int PER_KEY = 2;
    private static final int MAX = 1;
    private static final int DETACHED = 2;
    private static final int PER_COLUMN = 3;

    /** The blocks that an index belongs to. */
    public record PartName(String space, String id) {}

    private final long[][] fields;
    private final int blocks;
    private final int keyWidth;
    private final int figures;
    private final long[] offsets;
    private final int[] largestDetached;

    BlockIndex(Block stored) {
        blocks = stored.rows();
        fields = new long[stored.columns()][blocks];
        for (int field = 0; field < fields.length; field++) {
            stored.readLongs(field, 0, blocks, fields[field]);
        }
        keyWidth = blocks == 0 ? 0 : Objects.checkIndex((int) stored.min(KEY_WIDTH), fields.length);
        figures = KEYS + PER_KEY * keyWidth;
        offsets = new long[blocks + 1];
        for (int block = 0; block < blocks; block++) {
            offsets[block + 1] = offsets[block] + fields[LENGTH][block];
        }
        largestDetached = new int[(fields.length - figures) / PER_COLUMN];
        Arrays.setAll(largestDetached, column -> (int) stored.max(figures + PER_COLUMN * column + DETACHED));
    }

    public static BlockIndex read(Store store, Part part) {
        String name = blobName(part.space(), part.id());
        ByteBuffer bytes = ChecksummedBlobs.get(store, name);
        return StorageFormat.parsing(store.describeBlob(name), () -> {
            Block stored = Block.of(bytes);
            // These two decide how much memory it takes.
            if (stored.rows() != part.blocks() || stored.columns() > bytes.limit() / LongSequence.HEADER) {
                throw StorageFormat.damaged(store.describeBlob(name), "it does not fit its part");
            }
            return new BlockIndex(stored);
        });
    }

    public static String blobName(String space, String id) {
        return PREFIX + space + "-" + id;
    }

    /** The part that a blob is the index of, if it is one. */
    public static Optional<PartName> partOf(String blobName) {
        int dash = blobName.lastIndexOf('-');
        return blobName.startsWith(PREFIX) && dash > PREFIX.length()
                ? Optional.of(new PartName(blobName.substring(PREFIX.length(), dash), blobName.substring(dash + 1)))
                : Optional.empty();
    }

    static long[] entry(EncodedBlock encoded, int keyWidth) {
        Block block = Block.of(ByteBuffer.wrap(encoded.head()));
        long[] entry = new long[KEYS + PER_KEY * keyWidth + PER_COLUMN * block.columns()];
        entry[KEY_WIDTH] = keyWidth;
        entry[ROWS] = block.rows();
        entry[LENGTH] = encoded.length();
        entry[CHECKSUM] = block.checksum();
        int field = KEYS;
        for (int column = 0; column < keyWidth; column++) {
            entry[field++] = block.longAt(column, 0);
            entry[field++] = block.longAt(column, block.rows() - 1);
        }
        for (int column = 0; column < block.columns(); column++) {
            entry[field++] = block.min(column);
            entry[field++] = block.max(column);
            entry[field++] = encoded.detached().get(column).length;
        }
        return entry;
    }

    static byte[] encode(List<long[]> entries) {
        List<Vector> columns = IntStream.range(0, entries.isEmpty() ? KEYS : entries.get(0).length)
                .mapToObj(field -> Vector.ofLongs(
                        SqlType.BIGINT,
                        entries.stream().mapToLong(entry -> entry[field]).toArray()))
                .toList();
        return BlockCodec.encode(new Batch(entries.size(), columns));
    }

    public int blocks() {
        return blocks;
    }

    public int keyWidth() {
        return keyWidth;
    }

    public int columns() {
        return largestDetached.length;
    }

    public int rows(int block) {
        return (int) fields[ROWS][block];
    }

    /** One code of a block's first key. */
    public int firstKey(int block, int column) {
        return (int) fields[KEYS + PER_KEY * column][block];
    }

    public int lastKey(int block, int column) {
        return (int) fields[KEYS + PER_KEY * column + 1][block];
    }

    /** The least long in a column of a block, NULLs aside; {@code Long.MIN_VALUE} where it holds objects. */
    public long min(int block, int column) {
        return fields[figures + PER_COLUMN * column][block];
    }

    public long max(int block, int column) {
        return fields[figures + PER_COLUMN * column + MAX][block];
    }

    /** The bytes of all the blocks before this one. {@code offset(blocks())} is the part's size. */
    public long offset(int block) {
        return offsets[block];
    }

    public int length(int block) {
        return (int) fields[LENGTH][block];
    }

    /** The size of a column's detached payload in a block; 0 when it is in the head. */
    public int detachedLength(int block, int column) {
        return (int) fields[figures + PER_COLUMN * column + DETACHED][block];
    }

    /** The size of a column's largest detached payload in any block. */
    public int largestDetached(int column) {
        return largestDetached[column];
    }

    /** What {@link Block#checksum} must be. */
    public int checksum(int block) {
        return (int) fields[CHECKSUM][block];
    }

    /** Checks that these columns of a block are whole, and that it is the block that belongs at this place. */
    public Block verify(int ordinal, Block block, BitSet columns, Supplier<String> where) {
        if (block.verify(columns, where).checksum() != checksum(ordinal)) {
            throw StorageFormat.damaged(where.get(), "another block is in its place");
        }
        return block;
    }

    public long heapBytes() {
        return (fields.length + 1L) * (blocks + 2) * Long.BYTES;
    }
}
