package io.ashlar.storage.aggregate;

import io.ashlar.schema.AshlarException;
import io.ashlar.storage.control.QueryControl;

/** The memory that one aggregation holds against its query's limit, and how its arrays grow. */
final class AggregationMemory {
    private static final int QUICK_GROWTH_BELOW = 1 << 20;
    private static final int MAX_GROUPS = 1 << 29;

    private final QueryControl control;
    private final long expectedRows;
    private long reserved;

    AggregationMemory(QueryControl control, long expectedRows) {
        this.control = control;
        this.expectedRows = expectedRows;
    }

    long expectedRows() {
        return expectedRows;
    }

    /** Call before allocating. A negative amount gives memory back. */
    void reserve(long bytes) {
        reserved += bytes;
        control.reserve(bytes);
    }

    long reserved() {
        return reserved;
    }

    void releaseAll() {
        reserve(-reserved);
    }

    /** The next length of an array with a place for each group, of which there can be no more than {@code most}. */
    int grow(int length, int needed, long most) {
        if (needed > MAX_GROUPS) {
            throw new AshlarException(
                    AshlarException.Code.LIMIT_EXCEEDED,
                    "The query makes more than %s groups. Narrow it, or group by less.".formatted(MAX_GROUPS));
        }
        long ample = length < QUICK_GROWTH_BELOW ? 4L * length : 2L * length;
        long likely = needed <= expectedRows ? Math.min(ample, expectedRows) : 2L * length;
        return (int) Math.max(needed, Math.min(likely, Math.min(most, MAX_GROUPS)));
    }
}
