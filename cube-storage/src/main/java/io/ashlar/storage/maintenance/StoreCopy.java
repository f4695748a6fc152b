package io.ashlar.storage.maintenance;

import com.google.common.hash.Hashing;
import io.ashlar.schema.AshlarException;
import io.ashlar.storage.block.Block;
import io.ashlar.storage.block.StorageFormat;
import io.ashlar.storage.catalog.GarbageCollector;
import io.ashlar.storage.catalog.Lease;
import io.ashlar.storage.catalog.ManifestFile;
import io.ashlar.storage.catalog.ProjectRoot;
import io.ashlar.storage.catalog.ReachableObjects;
import io.ashlar.storage.catalog.RootEnvelope;
import io.ashlar.storage.catalog.RootFile;
import io.ashlar.storage.metadata.Part;
import io.ashlar.storage.store.BlockIndex;
import io.ashlar.storage.store.ChecksummedBlobs;
import io.ashlar.storage.store.PartSink;
import io.ashlar.storage.store.Progress;
import io.ashlar.storage.store.Store;
import io.ashlar.storage.vector.Cursor;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Copies one version of every root of a store, and all that those need, into an empty store of any kind. Every
 * checksum is verified on the way, and the roots go last, so the copy answers nothing until it is whole. What is
 * damaged is left out, so the copy refuses the same queries as its source.
 */
public final class StoreCopy {
    /** Marks a copy that is under way. It is named as a draft, so clean-up deletes it if the store is put to other use. */
    private static final String UNFINISHED = "draft-copy";

    private static final int RECEIPT_DIGITS = 32;
    private static final long BYTES_STAGED = 4L << 30;

    /** {@code leftOut} says what was damaged. */
    public record Copied(List<String> projects, int parts, long bytes, List<String> leftOut) {}

    private final Store from;
    private final Store to;
    /** The roots that an unfinished copy left in the target. */
    private final Map<String, byte[]> left = new TreeMap<>();

    private final Map<String, byte[]> roots = new TreeMap<>();
    private final List<String> projects = new ArrayList<>();
    private final ReachableObjects needed;
    private final Set<String> leftOut = new ConcurrentSkipListSet<>();

    private StoreCopy(Store from, Store to) {
        this.from = from;
        this.to = to;
        this.needed = new ReachableObjects(from);
    }

    /** It writes nothing to its source. {@code staging} is as {@link Store#createPart} has it. */
    @SuppressWarnings("try")
    public static Copied copy(Store from, Store to, String staging, Progress progress) {
        requireCopy(from);
        StoreCopy copy = new StoreCopy(from, to);
        RootFile.names(to).forEach(name -> to.root(name).ifPresent(bytes -> copy.left.put(name, bytes)));
        if (!copy.left.isEmpty() && !copy.canFinish()) {
            throw new AshlarException(
                    AshlarException.Code.BAD_ARGUMENT,
                    "The store %s is not empty, and nothing is ever copied over a store. Choose a new folder or namespace."
                            .formatted(to.location()));
        }
        try (Lease lease = new Lease(to, closed -> {})) {
            return copy.run(staging, progress);
        }
    }

    /** Refuses what is left of a copy that failed. */
    public static void requireCopy(Store store) {
        if (store.blob(UNFINISHED).isPresent()) {
            throw new AshlarException(
                    AshlarException.Code.DAMAGED,
                    "%s is a backup or restore that never finished. Run that again.".formatted(store.location()));
        }
    }

    /** Whether the target's roots are just as a copy wrote them, and will all be replaced. */
    private boolean canFinish() {
        return to.blob(UNFINISHED).isPresent()
                && RootFile.names(from).containsAll(left.keySet())
                && left.values().stream()
                        .allMatch(root -> to.blob(receipt(root)).isPresent());
    }

    /** A blob that is written before a root, and tells it from one that has been put to use since. */
    private static String receipt(byte[] root) {
        return UNFINISHED + "-" + Hashing.sha256().hashBytes(root).toString().substring(0, RECEIPT_DIGITS);
    }

