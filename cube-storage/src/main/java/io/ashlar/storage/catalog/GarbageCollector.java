package io.ashlar.storage.catalog;

import io.ashlar.schema.AshlarException;
import io.ashlar.storage.store.BlockIndex;
import io.ashlar.storage.store.ChecksummedBlobs;
import io.ashlar.storage.store.Store;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Deletes what no project needs. It deletes before it writes, so it works on a full disk. Whatever a lost manifest may
 * have needed is spared, and a lost root stops it before it deletes anything.
 */
public final class GarbageCollector {
    private static final String DICTIONARIES = "pages|places|values|integers|padded";
    private static final Pattern OF_DICTIONARY = Pattern.compile("(" + DICTIONARIES + ")-.*");

    /** The blobs that Ashlar itself makes and may delete. */
    private static final Pattern OURS = Pattern.compile(
            "(draft|lease|kept|restore|index|model|segment|lookup|ledger|copy|" + DICTIONARIES + ")-.*");

    private final Store store;
    private final List<String> withoutCopy = new ArrayList<>();
    private int deleted;
    private boolean spared;

    GarbageCollector(Store store) {
        this.store = store;
    }

    public static boolean isCatalogs(String blob) {
        return OURS.matcher(blob).matches();
    }

    int run(Duration grace) {
        Instant cutoff = sweep(grace);
        // Checkpoints are released before the leases are read again, so a job that has found its checkpoint keeps it.
        if (grace.isZero() && rewriteRoots(ProjectRoot::releasingAll)) {
            cutoff = sweep(grace);
        }
        Instant swept = cutoff;
        try {
            rewriteRoots(root -> root.withoutRetiredBefore(swept));
            store.roots().stream()
                    .filter(name -> !name.startsWith(RootFile.COPY))
                    .forEach(name -> new RootFile(store, name).updateCopy());
            withoutCopy.forEach(name -> new ManifestFile(store, name).repair());
            store.repairMarker();
        } catch (AshlarException e) {
            // All that could be deleted is gone. On a disk that is still full, the rest waits for the next clean-up.
            if (e.code() != AshlarException.Code.IO) {
                throw e;
            }
        }
        return deleted;
    }

    /** Whether the last run left something that was due, on account of a lease or of a lost manifest. */
    boolean hasSpared() {
        return spared;
    }

    /** Says whether any changed. */
    private boolean rewriteRoots(UnaryOperator<ProjectRoot> change) {
        boolean changed = false;
        for (String project : RootFile.projects(store)) {
            changed |= store.withReserve(() -> ProjectRoot.rewrite(new RootFile(store, project), change));
        }
        return changed;
    }

    /** Writes nothing. Returns the moment before which retired manifests are now gone. */
    private Instant sweep(Duration grace) {
        Instant now = Instant.now();
        List<Store.Listed> candidates = store.blobs();
        // Leases are read after the candidates and before the roots, so a build is always seen in one or the other.
        Instant cutoff = Stream.concat(
                        Stream.of(now.minus(grace)),
                        store.blobs().stream().flatMap(blob -> Lease.protectsSince(blob, now).stream()))
                .min(Comparator.naturalOrder())
                .orElseThrow();
        ReachableObjects reachable = new ReachableObjects(store);
        Set<String> sparedIndexes = new HashSet<>();
        Set<String> needed = new HashSet<>();
        Set<String> present = candidates.stream().map(Store.Listed::name).collect(Collectors.toSet());
        withoutCopy.clear();
        for (String project : RootFile.projects(store)) {
            ProjectRoot root = ProjectRoot.read(new RootFile(store, project)).withoutRetiredBefore(cutoff);
            // Nothing is lost with a retired manifest that cannot be read: at worst a query or a job starts again.
            root.retired().forEach(retired -> reachable.add(retired.manifest()));
            for (String manifest : root.manifests()) {
                needed.addAll(List.of(manifest, RootFile.COPY + manifest));
                if (reachable.add(manifest).isPresent()) {
                    sparedIndexes.add(indexesOf(root, manifest));
                } else if (!present.contains(RootFile.COPY + manifest)) {
                    withoutCopy.add(manifest);
                }
            }
        }
        needed.addAll(reachable.blobs());
        boolean sparesDictionaries = !sparedIndexes.isEmpty() || !reachable.allPagesKnown();
        spared = sparesDictionaries || cutoff.isBefore(now.minus(grace));
        delete(candidates.stream()
                .filter(blob -> blob.written() <= cutoff.toEpochMilli()
                        && !needed.contains(blob.name())
                        && isCatalogs(blob.name())
                        && sparedIndexes.stream().noneMatch(blob.name()::startsWith)
                        && !(sparesDictionaries
                                && OF_DICTIONARY.matcher(blob.name()).matches()))
                .toList());
        return cutoff;
    }

    /** The name prefixes of the indexes that a lost manifest may lead to: its model's, or the project's lookups'. */
    private String indexesOf(ProjectRoot root, String manifest) {
        String model = new ManifestMapper(store, Map.of())
                .named(root).models().stream()
                        .filter(each -> each.segments().contains(manifest))
                        .map(ProjectRoot.Model::name)
                        .findFirst()
                        .orElse(null);
        return "index-" + ChecksummedBlobs.withoutHash(ChecksummedBlobs.space(root.project(), model));
    }

    private void delete(List<Store.Listed> unused) {
        for (Store.Listed blob : unused) {
            BlockIndex.partOf(blob.name()).ifPresent(part -> store.deletePart(part.space(), part.id()));
            store.deleteBlob(blob);
        }
        for (String space : spaces(unused)) {
            store.dropSpace(space, () -> !spaces(store.blobs()).contains(space));
        }
        deleted += unused.size();
    }

    /** A part's index is written before its blocks are loaded, so a space with no index holds nothing. */
    private static Set<String> spaces(List<Store.Listed> blobs) {
        return blobs.stream()
                .flatMap(blob -> BlockIndex.partOf(blob.name()).stream())
                .map(BlockIndex.PartName::space)
                .collect(Collectors.toSet());
    }
}
