package io.ashlar.storage.catalog;

import com.google.common.hash.Hashing;
import io.ashlar.schema.AshlarException;
import io.ashlar.storage.Blobs;
import io.ashlar.storage.PartSink;
import io.ashlar.storage.Store;
import io.ashlar.storage.block.Block;
import io.ashlar.storage.block.BlockIndex;
import io.ashlar.storage.build.BuildProgress;
import io.ashlar.storage.vector.Cursor;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Copies one version of every root of a store, and all that those need, into an empty store of any kind. Every
 * checksum is verified on the way, and the roots go last, so the copy answers nothing until it is whole.
 */
public final class StoreCopy {
    /** There from the first write to the last. It is a draft, so a store that is put to other use sheds it. */
    private static final String UNFINISHED = "draft-copy";

    private static final int RECEIPT_DIGITS = 32;
    private static final long BYTES_STAGED = 4L << 30;

    public record Copied(List<String> projects, int parts, long bytes) {}

    private final Store from;
    private final Store to;
    /** The roots that an unfinished copy left in the target. */
    private final Map<String, byte[]> left = new TreeMap<>();

    private final Map<String, byte[]> roots = new TreeMap<>();
    private final List<String> projects = new ArrayList<>();
    private final Set<String> blobs = new TreeSet<>();
    private final Set<Part> parts = new LinkedHashSet<>();

    private StoreCopy(Store from, Store to) {
        this.from = from;
        this.to = to;
    }

    /** It writes nothing to its source. {@code staging} is as {@link Store#createPart} has it. */
    @SuppressWarnings("try")
    public static Copied copy(Store from, Store to, String staging, BuildProgress progress) {
        requireCopy(from);
        StoreCopy copy = new StoreCopy(from, to);
        to.roots().forEach(name -> to.root(name).ifPresent(bytes -> copy.left.put(name, bytes)));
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
                && from.roots().containsAll(left.keySet())
                && left.values().stream()
                        .allMatch(root -> to.blob(receipt(root)).isPresent());
    }

    /** A blob that is written before a root, and tells it from one that has been put to use since. */
    private static String receipt(byte[] root) {
        return UNFINISHED + "-" + Hashing.sha256().hashBytes(root).toString().substring(0, RECEIPT_DIGITS);
    }

    private Copied run(String staging, BuildProgress progress) {
        Blobs.put(to, UNFINISHED, new byte[0]);
        Set<String> names = RootFile.names(from);
        names.forEach(this::take);
        // What the catalog does not know, such as the logs of jobs, belongs to some other root.
        from.blobs().stream()
                .map(Store.Listed::name)
                .filter(name -> !CleanUp.isCatalogs(name) && !names.contains(name))
                .forEach(name -> from.blob(name).ifPresent(bytes -> to.putBlob(name, bytes)));
        progress.report("Copying dictionaries and manifests", 0);
        blobs.parallelStream().filter(CleanUp::isCatalogs).forEach(this::copyBlob);
        long bytes = copyParts(staging, progress);
        progress.report("Committing", 0);
        roots.forEach((name, content) -> {
            Blobs.put(to, receipt(content), new byte[0]);
            requireWritten(to.replaceRoot(name, left.get(name), content));
        });
        names.stream().filter(name -> from.blob(name).isPresent()).forEach(this::copyBlob);
        // The mark sorts before the receipts, so it never outlives one.
        to.blobs().stream()
                .filter(blob -> blob.name().startsWith(UNFINISHED))
                .sorted(Comparator.comparing(Store.Listed::name))
                .forEach(to::deleteBlob);
        return new Copied(List.copyOf(projects), parts.size(), bytes);
    }

    private void take(String name) {
        RootFile file = new RootFile(from, name);
        byte[] bytes = file.read();
        if (bytes != null && name.startsWith(Root.PREFIX)) {
            Root root = file.parse(bytes, Root.class).withoutRetiredBefore(Instant.MAX);
            Manifests manifests = new Manifests(from, Map.of());
            for (String manifest : root.manifests()) {
                blobs.addAll(manifests.blobs(manifest));
                parts.addAll(manifests.parts(manifest));
            }
            projects.add(root.project());
            roots.put(name, RootFile.seal(root));
        } else if (bytes != null) {
            file.verify(bytes);
            roots.put(name, bytes);
        }
    }

    private void copyBlob(String name) {
        ByteBuffer content = Blobs.get(from, name);
        byte[] bytes = new byte[content.remaining()];
        content.get(bytes);
        Blobs.put(to, name, bytes);
    }

    private long copyParts(String staging, BuildProgress progress) {
        long all = parts.stream().mapToLong(Part::bytes).sum();
        long done = 0;
        for (List<Part> space :
                parts.stream().collect(Collectors.groupingBy(Part::space)).values()) {
            List<Part> staged = new ArrayList<>();
            long stagedBytes = 0;
            for (int i = 0; i < space.size(); i++) {
                Part part = space.get(i);
                progress.report("Copying cuboids", (double) done / (double) Math.max(1, all));
                copyPart(part, staging);
                staged.add(part);
                stagedBytes += part.bytes();
                done += part.bytes();
                if (stagedBytes >= BYTES_STAGED || i == space.size() - 1) {
                    to.load(part.space(), staging, List.copyOf(staged));
                    staged.clear();
                    stagedBytes = 0;
                }
            }
        }
        return all;
    }

    private void copyPart(Part part, String staging) {
        BlockIndex index = BlockIndex.read(from, part);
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

    private void requireWritten(boolean written) {
        if (!written) {
            throw new AshlarException(
                    AshlarException.Code.CONFLICT,
                    "Something else wrote to %s during the copy. Choose a new folder or namespace."
                            .formatted(to.location()));
        }
    }
}
