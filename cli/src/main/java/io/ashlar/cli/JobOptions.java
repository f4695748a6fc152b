package io.ashlar.cli;

import io.ashlar.manager.jobs.JobRequest;
import picocli.CommandLine.Option;

/** Where a command's job is run. */
final class JobOptions {
    @Option(names = "--queue", description = "Leaves the job for a server to run, and returns at once.")
    boolean queue;

    void start(Main main, JobRequest request) {
        if (queue) {
            Managers.queue(main, request);
        } else {
            Managers.job(main, request);
        }
    }
}
