package io.ashlar.server.query;

import io.ashlar.engine.plan.QueryPlan;
import io.ashlar.jdbc.session.QueryResult;
import io.ashlar.schema.AshlarException;
import io.ashlar.server.access.Caller;
import io.ashlar.server.access.Rights;
import io.ashlar.storage.control.MemoryCache;
import io.ashlar.storage.control.MemoryTrackingCursor;
import io.ashlar.storage.control.QueryControl;
import io.ashlar.storage.control.ScanRecord;
import io.ashlar.storage.vector.Batch;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** One execution, from admission to its entry in the history. One thread reads it at a time; any may cancel it. */
public final class RunningQuery implements PagedRows {
    private static final int LONGEST_SQL = 16_384;
    private static final int LONGEST_ERROR = 2048;
    private static final int MOST_SCANS = 32;
    /** A query that scans little and still works for this long is heavy too. */
    private static final long LIGHT_NANOS = Duration.ofMillis(500).toNanos();
    /** How long a heavy query works before it lets a waiting one have a turn. */
    private static final long TURN_NANOS = Duration.ofMillis(250).toNanos();

    record Origin(String id, Caller caller, String project, String via, String sql, Rights rights) {}

    private final QueryService service;
    private final Origin origin;
    private final QueryControl control;
    private final Set<RunningQuery> siblings;
    private final Instant started = Instant.now();
    private final long startedNanos = System.nanoTime();
    private final List<ScanRecord> scans = new CopyOnWriteArrayList<>();
    private final MemoryReservation memory;
    private final AtomicBoolean checkingAccess = new AtomicBoolean();
    private final AtomicLong rows = new AtomicLong();
    private final ReentrantLock reading = new ReentrantLock();
    private List<QueryPlan.ResultColumn> columns = List.of();
    private BatchPager pages = new BatchPager(() -> null);
    private volatile QueryRecord.State state = QueryRecord.State.RUNNING;
    private volatile @Nullable QueryRecord ended;
    private volatile long lastRead = startedNanos;
    private volatile boolean heavy;
    private volatile @Nullable AshlarException stopped;
    private @Nullable AshlarException failure;
    private boolean drained;
    private long workedNanos;
    private boolean hasTurn;
    private boolean turnIsCounted;
    private long turnBegan;

    RunningQuery(QueryService service, Origin origin, QueryControl control, Set<RunningQuery> siblings) {
        this.service = service;
        this.origin = origin;
        this.control = control;
        this.siblings = siblings;
        this.memory = new MemoryReservation(service.memory);
    }

    public QueryResult result() {
        return new QueryResult(columns, this);
    }

    public QueryRecord record() {
        QueryRecord last = ended;
        return last != null ? last : record(state, null);
    }

    @Override
    public @Nullable Batch next(long mostRows) {
        return work(() -> {
            Batch batch = pages.next(mostRows);
            if (batch == null) {
                drained = true;
                end(null);
            } else {
                rows.addAndGet(batch.size());
            }
            return batch;
        });
    }

    @Override
    public void close() {
        reading.lock();
        try {
            end(null);
        } finally {
            reading.unlock();
        }
    }

    void start(Supplier<QueryResult> open) {
        try {
            service.admission.enter(origin.caller.name());
        } catch (AshlarException e) {
            service.ended(
                    this,
                    record(QueryRecord.State.FAILED, e.getMessage()),
                    origin.caller,
                    e.code().name());
            throw e;
        }
        control.watch(new Watch());
        siblings.add(this);
        work(() -> {
            service.started(origin.id, this);
            QueryResult result = open.get();
            columns = result.columns();
            pages = new BatchPager(new MemoryTrackingCursor(result.rows(), control));
            // What a sort or a grouping has made is counted once it is fetched, so it must not wait for the client.
            pages.fill();
            return null;
        });
    }

    Rights rights() {
        return origin.rights;
    }

    Caller caller() {
        return origin.caller;
    }

    void cancel() {
        stop(new AshlarException(AshlarException.Code.CANCELLED, "The query was cancelled."));
    }

    /** Stops it if its caller could not start it now, under the same rules. Asking may wait for LDAP, so the executor does. */
    void checkAccess(Executor executor) {
        if (checkingAccess.compareAndSet(false, true)) {
            executor.execute(() -> {
                try {
                    service.accessLost(origin.caller, origin.project, origin.rights)
                            .ifPresent(this::stop);
                } finally {
                    checkingAccess.set(false);
                }
            });
        }
    }

