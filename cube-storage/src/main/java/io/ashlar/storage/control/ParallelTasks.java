package io.ashlar.storage.control;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs some tasks on the calling thread and on any shared threads that are free. The caller never waits for a task that
 * has not started, so a busy pool costs it nothing.
 */
public final class ParallelTasks {
    public static final int CORES = Runtime.getRuntime().availableProcessors();

    private static final Duration BETWEEN_CHECKS = Duration.ofMillis(50);
    private static final Executor POOL = pool();

    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();

    private final QueryControl control;

    public ParallelTasks(QueryControl control) {
        this.control = control;
    }

    private static Executor pool() {
        int threads = Math.max(1, CORES - 1);
        ThreadPoolExecutor pool = new ThreadPoolExecutor(
                threads,
                threads,
                1,
                TimeUnit.MINUTES,
                new LinkedBlockingQueue<>(threads),
                new ThreadFactoryBuilder()
                        .setDaemon(true)
                        .setNameFormat("ashlar-scan-%d")
                        .build(),
                new ThreadPoolExecutor.DiscardOldestPolicy());
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }

    /** Whether a task has thrown, so that the others should stop. */
    public boolean failed() {
        return failure.get() != null;
    }

    /** Returns when all the tasks have ended, and throws the first failure. */
    public void run(int tasks, IntConsumer task) {
        if (tasks == 1) {
            task.accept(0);
            return;
        }
        AtomicInteger next = new AtomicInteger();
        CountDownLatch ended = new CountDownLatch(tasks);
        Runnable work = () -> {
            for (int taken = next.getAndIncrement(); taken < tasks; taken = next.getAndIncrement()) {
                try {
                    if (!failed()) {
                        task.accept(taken);
                    }
                } catch (RuntimeException | Error e) {
                    failure.compareAndSet(null, e);
                } finally {
                    ended.countDown();
                }
            }
        };
        for (int helpers = Math.min(tasks, CORES) - 1; helpers > 0; helpers--) {
            POOL.execute(work);
        }
        work.run();
        await(ended);
        Throwable first = failure.get();
        if (first != null) {
            Throwables.throwIfUnchecked(first);
        }
    }

    /** A task may work long without looking at {@link #failed}, so a failure then stops the whole query. */
    private void await(CountDownLatch ended) {
        while (!Uninterruptibles.awaitUninterruptibly(ended, BETWEEN_CHECKS)) {
            try {
                control.check();
            } catch (RuntimeException e) {
                failure.compareAndSet(null, e);
            }
            Throwable first = failure.get();
            if (first != null) {
                control.abort(first);
            }
        }
    }
}
