package io.ashlar.storage.scan;

/**
 * Picks the members of a set out of a block's values. Whether a row passes is hard to predict, so the loops work it out
 * by arithmetic and do not branch on it.
 */
final class Membership {
    private static final long MAX_BITS = 1L << 27;
    /** Fewer ranges than the bits call for are quicker to search than the bits are to clear. */
    private static final long BITS_PER_RANGE = 1L << 17;

    private final LongSet set;
    /** The long that the first bit stands for. */
    private final long origin;

    private final long[] bits;

    Membership(LongSet set) {
        this.set = set;
        long least = set.isEmpty() ? 0 : set.first(0);
        long greatest = set.isEmpty() ? 0 : set.last(set.ranges() - 1);
        long affordable = set.ranges() < 2 ? 0 : Math.min(MAX_BITS, BITS_PER_RANGE * set.ranges());
        boolean codes = least >= 0 && greatest < affordable;
        this.origin = codes ? 0 : least;
        long width = greatest - origin;
        // Spare bits cover the codes just past the greatest member, which lets most blocks skip the bounds test.
        this.bits = new long[width < 0 || width >= affordable ? 0 : (int) ((width + width / 4) / Long.SIZE) + 2];
        for (int range = 0; bits.length > 0 && range < set.ranges(); range++) {
            setBits((int) (set.first(range) - origin), (int) (set.last(range) - origin));
        }
    }

    private void setBits(int first, int last) {
        for (int word = first >>> 6; word <= last >>> 6; word++) {
            long fromFirst = word == first >>> 6 ? -1L << first : -1L;
            long toLast = word == last >>> 6 ? -1L >>> ~last : -1L;
            bits[word] |= fromFirst & toLast;
        }
    }

    /** Writes the positions of the members among values from {@code min} to {@code max}, and returns their count. */
    int select(long[] values, int count, long min, long max, int[] positions) {
        if (bits.length > 0) {
            return origin == 0 && min >= 0 && max / Long.SIZE < bits.length
                    ? selectCodes(values, count, bits, positions)
                    : selectInBits(values, count, origin, bits, positions);
        }
        if (set.ranges() == 1 && set.last(0) - set.first(0) >= 0) {
            return selectInRange(values, count, set.first(0), set.last(0) - set.first(0), positions);
        }
        int kept = 0;
        for (int i = 0; i < count; i++) {
            positions[kept] = i;
            kept += set.contains(values[i]) ? 1 : 0;
        }
        return kept;
    }

    private static int selectInRange(long[] values, int count, long least, long width, int[] positions) {
        int kept = 0;
        for (int i = 0; i < count; i++) {
            long offset = values[i] - least;
            positions[kept] = i;
            kept += (int) (~(offset | (width - offset)) >>> 63);
        }
        return kept;
    }

    private static int selectCodes(long[] values, int count, long[] words, int[] positions) {
        int kept = 0;
        for (int i = 0; i < count; i++) {
            int code = (int) values[i];
            positions[kept] = i;
            kept += (int) (words[code >>> 6] >>> code) & 1;
        }
        return kept;
    }

    private static int selectInBits(long[] values, int count, long origin, long[] words, int[] positions) {
        int kept = 0;
        for (int i = 0; i < count; i++) {
            long offset = values[i] - origin;
            long word = offset >>> 6;
            long inside = (word - words.length) >> 63;
            positions[kept] = i;
            kept += (int) ((words[(int) (word & inside)] >>> offset) & inside) & 1;
        }
        return kept;
    }
}
