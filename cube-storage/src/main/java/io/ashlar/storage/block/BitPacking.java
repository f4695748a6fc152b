package io.ashlar.storage.block;

import static io.ashlar.storage.block.Bytes.longAt;

import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * Unsigned numbers of one width, end to end from the lowest bit up. Each lies within one unaligned long, so a width is
 * at most 57, or else 64. Reads may look up to 8 bytes past the end.
 */
final class BitPacking {
    private static final int WIDEST_UNALIGNED = 57;

    private BitPacking() {}

    static int width(long largestUnsigned) {
        int bits = Long.SIZE - Long.numberOfLeadingZeros(largestUnsigned);
        return bits > WIDEST_UNALIGNED ? Long.SIZE : bits;
    }

    /** Writes each value less {@code base}. */
    static void pack(Output output, long[] values, int count, long base, int width) {
        if (width == 0) {
            return;
        }
        long length = ((long) count * width + 7) >>> 3;
        ByteBuffer out = output.reserve(length + Long.BYTES);
        int start = out.position();
        int at = start;
        long word = 0;
        int filled = 0;
        for (int i = 0; i < count; i++) {
            long value = values[i] - base;
            word |= value << filled;
            filled += width;
            if (filled >= Long.SIZE) {
                out.putLong(at, word);
                at += Long.BYTES;
                filled -= Long.SIZE;
                word = filled == 0 ? 0 : value >>> (width - filled);
            }
        }
        out.putLong(at, word).position(start + (int) length);
    }

    static long get(ByteBuffer bytes, int at, int width, int index) {
        return width == 0 ? 0 : word(bytes, at, (long) index * width) & mask(width);
    }

    /** Unpacks {@code count} numbers from {@code first} on, adding {@code base}: as many to a load as fit. */
    static void unpack(ByteBuffer bytes, int at, int width, long base, int first, int count, long[] into) {
        if (width == 0) {
            Arrays.fill(into, 0, count, base);
            return;
        }
        long bit = (long) first * width;
        int perLoad = (width % Byte.SIZE == 0 ? Long.SIZE : WIDEST_UNALIGNED) / width;
        int done = 0;
        if (perLoad >= 8) {
            done = unpackEights(bytes, at, width, base, bit, count, into);
        } else if (perLoad >= 4) {
            done = unpackFours(bytes, at, width, base, bit, count, into);
        } else if (perLoad >= 2) {
            done = unpackPairs(bytes, at, width, base, bit, count, into);
        }
        long mask = mask(width);
        bit += (long) done * width;
        for (int i = done; i < count; i++, bit += width) {
            into[i] = base + (word(bytes, at, bit) & mask);
        }
    }

    static void gather(ByteBuffer bytes, int at, int width, long base, int[] indexes, int count, long[] into) {
        if (width == 0) {
            Arrays.fill(into, 0, count, base);
            return;
        }
        long mask = mask(width);
        for (int i = 0; i < count; i++) {
            into[i] = base + (word(bytes, at, (long) indexes[i] * width) & mask);
        }
    }

    private static int unpackEights(ByteBuffer bytes, int at, int width, long base, long bit, int count, long[] into) {
        long mask = mask(width);
        int whole = count & -8;
        for (int i = 0; i < whole; i += 8, bit += 8L * width) {
            long word = word(bytes, at, bit);
            four(word, width, mask, base, into, i);
            four(word >>> (4 * width), width, mask, base, into, i + 4);
        }
        return whole;
    }

    private static int unpackFours(ByteBuffer bytes, int at, int width, long base, long bit, int count, long[] into) {
        long mask = mask(width);
        int whole = count & -4;
        for (int i = 0; i < whole; i += 4, bit += 4L * width) {
            four(word(bytes, at, bit), width, mask, base, into, i);
        }
        return whole;
    }

    private static int unpackPairs(ByteBuffer bytes, int at, int width, long base, long bit, int count, long[] into) {
        long mask = mask(width);
        int whole = count & -2;
        for (int i = 0; i < whole; i += 2, bit += 2L * width) {
            long word = word(bytes, at, bit);
            into[i] = base + (word & mask);
            into[i + 1] = base + ((word >>> width) & mask);
        }
        return whole;
    }

    private static void four(long word, int width, long mask, long base, long[] into, int i) {
        into[i] = base + (word & mask);
        into[i + 1] = base + ((word >>> width) & mask);
        into[i + 2] = base + ((word >>> (2 * width)) & mask);
        into[i + 3] = base + ((word >>> (3 * width)) & mask);
    }

    private static long word(ByteBuffer bytes, int at, long bit) {
        return longAt(bytes, at + (int) (bit >>> 3)) >>> (bit & 7);
    }

    private static long mask(int width) {
        return -1L >>> -width;
    }
}
