package io.ashlar.server.query;

import com.google.common.math.LongMath;
import io.ashlar.server.base.RequestErrors;
import java.util.concurrent.atomic.AtomicLong;

/** The memory of all queries and of the replies that wait to be read: together, twice what one query may have. */
final class MemoryPool {
    /** The last eighth is left to those that need no more than this, so that large results do not block small queries. */
    private static final long SMALL_BYTES = 4 << 20;

    /** A reservation this small is never refused. */
    private static final long TINY_BYTES = 64 << 10;

    private final long limit;
    private final AtomicLong used = new AtomicLong();

    MemoryPool(long queryMemoryBytes) {
        limit = LongMath.saturatedMultiply(2, queryMemoryBytes);
    }

    long used() {
        return used.get();
    }

    /** Takes {@code amount} more for a holder that will then have {@code reserved}, or throws and takes nothing. */
    void take(long amount, long reserved) {
        long total = used.addAndGet(amount);
        if (reserved > TINY_BYTES && total > (reserved > SMALL_BYTES ? limit - limit / 8 : limit)) {
            used.addAndGet(-amount);
            throw RequestErrors.busy(
                    "The server's memory for queries is taken by other queries and unread results. Close some results, or try again shortly.");
        }
    }

    /** Whether so much more would fill over half of it. Queries that can spill then do. */
    boolean isShortOf(long amount) {
        return amount > limit / 2 - used.get();
    }

    void release(long amount) {
        used.addAndGet(-amount);
    }
}
