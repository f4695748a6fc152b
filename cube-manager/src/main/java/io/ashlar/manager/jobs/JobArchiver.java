package io.ashlar.manager.jobs;

import io.ashlar.schema.AshlarException;
import io.ashlar.schema.Json;
import io.ashlar.storage.block.StorageFormat;
import io.ashlar.storage.store.ChecksummedBlobs;
import io.ashlar.storage.store.Store;
import java.util.ArrayList;
import java.util.List;

/** Keeps the job list small: the traces of ended jobs move to blobs, and the oldest jobs go altogether. */
record JobArchiver(Store store, String project, int history) {
    JobTrace trace(JobRecord entry) {
        if (entry.archive == null) {
            return entry.trace;
        }
        String blob = entry.archive;
        JobTrace whole = StorageFormat.ifIntact(() -> ChecksummedBlobs.getJson(store, blob, JobTrace.class))
                .orElseGet(() -> {
                    JobTrace lost = JobTrace.empty();
                    lost.log(entry.submitted, "The start of this log was damaged, and is lost.");
                    return lost;
                });
        whole.steps().addAll(entry.trace.steps());
        whole.lines().addAll(entry.trace.lines());
        return whole;
    }

    /** Returns the name prefixes of the blobs to delete once the list is saved. */
    List<String> compact(JobList jobList) {
        List<String> unwanted = new ArrayList<>();
        List<JobRecord> ended =
                jobList.entries().stream().filter(JobRecord::hasEnded).toList();
        for (int i = 0; i < ended.size(); i++) {
            JobRecord entry = ended.get(i);
            String kind = prefix() + entry.id;
            // The job being added will end too.
            if (i <= ended.size() - history) {
                jobList.entries().remove(entry);
                unwanted.add(kind + "-");
            } else if (!entry.trace.lines().isEmpty()) {
                entry.archive = ChecksummedBlobs.putByContent(store, kind, Json.write(trace(entry)));
                entry.trace = JobTrace.empty();
            }
        }
        return unwanted;
    }

    /** The name prefix of all the project's blobs. */
    String prefix() {
        return "job-" + ChecksummedBlobs.label(project) + "-";
    }

    void delete(List<String> prefixes) {
        if (prefixes.isEmpty()) {
            return;
        }
        try {
            store.blobs().stream()
                    .filter(blob -> prefixes.stream().anyMatch(blob.name()::startsWith))
                    .forEach(store::deleteBlob);
        } catch (AshlarException e) {
            // The new job is saved, and must not look refused because an old log stays behind.
        }
    }
}
