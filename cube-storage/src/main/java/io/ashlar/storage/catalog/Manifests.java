package io.ashlar.storage.catalog;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import io.ashlar.schema.Json;
import io.ashlar.storage.Blobs;
import io.ashlar.storage.Store;
import io.ashlar.storage.block.BlockIndex;
import io.ashlar.storage.dictionary.Dictionaries;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** Turns a project into manifests and back. What one version shares with the one before stays the same object. */
final class Manifests {
    /** What builds need to know of a model, and queries seldom do. */
    private record Ledger(List<DistinctDictionary> distinctDictionaries, History history) {}

    private static final ImmutableMap<String, Class<?>> KINDS = ImmutableMap.of(
            "model",
            ModelVersion.class,
            "segment",
            Segment.class,
            "lookup",
            Lookup.class,
            "ledger",
            Ledger.class,
            Shelf.KIND,
            KeptWork.class);

    private final Store store;
    private final Map<String, Object> objects;
    private final Map<String, String> segmentsById = new HashMap<>();
    private final IdentityHashMap<Object, String> committed = new IdentityHashMap<>();

    /** {@code known} holds manifests, by name, that are in the store already. */
    Manifests(Store store, Map<String, Object> known) {
        this.store = store;
        this.objects = new HashMap<>(known);
        known.forEach((name, object) -> {
            committed.put(object, name);
            if (object instanceof Segment segment) {
                segmentsById.put(segment.id(), name);
            }
        });
    }

    /** The manifests of a root that has been read or written through this. */
    Map<String, Object> of(Root root) {
        return Maps.toMap(root.manifests(), this::read);
    }

    Project read(Root root) {
        return new Project(
                root.project(),
                root.version(),
                root.models().stream().map(this::read).toList(),
                root.lookups().stream().map(name -> (Lookup) read(name)).toList(),
                root.disabled());
    }

    /** Writes the manifests that are new, and gives the root that follows {@code base}. */
    Root write(Root base, Project project, String commit) {
        return base.next(
                project.models().stream().map(this::write).toList(),
                project.lookups().stream()
                        .map(lookup -> write("lookup", lookup))
                        .toList(),
                project.disabled(),
                commit);
    }

    /** The blobs that a manifest needs, itself included. A part is kept for as long as its index. */
    Set<String> blobs(String name) {
        Set<String> blobs = new HashSet<>(Set.of(name));
        Set<DictionaryRef> dictionaries = new HashSet<>();
        Object manifest = read(name);
        for (DistinctDictionary dictionary : distinctDictionaries(manifest)) {
            dictionaries.addAll(dictionary.runs());
            dictionary.places().values().forEach(blobs::addAll);
        }
        for (Segment segment : segments(manifest)) {
            for (StoredColumn column : segment.columns()) {
                if (column instanceof StoredColumn.Coded coded) {
                    dictionaries.add(coded.dictionary());
                }
            }
        }
        parts(name).forEach(part -> blobs.add(BlockIndex.blobName(part.space(), part.id())));
        dictionaries.forEach(dictionary -> blobs.addAll(Dictionaries.blobs(store, dictionary)));
        return blobs;
    }

    List<Part> parts(String name) {
        return segments(read(name)).stream()
                .flatMap(segment -> Stream.concat(Stream.ofNullable(segment.raw()), segment.cuboids().stream()))
                .flatMap(cuboid -> cuboid.parts().stream())
                .toList();
    }

    private static List<DistinctDictionary> distinctDictionaries(Object manifest) {
        if (manifest instanceof KeptWork work) {
            return work.runs().values().stream()
                    .flatMap(run -> run.dictionaries().stream())
                    .toList();
        }
        return manifest instanceof Ledger ledger ? ledger.distinctDictionaries() : List.of();
    }

    private static List<Segment> segments(Object manifest) {
        if (manifest instanceof KeptWork work) {
            return work.segments();
        }
        if (manifest instanceof Ledger ledger) {
            return Stream.ofNullable(ledger.history().freezes())
                    .flatMap(List::stream)
                    .flatMap(freeze -> freeze.lookups().stream())
                    .map(Lookup::rows)
                    .toList();
        }
        return (manifest instanceof Lookup lookup ? lookup.rows() : manifest) instanceof Segment segment
                ? List.of(segment)
                : List.of();
    }

    private ModelState read(Root.Model model) {
        Ledger ledger = (Ledger) read(model.ledger());
        ModelVersion live = (ModelVersion) read(model.live());
        Objects.requireNonNull(live.star().name());
        return new ModelState(
                live,
                model.pending() == null ? null : (ModelVersion) read(model.pending()),
                model.segments().stream().map(name -> (Segment) read(name)).toList(),
                ledger.distinctDictionaries(),
                ledger.history());
    }

    private Object read(String name) {
        Class<?> type = Objects.requireNonNull(KINDS.get(name.substring(0, name.indexOf('-'))));
        return objects.computeIfAbsent(name, unused -> Blobs.getJson(store, name, type));
    }

    private Root.Model write(ModelState model) {
        Ledger ledger = new Ledger(model.distinctDictionaries(), model.history());
        Object same =
                committed.keySet().stream().filter(ledger::equals).findFirst().orElse(ledger);
        return new Root.Model(
                write("model", model.live()),
                model.pending() == null ? null : write("model", model.pending()),
                model.segments().stream().map(this::write).toList(),
                write("ledger", same));
    }

    /** A build that commits many times gives its own copies of what it has committed. */
    private String write(Segment segment) {
        String name = segmentsById.get(segment.id());
        return name != null && segment.equals(objects.get(name)) ? name : write("segment", segment);
    }

    // What was written is read back when it is needed, so that this process sees just what any other does.
    private String write(String kind, Object manifest) {
        return committed.computeIfAbsent(manifest, unused -> Blobs.putByContent(store, kind, Json.write(manifest)));
    }
}
