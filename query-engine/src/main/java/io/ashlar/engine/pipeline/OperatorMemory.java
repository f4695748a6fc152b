package io.ashlar.engine.pipeline;

import java.util.concurrent.atomic.AtomicLong;

/** Memory that an operator holds, counted against its query until it is closed. Thread-safe. */
public final class OperatorMemory implements TaskContext.Resource {
    private final TaskContext task;
    private final AtomicLong bytes = new AtomicLong();

    public OperatorMemory(TaskContext task) {
        this.task = task;
        task.track(this);
    }

    /** A negative amount gives memory back. */
    public void reserve(long amount) {
        bytes.addAndGet(amount);
        task.control().reserve(amount);
    }

    /** Counts so much in all. For one thread. */
    public void set(long amount) {
        reserve(amount - bytes.get());
    }

    public long bytes() {
        return bytes.get();
    }

    @Override
    public void close() {
        task.control().reserve(-bytes.getAndSet(0));
        task.forget(this);
    }
}
