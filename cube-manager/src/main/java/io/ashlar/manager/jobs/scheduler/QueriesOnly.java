package io.ashlar.manager.jobs.scheduler;

import io.ashlar.manager.jobs.Jobs;
import io.ashlar.manager.jobs.Scheduler;

/** Runs nothing. What is submitted to this node waits in the store for another. */
public final class QueriesOnly implements Scheduler.Provider {
    @Override
    public String name() {
        return "none";
    }

    @Override
    public Scheduler start(Jobs jobs) {
        return () -> {};
    }
}
