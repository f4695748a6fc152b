package io.ashlar.storage.catalog;

import io.ashlar.storage.block.StorageFormat;
import io.ashlar.storage.store.Store;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A manifest that a project's root names.
 *
 * @param model null for a lookup's, and for what is kept though no model has it
 * @param content empty if no copy can be read
 * @param isForRollback whether it is a restore point, or only one of those needs it
 */
public record ManifestReference(
        ManifestFile file, @Nullable String model, Optional<Object> content, boolean isForRollback) {
    /** Reads them all anew. */
    public static List<ManifestReference> of(Store store, String project) {
        ManifestMapper manifests = new ManifestMapper(store, Map.of());
        ProjectRoot root = manifests.named(ProjectRoot.read(RootFile.ofProject(store, project)));
        List<ManifestReference> uses = new ArrayList<>();
        for (ProjectRoot.Model model : root.models()) {
            Stream.of(
                            Stream.of(model.live(), model.ledger()),
                            Stream.ofNullable(model.pending()),
                            model.segments().stream())
                    .flatMap(names -> names)
                    .forEach(name -> uses.add(of(store, manifests, name, model.name(), false)));
        }
        Stream.concat(
                        root.lookups().stream(),
                        root.retired().stream()
                                .filter(entry -> entry.isKeptAfter(Instant.now()))
                                .map(ProjectRoot.Retired::manifest))
                .forEach(name ->
                        uses.add(of(store, manifests, name, null, name.startsWith(RestorePointStore.KIND + "-"))));
        Set<String> replaced = new TreeSet<>();
        for (ManifestReference use : uses) {
            if (use.content.orElse(null) instanceof RestorePointStore.Manifest point) {
                replaced.addAll(point.root().manifests());
            }
        }
        uses.forEach(use -> replaced.remove(use.file.name()));
        replaced.forEach(name -> uses.add(of(store, manifests, name, null, true)));
        return uses;
    }

    private static ManifestReference of(
            Store store, ManifestMapper manifests, String name, @Nullable String model, boolean isForRollback) {
        return new ManifestReference(
                new ManifestFile(store, name),
                model,
                StorageFormat.ifIntact(() -> manifests.read(name)),
                isForRollback);
    }

    public boolean isKeptWork() {
        return file.name().startsWith(CheckpointStore.KIND + "-");
    }
}
