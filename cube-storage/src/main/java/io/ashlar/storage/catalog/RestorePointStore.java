package io.ashlar.storage.catalog;

import io.ashlar.schema.Json;
import io.ashlar.storage.block.StorageFormat;
import io.ashlar.storage.metadata.Project;
import io.ashlar.storage.metadata.RestorePoint;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * A project's {@link RestorePoint}s. The root lists each as it does the checkpoints of the {@link CheckpointStore}, and
 * so keeps its data.
 */
public final class RestorePointStore {
    static final String KIND = "restore";

    private static final Duration LIFE = Duration.ofDays(7);

    /** A point as stored, which only names the manifests that the catalog had. */
    record Manifest(String build, String model, String definition, ProjectRoot root) {}

    private final RootFile file;
    private final Supplier<ManifestMapper> manifests;

    RestorePointStore(RootFile file, Supplier<ManifestMapper> manifests) {
        this.file = file;
        this.manifests = manifests;
    }

    /** Empty if it has expired, was discarded or is damaged. First take a lease. */
    public Optional<RestorePoint> find(String build) {
        return ProjectRoot.read(file)
                .kept(KIND, Instant.now().plus(Lease.SKEW))
                .flatMap(name -> read(name).stream())
                .filter(stored -> stored.build().equals(build))
                .reduce((older, newer) -> newer)
                .flatMap(this::open);
    }

    /** It is put before its build commits, so the model's earlier point stays until {@link #releaseReplaced}. */
    public void put(RestorePoint point) {
        ProjectRoot empty = ProjectRoot.empty(file.name());
        ProjectRoot root = manifests
                .get()
                .write(
                        empty,
                        new Project(empty.project(), 0, List.of(), List.of()),
                        new Project(empty.project(), 0, point.models(), point.lookups()),
                        lost -> false);
        String name = ManifestFile.write(
                file.store(), KIND, Json.write(new Manifest(point.build(), point.model(), point.definition(), root)));
        ProjectRoot.rewrite(file, latest -> latest.keeping(name, Instant.now().plus(LIFE)));
    }

    /** Discards the points of a model's other builds. */
    public void releaseReplaced(String model, String build) {
        release(stored ->
                stored.model().equalsIgnoreCase(model) && !stored.build().equals(build));
    }

    public void release(String model) {
        release(stored -> stored.model().equalsIgnoreCase(model));
    }

    public void releaseLost() {
        release(stored -> open(stored).isEmpty());
    }

    private void release(Predicate<Manifest> unwanted) {
        file.store()
                .withReserve(() -> ProjectRoot.rewrite(
                        file,
                        root -> root.releasing(
                                KIND, name -> read(name).map(unwanted::test).orElse(true))));
    }

    private Optional<RestorePoint> open(Manifest stored) {
        ManifestMapper reader = manifests.get();
        Project before = reader.read(stored.root());
        return Optional.of(new RestorePoint(
                        stored.build(), stored.model(), stored.definition(), before.models(), before.lookups()))
                .filter(point -> reader.isWhole());
    }

    private Optional<Manifest> read(String name) {
        return StorageFormat.ifIntact(() -> new ManifestFile(file.store(), name).read(Manifest.class));
    }
}
