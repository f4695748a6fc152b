package io.ashlar.storage.catalog;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import io.ashlar.schema.Json;
import io.ashlar.storage.block.StorageFormat;
import io.ashlar.storage.metadata.BuildHistory;
import io.ashlar.storage.metadata.EventRange;
import io.ashlar.storage.metadata.JobCheckpoint;
import io.ashlar.storage.metadata.LookupSnapshot;
import io.ashlar.storage.metadata.LostManifest;
import io.ashlar.storage.metadata.LostManifest.Kind;
import io.ashlar.storage.metadata.LostSegmentPlaceholders;
import io.ashlar.storage.metadata.ModelState;
import io.ashlar.storage.metadata.ModelVersion;
import io.ashlar.storage.metadata.PartitionCoverage;
import io.ashlar.storage.metadata.PartitionSet;
import io.ashlar.storage.metadata.Project;
import io.ashlar.storage.metadata.Segment;
import io.ashlar.storage.store.ChecksummedBlobs;
import io.ashlar.storage.store.Store;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Turns a project into manifests and back. What one version shares with the one before stays the same object. A
 * manifest that cannot be read affects its own model alone, and is carried from root to root.
 */
final class ManifestMapper {
    private static final ImmutableMap<String, Class<?>> KINDS = ImmutableMap.of(
            "model",
            ModelVersion.class,
            "segment",
            Segment.class,
            "lookup",
            LookupSnapshot.class,
            "ledger",
            LedgerManifest.class,
            CheckpointStore.KIND,
            JobCheckpoint.class,
            RestorePointStore.KIND,
            RestorePointStore.Manifest.class);

    private final Store store;
    private final Map<String, Object> objects;
    private final Map<String, String> faults = new HashMap<>();
    private final Map<String, String> segmentsById = new HashMap<>();
    private final IdentityHashMap<Object, String> committed = new IdentityHashMap<>();
    private int largestWritten;

    /** {@code known} holds manifests, by name, that are in the store already. */
    ManifestMapper(Store store, Map<String, Object> known) {
        this.store = store;
        this.objects = new HashMap<>(known);
        known.forEach((name, object) -> {
            committed.put(object, name);
            if (object instanceof Segment segment) {
                segmentsById.put(segment.id(), name);
            }
        });
    }

    /** Those manifests of a root that could be read, once it has been. */
    Map<String, Object> of(ProjectRoot root) {
        return Map.copyOf(Maps.filterKeys(objects, root.manifests()::contains));
    }

    /** Whether all that was asked for so far could be read. */
    boolean isWhole() {
        return faults.isEmpty();
    }

    /** In bytes. */
    int largestWritten() {
        return largestWritten;
    }

    /** With the name of each model, which format 1 keeps only in the model's own manifest. */
    ProjectRoot named(ProjectRoot root) {
        return root.withModels(root.models().stream()
                .map(model -> model.name() != null
                        ? model
                        : new ProjectRoot.Model(
                                nameOf(model, root.project()),
                                model.live(),
                                model.pending(),
                                model.segments(),
                                model.ledger()))
                .toList());
    }

    /** Takes a root that has been {@link #named}. */
    Project read(ProjectRoot root) {
        List<LookupSnapshot> lookups = root.lookups().stream()
                .flatMap(name -> find(name, LookupSnapshot.class).stream())
                .toList();
        List<LostManifest> lost = new ArrayList<>();
        List<ModelState> models = root.models().stream()
                .flatMap(model -> read(model, lost).stream())
                .toList();
        root.lookups().stream()
                .filter(faults::containsKey)
                .forEach(name -> models.stream()
                        .filter(model -> lacksSnapshot(model, lookups))
                        .forEach(model -> lost.add(lost(model.name(), Kind.LOOKUP, name))));
        return new Project(root.project(), root.version(), models, lookups, root.disabled(), List.copyOf(lost));
    }

    /**
     * Writes the manifests that are new, and gives the root that follows {@code base}, of which {@code before} was read.
     *
     * @param givenUp which lost manifests are not to be carried on
     */
    ProjectRoot write(ProjectRoot base, Project before, Project project, Predicate<LostManifest> givenUp) {
        Map<String, ProjectRoot.Model> entries =
                Maps.uniqueIndex(base.models(), model -> Objects.requireNonNull(model.name()));
        List<ProjectRoot.Model> models = new ArrayList<>();
        for (ModelState model : project.models()) {
            List<LostManifest> lost =
                    before.lost(model.name()).stream().filter(givenUp.negate()).toList();
            Optional<ModelState> old = before.model(model.name());
            if (!lost.isEmpty() && old.equals(Optional.of(model))) {
                models.add(Objects.requireNonNull(entries.get(model.name())));
                continue;
            }
            lost.stream().filter(each -> each.forbids(model)).findFirst().ifPresent(each -> {
                throw each.refusal();
            });
            models.add(write(model));
        }
        // Whoever changed the project saw neither these models nor what only they use.
        List<String> unseen = before.lost().stream()
                .filter(lost -> lost.kind() == Kind.DEFINITION && !givenUp.test(lost))
                .map(LostManifest::model)
                .toList();
        unseen.forEach(name -> models.add(Objects.requireNonNull(entries.get(name))));
        Stream<LookupSnapshot> unseenLookups = before.lookups().stream()
                .filter(lookup ->
                        !unseen.isEmpty() && project.lookup(lookup.table()).isEmpty());
        Stream<String> lostLookups = base.lookups().stream()
                .filter(name -> !objects.containsKey(name)
                        && project.models().stream().anyMatch(model -> lacksSnapshot(model, project.lookups())));
        Stream<Project.Disabled> unseenDisabled =
                base.disabled().stream().filter(off -> unseen.stream().anyMatch(off.model()::equalsIgnoreCase));
        return base.next(
                models,
                Stream.concat(
                                Stream.concat(project.lookups().stream(), unseenLookups)
                                        .map(lookup -> write("lookup", lookup)),
                                lostLookups)
                        .toList(),
                Stream.concat(project.disabled().stream(), unseenDisabled)
                        .distinct()
                        .toList());
    }

