package io.ashlar.manager.build;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Range;
import com.google.common.collect.Sets;
import io.ashlar.builder.api.SegmentRewrite;
import io.ashlar.manager.apply.ResolvedModel;
import io.ashlar.manager.apply.ResolvedModelFactory;
import io.ashlar.manager.project.BuildOptions;
import io.ashlar.manager.project.BuildScope;
import io.ashlar.manager.project.CatalogWriter;
import io.ashlar.manager.project.LookupRefreshPlan;
import io.ashlar.manager.project.Projects;
import io.ashlar.manager.project.Ranges;
import io.ashlar.manager.project.RetryingStore;
import io.ashlar.manager.segments.MergePolicy;
import io.ashlar.manager.segments.SegmentDrop;
import io.ashlar.manager.segments.StreamedSegments;
import io.ashlar.schema.AshlarException;
import io.ashlar.schema.star.Star;
import io.ashlar.storage.StoreHandle;
import io.ashlar.storage.metadata.EventRange;
import io.ashlar.storage.metadata.LookupSnapshot;
import io.ashlar.storage.metadata.ModelState;
import io.ashlar.storage.metadata.Project;
import io.ashlar.storage.metadata.Segment;
import io.ashlar.storage.store.ChecksummedBlobs;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** The calls of a {@code CubeManager} that write segments, each under a lease and tried again if it loses a race. {@code id} is the same for every attempt at one build. */
public record BuildCoordinator(RetryingStore retrying, CatalogWriter writer, ResolvedModelFactory drafts, String id) {
    private static final ImmutableSet<AshlarException.Code> REFUSALS = Sets.immutableEnumSet(
            AshlarException.Code.BAD_MODEL,
            AshlarException.Code.BAD_SOURCE,
            AshlarException.Code.BAD_ARGUMENT,
            AshlarException.Code.BAD_VALUE,
            AshlarException.Code.OVERFLOW,
            AshlarException.Code.DIVISION_BY_ZERO,
            AshlarException.Code.NOT_BUILT,
            AshlarException.Code.LIMIT_EXCEEDED);

    public BuildReport build(Function<Project, ResolvedModel> drafting, BuildOptions options) {
        return autoMerging(
                retrying.creating(options.dryRun(), handle -> build(handle, drafting, scope(options), options)));
    }

    public BuildReport build(String name, BuildOptions options) {
        return autoMerging(retrying.opening(handle ->
                build(handle, base -> applied(base, Projects.require(base, name)), scope(options), options)));
    }

    /** If the pending change is refused, this builds the live model, so that it still gets its new rows. */
    public BuildReport buildOnSchedule(String name) {
        try {
            return autoMerging(retrying.opening(handle -> build(
                    handle, base -> applied(base, scheduled(base, name)), BuildScope.CHANGES, BuildOptions.CHANGES)));
        } catch (AshlarException refusal) {
            ModelState model = retrying.opening(handle ->
                    Projects.require(handle.catalog(retrying.project()).current(), name));
            if (model.pending() == null || !REFUSALS.contains(refusal.code())) {
                throw refusal;
            }
            return autoMerging(retrying.opening(handle -> writer.leasing(handle, false, (builder, catalog) -> {
                        Project base = catalog.current();
                        ModelState latest = scheduled(base, name);
                        ResolvedModel draft = drafts.of(latest.live(), base);
                        return new ProjectBuild(
                                        builder,
                                        base,
                                        draft,
                                        latest.pending(),
                                        new UndoLog(handle.store(), catalog.restorePoints(), id, base, draft))
                                .run(catalog, BuildScope.CHANGES, BuildOptions.CHANGES);
                    })))
                    .warning("Not built: the change that was applied to '%s', so it was built as it was before. %s"
                            .formatted(name, refusal.getMessage()));
        }
    }

    private ResolvedModel applied(Project base, ModelState model) {
        return drafts.of(ResolvedModel.of(model).version(), base);
    }

    public BuildReport refresh(String name, BuildOptions options) {
        return retrying.opening(handle ->
                build(handle, base -> applied(base, built(base, name)), BuildScope.REFRESH, options));
    }

