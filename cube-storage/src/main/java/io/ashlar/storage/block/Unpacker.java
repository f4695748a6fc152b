package io.ashlar.storage.block;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * Unpacks many {@link BitPacking packed} numbers from a thread's own copy of their bytes. The JIT reloads a buffer's
 * fields around every read of it, and does not for an array, so the copy more than pays for itself.
 */
final class Unpacker {
    static final int MOST_NUMBERS = Block.MAX_ROWS;

    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final ThreadLocal<Unpacker> OF_THREAD = ThreadLocal.withInitial(Unpacker::new);

    /** Room for the indexes of a gather. */
    final int[] indexes = new int[MOST_NUMBERS];

    private final byte[] copy = new byte[(MOST_NUMBERS + 2) * Long.BYTES];

    private Unpacker() {}

    static Unpacker ofThread() {
        return OF_THREAD.get();
    }

    /** Unpacks up to {@link #MOST_NUMBERS} from {@code first} on into {@code into[from, to)}: as many to a load as fit. */
    void unpack(ByteBuffer bytes, int at, int width, long base, int first, long[] into, int from, int to) {
        long start = (long) first * width;
        int bit = (int) start & 7;
        bytes.get(at + (int) (start >>> 3), copy, 0, (bit + (to - from) * width + 7) >>> 3);
        int perLoad = (width % Byte.SIZE == 0 ? Long.SIZE : BitPacking.WIDEST_UNALIGNED) / width;
        int done = from;
        if (perLoad >= 8) {
            done = eights(copy, width, base, bit, into, from, to);
        } else if (perLoad >= 4) {
            done = fours(copy, width, base, bit, into, from, to);
        } else if (perLoad >= 2) {
            done = pairs(copy, width, base, bit, into, from, to);
        }
        ones(copy, width, base, bit + (done - from) * width, into, done, to);
    }

    /** Unpacks some of {@code size} numbers, which are at most {@link #MOST_NUMBERS}. */
    void gather(ByteBuffer bytes, int at, int size, int width, long base, int[] wanted, int count, long[] into) {
        byte[] packed = copy;
        bytes.get(at, packed, 0, (size * width + 7) >>> 3);
        long mask = BitPacking.mask(width);
        for (int i = 0; i < count; i++) {
            into[i] = base + (word(packed, wanted[i] * width) & mask);
        }
    }

    private static int eights(byte[] packed, int width, long base, int bit, long[] into, int from, int to) {
        long mask = BitPacking.mask(width);
        int whole = to - ((to - from) & 7);
        for (int i = from; i < whole; i += 8, bit += 8 * width) {
            long word = word(packed, bit);
            four(word, width, mask, base, into, i);
            four(word >>> (4 * width), width, mask, base, into, i + 4);
        }
        return whole;
    }

    private static int fours(byte[] packed, int width, long base, int bit, long[] into, int from, int to) {
        long mask = BitPacking.mask(width);
        int whole = to - ((to - from) & 3);
        for (int i = from; i < whole; i += 4, bit += 4 * width) {
            four(word(packed, bit), width, mask, base, into, i);
        }
        return whole;
    }

    private static int pairs(byte[] packed, int width, long base, int bit, long[] into, int from, int to) {
        long mask = BitPacking.mask(width);
        int whole = to - ((to - from) & 1);
        for (int i = from; i < whole; i += 2, bit += 2 * width) {
            long word = word(packed, bit);
            into[i] = base + (word & mask);
            into[i + 1] = base + ((word >>> width) & mask);
        }
        return whole;
    }

    private static void ones(byte[] packed, int width, long base, int bit, long[] into, int from, int to) {
        long mask = BitPacking.mask(width);
        for (int i = from; i < to; i++, bit += width) {
            into[i] = base + (word(packed, bit) & mask);
        }
    }

    private static void four(long word, int width, long mask, long base, long[] into, int i) {
        into[i] = base + (word & mask);
        into[i + 1] = base + ((word >>> width) & mask);
        into[i + 2] = base + ((word >>> (2 * width)) & mask);
        into[i + 3] = base + ((word >>> (3 * width)) & mask);
    }

    private static long word(byte[] packed, int bit) {
        return (long) LONGS.get(packed, bit >>> 3) >>> (bit & 7);
    }
}
