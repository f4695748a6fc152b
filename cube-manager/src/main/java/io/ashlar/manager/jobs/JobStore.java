package io.ashlar.manager.jobs;

import io.ashlar.manager.jobs.model.Job.State;
import io.ashlar.manager.jobs.notice.Notifier;
import io.ashlar.manager.settings.GlobalSettings;
import io.ashlar.manager.settings.Setting;
import io.ashlar.schema.AshlarException;
import io.ashlar.schema.Json;
import io.ashlar.storage.StoreHandle;
import io.ashlar.storage.catalog.RootFile;
import io.ashlar.storage.store.ChecksummedBlobs;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;

/** A project's jobs in the store: one root, replaced by compare-and-set, so that all processes agree on who runs what. */
final class JobStore {
    /** A change's result, the jobs whose state it changed, and the logs that it made needless. */
    private record Changed<T>(T result, List<JobRecord> moved, List<String> unwanted) {}

    private final StoreHandle handle;
    private final String project;
    private final GlobalSettings settings;
    private final Notifier notifier;
    private final RootFile file;
    private final JobArchiver archive;

    JobStore(StoreHandle handle, String project, GlobalSettings settings, Notifier notifier) {
        this.handle = handle;
        this.project = project;
        this.settings = settings;
        this.notifier = notifier;
        this.file = new RootFile(handle.store(), "jobs-" + ChecksummedBlobs.label(project));
        this.archive = new JobArchiver(handle.store(), project, settings.number(Setting.HISTORY));
    }

    JobList read() {
        byte[] bytes = file.read();
        return bytes == null ? JobList.empty(project) : file.parse(bytes, JobList.class);
    }

    /** As it will be once somebody has noticed the jobs whose process is gone. */
    JobList view() {
        JobList jobList = read();
        abandon(jobList, this::isDead);
        return jobList;
    }

    JobTrace trace(JobRecord entry) {
        return archive.trace(entry);
    }

    /** The change may be run several times, each on a new reading. */
    <T> T change(Function<JobList, T> change) {
        Changed<T> changed = file.update(bytes -> {
            JobList jobList = bytes == null ? JobList.empty(project) : file.parse(bytes, JobList.class);
            byte[] before = Json.write(jobList);
            Map<Long, State> states = new HashMap<>();
            jobList.entries().forEach(entry -> states.put(entry.id, entry.state));
            T result = change.apply(jobList);
            boolean same = Arrays.equals(before, Json.write(jobList));
            List<String> unwanted = jobList.entries().size() > states.size() ? archive.compact(jobList) : List.of();
            List<JobRecord> moved = jobList.entries().stream()
                    .filter(entry -> entry.state != states.get(entry.id))
                    .toList();
            return new RootFile.Edit<>(same ? null : jobList, new Changed<>(result, moved, unwanted));
        });
        changed.moved().forEach(this::announce);
        archive.delete(changed.unwanted());
        return changed.result();
    }

    void edit(long id, Consumer<JobRecord> edit) {
        change(jobList -> {
            jobList.find(id).ifPresent(edit);
            return id;
        });
    }

    void clear() {
        change(jobList -> {
            jobList.entries().stream()
                    .filter(entry -> entry.state.isActive())
                    .findAny()
                    .ifPresent(entry -> {
                        throw new AshlarException(
                                AshlarException.Code.CONFLICT,
                                "Job %s of the project '%s' has not ended. Cancel it first."
                                        .formatted(entry.id, project));
                    });
            jobList.entries().clear();
            jobList.schedules().clear();
            return jobList;
        });
        archive.delete(List.of(archive.prefix()));
    }

    /** Takes back the jobs whose process is gone. */
    void reap() {
        takeBack(this::isDead);
    }

    /** Takes running jobs from their holders, none of whom can commit once this returns. */
    void takeBack(Predicate<JobRecord> lost) {
        if (change(jobList -> abandon(jobList, lost))) {
            fence();
        }
    }

    /** Call this after ending a claim, so that a commit in progress has to check the claim again. */
    void fence() {
        handle.catalog(project).fence();
    }

    private boolean isDead(JobRecord entry) {
        return entry.claim != null && entry.claim.isDead(settings.duration(Setting.SILENCE));
    }

    private boolean abandon(JobList jobList, Predicate<JobRecord> lost) {
        boolean any = false;
        for (JobRecord entry : jobList.entries()) {
            JobClaim claim = entry.claim;
            if (claim != null && lost.test(entry)) {
                // A job that crashes its node must not be retried for ever.
                boolean again = entry.queued && ++entry.failures <= Math.max(1, settings.number(Setting.RETRIES));
                entry.move(
                        again ? State.PENDING : State.FAILED,
                        claim.heard(),
                        "Its process, " + claim.node() + ", ended or lost touch.");
                any = true;
            }
        }
        return any;
    }

    void announce(JobRecord entry) {
        if (entry.notices != null) {
            notifier.send(entry.notices, entry.job(entry.trace.steps()), line -> {
                try {
                    edit(entry.id, latest -> latest.trace.log(Instant.now(), line));
                } catch (AshlarException e) {
                    // The notice may well be about this very store being out of reach.
                }
            });
        }
    }
}
