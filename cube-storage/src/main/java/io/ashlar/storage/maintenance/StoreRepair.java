package io.ashlar.storage.maintenance;

import io.ashlar.storage.block.StorageFormat;
import io.ashlar.storage.catalog.Catalog;
import io.ashlar.storage.catalog.ChecksumVerifier;
import io.ashlar.storage.catalog.GarbageCollector;
import io.ashlar.storage.catalog.Lease;
import io.ashlar.storage.catalog.ManifestFile;
import io.ashlar.storage.catalog.ManifestReference;
import io.ashlar.storage.catalog.ProjectRoot;
import io.ashlar.storage.catalog.ReachableObjects;
import io.ashlar.storage.catalog.RootFile;
import io.ashlar.storage.metadata.JobCheckpoint;
import io.ashlar.storage.metadata.LostManifest;
import io.ashlar.storage.metadata.Part;
import io.ashlar.storage.store.ChecksummedBlobs;
import io.ashlar.storage.store.Store;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Mends what needs no build: from second copies, from a backup, and by discarding what can be done without. */
public final class StoreRepair {
    private final Store store;
    private final @Nullable Store backup;
    private final List<String> done = new ArrayList<>();

    private StoreRepair(Store store, @Nullable Store backup) {
        this.store = store;
        this.backup = backup;
    }

    /**
     * Repairs the store's roots and one project, and says what it did.
     *
     * @param backup a blob or a part of one name never changes, so any backup that has it will do
     * @param staging as {@link Store#createPart} has it
     */
    @SuppressWarnings("try")
    public static List<String> run(Store store, String project, @Nullable Store backup, String staging) {
        StoreRepair repair = new StoreRepair(store, backup);
        Catalog catalog = new Catalog(store, project);
        try (Lease lease = catalog.leaseIfWritable()) {
            repair.roots();
            if (RootFile.ofProject(store, project).fault().isEmpty()) {
                repair.manifests(project, catalog);
                if (backup != null) {
                    repair.data(project, backup, staging);
                }
                if (repair.done.size() > 0 && catalog.current().version() > 0) {
                    // Other processes then look again for what they found to be lost.
                    catalog.fence();
                }
            }
        }
        return List.copyOf(repair.done);
    }

    /** The damaged blobs that no project's root leads to: the witnesses of roots, and the logs of jobs. */
    public static List<Store.Listed> damagedExtras(Store store) {
        return store.blobs().stream()
                .filter(blob -> !GarbageCollector.isCatalogs(blob.name()))
                .filter(blob ->
                        !isIntact(store, blob.name()) && store.blob(blob.name()).isPresent())
                .toList();
    }

    private void roots() {
        if (store.markerFault().isPresent()) {
            store.repairMarker();
            done.add("Wrote the store's marker again.");
        }
        Set<String> names = RootFile.names(store);
        for (String name : names) {
            RootFile root = new RootFile(store, name);
            boolean damaged = root.fault().or(root::faultOfCopy).isPresent();
            if (root.isRepairable()) {
                root.repair();
                note(
                        damaged,
                        root.isAdvice()
                                ? "Emptied the root '%s'."
                                : "Restored the root '%s' and its copy from the one that was whole.",
                        name);
            } else {
                Optional<byte[]> older = Optional.ofNullable(backup)
                        .flatMap(from ->
                                StorageFormat.ifIntact(() -> Optional.ofNullable(new RootFile(from, name).read())))
                        .flatMap(bytes -> bytes);
                older.ifPresent(root::replaceLost);
                note(older.isPresent(), "Took the root '%s' from the backup. Its later changes are lost.", name);
            }
        }
        for (Store.Listed blob : damagedExtras(store)) {
            if (names.contains(blob.name())) {
                ChecksummedBlobs.put(store, blob.name(), new byte[0]);
                note(true, "Wrote the blob %s again.", blob.name());
            } else if (backup == null || !restore(blob.name(), backup)) {
                store.deleteBlob(blob);
                note(true, "Deleted the damaged blob %s.", blob.name());
            }
        }
    }

    private void manifests(String project, Catalog catalog) {
        boolean workLost = false;
        boolean rollbackLost = false;
        for (ManifestReference use : ManifestReference.of(store, project)) {
            ManifestFile file = use.file();
            boolean damaged = file.fault().isPresent();
            Optional<byte[]> content = file.content()
                    .or(() ->
                            Optional.ofNullable(backup).flatMap(from -> new ManifestFile(from, file.name()).content()));
            content.ifPresent(file::restore);
            note(damaged && content.isPresent(), "Restored the manifest %s.", file.name());
            rollbackLost |= use.isForRollback() && content.isEmpty();
            workLost |= use.isKeptWork() && use.content().filter(this::isUsable).isEmpty();
        }
        if (rollbackLost) {
            catalog.restorePoints().releaseLost();
            done.add("Discarded a damaged version that was kept for a rollback.");
        }
        if (workLost) {
            catalog.checkpoints().release(work -> !isUsable(work));
            done.add("Discarded damaged work that was kept for a job, which will do it again.");
        }
        for (LostManifest lost : catalog.current().lost()) {
            if (lost.kind() == LostManifest.Kind.PENDING) {
                catalog.giveUp(lost::equals);
                note(true, "Discarded the pending change to the model '%s'. Apply its file again.", lost.model());
            }
        }
    }

    private boolean isUsable(Object work) {
        return new ChecksumVerifier(store).test((JobCheckpoint) work);
    }

    private void data(String project, Store from, String staging) {
        Set<String> manifests =
                ProjectRoot.read(RootFile.ofProject(store, project)).manifests();
        ReachableObjects needed;
        boolean restored;
        // A dictionary's pages are known only once their list can be read.
        do {
            needed = new ReachableObjects(store);
            manifests.forEach(needed::add);
            restored = false;
            for (String blob : needed.values) {
                restored |= !isIntact(store, blob) && restore(blob, from);
            }
        } while (restored && !needed.allPagesKnown());
        for (Part part : needed.parts) {
            if (!new ChecksumVerifier(store).test(part) && new ChecksumVerifier(from).test(part)) {
                StoreCopy.copyPart(from, store, part, staging);
                store.load(part.space(), staging, List.of(part));
                note(true, "Took the part %s from the backup.", part.id());
            }
        }
    }

    private boolean restore(String blob, Store from) {
        Optional<byte[]> content = StorageFormat.ifIntact(() -> ChecksummedBlobs.getBytes(from, blob));
        content.ifPresent(bytes -> ChecksummedBlobs.put(store, blob, bytes));
        note(content.isPresent(), "Took the blob %s from the backup.", blob);
        return content.isPresent();
    }

    private static boolean isIntact(Store store, String blob) {
        return StorageFormat.faultOf(() -> ChecksummedBlobs.get(store, blob)).isEmpty();
    }

    private void note(boolean happened, String what, String name) {
        if (happened) {
            done.add(what.formatted(name));
        }
    }
}
