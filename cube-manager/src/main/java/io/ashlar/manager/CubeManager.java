package io.ashlar.manager;

import com.google.common.collect.Range;
import io.ashlar.manager.ModelChange.Need;
import io.ashlar.schema.AshlarException;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.schema.star.Demand;
import io.ashlar.schema.star.Source;
import io.ashlar.schema.star.Star;
import io.ashlar.storage.StoreHandle;
import io.ashlar.storage.build.Blend;
import io.ashlar.storage.build.BuildEngine;
import io.ashlar.storage.build.BuildProgress;
import io.ashlar.storage.build.RepeatedKeys;
import io.ashlar.storage.build.SourceProfile;
import io.ashlar.storage.catalog.Catalog;
import io.ashlar.storage.catalog.Events;
import io.ashlar.storage.catalog.Lease;
import io.ashlar.storage.catalog.Lookup;
import io.ashlar.storage.catalog.ModelState;
import io.ashlar.storage.catalog.ModelVersion;
import io.ashlar.storage.catalog.PartitionRange;
import io.ashlar.storage.catalog.Project;
import io.ashlar.storage.catalog.QueryLog;
import io.ashlar.storage.catalog.Segment;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Applies, builds and drops the models of one project. Every commit leaves a store that answers rightly, and a call that
 * failed goes on from its last one when it is made again. It holds nothing open between calls, and the engine stays the caller's to close.
 */
public final class CubeManager {
    private final String store;
    private final String project;
    private final BuildEngine engine;
    private final BuildProgress progress;
    private final Runnable guard;
    private final Instant doneSince;
    private final Attempts attempts;

    public CubeManager(String store, String project, BuildEngine engine, BuildProgress progress) {
        this(store, project, engine, progress, () -> {}, Instant.MAX);
    }

    private CubeManager(
            String store,
            String project,
            BuildEngine engine,
            BuildProgress progress,
            Runnable guard,
            Instant doneSince) {
        this.store = store;
        this.project = project;
        this.engine = engine;
        this.progress = progress;
        this.guard = guard;
        this.doneSince = doneSince;
        this.attempts = new Attempts(store, project, progress);
    }

    /** A manager whose every commit first asks a guard, as {@link Catalog#guardedBy} has it. */
    public CubeManager guardedBy(Runnable check) {
        return new CubeManager(store, project, engine, progress, check, doneSince);
    }

    /** A manager for another try at work that began then: a refresh passes over what has been built since. */
    public CubeManager resuming(Instant since) {
        return new CubeManager(store, project, engine, progress, guard, since);
    }

    /** Checks and stores a model. If its segments no longer fit it, it waits as pending for the next build. */
    public ApplyReport apply(Path model) {
        return apply(ModelFile.read(model), stored -> {});
    }

    /** {@code precondition} sees the stored model that is to be replaced, and throws to refuse. */
    public ApplyReport apply(ModelFile file, Consumer<Optional<ModelState>> precondition) {
        Function<Project, Draft> drafts = drafts(file);
        return attempts.creating(false, handle -> {
            Catalog catalog = catalog(handle);
            Project base = catalog.current();
            precondition.accept(base.model(file.model().name().value()));
            Draft draft = drafts.apply(base);
            String name = draft.star().name();
            ApplyReport report = applied(base.model(name), draft);
            catalog.commit(latest -> {
                if (!latest.model(name).equals(base.model(name))) {
                    throw Projects.conflict(name);
                }
                ProjectRules.check(latest, file.model(), draft.star());
                return Projects.with(latest, List.of(report.model()), List.of());
            });
            return report;
        });
    }

    /** What {@link #apply} would report. */
    public ApplyReport check(ModelFile file) {
        try (StoreHandle handle = StoreHandle.open(store)) {
            Project base = handle.catalog(project).current();
            return applied(base.model(file.model().name().value()), drafts(file).apply(base));
        }
    }

    public BuildReport build(Path model) {
        return build(model, BuildOptions.CHANGES);
    }

    /** Applies and builds. The old model answers until all its segments fit the new one. */
    public BuildReport build(Path model, BuildOptions options) {
        return build(ModelFile.read(model), options);
    }

    public BuildReport build(ModelFile file, BuildOptions options) {
        return build(drafts(file), options);
    }

    /** Builds a model that the user did not write, so it must not replace another that has its name. */
    public BuildReport buildUnlessTaken(Path model) {
        ModelFile file = ModelFile.read(model);
        return build(drafts(file).compose(base -> free(base, file)), BuildOptions.CHANGES);
    }

