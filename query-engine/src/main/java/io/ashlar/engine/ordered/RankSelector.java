package io.ashlar.engine.ordered;

import com.google.common.math.LongMath;
import io.ashlar.engine.expr.TypeCoercion;
import io.ashlar.engine.spill.RandomAccessRows;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.storage.vector.Batch;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Finds the values of a group by their rank, where they are longs and in no order. Each pass counts the values by their
 * leading bits and narrows the range that holds the rank, so a group on disk needs no memory.
 */
final class RankSelector {
    private static final int BUCKET_BITS = 12;
    private static final int FEW_VALUES = 1 << 10;

    private final RandomAccessRows rows;
    private final int column;

    /** Negative when each row counts once. */
    private final int weightColumn;

    private final long[] listed = new long[FEW_VALUES];
    private int from;
    private int to;
    private long total;
    private long min;
    private long max;

    /** The values of the ranks from {@code firstListed} on, in order. */
    private int listedCount;

    private long firstListed;

    /** Takes some rows of one page: their values, and which are NULL and their weights if they have those. */
    private interface Visitor {
        void visit(long[] values, boolean @Nullable [] nulls, long @Nullable [] weights, int from, int to);
    }

    RankSelector(RandomAccessRows rows, int column, int weightColumn) {
        this.rows = rows;
        this.column = column;
        this.weightColumn = weightColumn;
    }

    static boolean suits(SqlType type) {
        return !TypeCoercion.isText(type) && !type.equals(SqlType.OBJECT) && type.precision() <= SqlType.LONG_DIGITS;
    }

    /** Moves to a group, and returns how many values it has. */
    long start(int groupFrom, int groupTo) {
        if (from == groupFrom && to == groupTo) {
            return total;
        }
        from = groupFrom;
        to = groupTo;
        total = 0;
        listedCount = 0;
        min = Long.MAX_VALUE;
        max = Long.MIN_VALUE;
        visit((values, nulls, weights, start, end) -> {
            long least = min;
            long greatest = max;
            long count = 0;
            for (int row = start; row < end; row++) {
                if (nulls == null || !nulls[row]) {
                    least = values[row] < least ? values[row] : least;
                    greatest = values[row] > greatest ? values[row] : greatest;
                    count += weights == null ? 1 : weights[row];
                }
            }
            min = least;
            max = greatest;
            total += count;
        });
        return total;
    }

    /** The value that has so many before it. */
    long at(long rank) {
        if (rank < firstListed || rank >= firstListed + listedCount) {
            long low = min;
            long high = max;
            long before = 0;
            for (long count = total; count > FEW_VALUES && low != high; ) {
                int shift = Math.max(0, Long.SIZE - Long.numberOfLeadingZeros(high - low) - BUCKET_BITS);
                long[] counts = histogram(low, high, shift);
                int bucket = 0;
                while (before + counts[bucket] <= rank) {
                    before += counts[bucket++];
                }
                count = counts[bucket];
                low += (long) bucket << shift;
                high = Math.min(high, LongMath.saturatedAdd(low, (1L << shift) - 1));
            }
            if (low == high) {
                return low;
            }
            list(low, high);
            firstListed = before;
        }
        return listed[(int) (rank - firstListed)];
    }

    private long[] histogram(long low, long high, int shift) {
        long[] counts = new long[1 << BUCKET_BITS];
        visit((values, nulls, weights, start, end) -> {
            for (int row = start; row < end; row++) {
                if (isWithin(values[row], low, high) && (nulls == null || !nulls[row])) {
                    counts[(int) ((values[row] - low) >>> shift)] += weights == null ? 1 : weights[row];
                }
            }
        });
        return counts;
    }

    private void list(long low, long high) {
        listedCount = 0;
        visit((values, nulls, weights, start, end) -> {
            for (int row = start; row < end; row++) {
                if (isWithin(values[row], low, high) && (nulls == null || !nulls[row])) {
                    for (long left = weights == null ? 1 : weights[row]; left > 0; left--) {
                        listed[listedCount++] = values[row];
                    }
                }
            }
        });
        Arrays.sort(listed, 0, listedCount);
    }

    /** One comparison, which a branch predictor gets right once the range is narrow. */
    private static boolean isWithin(long value, long low, long high) {
        return Long.compareUnsigned(value - low, high - low) <= 0;
    }

    private void visit(Visitor visitor) {
        for (int row = from; row < to; ) {
            int start = rows.seek(row);
            Batch page = rows.page();
            int count = Math.min(page.size() - start, to - row);
            visitor.visit(
                    page.column(column).longs(),
                    page.column(column).nulls(),
                    weightColumn < 0 ? null : page.column(weightColumn).longs(),
                    start,
                    start + count);
            row += count;
        }
    }
}
