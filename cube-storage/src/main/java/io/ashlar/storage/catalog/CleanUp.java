package io.ashlar.storage.catalog;

import io.ashlar.storage.Store;
import io.ashlar.storage.block.BlockIndex;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Deletes what no project needs. Any damage that hides what is needed stops it before it deletes anything. */
record CleanUp(Store store) {
    /** The blobs that Ashlar itself makes and may delete. */
    private static final Pattern OURS = Pattern.compile(
            "(draft|lease|kept|index|model|segment|lookup|ledger|pages|places|values|integers|padded)-.*");

    static boolean isCatalogs(String blob) {
        return OURS.matcher(blob).matches();
    }

    int run(Duration grace) {
        if (grace.isZero()) {
            // Before the leases are read, so that a job that has found its work still has it.
            store.roots().stream()
                    .filter(name -> name.startsWith(Root.PREFIX))
                    .forEach(name -> Root.rewrite(new RootFile(store, name), root -> root.releasing(work -> true)));
        }
        Instant now = Instant.now();
        List<Store.Listed> candidates = store.blobs();
        // Leases are read after the candidates and before the roots, so a build is always seen in one or the other.
        Instant cutoff = Stream.concat(
                        Stream.of(now.minus(grace)),
                        store.blobs().stream().flatMap(blob -> Lease.protectsSince(blob, now).stream()))
                .min(Comparator.naturalOrder())
                .orElseThrow();
        Set<String> needed = new HashSet<>();
        for (String project : RootFile.names(store)) {
            if (project.startsWith(Root.PREFIX)) {
                Manifests manifests = new Manifests(store, Map.of());
                // The root stops naming manifests before they go, so that it never names one that is missing.
                Root root = Root.rewrite(new RootFile(store, project), old -> old.withoutRetiredBefore(cutoff));
                root.manifests().forEach(manifest -> needed.addAll(manifests.blobs(manifest)));
                root.retired().forEach(retired -> needed.addAll(manifests.blobs(retired.manifest())));
            }
        }
        List<Store.Listed> unused = candidates.stream()
                .filter(blob -> blob.written() <= cutoff.toEpochMilli()
                        && !needed.contains(blob.name())
                        && isCatalogs(blob.name()))
                .toList();
        for (Store.Listed blob : unused) {
            BlockIndex.partOf(blob.name()).ifPresent(part -> store.deletePart(part.space(), part.id()));
            store.deleteBlob(blob);
        }
        for (String space : spaces(unused)) {
            store.dropSpace(space, () -> !spaces(store.blobs()).contains(space));
        }
        return unused.size();
    }

    /** A part's index is written before its blocks are loaded, so a space with no index holds nothing. */
    private static Set<String> spaces(List<Store.Listed> blobs) {
        return blobs.stream()
                .flatMap(blob -> BlockIndex.partOf(blob.name()).stream())
                .map(BlockIndex.PartName::space)
                .collect(Collectors.toSet());
    }
}
