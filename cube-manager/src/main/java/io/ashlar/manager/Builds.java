package io.ashlar.manager;

import com.google.common.collect.Range;
import io.ashlar.schema.AshlarException;
import io.ashlar.schema.star.Star;
import io.ashlar.storage.StoreHandle;
import io.ashlar.storage.build.Blend;
import io.ashlar.storage.catalog.Events;
import io.ashlar.storage.catalog.Lookup;
import io.ashlar.storage.catalog.ModelState;
import io.ashlar.storage.catalog.Project;
import io.ashlar.storage.catalog.Segment;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** The calls of a {@link CubeManager} that write segments, each under a lease and tried again if it loses a race. */
record Builds(Attempts attempts, Writer writer) {
    BuildReport build(Function<Project, Draft> drafts, BuildOptions options) {
        return autoMerging(
                attempts.creating(options.dryRun(), handle -> build(handle, drafts, scope(options), options)));
    }

    BuildReport build(String name, BuildOptions options) {
        return autoMerging(attempts.opening(
                handle -> build(handle, base -> Draft.of(Projects.require(base, name)), scope(options), options)));
    }

    BuildReport refresh(String name, BuildOptions options) {
        return attempts.opening(handle -> build(handle, base -> Draft.of(built(base, name)), Scope.REFRESH, options));
    }

    BuildReport merge(String name, BuildOptions options) {
        Range<LocalDateTime> range = Ranges.between(options.from(), options.to());
        BuildReport report = merge(name, options.dryRun(), model -> {
            if (options.hasRange()) {
                Segments.requirePartitioned(model.star());
            }
            return Stream.concat(
                            Merges.within(model.segments(), range).stream(),
                            StreamedSegments.within(model, options).stream())
                    .toList();
        });
        long left = report.model().segments().stream()
                .filter(segment -> Ranges.overlap(Ranges.values(segment.range()), range))
                .count();
        return left > 1 && !options.dryRun()
                ? report.warning(
                        "Segments with a gap between them stay apart. Build the gap, even if it has no rows, to merge them.")
                : report;
    }

    BuildReport optimize(String name, boolean dryRun) {
        return attempts.opening(handle -> build(
                handle,
                base -> Drafts.optimized(built(base, name), handle.queryLog(attempts.project())),
                Scope.STORED,
                new BuildOptions(null, null, dryRun)));
    }

    Segment addWindow(Star readWith, Events window, List<String> files) {
        return attempts.opening(handle -> writer.leasing(handle, false, (builder, catalog) -> {
            Project base = catalog.current();
            ModelState model = built(base, readWith.name());
            List<Lookup> lookups = base.lookups().stream()
                    .filter(lookup -> Snapshots.serves(lookup, model.star()))
                    .toList();
            StreamBuild.Added added = new StreamBuild(builder, model, lookups).add(readWith, window, files);
            builder.progress().report("Committing", 0);
            catalog.commit(latest -> {
                if (!latest.model(model.name()).equals(Optional.of(model))
                        || !latest.lookups().containsAll(lookups)) {
                    throw Projects.conflict(model.name());
                }
                return Projects.with(latest, List.of(StreamedSegments.expire(added.model())), List.of());
            });
            return added.segment();
        }));
    }

    BuildReport mergeWindows(String name) {
        return merge(name, false, StreamedSegments::automatic);
    }

    private BuildReport build(StoreHandle handle, Function<Project, Draft> drafts, Scope scope, BuildOptions options) {
        return writer.leasing(handle, options.dryRun(), (builder, catalog) -> {
            Project base = catalog.current();
            return new ProjectBuild(builder, base, drafts.apply(base)).run(catalog, scope, options);
        });
    }

    private BuildReport autoMerging(BuildReport build) {
        Function<ModelState, List<Blend>> due = model ->
                Merges.automatic(model.segments(), model.star().settings().autoMerge());
        return build.dryRun() || due.apply(build.model()).isEmpty()
                ? build
                : build.then(merge(build.model().name(), false, due));
    }

    private BuildReport merge(String name, boolean dryRun, Function<ModelState, List<Blend>> merges) {
        return attempts.opening(handle -> writer.leasing(handle, dryRun, (builder, catalog) -> {
            Project base = catalog.current();
            ModelState model = built(base, name);
            return new ModelMerge(builder, base, model).run(catalog, merges.apply(model));
        }));
    }

    private static ModelState built(Project base, String name) {
        ModelState model = Projects.require(base, name);
        if (model.segments().isEmpty()) {
            throw new AshlarException(
                    AshlarException.Code.NOT_BUILT,
                    "The model '%s' has no segments. First run: ashlar build %s".formatted(model.name(), model.name()));
        }
        return model;
    }

    private static Scope scope(BuildOptions options) {
        return options.hasRange() ? Scope.RANGE : Scope.CHANGES;
    }
}
