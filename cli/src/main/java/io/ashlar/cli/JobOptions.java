package io.ashlar.cli;

import io.ashlar.manager.BuildOptions;
import io.ashlar.manager.jobs.Job;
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

    void start(Main main, Remote remote, JobRequest.Kind kind, String model, BuildOptions range) {
        follow(main, remote, remote.submit(kind, model, range));
    }

    void follow(Main main, Remote remote, Job job) {
        if (queue) {
            Managers.printQueued(main, job);
        } else {
            remote.follow(job, main.streams());
        }
    }
}