    public BuildReport merge(String name, BuildOptions options) {
        Range<LocalDateTime> range = Ranges.between(options.from(), options.to());
        BuildReport report = merge(name, options.dryRun(), model -> {
            if (options.hasRange()) {
                SegmentDrop.requirePartitioned(model.star());
            }
            return Stream.concat(
                            MergePolicy.within(MergePolicy.candidates(model), range).stream(),
                            StreamedSegments.within(model, options).stream())
                    .toList();
        });
        long left = report.model().segments().stream()
                .filter(segment -> Ranges.overlap(segment.range().times(), range))
                .count();
        return left > 1 && !options.dryRun()
                ? report.warning(
                        MergePolicy.candidates(report.model()).size()
                                        < report.model().segments().size()
                                ? "With \"rawRows\" off, only sealed days merge while \"sourceKeeps\" is a period, and otherwise only the other days."
                                : "Segments with a gap between them stay apart. Build the gap, even if it has no rows, to merge them.")
                : report;
    }

    public BuildReport optimize(String name, boolean dryRun) {
        return retrying.opening(handle -> build(
                handle,
                base -> ResolvedModelFactory.optimized(built(base, name), handle.queryLog(retrying.project())),
                BuildScope.STORED,
                new BuildOptions(null, null, dryRun)));
    }

    public Segment addWindow(Star readWith, EventRange window, List<String> files) {
        return retrying.opening(handle -> writer.leasing(handle, false, (builder, catalog) -> {
            Project base = catalog.current();
            ModelState model = built(base, readWith.name());
            List<LookupSnapshot> lookups = LookupRefreshPlan.serving(base.lookups(), model.star());
            StreamBuild.Added added = new StreamBuild(builder, model, lookups).add(readWith, window, files);
            builder.progress().report("Committing", 0);
            catalog.commit(latest -> {
                if (!latest.model(model.name()).equals(Optional.of(model))
                        || !latest.lookups().containsAll(lookups)) {
                    throw Projects.conflict(model.name());
                }
                return Projects.with(latest, List.of(added.model()), List.of());
            });
            return added.segment();
        }));
    }

    public RollbackReport rollback(String name) {
        return retrying.opening(handle -> writer.leasing(
                handle, false, (builder, catalog) -> new Rollback(builder, catalog.current()).run(catalog, name)));
    }

    public BuildReport mergeWindows(String name) {
        return merge(name, false, StreamedSegments::automatic);
    }

    private BuildReport build(
            StoreHandle handle, Function<Project, ResolvedModel> drafting, BuildScope scope, BuildOptions options) {
        return writer.leasing(handle, options.dryRun(), (builder, catalog) -> {
            Project base = catalog.current();
            ResolvedModel draft = drafting.apply(base);
            UndoLog undo = scope == BuildScope.STORED
                    ? null
                    : new UndoLog(handle.store(), catalog.restorePoints(), id, base, draft);
            BuildReport report = new ProjectBuild(builder, base, draft, null, undo).run(catalog, scope, options);
            String space =
                    ChecksummedBlobs.space(retrying.project(), draft.star().name());
            return report.dryRun() || !report.changed()
                    ? report
                    : handle.store().warning(space).map(report::warning).orElse(report);
        });
    }

    private BuildReport autoMerging(BuildReport build) {
        Function<ModelState, List<SegmentRewrite>> due = model -> MergePolicy.automatic(model);
        return build.dryRun() || due.apply(build.model()).isEmpty()
                ? build
                : build.then(merge(build.model().name(), false, due));
    }

    private BuildReport merge(String name, boolean dryRun, Function<ModelState, List<SegmentRewrite>> merges) {
        return retrying.opening(handle -> writer.leasing(handle, dryRun, (builder, catalog) -> {
            Project base = catalog.current();
            ModelState model = built(base, name);
            return new ModelMerge(builder, base, model).run(catalog, merges.apply(model));
        }));
    }

    /** A scheduled build may have been queued or begun before the rollback. */
    private static ModelState scheduled(Project base, String name) {
        ModelState model = Projects.require(base, name);
        if (model.history().build().rolledBack() != null) {
            throw new AshlarException(
                    AshlarException.Code.CANCELLED,
                    "The model '%1$s' was rolled back, so its schedule waits until you run: ashlar build %1$s"
                            .formatted(model.name()));
        }
        return model;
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

    private static BuildScope scope(BuildOptions options) {
        return options.hasRange() ? BuildScope.RANGE : BuildScope.CHANGES;
    }
}
