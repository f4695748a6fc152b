package io.ashlar.storage.scan;

import java.util.Arrays;
import java.util.BitSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A set of codes, or of the longs of a plain column, as ascending closed ranges. It never holds a plain NULL. */
public final class LongSet {
    private static final LongSet EMPTY = new LongSet(new long[0], 0);
    private static final long MAX_BITS = 1L << 27;
    private static final long BITS_PER_RANGE = 1L << 18;

    /** The first and last of each range. No two ranges touch. */
    private final long[] bounds;

    private final int ranges;
    /** A bit for each long from the least member on, made when first needed. */
    private volatile long @Nullable [] bits;

    private LongSet(long[] bounds, int ranges) {
        this.bounds = bounds;
        this.ranges = ranges;
    }

    /** Takes ranges in the order of their first members, and joins those that touch. */
    static final class Builder {
        private long[] bounds = new long[8];
        private int length;

        void add(long first, long last) {
            if (first > last) {
                return;
            }
            if (length > 0 && (first <= bounds[length - 1] || first - 1 == bounds[length - 1])) {
                bounds[length - 1] = Math.max(bounds[length - 1], last);
                return;
            }
            if (length == bounds.length) {
                bounds = Arrays.copyOf(bounds, 2 * length);
            }
            bounds[length++] = first;
            bounds[length++] = last;
        }

        LongSet build() {
            return new LongSet(bounds, length / 2);
        }
    }

    /** Empty when {@code first > last}. */
    public static LongSet range(long first, long last) {
        return first > last ? EMPTY : new LongSet(new long[] {first, last}, 1);
    }

    /** In any order, repeats allowed. */
    public static LongSet of(long... members) {
        long[] sorted = members.clone();
        Arrays.sort(sorted);
        Builder set = new Builder();
        for (long member : sorted) {
            set.add(member, member);
        }
        return set.build();
    }

    public static LongSet of(BitSet members) {
        Builder set = new Builder();
        for (int first = members.nextSetBit(0); first >= 0; ) {
            int end = members.nextClearBit(first);
            set.add(first, end - 1L);
            first = members.nextSetBit(end);
        }
        return set.build();
    }

    public LongSet and(LongSet other) {
        Builder both = new Builder();
        for (int mine = 0, theirs = 0; mine < ranges && theirs < other.ranges; ) {
            both.add(Math.max(first(mine), other.first(theirs)), Math.min(last(mine), other.last(theirs)));
            if (last(mine) < other.last(theirs)) {
                mine++;
            } else {
                theirs++;
            }
        }
        return both.build();
    }

    public LongSet or(LongSet other) {
        Builder either = new Builder();
        for (int mine = 0, theirs = 0; mine < ranges || theirs < other.ranges; ) {
            if (theirs == other.ranges || (mine < ranges && first(mine) < other.first(theirs))) {
                either.add(first(mine), last(mine++));
            } else {
                either.add(other.first(theirs), other.last(theirs++));
            }
        }
        return either.build();
    }

    public LongSet minus(LongSet other) {
        Builder gaps = new Builder();
        long next = Long.MIN_VALUE;
        for (int range = 0; range < other.ranges; range++) {
            if (other.first(range) > next) {
                gaps.add(next, other.first(range) - 1);
            }
            next = other.last(range) + 1;
        }
        if (!other.contains(Long.MAX_VALUE)) {
            gaps.add(next, Long.MAX_VALUE);
        }
        return and(gaps.build());
    }

    public boolean contains(long value) {
        return containsAll(value, value);
    }

    public boolean containsAll(long first, long last) {
        int range = reaching(first);
        return first > last || (range < ranges && first(range) <= first && last <= last(range));
    }

    public boolean containsAny(long first, long last) {
        int range = reaching(first);
        return first <= last && range < ranges && first(range) <= last;
    }

    /** The first range that ends at or after a value; {@link #ranges} when there is none. */
    int reaching(long value) {
        int low = 0;
        int high = ranges;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (last(middle) < value) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    public boolean isEmpty() {
        return ranges == 0;
    }

    public int ranges() {
        return ranges;
    }

    public long first(int range) {
        return bounds[2 * range];
    }

    public long last(int range) {
        return bounds[2 * range + 1];
    }

    /** How many members, or {@code Long.MAX_VALUE} for more. */
    public long count() {
        long count = 0;
        for (int range = 0; range < ranges; range++) {
            long width = last(range) - first(range);
            count += width + 1;
            if (width < 0 || count < 0) {
                return Long.MAX_VALUE;
            }
        }
        return count;
    }

    /**
     * Writes the positions of the members among some values, and returns how many there are. Whether a row passes is
     * hard to predict, so the loops work it out by arithmetic and do not branch on it.
     */
    int select(long[] values, int count, int[] positions) {
        if (ranges == 0) {
            return 0;
        }
        long least = first(0);
        long width = last(ranges - 1) - least;
        if (ranges == 1 && width >= 0) {
            return selectInRange(values, count, least, width, positions);
        }
        if (width >= 0 && width < Math.min(MAX_BITS, BITS_PER_RANGE * ranges)) {
            return selectInBits(values, count, least, bits(least, width), positions);
        }
        int kept = 0;
        for (int i = 0; i < count; i++) {
            positions[kept] = i;
            kept += contains(values[i]) ? 1 : 0;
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

    private static int selectInBits(long[] values, int count, long least, long[] words, int[] positions) {
        int kept = 0;
        for (int i = 0; i < count; i++) {
            long offset = values[i] - least;
            long word = offset >>> 6;
            long inside = (word - words.length) >> 63;
            positions[kept] = i;
            kept += (int) (words[(int) (word & inside)] >>> offset & inside) & 1;
        }
        return kept;
    }

    private long[] bits(long least, long width) {
        long[] words = bits;
        if (words == null) {
            BitSet members = new BitSet((int) width + 1);
            for (int range = 0; range < ranges; range++) {
                members.set((int) (first(range) - least), (int) (last(range) - least) + 1);
            }
            words = members.toLongArray();
            bits = words;
        }
        return words;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof LongSet set && Arrays.equals(bounds, 0, 2 * ranges, set.bounds, 0, 2 * set.ranges);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(Arrays.copyOf(bounds, 2 * ranges));
    }

    @Override
    public String toString() {
        return IntStream.range(0, ranges)
                .mapToObj(range -> first(range) + (first(range) == last(range) ? "" : ".." + last(range)))
                .collect(Collectors.joining(", ", "{", "}"));
    }
}
