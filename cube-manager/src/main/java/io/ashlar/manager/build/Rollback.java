package io.ashlar.manager.build;

import io.ashlar.manager.apply.AccessRules;
import io.ashlar.manager.apply.ApplyReport;
import io.ashlar.manager.apply.ColumnRenames;
import io.ashlar.manager.apply.ResolvedModel;
import io.ashlar.manager.project.BuildOptions;
import io.ashlar.manager.project.BuilderClient;
import io.ashlar.manager.project.LookupRefreshPlan;
import io.ashlar.manager.project.Projects;
import io.ashlar.manager.segments.StreamedSegments;
import io.ashlar.schema.AshlarException;
import io.ashlar.schema.star.TableName;
import io.ashlar.storage.catalog.Catalog;
import io.ashlar.storage.metadata.BuildHistory;
import io.ashlar.storage.metadata.DistinctDictionary;
import io.ashlar.storage.metadata.EventRange;
import io.ashlar.storage.metadata.LookupSnapshot;
import io.ashlar.storage.metadata.ModelState;
import io.ashlar.storage.metadata.PartitionSet;
import io.ashlar.storage.metadata.Project;
import io.ashlar.storage.metadata.RestorePoint;
import io.ashlar.storage.metadata.RollbackState;
import io.ashlar.storage.metadata.Segment;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One attempt at undoing a model's latest build, from what its {@link UndoLog} kept. */
final class Rollback {
    private final BuilderClient builder;
    private final Project base;
    private final List<String> warnings = new ArrayList<>();

    Rollback(BuilderClient builder, Project base) {
        this.builder = builder;
        this.base = base;
    }

    RollbackReport run(Catalog catalog, String name) {
        ModelState model = Projects.require(base, name);
        RestorePoint point = catalog.restorePoints()
                .find(model.history().build().id())
                .orElseThrow(
                        () -> refusal(
                                model,
                                "no earlier version of it is kept. Only the latest build can be undone, for 7 days, and not a first build, or after 'erase' or 'clean --grace 0'."));
        if (!point.model().equalsIgnoreCase(name)) {
            throw refusal(
                    model,
                    "it was last changed by a build of '%1$s', with which it shares a lookup. First run: ashlar rollback %1$s"
                            .formatted(point.model()));
        }
        // A snapshot with the same rows stays, since other models may use it.
        List<LookupSnapshot> lookups = point.lookups().stream()
                .filter(old -> base.lookup(old.table())
                        .filter(now -> now.fingerprints().equals(old.fingerprints())
                                && now.rows()
                                        .source()
                                        .definition()
                                        .equals(old.rows().source().definition()))
                        .isEmpty())
                .toList();
        List<TableName> tables = lookups.stream().map(LookupSnapshot::table).toList();
        List<ModelState> models = point.models().stream()
                .filter(old ->
                        base.model(old.name()).filter(now -> isOf(point, now)).isPresent())
                .map(old -> restore(old, point))
                .collect(Collectors.toCollection(ArrayList::new));
        ModelState restored = models.stream()
                .filter(each -> each.name().equals(model.name()))
                .findFirst()
                .orElseThrow();
        SharedLookupUpdate update =
                new SharedLookupUpdate(builder, base, ResolvedModel.of(restored, restored.live()), Set.copyOf(tables));
        // A model that was built since keeps its rows. Its own restore point has the undone lookups, so it is given up.
        for (ModelState other : update.models()) {
            if (!isOf(point, other) && !other.segments().isEmpty()) {
                ModelState followed = update.follow(other, point.lookups()).state();
                models.add(followed.withHistory(followed.history().withBuild(RollbackState.NONE.heldBy(model.name()))));
            }
        }
        new AccessRules(builder.store(), base)
                .requireKept(models.stream().map(ModelState::star).toList());
        builder.progress().report("Committing", 0);
        Project committed = catalog.commit(latest -> {
            update.requireUnchanged(base, latest, models);
            return Projects.with(latest, models, lookups);
        });
        catalog.restorePoints().release(name);
        return new RollbackReport(
                Projects.require(committed, name),
                models.stream()
                        .map(ModelState::name)
                        .filter(other -> !other.equalsIgnoreCase(name))
                        .toList(),
                tables,
                warnings);
    }

    private static boolean isOf(RestorePoint point, ModelState model) {
        return model.history().build().id().equals(point.build());
    }

    private ModelState restore(ModelState old, RestorePoint point) {
        ModelState now = Projects.require(base, old.name());
        BuildHistory history = old.history()
                .withFreezes(now.history().freezes())
                .withBuild(old.history().build().heldBy(point.model()));
        ModelState restored = withEvents(old.withHistory(history), now, point.lookups());
        ResolvedModel applied = ResolvedModel.of(now);
        String built = old.name().equalsIgnoreCase(point.model())
                ? point.definition()
                : old.live().text();
        if (!applied.version().text().equals(built)) {
            // What was applied since the build is no part of it.
            return ApplyReport.of(Optional.of(restored), applied).model();
        }
        return restored.withVersions(old.live(), null);
    }

    /** The events that came since the build stay, cubed anew where the model or a lookup goes back. */
    private ModelState withEvents(ModelState old, ModelState now, List<LookupSnapshot> lookups) {
        if (!StreamedSegments.hasCubed(now)) {
            return StreamedSegments.with(
                    old,
                    StreamedSegments.hasCubed(old) ? StreamedSegments.of(now) : StreamedSegments.of(old),
                    old.distinctDictionaries());
        }
        ModelState current = ColumnRenames.between(old.star(), now.star())
                .inverse(old.star())
                .apply(now);
        EventRange remade = now.history().build().remade();
        Optional<List<Segment>> later =
                Optional.ofNullable(remade).flatMap(events -> StreamedSegments.after(current, events));
        if (remade != null
                && later.isEmpty()
                && StreamedSegments.of(old).stream().anyMatch(segment -> segment.rows() > 0)) {
            throw refusal(
                    now, "that build changed streamed segments, which have since been merged or dropped by hand.");
        }
        // The ids of distinct values only grow while a model has a stream.
        List<DistinctDictionary> dictionaries = Stream.concat(
                        current.distinctDictionaries().stream(),
                        old.distinctDictionaries().stream()
                                .filter(dictionary -> current.distinctDictionaries().stream()
                                        .noneMatch(grown -> grown.args().equals(dictionary.args()))))
                .toList();
        ModelState recubed = new StreamBuild(
                        builder,
                        StreamedSegments.with(current, later.orElse(StreamedSegments.of(current)), dictionaries),
                        LookupRefreshPlan.serving(lookups, old.star()))
                .rejoin(
                        old,
                        dictionaries,
                        PartitionSet.ALL,
                        BuildOptions.CHANGES.acceptingDeletes(true),
                        segment -> false,
                        warnings::add);
        List<Segment> streamed = new ArrayList<>(later.isPresent() ? StreamedSegments.of(old) : List.of());
        if (!later.equals(Optional.of(List.of()))) {
            streamed.addAll(StreamedSegments.of(recubed));
        }
        return StreamedSegments.with(old, streamed, recubed.distinctDictionaries());
    }

    private static AshlarException refusal(ModelState model, String why) {
        return new AshlarException(
                AshlarException.Code.BAD_ARGUMENT,
                "The model '%s' cannot be rolled back: %s".formatted(model.name(), why));
    }
}
