package io.ashlar.storage.control;

import io.ashlar.schema.AshlarException;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Holds one running query to its limits, and stops it on request. Shared by all the threads that work for it. */
public final class QueryControl {
    private final QueryLimits limits;
    private final long started = System.nanoTime();
    private final AtomicLong bytes = new AtomicLong();
    private final AtomicLong rows = new AtomicLong();
    private volatile boolean cancelled;
    private volatile @Nullable AshlarException failure;
    private volatile long mostBytes;
    private volatile @Nullable Watcher watcher;

    /** Follows a query's work, on any of its threads. It may make the query wait, or throw to stop it. */
    public interface Watcher {
        void scans(ScanRecord scan);

        void admitted(long rowsSoFar);

        void reserved(long amount);

        /** Called between blocks. */
        void working();

        /** Whether other queries leave too little for this one to hold so much more, if it can do without. */
        boolean isShortOf(long amount);
    }

    public QueryControl(QueryLimits limits) {
        this.limits = limits;
        this.mostBytes = limits.memoryBytes();
    }

    public static QueryControl unlimited() {
        return new QueryControl(QueryLimits.NONE);
    }

    public void watch(Watcher newWatcher) {
        watcher = newWatcher;
    }

    /** Tells the watcher what is about to be read. With none, the notes are never made. */
    public void note(Supplier<List<ScanRecord>> scans) {
        Watcher watching = watcher;
        if (watching != null) {
            scans.get().forEach(watching::scans);
        }
    }

    public void cancel() {
        cancelled = true;
    }

    /** Stops the query's other threads, with the error that one of them met. */
    void abort(Throwable cause) {
        failure = cause instanceof AshlarException known
                ? known
                : new AshlarException(AshlarException.Code.INTERNAL, "The query failed. Please report it.", cause);
    }

    /** Called between blocks: throws if the query should stop. */
    public void check() {
        AshlarException failed = failure;
        if (failed != null) {
            throw failed;
        }
        if (cancelled) {
            throw new AshlarException(AshlarException.Code.CANCELLED, "The query was cancelled.");
        }
        if (!limits.timeout().isZero()
                && System.nanoTime() - started > limits.timeout().toNanos()) {
            throw new AshlarException(
                    AshlarException.Code.TIMED_OUT,
                    "The query passed its time limit of %s ms. Narrow it, or raise queryTimeout."
                            .formatted(limits.timeout().toMillis()));
        }
        Watcher watching = watcher;
        if (watching != null) {
            watching.working();
        }
    }

    /** Accounts for memory about to be held, or with a negative amount, given back. */
    public void reserve(long amount) {
        if (bytes.addAndGet(amount) > mostBytes && amount > 0) {
            throw new AshlarException(
                    AshlarException.Code.OUT_OF_MEMORY,
                    "The query needs more than its %s bytes of memory. Narrow it, or raise maxQueryMemory."
                            .formatted(mostBytes));
        }
        Watcher watching = watcher;
        if (watching != null) {
            watching.reserved(amount);
        }
    }

    public long memoryLimit() {
        return limits.memoryBytes();
    }

    /** Lets the query hold this much even under a lower limit, which then only decides when it spills. */
    public void allowAtLeast(long amount) {
        mostBytes = Math.max(limits.memoryBytes(), amount);
    }

    /** Whether so much more can be kept that could be spilled instead. Half of the limit is left for work that cannot. */
    public boolean hasRoomFor(long amount) {
        return amount <= limits.memoryBytes() / 2 - bytes.get() && !isShortOf(amount);
    }

    /** As {@link Watcher#isShortOf}. */
    public boolean isShortOf(long amount) {
        Watcher watching = watcher;
        return watching != null && watching.isShortOf(amount);
    }

    /** Accounts for a scan that is about to start. */
    public void admit(long estimatedRows) {
        long total = rows.addAndGet(estimatedRows);
        if (total > limits.scannedRows()) {
            throw new AshlarException(
                    AshlarException.Code.LIMIT_EXCEEDED,
                    "The query would scan about %s rows, and the limit is %s. Narrow it, or raise maxScannedRows."
                            .formatted(total, limits.scannedRows()));
        }
        Watcher watching = watcher;
        if (watching != null) {
            watching.admitted(total);
        }
    }
}
