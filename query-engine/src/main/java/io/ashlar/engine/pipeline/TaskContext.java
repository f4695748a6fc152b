package io.ashlar.engine.pipeline;

import io.ashlar.storage.control.ParallelTasks;
import io.ashlar.storage.control.QueryControl;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What a running operator may use: threads, memory, and a place in EXPLAIN ANALYZE. Thread-safe. */
public final class TaskContext {
    /** The batches in flight need about this much, however low the limit is. */
    private static final long LEAST_MEMORY = 16 << 20;

    private static final long LEAST_MEMORY_FOR_A_LANE = 8 << 20;

    /** Something that must be closed by the end of its query. */
    public interface Resource extends AutoCloseable {
        /** It may be called more than once. */
        @Override
        void close();
    }

    private final QueryControl control;
    private final long workingBytes;
    private final Set<Resource> resources;
    private final @Nullable OperatorStats stats;

    private TaskContext(
            QueryControl control, long workingBytes, Set<Resource> resources, @Nullable OperatorStats stats) {
        this.control = control;
        this.workingBytes = workingBytes;
        this.resources = resources;
        this.stats = stats;
    }

    /** For a new execution, which ends with {@link #closeAll}. */
    public static TaskContext start(QueryControl control) {
        control.allowAtLeast(LEAST_MEMORY);
        long workingBytes = Math.min(control.memoryLimit(), Runtime.getRuntime().maxMemory()) / 6;
        // Beside queries that have taken much of a server's memory, smaller parts are better than a refusal.
        return new TaskContext(
                control,
                control.isShortOf(workingBytes) ? workingBytes / 4 : workingBytes,
                ConcurrentHashMap.newKeySet(),
                null);
    }

    /** The same execution, for an operator whose work is measured there. */
    public TaskContext measuredBy(@Nullable OperatorStats others) {
        return new TaskContext(control, workingBytes, resources, others);
    }

    public QueryControl control() {
        return control;
    }

    public @Nullable OperatorStats stats() {
        return stats;
    }

    /** Says in EXPLAIN ANALYZE what the operator chose to do. */
    public void note(Supplier<String> note) {
        if (stats != null) {
            stats.note(note.get());
        }
    }

    /** How many threads may work for an operator at once, each with a state of its own. */
    public int lanes() {
        return (int) Math.min(ParallelTasks.CORES, Math.max(2, control.memoryLimit() / LEAST_MEMORY_FOR_A_LANE));
    }

    /** What one lane may hold while it works through rows that were spilled. */
    public long laneBytes() {
        return Math.max(1, workingBytes / lanes());
    }

    /** Whether an operator may grow by {@code more} to {@code total} and not spill. A small one always may. */
    public boolean hasRoom(long total, long more) {
        return total <= control.memoryLimit() / 64 || control.hasRoomFor(more);
    }

    /** Runs numbered tasks, taken in order by as many threads as there are lanes. */
    public void inParallel(int tasks, IntConsumer task) {
        if (tasks <= 1) {
            if (tasks == 1) {
                task.accept(0);
            }
            return;
        }
        AtomicInteger next = new AtomicInteger();
        ParallelTasks workers = new ParallelTasks(control);
        Runnable work = () -> {
            for (int taken; !workers.failed() && (taken = next.getAndIncrement()) < tasks; ) {
                task.accept(taken);
            }
        };
        workers.run(Math.min(tasks, lanes()), lane -> {
            if (stats == null) {
                work.run();
            } else {
                stats.run(work);
            }
        });
    }

    /** Has it closed at the end of the query, so that an operator which fails need not clean up. */
    public void track(Resource resource) {
        resources.add(resource);
    }

    public void forget(Resource resource) {
        resources.remove(resource);
    }

    public void closeAll() {
        resources.forEach(Resource::close);
    }
}
