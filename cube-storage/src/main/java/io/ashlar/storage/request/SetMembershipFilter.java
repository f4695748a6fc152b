package io.ashlar.storage.request;

/**
 * Picks the members of a set out of a block's values. Whether a row passes is hard to predict, so the loops work it out
 * by arithmetic and do not branch on it.
 */
public final class SetMembershipFilter {
    private static final long MAX_BITS = 1L << 27;
    /** Fewer ranges than the bits call for are quicker to search than the bits are to clear. */
    private static final long BITS_PER_RANGE = 1L << 17;

    private final LongRangeSet set;
    /** The long that the first bit stands for. */
    private final long origin;

    private final long[] bits;

    SetMembershipFilter(LongRangeSet set) {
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
            setBits(bits, (int) (set.first(range) - origin), (int) (set.last(range) - origin));
        }
    }

    private static void setBits(long[] bits, int first, int last) {
        for (int word = first >>> 6; word <= last >>> 6; word++) {
            long fromFirst = word == first >>> 6 ? -1L << first : -1L;
            long toLast = word == last >>> 6 ? -1L >>> ~last : -1L;
            bits[word] |= fromFirst & toLast;
        }
    }

    /**
     * Writes the positions of the members among values from {@code min} to {@code max}, and returns their count.
     *
     * @param rare whether so few are expected that a branch on each would be predicted
     */
    public int select(long[] values, int count, long min, long max, boolean rare, int[] positions) {
        int range = set.reaching(min);
        if (range == set.ranges() || set.first(range) > max) {
            return 0;
        }
        long least = Math.max(min, set.first(range));
        long width = Math.min(max, set.last(range)) - least;
        if (width >= 0 && (range + 1 == set.ranges() || set.first(range + 1) > max)) {
            return rare
                    ? selectRare(values, count, least, width, positions)
                    : selectInRange(values, count, least, width, 1, positions);
        }
        if (least == min && range + 1 < set.ranges() && set.last(range + 1) >= max) {
            long gap = set.last(range) + 1;
            if (set.first(range + 1) - 1 - gap >= 0) {
                return selectInRange(values, count, gap, set.first(range + 1) - 1 - gap, 0, positions);
            }
        }
        if (bits.length > 0) {
            if (origin != 0 || min < 0 || max / Long.SIZE >= bits.length) {
                return rare
                        ? selectRareInBits(values, count, origin, bits, positions)
                        : selectInBits(values, count, origin, bits, positions);
            }
            return rare ? selectRareCodes(values, count, bits, positions) : selectCodes(values, count, bits, positions);
        }
        if (max - min >= 0 && max - min < (long) count * Long.SIZE) {
            // The set is too wide for bits, but the part of it that these values can reach is not.
            long[] near = new long[(int) ((max - min) / Long.SIZE) + 1];
            for (; range < set.ranges() && set.first(range) <= max; range++) {
                setBits(near, (int) (Math.max(min, set.first(range)) - min), (int)
                        (Math.min(max, set.last(range)) - min));
            }
            return selectInBits(values, count, min, near, positions);
        }
        int kept = 0;
        for (int i = 0; i < count; i++) {
            positions[kept] = i;
            kept += set.contains(values[i]) ? 1 : 0;
        }
        return kept;
    }

    private static int selectRare(long[] values, int count, long least, long width, int[] positions) {
        // Shifted so that one signed comparison tests both ends.
        long shift = Long.MIN_VALUE - least;
        long limit = Long.MIN_VALUE + width;
        int kept = 0;
        for (int i = 0; i < count; i++) {
            if (values[i] + shift <= limit) {
                positions[kept++] = i;
            }
        }
        return kept;
    }

    /** {@code inside} is 1 for the values in the range, and 0 for those outside it. */
    private static int selectInRange(long[] values, int count, long least, long width, int inside, int[] positions) {
        int kept = 0;
        for (int i = 0; i < count; i++) {
            long offset = values[i] - least;
            positions[kept] = i;
            kept += (int) ((offset | (width - offset)) >>> 63) ^ inside;
        }
        return kept;
    }

    private static int selectRareCodes(long[] values, int count, long[] words, int[] positions) {
        int kept = 0;
        for (int i = 0; i < count; i++) {
            int code = (int) values[i];
            if (((words[code >>> 6] >>> code) & 1) != 0) {
                positions[kept++] = i;
            }
        }
        return kept;
    }

    private static int selectRareInBits(long[] values, int count, long origin, long[] words, int[] positions) {
        int kept = 0;
        for (int i = 0; i < count; i++) {
            long offset = values[i] - origin;
            long word = offset >>> 6;
            long inside = (word - words.length) >> 63;
            if (((words[(int) (word & inside)] >>> offset) & inside & 1) != 0) {
                positions[kept++] = i;
            }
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
