package io.ashlar.manager.jobs.scheduler;

import io.ashlar.manager.jobs.Dispatcher;
import io.ashlar.manager.jobs.Jobs;
import io.ashlar.manager.jobs.Scheduler;

/** Runs every job on this node. */
public final class SingleNode implements Scheduler.Provider {
    @Override
    public String name() {
        return "single";
    }

    @Override
    public Scheduler start(Jobs jobs) {
        return new Dispatcher(jobs, null);
    }
}
