package io.ashlar.storage.catalog;

import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A project's root as stored: the names of its manifests.
 *
 * @param retired manifests that earlier versions named, which queries may still be reading
 * @param commits marks of the latest commits, by which one that got no clear reply finds out whether it took place
 */
record Root(
        String project,
        long version,
        List<Model> models,
        List<String> lookups,
        List<Project.Disabled> disabled,
        List<Retired> retired,
        List<String> commits) {
    static final String PREFIX = "project-";

    private static final int REMEMBERED_COMMITS = 16;

    record Model(String live, @Nullable String pending, List<String> segments, String ledger) {}

    record Retired(String manifest, Instant at) {}

    static Root empty(String project) {
        return new Root(project, 0, List.of(), List.of(), List.of(), List.of(), List.of());
    }

    Set<String> manifests() {
        Set<String> names = new LinkedHashSet<>(lookups);
        for (Model model : models) {
            names.add(model.live());
            Optional.ofNullable(model.pending()).ifPresent(names::add);
            names.addAll(model.segments());
            names.add(model.ledger());
        }
        return names;
    }

    Root next(List<Model> nextModels, List<String> nextLookups, List<Project.Disabled> nextDisabled, String commit) {
        Set<String> kept = new Root(project, version, nextModels, nextLookups, disabled, retired, commits).manifests();
        Instant now = Instant.now();
        List<Retired> nextRetired = Stream.concat(
                        retired.stream(), manifests().stream().map(manifest -> new Retired(manifest, now)))
                .filter(entry -> !kept.contains(entry.manifest()))
                .toList();
        List<String> marks = Stream.concat(Stream.of(commit), commits.stream())
                .limit(REMEMBERED_COMMITS)
                .toList();
        return new Root(project, version + 1, nextModels, nextLookups, nextDisabled, nextRetired, marks);
    }

    Root withoutRetiredBefore(Instant cutoff) {
        List<Retired> recent =
                retired.stream().filter(entry -> entry.at().isAfter(cutoff)).toList();
        return new Root(project, version, models, lookups, disabled, recent, commits);
    }
}
