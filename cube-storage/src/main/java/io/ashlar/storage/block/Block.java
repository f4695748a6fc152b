package io.ashlar.storage.block;

import static io.ashlar.storage.block.LittleEndian.byteAt;
import static io.ashlar.storage.block.LittleEndian.intAt;

import io.ashlar.schema.expr.SqlType;
import io.ashlar.storage.vector.Vector;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A few thousand rows, column by column, read in place: opening one parses nothing. Thread-safe. */
public final class Block {
    public static final int MAX_ROWS = 4096;

    static final int LENGTH = 4;
    static final int VERSION = 8;
    static final int ROWS = 12;
    static final int COLUMNS = 16;
    /** In a column's entry, after the position of its longs: that of its NULL bits, or 0. */
    static final int NULLS = 4;
    /** In a column's entry: the position of its {@link StringHeap}, or 0. */
    static final int HEAP = 8;

    private static final int HEADER = 20;
    private static final int ENTRY = 12;

    private final ByteBuffer bytes;
    private final @Nullable Map<Integer, ByteBuffer> detached;

    private Block(ByteBuffer bytes, @Nullable Map<Integer, ByteBuffer> detached) {
        this.bytes = bytes;
        this.detached = detached;
    }

    /** A whole block, from index 0 of the buffer to its limit. Nothing is verified yet. */
    public static Block of(ByteBuffer whole) {
        return new Block(whole, null);
    }

    /** A head, with the detached payloads of the columns that will be read. Nothing is verified yet. */
    public static Block of(ByteBuffer head, Map<Integer, ByteBuffer> detached) {
        return new Block(head, detached);
    }

    static int entry(int column) {
        return HEADER + column * ENTRY;
    }

    /** Checks the head and these columns' detached payloads. {@code where} names the block, should it be damaged. */
    public Block verify(BitSet columns, Supplier<String> where) {
        int length = bytes.limit() < HEADER ? 0 : headLength();
        if (length < HEADER
                || length > bytes.limit()
                || checksum() != StorageFormat.checksum(bytes.slice(LENGTH, length - LENGTH))) {
            throw StorageFormat.damaged(where.get(), "its checksum is wrong");
        }
        if (intAt(bytes, VERSION) != StorageFormat.BLOCK_VERSION) {
            StorageFormat.requireKnown(intAt(bytes, VERSION), where.get());
        }
        for (int column = columns.nextSetBit(0);
                column >= 0 && column < columns();
                column = columns.nextSetBit(column + 1)) {
            int heap = heap(column);
            if (heap != 0 && intAt(bytes, heap + StringHeap.DETACHED) != 0) {
                ByteBuffer payload = payload(column);
                if (payload == null || StorageFormat.checksum(payload) != intAt(bytes, heap + StringHeap.CHECKSUM)) {
                    throw StorageFormat.damaged(where.get(), "the checksum of column " + column + " is wrong");
                }
            }
        }
        return this;
    }

    /** Its bytes again, for another store. Every column must have been fetched. */
    public EncodedBlock encoded() {
        byte[] head = new byte[headLength()];
        bytes.get(0, head);
        List<byte[]> payloads = new ArrayList<>();
        for (int column = 0; column < columns(); column++) {
            boolean apart = heap(column) != 0 && intAt(bytes, heap(column) + StringHeap.DETACHED) != 0;
            ByteBuffer payload = apart ? Objects.requireNonNull(payload(column)) : ByteBuffer.allocate(0);
            byte[] copy = new byte[payload.remaining()];
            payload.duplicate().get(copy);
            payloads.add(copy);
        }
        return new EncodedBlock(head, payloads);
    }

    /** The head's checksum, which covers those of the detached payloads. */
    public int checksum() {
        return intAt(bytes, 0);
    }

    /** The heap that it keeps in use: none, if it is mapped from a file. */
    public long heapBytes() {
        long payloads = detached == null
                ? 0
                : detached.values().stream().mapToLong(ByteBuffer::limit).sum();
        return payloads + (bytes.isDirect() ? 0 : bytes.limit());
    }

    public int rows() {
        return intAt(bytes, ROWS);
    }

    public int columns() {
        return intAt(bytes, COLUMNS);
    }

    /** Whether a column holds longs, with or without NULLs. */
    public boolean isLongs(int column) {
        return heap(column) == 0;
    }

    /** Whether a column holds longs with no NULL, as codes always are. The methods on longs need that. */
    public boolean isPlainLongs(int column) {
        return LittleEndian.longAt(bytes, entry(column) + NULLS) == 0;
    }

    /** A lower bound on a column's longs. */
    public long min(int column) {
        return isLongs(column) ? LongSequence.min(bytes, longs(column)) : Long.MIN_VALUE;
    }

    public long max(int column) {
        return isLongs(column) ? LongSequence.max(bytes, longs(column)) : Long.MAX_VALUE;
    }

    public long longAt(int column, int row) {
        return LongSequence.get(bytes, longs(column), row);
    }

