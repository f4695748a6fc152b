package io.ashlar.storage.catalog;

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

    private static final long BYTES_STAGED = 4L << 30;

    public record Copied(List<String> projects, int parts, long bytes) {}

    private final Store from;
    private final Store to;
    private final Map<String, byte[]> otherRoots = new TreeMap<>();
    private final Map<String, Root> projects = new TreeMap<>();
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
        if (!to.roots().isEmpty()) {
            throw new AshlarException(
                    AshlarException.Code.BAD_ARGUMENT,
                    "The store %s is not empty, and nothing is ever copied over a store. Choose a new folder or namespace."
                            .formatted(to.location()));
        }
        try (Lease lease = new Lease(to, closed -> {})) {
            return new StoreCopy(from, to).run(staging, progress);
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

    private Copied run(String staging, BuildProgress progress) {
        Blobs.put(to, UNFINISHED, new byte[0]);
        Set<String> roots = RootFile.names(from);
        roots.forEach(this::take);
        // What the catalog does not know, such as the logs of jobs, belongs to some other root.
        from.blobs().stream()
                .map(Store.Listed::name)
                .filter(name -> !CleanUp.isCatalogs(name) && !roots.contains(name))
                .forEach(name -> from.blob(name).ifPresent(bytes -> to.putBlob(name, bytes)));
        progress.report("Copying dictionaries and manifests", 0);
        blobs.parallelStream().filter(CleanUp::isCatalogs).forEach(this::copyBlob);
        long bytes = copyParts(staging, progress);
        progress.report("Committing", 0);
        otherRoots.forEach((name, content) -> requireWritten(to.replaceRoot(name, null, content)));
        projects.forEach((name, root) -> requireWritten(new RootFile(to, name).replace(null, root)));
        roots.stream().filter(name -> from.blob(name).isPresent()).forEach(this::copyBlob);
        to.blobs().stream().filter(blob -> blob.name().equals(UNFINISHED)).forEach(to::deleteBlob);
        return new Copied(projects.values().stream().map(Root::project).toList(), parts.size(), bytes);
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
            projects.put(name, root);
        } else if (bytes != null) {
            file.verify(bytes);
            otherRoots.put(name, bytes);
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
