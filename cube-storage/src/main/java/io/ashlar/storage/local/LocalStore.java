package io.ashlar.storage.local;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.ashlar.schema.AshlarException;
import io.ashlar.storage.block.Block;
import io.ashlar.storage.block.EncodedBlock;
import io.ashlar.storage.block.StorageFormat;
import io.ashlar.storage.metadata.Part;
import io.ashlar.storage.store.BlockIndex;
import io.ashlar.storage.store.PartSink;
import io.ashlar.storage.store.Store;
import io.ashlar.storage.vector.Cursor;
import java.io.FileOutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A store in a folder. Files appear by an atomic rename, once they are synced. Reading writes nothing. */
final class LocalStore implements Store {
    static final String MARKER = "ashlar-store.json";
    static final String LOCK = "ashlar-store.lock";
    static final String ROOTS = "roots";
    static final String BLOBS = "blobs";
    static final String PARTS = "parts";

    private static final String JSON = ".json";
    private static final Pattern NAME = Pattern.compile("[a-z0-9_][a-z0-9_.-]*");
    private static final long WINDOW_BYTES = 1 << 30;
    /** Well below the 65,530 mappings that Linux allows a process. */
    private static final int MAPPED_PARTS = 16_384;

    private final Path folder;
    private final Path lockFile;
    private final DiskReserve reserve;
    private final MappedFileCache mappedFiles;
    private volatile Consumer<Set<String>> onDeleted = names -> {};
    private final Cache<String, MappedPart> mapped = Caffeine.newBuilder()
            .maximumSize(MAPPED_PARTS)
            .expireAfterAccess(Duration.ofHours(1))
            .executor(Runnable::run)
            .build();

    LocalStore(Path folder) {
        this.folder = folder;
        this.lockFile = folder.resolve(LOCK);
        this.reserve = new DiskReserve(folder.resolve("ashlar-store.reserve"));
        this.mappedFiles = new MappedFileCache(folder, deleted -> {
            mapped.invalidateAll(deleted);
            onDeleted.accept(deleted);
        });
    }

    @Override
    public String location() {
        return folder.toString();
    }

    @Override
    public String describeRoot(String name) {
        return rootFile(name).toString();
    }

    @Override
    public String describeBlob(String name) {
        return blobFile(name).toString();
    }

    @Override
    public Optional<String> markerFault() {
        Path marker = folder.resolve(MARKER);
        return StorageFormat.checkMarker(DurableFiles.read(marker), marker.toString());
    }

    @Override
    public void repairMarker() {
        Path marker = folder.resolve(MARKER);
        if (!StorageFormat.isCurrentMarker(DurableFiles.read(marker), marker.toString())) {
            publish(StorageFormat.marker(), marker, () -> true);
        }
    }

    @Override
    public Optional<byte[]> root(String name) {
        return DurableFiles.read(rootFile(name));
    }

    @Override
    public boolean replaceRoot(String name, byte @Nullable [] expected, byte[] replacement) {
        return publish(
                replacement, rootFile(name), () -> Arrays.equals(root(name).orElse(null), expected));
    }

    @Override
    public List<String> roots() {
        return names(ROOTS)
                .filter(name -> name.endsWith(JSON))
                .map(name -> name.substring(0, name.length() - JSON.length()))
                .toList();
    }

    @Override
    public Optional<byte[]> blob(String name) {
        return DurableFiles.read(blobFile(name));
    }

    @Override
    public Optional<ByteBuffer> mappedBlob(String name) {
        Path file = blobFile(name);
        return DurableFiles.call(file, () -> {
            try (FileChannel channel = FileChannel.open(file)) {
                return Optional.of(mappedFiles.map(file, channel, 0, channel.size()));
            } catch (NoSuchFileException e) {
                return Optional.empty();
            }
        });
    }

    @Override
    public void onMappedBlobsDeleted(Consumer<Set<String>> listener) {
        onDeleted = listener;
    }

    @Override
    public void putBlob(String name, byte[] bytes) {
        publish(bytes, blobFile(name), () -> true);
    }

    @Override
    public List<Listed> blobs() {
        return names(BLOBS).flatMap(name -> listed(name).stream()).toList();
    }

    @Override
    public void deleteBlob(Listed blob) {
        Path file = blobFile(blob.name());
        DurableFiles.locked(
                lockFile,
                () -> listed(blob.name()).equals(Optional.of(blob))
                        && DurableFiles.call(file, () -> Files.deleteIfExists(file)));
    }