    public BuildReport build(String name) {
        return build(name, BuildOptions.CHANGES);
    }

    /** Builds the model as it was last applied. */
    public BuildReport build(String name, BuildOptions options) {
        return autoMerging(attempts.opening(
                handle -> build(handle, base -> Draft.of(Projects.require(base, name)), scope(options), options)));
    }

    /** Makes the segments of a range what the source now has, even if that is less. */
    public BuildReport refresh(String name, BuildOptions options) {
        return attempts.opening(handle -> build(handle, base -> Draft.of(built(base, name)), Scope.REFRESH, options));
    }

    /** Merges each unbroken run of the segments that a range touches; with no range, of all. It reads no source. */
    public BuildReport merge(String name, BuildOptions options) {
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

    /** Plans cuboids for the most frequent queries in the log, and builds those that are missing. */
    public BuildReport optimize(String name, boolean dryRun) {
        return attempts.opening(handle -> build(
                handle,
                base -> optimized(built(base, name), handle.queryLog(project)),
                Scope.STORED,
                new BuildOptions(null, null, dryRun)));
    }

    /** The tables of a folder, a Hive database or a JDBC database, as {@link BuildEngine#tables} gives them. */
    public List<Source> tables(Source place) {
        return engine.tables(place);
    }

    /** A source's columns, row count, cardinalities and first rows, from one pass over it. */
    public SourceProfile profile(Source source, int sampleRows) {
        return engine.profile(source, Map.of(), List.of(), sampleRows);
    }

    /** Whether some columns of a source could be a join's key. */
    public RepeatedKeys repeatedKeys(Source source, Map<String, SqlType> pinned, List<String> key) {
        return engine.repeatedKeys(source, pinned, key);
    }

    /**
     * Cubes a window of a model's stream, and commits it together with its offsets, which must follow those of the segments.
     *
     * @param readWith the star that the events in the files were read for
     */
    public Segment addWindow(Star readWith, Events window, List<String> files) {
        return attempts.opening(handle -> leasing(handle, false, (builder, catalog) -> {
            Project base = catalog.current();
            ModelState model = built(base, readWith.name());
            List<Lookup> lookups = base.lookups().stream()
                    .filter(lookup -> Snapshots.serves(lookup, model.star()))
                    .toList();
            StreamBuild.Added added = new StreamBuild(builder, model, lookups).add(readWith, window, files);
            progress.report("Committing", 0);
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

    /** Merges a stream's small segments. */
    public BuildReport mergeWindows(String name) {
        return merge(name, false, StreamedSegments::automatic);
    }

    public List<ModelState> models() {
        return current().models();
    }

    public Project current() {
        return attempts.opening(handle -> handle.catalog(project).current());
    }

    public ModelState model(String name) {
        return attempts.opening(
                handle -> Projects.require(handle.catalog(project).current(), name));
    }

    /** Returns the model as it was. */
    public ModelState dropModel(String name) {
        ModelState model = model(name);
        change(latest -> Projects.without(latest, Projects.require(latest, name)));
        return model;
    }

    /** Stops or resumes queries of a model or, if one is named, of that cube. It lasts through applies and builds. */
    public void setEnabled(String name, @Nullable String cube, boolean enabled) {
        change(latest -> Projects.enabling(latest, Projects.require(latest, name), cube, enabled));
    }

    /** Drops the segments of a range, which later builds leave out unless they are given it; with no range, all. */
    public List<Segment> dropSegments(String name, @Nullable LocalDateTime from, @Nullable LocalDateTime to) {
        List<Segment> dropped = new ArrayList<>();
        change(latest -> {
            ModelState before = Projects.require(latest, name);
            ModelState after = Segments.drop(before, new BuildOptions(from, to, false));
            dropped.clear();
            dropped.addAll(before.segments());
            dropped.removeAll(after.segments());
            return Projects.with(latest, List.of(after), List.of());
        });
        return dropped;
    }

    /** A model is checked before a store is made for it, so one that is wrong leaves nothing behind. */
    private Function<Project, Draft> drafts(ModelFile file) {
        if (!attempts.isStoreMissing()) {
            return base -> draft(file, base);
        }
        Draft first = draft(file, new Project(project, 0, List.of(), List.of()));
        return base -> base.models().isEmpty() ? first : draft(file, base);
    }

    private Draft draft(ModelFile file, Project base) {
        progress.report("Checking the model", 0);
        Draft draft = Drafter.draft(file, base, engine);
        ProjectRules.check(base, file.model(), draft.star());
        return draft;
    }

    private static Project free(Project base, ModelFile file) {
        base.model(file.model().name().value())
                .map(ModelState::live)
                .filter(live -> !live.text().equals(file.text())
                        && !live.folder().equals(file.folder().toString()))
                .ifPresent(live -> {
                    throw new AshlarException(
                            AshlarException.Code.BAD_ARGUMENT,
                            "This project has another model named '%s', from %s. Choose another --store or --project."
                                    .formatted(live.star().name(), live.folder()));
                });
        return base;
    }

    private static ApplyReport applied(Optional<ModelState> stored, Draft draft) {
        ModelState before = stored.filter(model -> !model.segments().isEmpty())
                .orElse(new ModelState(draft.version(), null, List.of(), List.of()));
        ModelChange change = ModelChange.between(before.star(), draft.star());
        boolean fits = change.need() == Need.NOTHING;
        List<PartitionRange> ranges =
                before.segments().stream().map(Segment::range).toList();
        return new ApplyReport(
                new ModelState(
                        fits ? draft.version() : before.live(),
                        fits ? null : draft.version(),
                        before.segments(),
                        before.distinctDictionaries(),
                        draft.history(
                                before.history().files(),
                                stored.map(model -> model.history().dropped()).orElse(List.of()))),
                change.need() == Need.RECUBE ? ranges : List.of(),
                change.readsAnew() ? ranges : List.of(),
                change.reason(),
                draft.warnings());
    }

    private static Draft optimized(ModelState model, QueryLog log) {
        if (model.pending() != null) {
            throw new AshlarException(
                    AshlarException.Code.NOT_BUILT,
                    "A change to '%s' is applied and not yet built. First run: ashlar build %s"
                            .formatted(model.name(), model.name()));
        }
        Draft draft = Draft.of(model);
        Map<String, List<Demand>> learned = Demands.ofLog(model.star(), log);
        if (learned.isEmpty() || Demands.alike(learned, draft.learned())) {
            String why = "The query log of '" + model.name() + "' asks nothing new of its cubes.";
            return new Draft(draft.version(), draft.described(), draft.learned(), List.of(why));
        }
        Star star = Demands.add(Demands.remove(model.star(), draft.learned()), learned);
        return new Draft(
                new ModelVersion(model.live().text(), model.live().folder(), star),
                draft.described(),
                learned,
                List.of());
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

    private BuildReport build(Function<Project, Draft> drafts, BuildOptions options) {
        return autoMerging(
                attempts.creating(options.dryRun(), handle -> build(handle, drafts, scope(options), options)));
    }

    private BuildReport build(StoreHandle handle, Function<Project, Draft> drafts, Scope scope, BuildOptions options) {
        return leasing(handle, options.dryRun(), (builder, catalog) -> {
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
        return attempts.opening(handle -> leasing(handle, dryRun, (builder, catalog) -> {
            Project base = catalog.current();
            ModelState model = built(base, name);
            return new ModelMerge(builder, base, model).run(catalog, merges.apply(model));
        }));
    }

    @SuppressWarnings("try")
    private <T> T leasing(StoreHandle handle, boolean dryRun, BiFunction<Builder, Catalog, T> work) {
        Catalog catalog = catalog(handle);
        // The lease keeps clean-up away from what the work reads and writes.
        try (Lease lease = catalog.lease()) {
            return work.apply(
                    new Builder(engine, progress, handle.store().location(), project, dryRun, doneSince), catalog);
        } finally {
            // After a failure too, or a build that fails every night would fill the disk.
            if (!dryRun && !Thread.currentThread().isInterrupted()) {
                cleanUp(catalog);
            }
        }
    }

    private Catalog catalog(StoreHandle handle) {
        return handle.catalog(project).guardedBy(guard);
    }

    private void change(UnaryOperator<Project> change) {
        try (StoreHandle handle = StoreHandle.open(store)) {
            catalog(handle).commit(change);
            cleanUp(catalog(handle));
        }
    }

    /** This must not change the outcome of the call. The next one cleans up what is left. */
    private void cleanUp(Catalog catalog) {
        try {
            catalog.cleanUp(Operations.GRACE);
        } catch (AshlarException e) {
            progress.report("Old data was not cleaned up: " + e.getMessage(), 1);
        }
    }
}
