package io.ashlar.manager.maintenance;

import com.google.common.base.Splitter;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import io.ashlar.builder.api.BuildProgress;
import io.ashlar.manager.plan.DamageRecovery;
import io.ashlar.manager.project.LookupRefreshPlan;
import io.ashlar.manager.project.Projects;
import io.ashlar.manager.project.Ranges;
import io.ashlar.manager.segments.StreamedSegments;
import io.ashlar.storage.block.StorageFormat;
import io.ashlar.storage.catalog.Catalog;
import io.ashlar.storage.catalog.ChecksumVerifier;
import io.ashlar.storage.catalog.ManifestFile;
import io.ashlar.storage.catalog.ManifestReference;
import io.ashlar.storage.catalog.RootFile;
import io.ashlar.storage.maintenance.StoreCheck;
import io.ashlar.storage.maintenance.StoreRepair;
import io.ashlar.storage.metadata.EventRange;
import io.ashlar.storage.metadata.JobCheckpoint;
import io.ashlar.storage.metadata.LookupSnapshot;
import io.ashlar.storage.metadata.LostManifest;
import io.ashlar.storage.metadata.LostSegmentPlaceholders;
import io.ashlar.storage.metadata.ModelState;
import io.ashlar.storage.metadata.PartitionRange;
import io.ashlar.storage.metadata.Project;
import io.ashlar.storage.metadata.RetiredLookupSnapshots;
import io.ashlar.storage.metadata.Segment;
import io.ashlar.storage.store.ChecksummedBlobs;
import io.ashlar.storage.store.Store;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One run of {@code check}: says which model and range each fault belongs to, and which commands repair it. */
final class ProjectIntegrityCheck {
    /** Commands run in this order, since each may need what those before it mend. */
    private enum Stage {
        COPIES,
        ROOTS,
        DROPS,
        SEGMENTS,
        MODELS
    }

    private record Advice(Stage stage, List<String> command) {}

    private final Store store;
    private final BuildProgress progress;
    private final StoreCheck check;
    private final List<Advice> advice = new ArrayList<>();
    private int segments;

    ProjectIntegrityCheck(Store store, BuildProgress progress) {
        this.store = store;
        this.progress = progress;
        this.check = new StoreCheck(store);
    }

    /** One model and its lookups, or with none named, the whole project and the store's roots. */
    StoreMaintenance.Checked run(String projectName, @Nullable String name) {
        RootFile own = RootFile.ofProject(store, projectName);
        if (name == null) {
            wholeStore();
        } else {
            root(own);
        }
        if (own.isReadable()) {
            // A catalog of its own reads the manifests again.
            Project project = new Catalog(store, projectName).current();
            List<LostManifest> lost = name == null ? project.lost() : project.lost(name);
            List<ModelState> models = name == null
                    ? project.models()
                    : lost.isEmpty()
                            ? List.of(Projects.require(project, name))
                            : project.model(name).stream().toList();
            ManifestReference.of(store, projectName).forEach(use -> manifest(use, models, name == null));
            lost.forEach(each -> lost(each, project));
            project.lookups().forEach(lookup -> lookup(lookup, models));
            models.forEach(this::model);
        }
        return new StoreMaintenance.Checked(
                segments,
                check.cuboids(),
                check.bytes(),
                check.faults(),
                advice.stream()
                        .sorted(Comparator.comparing(Advice::stage))
                        .map(Advice::command)
                        .distinct()
                        .toList());
    }

    private void wholeStore() {
        check.finishedCopy();
        store.markerFault().ifPresent(fault -> repairable("The store's marker", fault));
        RootFile.names(store).forEach(name -> root(new RootFile(store, name)));
        for (Store.Listed blob : StoreRepair.damagedExtras(store)) {
            StorageFormat.faultOf(() -> ChecksummedBlobs.get(store, blob.name()))
                    .ifPresent(fault -> repairable("The store", fault));
        }
    }

    private void root(RootFile root) {
        root.fault().or(root::faultOfCopy).ifPresent(fault -> {
            String where = "The root '" + root.name() + "'";
            if (root.isRepairable()) {
                repairable(where, fault);
            } else {
                check.fault(where, fault + " It has no copy: without a backup, all that it held is lost.");
                advise(Stage.ROOTS, "repair", "--reset", root.name());
            }
        });
    }

