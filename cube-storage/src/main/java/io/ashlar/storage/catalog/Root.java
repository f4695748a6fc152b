package io.ashlar.storage.catalog;

import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A project's root as stored: the names of its manifests.
 *
 * @param retired manifests that earlier versions named, which queries may still be reading, and the {@link Shelf}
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

    Root {
        retired = List.copyOf(retired);
        commits = List.copyOf(commits);
    }

    record Model(String live, @Nullable String pending, List<String> segments, String ledger) {}

    record Retired(String manifest, Instant at) {
        boolean isKeptAfter(Instant moment) {
            return manifest.startsWith(Shelf.KIND + "-") && at.isAfter(moment);
        }
    }

    /** Changes a root, if there is one, in a way that leaves the project as it is. Returns it as it then stands. */
    static Root rewrite(RootFile file, UnaryOperator<Root> change) {
        while (true) {
            byte[] bytes = file.read();
            if (bytes == null) {
                return empty(file.name());
            }
            Root root = file.parse(bytes, Root.class);
            Root changed = change.apply(root);
            if (changed.equals(root) || file.replace(bytes, changed)) {
                return changed;
            }
        }
    }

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
        return withRetired(retired.stream().filter(entry -> entry.at().isAfter(cutoff)));
    }

    Root keeping(String work, Instant until) {
        return withRetired(Stream.concat(
                retired.stream().filter(entry -> !entry.manifest().equals(work)), Stream.of(new Retired(work, until))));
    }

    /** Retires some of the work on the {@link Shelf} now. */
    Root releasing(Predicate<String> unwanted) {
        Instant now = Instant.now();
        return withRetired(retired.stream()
                .map(entry -> entry.isKeptAfter(now) && unwanted.test(entry.manifest())
                        ? new Retired(entry.manifest(), now)
                        : entry));
    }

    private Root withRetired(Stream<Retired> entries) {
        return new Root(project, version, models, lookups, disabled, entries.toList(), commits);
    }
}