    @Override
    public void reserve(long bytes) {
        reserve.fill(bytes);
    }

    @Override
    public <T> T withReserve(Supplier<T> work) {
        return reserve.lendTo(work);
    }

    @Override
    public PartSink createPart(String space, String staging, String id) {
        Path file = partFile(space, id);
        Path draft = draft();
        FileOutputStream out = DurableFiles.call(draft, () -> new FileOutputStream(draft.toFile()));
        return new PartSink() {
            @Override
            public void add(int[] lastKey, EncodedBlock block) {
                DurableFiles.run(draft, () -> out.write(block.toArray()));
            }

            @Override
            public void finish() {
                DurableFiles.run(draft, () -> out.getFD().sync());
                DurableFiles.run(draft, out::close);
                rename(draft, file, () -> true);
                mapped.invalidate(id);
            }

            @Override
            public void close() {
                DurableFiles.run(draft, out::close);
                DurableFiles.delete(draft);
            }
        };
    }

    @Override
    public void load(String space, String staging, List<Part> parts) {
        for (Part part : parts) {
            Path file = partFile(space, part.id());
            if (!Files.exists(file)) {
                throw new AshlarException(
                        AshlarException.Code.IO,
                        "%s was written where this process cannot see it. Put the store on a shared file system, or in HBase."
                                .formatted(file));
            }
        }
    }

    @Override
    public void deletePart(String space, String id) {
        mapped.invalidate(id);
        DurableFiles.delete(partFile(space, id));
        Path spaceFolder = within(folder.resolve(PARTS), space);
        DurableFiles.locked(
                lockFile,
                () -> DurableFiles.list(spaceFolder).isEmpty()
                        && DurableFiles.call(spaceFolder, () -> Files.deleteIfExists(spaceFolder)));
    }

    @Override
    public Cursor<Block> read(Part part, BlockIndex index, int[] blocks, BitSet columns) {
        return mapped.get(part.id(), id -> new MappedPart(partFile(part.space(), id), index, WINDOW_BYTES, mappedFiles))
                .read(index, blocks, columns);
    }

    @Override
    public void close() {
        mapped.invalidateAll();
        mappedFiles.close();
    }

    private boolean publish(byte[] bytes, Path file, Supplier<Boolean> allowed) {
        Path draft = draft();
        try {
            DurableFiles.write(draft, bytes);
            return rename(draft, file, allowed);
        } finally {
            DurableFiles.delete(draft);
        }
    }

    private boolean rename(Path draft, Path file, Supplier<Boolean> allowed) {
        Path parent = Objects.requireNonNull(file.getParent());
        // A file system's own clock may lag the one that clean-ups go by.
        DurableFiles.run(draft, () -> Files.setLastModifiedTime(draft, FileTime.from(Instant.now())));
        boolean renamed = DurableFiles.locked(lockFile, () -> {
            if (!allowed.get()) {
                return false;
            }
            DurableFiles.createFolder(parent);
            DurableFiles.move(draft, file);
            return true;
        });
        if (renamed) {
            DurableFiles.syncFolder(parent);
        }
        return renamed;
    }

    /** Drafts lie among the blobs, so that a clean-up finds those of a process that died. */
    private Path draft() {
        DurableFiles.createFolder(folder.resolve(BLOBS));
        return blobFile("draft-" + UUID.randomUUID());
    }

    private Optional<Listed> listed(String name) {
        Path file = blobFile(name);
        return DurableFiles.call(file, () -> {
            try {
                return Optional.of(
                        new Listed(name, Files.getLastModifiedTime(file).toMillis()));
            } catch (NoSuchFileException e) {
                return Optional.empty();
            }
        });
    }

    private Stream<String> names(String subfolder) {
        return DurableFiles.list(folder.resolve(subfolder)).stream()
                .map(file -> file.getFileName().toString())
                .filter(NAME.asMatchPredicate());
    }

    private Path rootFile(String name) {
        return within(folder.resolve(ROOTS), name + JSON);
    }

    private Path blobFile(String name) {
        return within(folder.resolve(BLOBS), name);
    }

    private Path partFile(String space, String id) {
        return within(within(folder.resolve(PARTS), space), id);
    }

    private static Path within(Path parent, String name) {
        if (!NAME.matcher(name).matches()) {
            throw new AshlarException(
                    AshlarException.Code.BAD_ARGUMENT,
                    "'%s' cannot be the name of a file in %s.".formatted(name, parent));
        }
        return parent.resolve(name);
    }
}