    /** One that is lost is reported with what it stood for. */
    private void manifest(ManifestReference use, List<ModelState> models, boolean all) {
        Object content = use.content().orElse(null);
        if (all
                || models.stream()
                        .anyMatch(model -> model.name().equals(use.model())
                                || (content instanceof LookupSnapshot lookup
                                        && LookupRefreshPlan.serves(lookup, model.star())))) {
            String where = use.isForRollback()
                    ? "A version kept for a rollback"
                    : content instanceof LookupSnapshot lookup
                            ? where(lookup, models)
                            : content instanceof Segment segment
                                    ? where(String.valueOf(use.model()), segment)
                                    : content instanceof JobCheckpoint work
                                            ? "Model %s, work kept for a job".formatted(work.model())
                                            : use.isKeptWork() ? "Work kept for a job" : "Model " + use.model();

            if (content != null || use.isKeptWork() || use.isForRollback()) {
                use.file().fault().ifPresent(fault -> repairable(where, fault));
            }
            if (content instanceof JobCheckpoint work && !check.keptWork(where, work)) {
                advise(Stage.COPIES, "repair");
            }
        }
    }

    private void lost(LostManifest lost, Project project) {
        String name = lost.model();
        String where = "Model " + name;
        switch (lost.kind()) {
            case DEFINITION -> {
                check.fault(where + ", its definition", lost.fault() + " Once it is dropped, build it from its file.");
                advise(Stage.DROPS, "models", "drop", name);
            }
            case PENDING -> repairable(where + ", its pending change", lost.fault());
            case LOOKUP -> {
                check.fault(where + ", a lookup", lost.fault());
                advise(Stage.MODELS, "build", name);
            }
            case LEDGER -> {
                check.fault(where + ", its ledger", lost.fault());
                ModelState model = project.model(name).orElseThrow();
                if (StreamedSegments.hasStream(model) || model.segments().isEmpty()) {
                    rebuild(model);
                }
            }
            // It is reported with the model's segments.
            case STREAMED_SEGMENT -> rebuild(project.model(name).orElseThrow());
        }
    }

    private void rebuild(ModelState model) {
        if (!model.segments().isEmpty()) {
            check.fault(
                    "Model " + model.name(),
                    "Without a backup, the rows that its source and its topic no longer have are lost.");
        }
        advise(Stage.DROPS, "segments", "drop", model.name());
        advise(Stage.MODELS, "build", model.name());
    }

    private void lookup(LookupSnapshot lookup, List<ModelState> models) {
        users(lookup, models).findFirst().ifPresent(model -> {
            if (!check.segment(where(lookup, models), lookup.rows())) {
                // Its snapshot is needed to cube anything.
                advise(Stage.DROPS, "build", model);
            }
        });
    }

    private void model(ModelState model) {
        boolean renumbers =
                !check.distinctDictionaries(model) || model.history().coverage().isUnknown();
        List<Segment> damaged = new ArrayList<>();
        for (RetiredLookupSnapshots freeze :
                Objects.requireNonNullElse(model.history().freezes(), List.<RetiredLookupSnapshots>of())) {
            freeze.lookups()
                    .forEach(lookup -> check.segment(
                            "Model %s, an earlier snapshot of %s".formatted(model.name(), lookup.table()),
                            lookup.rows()));
        }
        RangeSet<LocalDateTime> owned = TreeRangeSet.create();
        List<Segment> all = model.segments();
        for (int i = 0; i < all.size(); i++, segments++) {
            Segment segment = all.get(i);
            String where = where(model.name(), segment);
            progress.report("Checking " + model.name(), (double) i / all.size());
            if (LostSegmentPlaceholders.isLost(segment)) {
                LostSegmentPlaceholders.manifests(segment)
                        .forEach(name -> check.fault(
                                where,
                                new ManifestFile(store, name)
                                        .fault()
                                        .orElse("The manifest " + name + " cannot be read.")));
                damaged.add(segment);
                continue;
            }
            if (owned.intersects(segment.range().times())) {
                check.fault(where, "it overlaps another segment.");
            }
            owned.add(segment.range().times());
            if (!check.segment(where, segment)) {
                damaged.add(segment);
            }
        }
        boolean isRebuilt = StreamedSegments.hasStream(model)
                && (model.history().coverage().isUnknown()
                        || damaged.stream().anyMatch(LostSegmentPlaceholders::isLost));
        if (isRebuilt || all.isEmpty()) {
            return;
        }
        if (renumbers) {
            renumber(model, damaged);
        } else {
            damaged.forEach(segment -> replace(model, segment));
        }
    }

