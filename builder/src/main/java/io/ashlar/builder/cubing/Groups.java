package io.ashlar.builder.cubing;

import java.util.List;
import java.util.function.IntFunction;

/** Numbers the distinct keys of some rows from 0, in key order. A key is any number of columns of codes. */
public final class Groups {
    private static final int MAX_DIGIT_BITS = 11;
    private static final int TABLE_SLOTS_PER_ROW = 4;

    private final long[] ids;
    private final int count;

    private Groups(long[] ids, int count) {
        this.ids = ids;
        this.count = count;
    }

    /**
     * Packs as many columns as fit into a long, replaces that by its rank, and packs further columns behind the rank.
     *
     * @param radices for each column, a bound above its codes
     * @param codes gives a column; it is not asked for one whose radix is 1
     */
    public static Groups of(int rows, List<Integer> radices, IntFunction<long[]> codes) {
        long[] keys = new long[rows];
        long space = 1;
        for (int column = 0; column < radices.size() && rows > 0; column++) {
            int radix = radices.get(column);
            if (radix <= 1) {
                continue;
            }
            if (space > Long.MAX_VALUE / radix) {
                space = rank(keys);
                if (space == rows) {
                    return new Groups(keys, rows);
                }
            }
            append(keys, radix, codes.apply(column));
            space *= radix;
        }
        return new Groups(keys, rank(keys));
    }

    public int count() {
        return count;
    }

    /** The group of each row. */
    public long[] ids() {
        return ids;
    }

    /** One row of each group. */
    public int[] members() {
        int[] members = new int[count];
        for (int row = 0; row < ids.length; row++) {
            members[(int) ids[row]] = row;
        }
        return members;
    }

    /** All the rows in key order. Equal keys keep their order. */
    public int[] order() {
        int[] next = new int[count];
        for (long id : ids) {
            next[(int) id]++;
        }
        toOffsets(next);
        int[] order = new int[ids.length];
        for (int row = 0; row < ids.length; row++) {
            order[next[(int) ids[row]]++] = row;
        }
        return order;
    }

    /** Puts each code behind its key, as one more digit. */
    static void append(long[] keys, long radix, long[] codes) {
        for (int row = 0; row < keys.length; row++) {
            keys[row] = keys[row] * radix + codes[row];
        }
    }

    /** Replaces each key by its rank, and returns how many are distinct. */
    private static int rank(long[] keys) {
        if (keys.length == 0) {
            return 0;
        }
        long least = keys[0];
        long most = least;
        for (long key : keys) {
            least = Math.min(least, key);
            most = Math.max(most, key);
        }
        return most - least < (long) TABLE_SLOTS_PER_ROW * keys.length
                ? rankByTable(keys, least, (int) (most - least) + 1)
                : rankBySort(keys, least, Long.SIZE - Long.numberOfLeadingZeros(most - least));
    }

    private static int rankByTable(long[] keys, long least, int space) {
        int[] ranks = new int[space];
        for (long key : keys) {
            ranks[(int) (key - least)] = 1;
        }
        int distinct = toOffsets(ranks);
        for (int row = 0; row < keys.length; row++) {
            keys[row] = ranks[(int) (keys[row] - least)];
        }
        return distinct;
    }

    private static int rankBySort(long[] keys, long least, int bits) {
        int passes = (bits + MAX_DIGIT_BITS - 1) / MAX_DIGIT_BITS;
        int digitBits = (bits + passes - 1) / passes;
        long[] sorted = keys;
        long[] spare = new long[keys.length];
        int[] rows = new int[keys.length];
        int[] spareRows = new int[keys.length];
        for (int row = 0; row < keys.length; row++) {
            keys[row] -= least;
            rows[row] = row;
        }
        for (int pass = 0; pass < passes; pass++) {
            distribute(sorted, rows, spare, spareRows, pass * digitBits, digitBits);
            long[] filled = spare;
            spare = sorted;
            sorted = filled;
            int[] filledRows = spareRows;
            spareRows = rows;
            rows = filledRows;
        }
        // The sorted keys may be in the array that is about to take the ranks.
        int[] ranks = spareRows;
        ranks[0] = 0;
        for (int i = 1; i < ranks.length; i++) {
            ranks[i] = ranks[i - 1] + (sorted[i] == sorted[i - 1] ? 0 : 1);
        }
        for (int i = 0; i < ranks.length; i++) {
            keys[rows[i]] = ranks[i];
        }
        return ranks[ranks.length - 1] + 1;
    }

    /** One pass of a radix sort: a stable ordering by one digit. */
    private static void distribute(long[] keys, int[] rows, long[] toKeys, int[] toRows, int shift, int bits) {
        int mask = (1 << bits) - 1;
        int[] next = new int[mask + 1];
        for (long key : keys) {
            next[(int) (key >>> shift) & mask]++;
        }
        toOffsets(next);
        for (int i = 0; i < keys.length; i++) {
            long key = keys[i];
            int place = next[(int) (key >>> shift) & mask]++;
            toKeys[place] = key;
            toRows[place] = rows[i];
        }
    }

    /** Replaces each count by the sum of those before it, and returns the sum of all. */
    private static int toOffsets(int[] counts) {
        int total = 0;
        for (int i = 0; i < counts.length; i++) {
            int here = counts[i];
            counts[i] = total;
            total += here;
        }
        return total;
    }
}