    private void stop(AshlarException why) {
        stopped = why;
        control.cancel();
        endUnlessBusy(why);
    }

    void closeIfIdle() {
        AshlarException why = stopped;
        long limit = service.limits.idleSeconds();
        if (why != null) {
            endUnlessBusy(why);
        } else if (TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - lastRead) >= limit) {
            endUnlessBusy(new AshlarException(
                    AshlarException.Code.TIMED_OUT,
                    "The result was closed, since it went unread for " + limit + " s."));
        }
    }

    /** For a front end that cannot deliver the rows: the history then shows why. */
    public AshlarException fail(AshlarException why) {
        endUnlessBusy(why);
        return why;
    }

    private void endUnlessBusy(AshlarException why) {
        if (reading.tryLock()) {
            try {
                end(why);
            } finally {
                reading.unlock();
            }
        }
    }

    /** A turn is held only in here, so a client that reads slowly keeps nobody waiting. */
    private @Nullable Batch work(Supplier<@Nullable Batch> step) {
        reading.lock();
        try {
            if (failure != null) {
                throw failure;
            }
            lastRead = System.nanoTime();
            if (drained) {
                return null;
            }
            if (ended != null) {
                throw BatchPager.closedEarly();
            }
            control.check();
            return step.get();
        } catch (RuntimeException | StackOverflowError | OutOfMemoryError e) {
            AshlarException told = Objects.requireNonNullElseGet(stopped, () -> QueryErrors.told(e, origin.rights));
            end(told);
            throw told;
        } finally {
            endTurn();
            long now = System.nanoTime();
            workedNanos += now - lastRead;
            lastRead = now;
            reading.unlock();
        }
    }

    private void endTurn() {
        if (hasTurn) {
            hasTurn = false;
            if (turnIsCounted) {
                service.admission.endTurn();
            }
        }
    }

    private void end(@Nullable AshlarException why) {
        if (ended != null) {
            return;
        }
        failure = why;
        QueryRecord record = why == null
                ? record(QueryRecord.State.FINISHED, null)
                : record(
                        why.code() == AshlarException.Code.CANCELLED
                                ? QueryRecord.State.CANCELLED
                                : QueryRecord.State.FAILED,
                        why.getMessage());
        ended = record;
        try {
            pages.close();
        } finally {
            memory.close();
            service.admission.leave(origin.caller.name());
            siblings.remove(this);
            service.ended(
                    this, record, origin.caller, why == null ? "ok" : why.code().name());
        }
    }

    private QueryRecord record(QueryRecord.State now, @Nullable String error) {
        return new QueryRecord(
                origin.id,
                origin.project,
                origin.caller.name(),
                origin.via,
                StringUtils.abbreviate(origin.sql, LONGEST_SQL),
                now,
                started,
                TimeUnit.NANOSECONDS.toMicros(System.nanoTime() - startedNanos) / 1000.0,
                rows.get(),
                List.copyOf(scans),
                StringUtils.abbreviate(error, LONGEST_ERROR));
    }

    private final class Watch implements QueryControl.Watcher {
        @Override
        public void scans(ScanRecord scan) {
            if (scans.size() < MOST_SCANS) {
                scans.add(scan);
            }
        }

        @Override
        public void admitted(long rowsSoFar) {
            heavy |= rowsSoFar > service.limits.heavyRows();
            working();
        }

        @Override
        public void reserved(long amount) {
            memory.add(amount);
        }

        @Override
        public boolean isShortOf(long amount) {
            return service.memory.isShortOf(amount);
        }

        /** Only the reading thread waits. The scan's shared threads are never held up. */
        @Override
        public void working() {
            if (!reading.isHeldByCurrentThread() || ended != null) {
                return;
            }
            long now = System.nanoTime();
            DisconnectWatch.check(now);
            if (state == QueryRecord.State.WAITING) {
                return;
            }
            if (hasTurn && now - turnBegan > TURN_NANOS) {
                endTurn();
            }
            if (!hasTurn && (heavy || workedNanos + now - lastRead > LIGHT_NANOS) && !MemoryCache.isMaking()) {
                state = QueryRecord.State.WAITING;
                try {
                    turnIsCounted = service.admission.takeTurn(control::check);
                } finally {
                    state = QueryRecord.State.RUNNING;
                }
                hasTurn = true;
                turnBegan = System.nanoTime();
            }
        }
    }
}