    /** Unpacks the rows {@code [from, to)} into the start of {@code into}. */
    public void readLongs(int column, int from, int to, long[] into) {
        LongSequence.read(bytes, longs(column), from, to, into);
    }

    /** Unpacks the first {@code count} of these rows into the start of {@code into}. */
    public void readLongs(int column, int[] rows, int count, long[] into) {
        LongSequence.gather(bytes, longs(column), rows(), rows, count, into);
    }

    /**
     * Looks for a rare value in the rows {@code [from, to)} without unpacking them, and writes its places among them.
     *
     * @return how many there are, or -1 when the column's form does not allow it
     */
    public int find(int column, int from, int to, long value, int[] positions) {
        return LongSequence.find(bytes, longs(column), from, to, value, positions);
    }

    /**
     * Writes the value of each run of equal longs, and the row where it starts; {@code starts} ends with the block's size.
     *
     * @return how many there are, or -1 unless the column is stored as at most {@code most} runs
     */
    public int readRuns(int column, int most, long[] values, int[] starts) {
        return LongSequence.readRuns(bytes, longs(column), rows(), most, values, starts);
    }

    /** Any column, at the first {@code count} of these rows. An opaque value comes as a {@code ByteBuffer}. */
    public Vector read(int column, SqlType type, int[] rows, int count) {
        return read(column, type, rows, count, new long[count]);
    }

    /** The same, with longs in an array of the caller's. */
    public Vector read(int column, SqlType type, int[] rows, int count, long[] into) {
        readLongs(column, rows, count, into);
        int bits = intAt(bytes, entry(column) + NULLS);
        boolean[] nulls = bits == 0 ? null : new boolean[count];
        int any = 0;
        for (int i = 0; nulls != null && i < count; i++) {
            int bit = (byteAt(bytes, bits + (rows[i] >>> 3)) >>> (rows[i] & 7)) & 1;
            nulls[i] = bit != 0;
            any |= bit;
        }
        return vector(column, type, into, any == 0 ? null : nulls, count);
    }

    /** Any column, at the rows {@code [from, to)}. */
    public Vector read(int column, SqlType type, int from, int to) {
        return read(column, type, from, to, new long[to - from]);
    }

    /** The same, with longs in an array of the caller's. */
    public Vector read(int column, SqlType type, int from, int to, long[] into) {
        readLongs(column, from, to, into);
        int bits = intAt(bytes, entry(column) + NULLS);
        boolean[] nulls = bits == 0 ? null : new boolean[to - from];
        for (int first = from & -Long.SIZE; nulls != null && first < to; first += Long.SIZE) {
            for (long word = nullWord(bits, first, to); word != 0; word &= word - 1) {
                int row = first + Long.numberOfTrailingZeros(word);
                if (row >= from && row < to) {
                    nulls[row - from] = true;
                }
            }
        }
        return vector(column, type, into, nulls, to - from);
    }

    /** The NULL bits of 64 rows, or of those before {@code to}. */
    private long nullWord(int bits, int first, int to) {
        if (to - first >= Long.SIZE) {
            return LittleEndian.longAt(bytes, bits + (first >>> 3));
        }
        long word = 0;
        for (int row = first; row < to; row += Byte.SIZE) {
            word |= (byteAt(bytes, bits + (row >>> 3)) & 0xffL) << (row - first);
        }
        return word;
    }

    private Vector vector(int column, SqlType type, long[] longs, boolean @Nullable [] nulls, int count) {
        if (isLongs(column)) {
            return Vector.ofLongs(type, longs, nulls, count);
        }
        ByteBuffer payload = Objects.requireNonNull(payload(column), "a column was read that was not fetched");
        StringHeap heap = new StringHeap(bytes, heap(column), payload, type);
        return Vector.ofObjects(type, heap.objects(longs, nulls, count), count);
    }

    /** For a column of text with no NULL: compares a row with some UTF-8, by code point and without decoding. */
    public IntUnaryOperator orderAgainst(int column, byte[] text) {
        StringHeap heap = new StringHeap(bytes, heap(column), Objects.requireNonNull(payload(column)), SqlType.VARCHAR);
        return row -> heap.compare((int) longAt(column, row), text);
    }

    /** How many byte strings a column has. */
    int heapSize(int column) {
        return isLongs(column) ? 0 : intAt(bytes, heap(column));
    }

    private @Nullable ByteBuffer payload(int column) {
        int heap = heap(column);
        int at = intAt(bytes, heap + StringHeap.PAYLOAD);
        int length = intAt(bytes, heap + StringHeap.LENGTH);
        if (intAt(bytes, heap + StringHeap.DETACHED) == 0) {
            return bytes.slice(at, length);
        }
        if (detached != null) {
            return detached.get(column);
        }
        return (long) headLength() + at + length > bytes.limit() ? null : bytes.slice(headLength() + at, length);
    }

    private int headLength() {
        return intAt(bytes, LENGTH);
    }

    private int longs(int column) {
        return intAt(bytes, entry(column));
    }

    private int heap(int column) {
        return intAt(bytes, entry(column) + HEAP);
    }
}
