package io.ashlar.storage.request;

import java.util.Arrays;
import java.util.BitSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A set of codes, or of the longs of a plain column, as ascending closed ranges. It never holds a plain NULL. */
public final class LongRangeSet {
    private static final LongRangeSet EMPTY = new LongRangeSet(new long[0], 0);

    /** The first and last of each range. No two ranges touch. */
    private final long[] bounds;

    private final int ranges;
    private volatile @Nullable SetMembershipFilter membership;

    private LongRangeSet(long[] bounds, int ranges) {
        this.bounds = bounds;
        this.ranges = ranges;
    }

    /** Takes ranges in the order of their first members, and joins those that touch. */
    public static final class Builder {
        private long[] bounds = new long[8];
        private int length;

        public void add(long first, long last) {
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

        public LongRangeSet build() {
            return new LongRangeSet(bounds, length / 2);
        }
    }

    /** Empty when {@code first > last}. */
    public static LongRangeSet range(long first, long last) {
        return first > last ? EMPTY : new LongRangeSet(new long[] {first, last}, 1);
    }

    /** In any order, repeats allowed. */
    public static LongRangeSet of(long... members) {
        long[] sorted = members.clone();
        Arrays.sort(sorted);
        Builder set = new Builder();
        for (long member : sorted) {
            set.add(member, member);
        }
        return set.build();
    }

    public static LongRangeSet of(BitSet members) {
        return of(members, 0);
    }

    /** The first bit stands for {@code origin}. */
    public static LongRangeSet of(BitSet members, long origin) {
        Builder set = new Builder();
        for (int first = members.nextSetBit(0); first >= 0; ) {
            int end = members.nextClearBit(first);
            set.add(origin + first, origin + (end - 1));
            first = members.nextSetBit(end);
        }
        return set.build();
    }

    public LongRangeSet and(LongRangeSet other) {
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

    public LongRangeSet or(LongRangeSet other) {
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

    public LongRangeSet minus(LongRangeSet other) {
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
    public int reaching(long value) {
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

    /** The fast test for members, made when first needed and shared by all the threads of a scan. */
    public SetMembershipFilter membership() {
        SetMembershipFilter made = membership;
        if (made == null) {
            made = new SetMembershipFilter(this);
            membership = made;
        }
        return made;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof LongRangeSet set && Arrays.equals(bounds, 0, 2 * ranges, set.bounds, 0, 2 * set.ranges);
    }

    @Override
    public int hashCode() {
        long hash = ranges;
        for (int i = 0; i < 2 * ranges; i++) {
            hash = 31 * hash + bounds[i];
        }
        return Long.hashCode(hash);
    }

    @Override
    public String toString() {
        return IntStream.range(0, ranges)
                .mapToObj(range -> first(range) + (first(range) == last(range) ? "" : ".." + last(range)))
                .collect(Collectors.joining(", ", "{", "}"));
    }
}