    /** Raw rows that are whole serve better than a source that may have let them go. */
    private void replace(ModelState model, Segment segment) {
        boolean isOnlyCopy = DamageRecovery.isOnlyCopy(model, segment);
        if (isOnlyCopy && new ChecksumVerifier(store).hasRawRows(segment)) {
            advise(Stage.MODELS, "segments", "refresh", model.name());
        } else if (StreamedSegments.isStreamed(segment)) {
            drop(model, StreamedSegments.events(segment));
        } else {
            refresh(model, List.of(segment));
        }
    }

    /** Every bitmap is made again in one commit, so one refresh must name all that raw rows cannot supply. */
    private void renumber(ModelState model, List<Segment> damaged) {
        List<Segment> read = new ArrayList<>();
        for (Segment segment : model.segments()) {
            boolean stays = !damaged.contains(segment)
                    && (segment.rows() == 0 || DamageRecovery.counted(segment).isEmpty());
            if (stays || new ChecksumVerifier(store).hasRawRows(segment)) {
                continue;
            }
            if (StreamedSegments.isStreamed(segment)) {
                drop(model, StreamedSegments.events(segment));
            } else {
                read.add(segment);
            }
        }
        refresh(model, read);
        damaged.stream().filter(segment -> !read.contains(segment)).forEach(segment -> replace(model, segment));
    }

    /** Open ends are closed where the rows end, since a refresh with no range passes over sealed days. */
    private void refresh(ModelState model, List<Segment> segments) {
        PartitionRange range = segments.stream()
                .flatMap(segment -> (LostSegmentPlaceholders.isLost(segment)
                                ? Optional.of(segment.range().times()).filter(times -> !times.isEmpty())
                                : Ranges.extent(segment))
                        .stream())
                .reduce(Range::span)
                .map(PartitionRange::of)
                .orElse(PartitionRange.ALL);
        if (segments.stream()
                .anyMatch(segment ->
                        LostSegmentPlaceholders.isLost(segment) && DamageRecovery.isOnlyCopy(model, segment))) {
            check.fault(
                    "Model " + model.name(),
                    "Without a backup, the sealed rows of %s that the source no longer has are lost."
                            .formatted(Ranges.text(range)));
            advise(Stage.SEGMENTS, range, "segments", "refresh", model.name(), "--accept-deletes");
        } else {
            advise(Stage.SEGMENTS, range, "segments", "refresh", model.name());
        }
    }

    /** Events cannot be read again, so they can only be taken from a backup, or given up. */
    private void drop(ModelState model, EventRange events) {
        if (events.first() != null && events.last() != null) {
            check.fault("Model " + model.name(), "Without a backup, the events of that segment are lost.");
            advise(
                    Stage.DROPS,
                    new PartitionRange(
                            events.first(), events.last().plusSeconds(1).withNano(0), true, false),
                    "segments",
                    "drop",
                    model.name());
        }
    }

    private static Stream<String> users(LookupSnapshot lookup, List<ModelState> models) {
        return models.stream()
                .filter(model -> LookupRefreshPlan.serves(lookup, model.star()))
                .map(ModelState::name);
    }

    private static String where(LookupSnapshot lookup, List<ModelState> models) {
        return "Lookup %s of %s".formatted(lookup.table(), users(lookup, models).collect(Collectors.joining(", ")));
    }

    private static String where(String model, Segment segment) {
        return "Model %s, segment %s".formatted(model, Ranges.text(segment.range()));
    }

    private void repairable(String where, String fault) {
        check.fault(where, fault);
        advise(Stage.COPIES, "repair");
    }

    private void advise(Stage stage, String... words) {
        advice.add(new Advice(stage, List.of(words)));
    }

    private void advise(Stage stage, PartitionRange range, String... words) {
        advice.add(new Advice(
                stage,
                Stream.concat(
                                Stream.of(words),
                                Splitter.on(' ').omitEmptyStrings().splitToStream(Ranges.options(range)))
                        .toList()));
    }
}