    private Copied run(String staging, Progress progress) {
        ChecksummedBlobs.put(to, UNFINISHED, new byte[0]);
        Set<String> names = RootFile.names(from);
        names.forEach(name -> unlessDamaged(() -> take(name)));
        // What the catalog does not know, such as the logs of jobs, belongs to some other root.
        from.blobs().stream()
                .map(Store.Listed::name)
                .filter(name -> !GarbageCollector.isCatalogs(name) && !names.contains(name))
                .forEach(name -> StorageFormat.ifIntact(() -> ChecksummedBlobs.getBytes(from, name))
                        .ifPresent(content -> ChecksummedBlobs.put(to, name, content)));
        progress.report("Copying dictionaries and manifests", 0);
        needed.manifests.parallelStream()
                .forEach(name -> new ManifestFile(from, name)
                        .content()
                        .ifPresentOrElse(new ManifestFile(to, name)::restore, () -> copyBlob(name)));
        needed.values.parallelStream().forEach(this::copyBlob);
        long bytes = copyParts(staging, progress);
        progress.report("Committing", 0);
        roots.forEach((name, content) -> {
            ChecksummedBlobs.put(to, receipt(content), new byte[0]);
            if (!new RootFile(to, name).put(left.get(name), content)) {
                throw new AshlarException(
                        AshlarException.Code.CONFLICT,
                        "Something else wrote to %s during the copy. Choose a new folder or namespace."
                                .formatted(to.location()));
            }
        });
        // Its witness keeps a root that was left out from passing for an empty one.
        names.stream()
                .filter(name -> !new RootFile(from, name).isAdvice() && !roots.containsKey(name))
                .forEach(name -> ChecksummedBlobs.put(to, name, new byte[0]));
        // The mark sorts before the receipts, so it never outlives one.
        to.blobs().stream()
                .filter(blob -> blob.name().startsWith(UNFINISHED))
                .sorted(Comparator.comparing(Store.Listed::name))
                .forEach(to::deleteBlob);
        return new Copied(List.copyOf(projects), needed.parts.size(), bytes, List.copyOf(leftOut));
    }

    private void take(String name) {
        RootFile file = new RootFile(from, name);
        byte[] bytes = file.read();
        if (bytes != null && name.startsWith(ProjectRoot.PREFIX)) {
            ProjectRoot root = file.parse(bytes, ProjectRoot.class).withoutRetiredBefore(Instant.MAX);
            root.manifests().forEach(manifest -> needed.add(manifest).ifPresent(leftOut::add));
            projects.add(root.project());
            roots.put(name, RootFile.seal(root));
        } else {
            roots.put(name, bytes == null ? RootEnvelope.NONE.seal() : bytes);
        }
    }

    private void copyBlob(String name) {
        unlessDamaged(() -> ChecksummedBlobs.put(to, name, ChecksummedBlobs.getBytes(from, name)));
    }

    private boolean unlessDamaged(Runnable copy) {
        Optional<String> fault = StorageFormat.faultOf(copy);
        fault.ifPresent(leftOut::add);
        return fault.isEmpty();
    }

    private long copyParts(String staging, Progress progress) {
        long all = needed.parts.stream().mapToLong(Part::bytes).sum();
        long done = 0;
        for (List<Part> space : needed.parts.stream()
                .collect(Collectors.groupingBy(Part::space))
                .values()) {
            List<Part> staged = new ArrayList<>();
            long stagedBytes = 0;
            for (int i = 0; i < space.size(); i++) {
                Part part = space.get(i);
                progress.report("Copying cuboids", (double) done / (double) Math.max(1, all));
                if (unlessDamaged(() -> copyPart(from, to, part, staging))) {
                    staged.add(part);
                }
                stagedBytes += part.bytes();
                done += part.bytes();
                if (!staged.isEmpty() && (stagedBytes >= BYTES_STAGED || i == space.size() - 1)) {
                    to.load(part.space(), staging, List.copyOf(staged));
                    staged.clear();
                    stagedBytes = 0;
                }
            }
        }
        return all;
    }

    /** Copies a part and its index. It is then yet to be loaded. */
    public static void copyPart(Store from, Store to, Part part, String staging) {
        BlockIndex index = BlockIndex.read(from, part);
        String indexName = BlockIndex.blobName(part.space(), part.id());
        ChecksummedBlobs.put(to, indexName, ChecksummedBlobs.getBytes(from, indexName));
        BitSet columns = new BitSet();
        columns.set(0, index.columns());
        try (Cursor<Block> blocks = from.read(
                        part, index, IntStream.range(0, index.blocks()).toArray(), columns);
                PartSink sink = to.createPart(part.space(), staging, part.id())) {
            int ordinal = 0;
            for (Block block = blocks.next(); block != null; block = blocks.next()) {
                int at = ordinal++;
                int[] lastKey = new int[index.keyWidth()];
                Arrays.setAll(lastKey, column -> index.lastKey(at, column));
                sink.add(lastKey, block.encoded());
            }
            sink.finish();
        }
    }
}
