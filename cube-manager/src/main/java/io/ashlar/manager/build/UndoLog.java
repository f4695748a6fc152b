package io.ashlar.manager.build;

import com.google.common.collect.Streams;
import io.ashlar.manager.apply.ResolvedModel;
import io.ashlar.manager.project.LookupRefreshPlan;
import io.ashlar.manager.project.Projects;
import io.ashlar.manager.segments.StreamedSegments;
import io.ashlar.schema.star.TableName;
import io.ashlar.storage.block.StorageFormat;
import io.ashlar.storage.catalog.RestorePointStore;
import io.ashlar.storage.metadata.BuildHistory;
import io.ashlar.storage.metadata.EventRange;
import io.ashlar.storage.metadata.LookupSnapshot;
import io.ashlar.storage.metadata.LostSegmentPlaceholders;
import io.ashlar.storage.metadata.ModelState;
import io.ashlar.storage.metadata.Project;
import io.ashlar.storage.metadata.RestorePoint;
import io.ashlar.storage.metadata.RollbackState;
import io.ashlar.storage.metadata.Segment;
import io.ashlar.storage.store.BlockIndex;
import io.ashlar.storage.store.ChecksummedBlobs;
import io.ashlar.storage.store.Store;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Keeps what a build replaces, from its first commit to its last, so that a {@link Rollback} can undo it. */
public final class UndoLog {
    private final Store store;
    private final RestorePointStore points;
    private final String build;
    private final Project base;
    private final ResolvedModel draft;
    private final Map<String, ModelState> saved = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Map<TableName, LookupSnapshot> lookups = new LinkedHashMap<>();

    /** By the ids of two segments. A build commits many times, and indexes are read from the store. */
    private final Map<List<String>, Boolean> sameIndexes = new HashMap<>();

    private boolean isUndoable;

    /** A later attempt at the same {@code build} adds to what the first one kept. */
    UndoLog(Store store, RestorePointStore points, String build, Project base, ResolvedModel draft) {
        this.store = store;
        this.points = points;
        this.build = build;
        this.base = base;
        this.draft = draft;
        boolean resumes = base.model(name())
                .filter(model -> model.history().build().id().equals(build))
                .isPresent();
        Optional<RestorePoint> earlier = resumes ? points.find(build) : Optional.empty();
        this.isUndoable = !resumes || earlier.isPresent();
        earlier.ifPresent(point -> {
            point.models().forEach(model -> saved.put(model.name(), model));
            point.lookups().forEach(lookup -> lookups.put(lookup.table(), lookup));
        });
    }

    /** Saves what committing these would replace, and returns the models marked with this build. */
    List<ModelState> prepare(List<ModelState> models, List<LookupSnapshot> snapshots) {
        Project next = Projects.with(base, models, snapshots);
        List<ModelState> changed = models.stream()
                .filter(model -> !saved.containsKey(model.name()))
                .filter(model -> base.lost(model.name()).isEmpty() || !model.equals(before(model)))
                .filter(model -> changes(model, next))
                .toList();
        if (!changed.isEmpty()) {
            changed.forEach(model -> saved.put(model.name(), before(model)));
            base.lookups().stream()
                    .filter(lookup ->
                            saved.values().stream().anyMatch(model -> LookupRefreshPlan.serves(lookup, model.star())))
                    .forEach(lookup -> lookups.putIfAbsent(lookup.table(), lookup));
            // There is nothing to go back to before a first build, or from a model that could not be read whole.
            if (isUndoable
                    && saved.values().stream()
                            .anyMatch(model -> !model.segments().isEmpty())
                    && saved.values().stream().allMatch(this::isWhole)) {
                points.put(new RestorePoint(
                        build,
                        name(),
                        draft.version().text(),
                        List.copyOf(saved.values()),
                        List.copyOf(lookups.values())));
            }
        }
        return models.stream().map(this::marked).toList();
    }

    /** Keeps nothing of this build. */
    void discard() {
        isUndoable = false;
    }

    /** Marks a model as having nothing to roll back, for a commit that removes values which its restore point needs. */
    public static ModelState irreversible(ModelState model) {
        BuildHistory history = model.history();
        return model.withHistory(
                history.withBuild(RollbackState.NONE.heldBy(history.build().rolledBack())));
    }

    void committed() {
        if (!saved.isEmpty()) {
            points.releaseReplaced(name(), build);
        }
    }

    private ModelState marked(ModelState model) {
        String held = model.history().build().rolledBack();
        ModelState before = saved.get(model.name());
        RollbackState latest = before == null
                ? model.history().build()
                : new RollbackState(
                        build,
                        StreamedSegments.of(before).equals(StreamedSegments.of(model))
                                ? null
                                : EventRange.of(before.segments()).orElse(null),
                        held);
        // A schedule that is held builds nothing, so this build is by hand.
        boolean releases = model.name().equals(name()) || name().equals(held);
        return model.withHistory(model.history().withBuild(releases ? latest.heldBy(null) : latest));
    }

    private boolean changes(ModelState model, Project next) {
        ModelState before = before(model);
        return !before.live().equals(model.live())
                || before.segments().size() != model.segments().size()
                || Streams.zip(before.segments().stream(), model.segments().stream(), this::hasSameRows)
                        .anyMatch(same -> !same)
                || LookupRefreshPlan.tables(model.star()).stream()
                        .anyMatch(table -> !base.lookup(table.name())
                                .map(LookupSnapshot::fingerprints)
                                .equals(next.lookup(table.name()).map(LookupSnapshot::fingerprints)));
    }

    private boolean isWhole(ModelState model) {
        return base.lost(model.name()).isEmpty()
                && model.segments().stream().noneMatch(LostSegmentPlaceholders::isLost);
    }

    private ModelState before(ModelState model) {
        return base.model(model.name()).orElse(new ModelState(model.live(), null, List.of(), List.of()));
    }

    private String name() {
        return draft.star().name();
    }

    /** A file that is written again as it was gives the same blocks, whose checksums are in their indexes. */
    private boolean hasSameRows(Segment before, Segment after) {
        return before.id().equals(after.id())
                || (before.rows() == after.rows()
                        && before.range().equals(after.range())
                        && before.columns().equals(after.columns())
                        && sameIndexes.computeIfAbsent(
                                List.of(before.id(), after.id()),
                                ids -> StorageFormat.ifIntact(
                                                () -> indexes(before).equals(indexes(after)))
                                        .orElse(false)));
    }

    private List<ByteBuffer> indexes(Segment segment) {
        return (segment.raw() == null ? segment.cuboids().stream() : Stream.of(segment.raw()))
                .flatMap(cuboid -> cuboid.parts().stream())
                .map(part -> ChecksummedBlobs.get(store, BlockIndex.blobName(part.space(), part.id())))
                .toList();
    }
}
