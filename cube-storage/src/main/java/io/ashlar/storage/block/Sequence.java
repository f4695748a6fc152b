package io.ashlar.storage.block;

import static io.ashlar.storage.block.Bytes.byteAt;
import static io.ashlar.storage.block.Bytes.intAt;
import static io.ashlar.storage.block.Bytes.longAt;

import java.nio.ByteBuffer;
import java.util.Arrays;

/** Reads a stored sequence of longs in place. Every form finds any one value in constant time. */
final class Sequence {
    /** {@code min + step * packed[i]}. */
    static final int PACKED = 0;
    /** {@code min + step * i}. */
    static final int LINEAR = 1;
    /** A bit for each value that starts a run, then {@code min + step * packed[run]}. */
    static final int RUNS = 2;
    /** The distinct values, then {@code table[packed[i]]}. */
    static final int TABLE = 3;

    static final int HEADER = 30;
    /** The start bits of 64 values, and how many runs started before them. */
    static final int RUN_GROUP = Long.BYTES + Short.BYTES;

    private static final int WIDTH = 1;
    private static final int PACKED_AT = 2;
    private static final int MIN = 6;
    private static final int MAX = 14;
    private static final int STEP = 22;

    private Sequence() {}

    static long min(ByteBuffer bytes, int at) {
        return longAt(bytes, at + MIN);
    }

    static long max(ByteBuffer bytes, int at) {
        return longAt(bytes, at + MAX);
    }

    static long get(ByteBuffer bytes, int at, int index) {
        int form = byteAt(bytes, at);
        long number = form == LINEAR
                ? index
                : BitPacking.get(
                        bytes, packedAt(bytes, at), width(bytes, at), form == RUNS ? run(bytes, at, index) : index);
        return form == TABLE ? tableValue(bytes, at, number) : min(bytes, at) + longAt(bytes, at + STEP) * number;
    }

    static void read(ByteBuffer bytes, int at, int from, int to, long[] into) {
        int count = to - from;
        if (count <= 0) {
            return;
        }
        int form = byteAt(bytes, at);
        if (form == LINEAR) {
            long step = longAt(bytes, at + STEP);
            long value = min(bytes, at) + from * step;
            for (int i = 0; i < count; i++, value += step) {
                into[i] = value;
            }
            return;
        }
        int first = form == RUNS ? run(bytes, at, from) : from;
        int packed = form == RUNS ? run(bytes, at, to - 1) - first + 1 : count;
        BitPacking.unpack(bytes, packedAt(bytes, at), width(bytes, at), base(bytes, at), first, packed, into);
        finish(bytes, at, packed, into);
        if (form == RUNS) {
            spread(bytes, at, from, to, packed, into);
        }
    }

    /** {@code size} is the length of the whole sequence. */
    static void gather(ByteBuffer bytes, int at, int size, int[] indexes, int count, long[] into) {
        int form = byteAt(bytes, at);
        long base = base(bytes, at);
        int packedAt = packedAt(bytes, at);
        int width = width(bytes, at);
        if (form == LINEAR) {
            for (int i = 0; i < count; i++) {
                into[i] = base + indexes[i];
            }
        } else if (form == RUNS && count > size / Long.SIZE && count <= Unpacker.MOST_NUMBERS) {
            int[] runs = Unpacker.ofThread().indexes;
            findRuns(bytes, at, size, indexes, count, runs);
            BitPacking.gather(bytes, packedAt, run(bytes, at, size - 1) + 1, width, base, runs, count, into);
        } else if (form == RUNS) {
            for (int i = 0; i < count; i++) {
                into[i] = base + BitPacking.get(bytes, packedAt, width, run(bytes, at, indexes[i]));
            }
        } else {
            BitPacking.gather(bytes, packedAt, size, width, base, indexes, count, into);
        }
        finish(bytes, at, count, into);
    }

    /** What to add while unpacking. In the usual case that gives the values, with no second pass. */
    private static long base(ByteBuffer bytes, int at) {
        return longAt(bytes, at + STEP) == 1 ? min(bytes, at) : 0;
    }

    private static void finish(ByteBuffer bytes, int at, int count, long[] numbers) {
        long step = longAt(bytes, at + STEP);
        if (step == 1) {
            return;
        }
        if (byteAt(bytes, at) == TABLE) {
            for (int i = 0; i < count; i++) {
                numbers[i] = tableValue(bytes, at, numbers[i]);
            }
            return;
        }
        long min = min(bytes, at);
        for (int i = 0; i < count; i++) {
            numbers[i] = min + step * numbers[i];
        }
    }

    /** Spreads the runs' values over their rows. Going backwards, it never overwrites one that it still needs. */
    private static void spread(ByteBuffer bytes, int at, int from, int to, int runs, long[] into) {
        int run = runs - 1;
        for (int end = to; end > from; ) {
            int group = (end - 1) >>> 6;
            int start = Math.max(from, group << 6);
            long starts = longAt(bytes, at + HEADER + group * RUN_GROUP);
            if (starts == 0) {
                Arrays.fill(into, start - from, end - from, into[run]);
            } else {
                for (int row = end - 1; row >= start; row--) {
                    into[row - from] = into[run];
                    run -= (int) (starts >>> row) & 1;
                }
            }
            end = start;
        }
    }

    /** {@link #run} for many indexes, reading each group once. */
    private static void findRuns(ByteBuffer bytes, int at, int size, int[] indexes, int count, int[] runs) {
        long[] starts = new long[(size + 63) >>> 6];
        int[] last = new int[starts.length];
        for (int group = 0; group < starts.length; group++) {
            starts[group] = longAt(bytes, at + HEADER + group * RUN_GROUP);
            last[group] = (intAt(bytes, at + HEADER + group * RUN_GROUP + Long.BYTES) & 0xffff) - 1;
        }
        for (int i = 0; i < count; i++) {
            int index = indexes[i];
            runs[i] = last[index >>> 6] + Long.bitCount(starts[index >>> 6] << ~index);
        }
    }

    private static int run(ByteBuffer bytes, int at, int index) {
        int group = at + HEADER + (index >>> 6) * RUN_GROUP;
        int before = intAt(bytes, group + Long.BYTES) & 0xffff;
        return before + Long.bitCount(longAt(bytes, group) << ~index) - 1;
    }

    private static long tableValue(ByteBuffer bytes, int at, long entry) {
        return longAt(bytes, at + HEADER + (int) entry * Long.BYTES);
    }

    private static int width(ByteBuffer bytes, int at) {
        return byteAt(bytes, at + WIDTH);
    }

    private static int packedAt(ByteBuffer bytes, int at) {
        return at + intAt(bytes, at + PACKED_AT);
    }
}