    Object read(String name) {
        Class<?> type = StorageFormat.parsing(
                store.describeBlob(name),
                () -> Objects.requireNonNull(KINDS.get(name.substring(0, name.indexOf('-')))));
        return objects.computeIfAbsent(name, unused -> new ManifestFile(store, name).read(type));
    }

    private <T> Optional<T> find(String name, Class<T> type) {
        if (!faults.containsKey(name)) {
            StorageFormat.faultOf(() -> read(name)).ifPresent(fault -> faults.put(name, fault));
        }
        return Optional.ofNullable(type.cast(objects.get(name)));
    }

    private LostManifest lost(String model, Kind kind, String manifest) {
        return new LostManifest(model, kind, Objects.requireNonNull(faults.get(manifest)));
    }

    private Optional<ModelState> read(ProjectRoot.Model model, List<LostManifest> lost) {
        ModelVersion live = find(model.live(), ModelVersion.class).orElse(null);
        if (live == null) {
            lost.add(lost(Objects.requireNonNull(model.name()), Kind.DEFINITION, model.live()));
            return Optional.empty();
        }
        String name = Objects.requireNonNull(live.star().name());
        ModelVersion pending = null;
        if (model.pending() != null) {
            pending = find(model.pending(), ModelVersion.class).orElse(null);
            if (pending == null) {
                lost.add(lost(name, Kind.PENDING, model.pending()));
            }
        }
        LedgerManifest ledger = find(model.ledger(), LedgerManifest.class).orElseGet(() -> {
            lost.add(lost(name, Kind.LEDGER, model.ledger()));
            return new LedgerManifest(
                    List.of(), BuildHistory.NONE.withSource(List.of(), PartitionSet.NONE, PartitionCoverage.UNKNOWN));
        });
        List<Segment> segments =
                LostSegmentPlaceholders.read(live.star(), model.segments(), each -> find(each, Segment.class));
        if (live.star().settings().stream() != null || EventRange.of(segments).isPresent()) {
            model.segments().stream()
                    .filter(faults::containsKey)
                    .forEach(segment -> lost.add(lost(name, Kind.STREAMED_SEGMENT, segment)));
        }
        return Optional.of(new ModelState(
                live, pending, segments, ledger.distinctDictionaries(), ledger.history(live.star(), segments)));
    }

    /** Without its definition, a model goes by the name that its parts' space spells, or else by that manifest's. */
    private String nameOf(ProjectRoot.Model model, String project) {
        return find(model.live(), ModelVersion.class)
                .map(version -> version.star().name())
                .or(() -> model.segments().stream()
                        .flatMap(name -> find(name, Segment.class).stream())
                        .flatMap(segment -> Stream.concat(Stream.ofNullable(segment.raw()), segment.cuboids().stream()))
                        .flatMap(cuboid -> cuboid.parts().stream())
                        .map(part -> ChecksummedBlobs.withoutHash(part.space()))
                        .map(label -> label.substring(
                                ("m_" + ChecksummedBlobs.withoutHash(ChecksummedBlobs.label(project))).length(),
                                label.length() - 1))
                        .findFirst())
                .orElse(model.live());
    }

    private static boolean lacksSnapshot(ModelState model, List<LookupSnapshot> lookups) {
        return !model.segments().isEmpty()
                && model.star().joins().stream()
                        .anyMatch(join -> lookups.stream()
                                .noneMatch(lookup -> lookup.table().equals(join.table())));
    }

    private ProjectRoot.Model write(ModelState model) {
        LedgerManifest ledger = new LedgerManifest(model.distinctDictionaries(), model.history());
        Object same =
                committed.keySet().stream().filter(ledger::equals).findFirst().orElse(ledger);
        return new ProjectRoot.Model(
                model.name(),
                write("model", model.live()),
                model.pending() == null ? null : write("model", model.pending()),
                model.segments().stream()
                        .flatMap(segment -> LostSegmentPlaceholders.isLost(segment)
                                ? LostSegmentPlaceholders.manifests(segment).stream()
                                : Stream.of(write(segment)))
                        .toList(),
                write("ledger", same));
    }

    /** A build that commits many times gives its own copies of what it has committed. */
    private String write(Segment segment) {
        String name = segmentsById.get(segment.id());
        return name != null && segment.equals(objects.get(name)) ? name : write("segment", segment);
    }

    // What was written is read back when it is needed, so that this process sees just what any other does.
    private String write(String kind, Object manifest) {
        return committed.computeIfAbsent(manifest, unused -> {
            byte[] json = Json.write(manifest);
            largestWritten = Math.max(largestWritten, json.length);
            return ManifestFile.write(store, kind, json);
        });
    }
}
