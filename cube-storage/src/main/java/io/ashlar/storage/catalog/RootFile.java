package io.ashlar.storage.catalog;

import io.ashlar.schema.AshlarException;
import io.ashlar.schema.AshlarException.Code;
import io.ashlar.schema.Json;
import io.ashlar.storage.block.StorageFormat;
import io.ashlar.storage.catalog.RootEnvelope.Write;
import io.ashlar.storage.store.ChecksummedBlobs;
import io.ashlar.storage.store.Store;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One of a store's roots: checksummed JSON that is changed only by {@link #update}. Each write is followed by one of a
 * second copy, which stands in for a damaged root.
 */
public record RootFile(Store store, String name) {
    /** What the name of a second copy starts with, of a root or of a manifest. */
    static final String COPY = "copy-";

    private static final int WRITER_DIGITS = 12;

    /** Writer ids of this process. Each is used by one update at a time, so a root need only list the last of each. */
    private static final Deque<String> IDLE_WRITERS = new ConcurrentLinkedDeque<>();

    /** What a change makes of a root: the new content, or null to leave it, and a result for the caller. */
    public record Edit<R>(@Nullable Object content, R result) {}

    /** {@code stored} is what a swap must expect, and {@code bytes} what is to be read in its place. */
    private record Found(byte @Nullable [] stored, byte @Nullable [] bytes, RootEnvelope envelope) {
        byte @Nullable [] unlessEmpty() {
            return envelope.isEmpty() ? null : bytes;
        }
    }

    public static RootFile ofProject(Store store, String project) {
        return new RootFile(store, ProjectRoot.PREFIX + ChecksummedBlobs.label(project));
    }

    /** Every root that a store has, or of which it has a copy or a witness. */
    public static Set<String> names(Store store) {
        Set<String> names = projects(store);
        store.roots().forEach(name -> names.add(name.startsWith(COPY) ? name.substring(COPY.length()) : name));
        store.blobs().stream()
                .map(Store.Listed::name)
                .filter(name -> !GarbageCollector.isCatalogs(name) && !names.contains(name))
                .filter(name -> StorageFormat.ifIntact(() -> ChecksummedBlobs.get(store, name))
                        .filter(content -> !content.hasRemaining())
                        .isPresent())
                .forEach(names::add);
        return names;
    }

    /** Those of the {@link #names} that are projects'. */
    static Set<String> projects(Store store) {
        Set<String> names = new TreeSet<>(store.roots());
        store.blobs().forEach(blob -> names.add(blob.name()));
        names.removeIf(name -> !name.startsWith(ProjectRoot.PREFIX));
        return names;
    }

    /** Whether it holds only counts that guide {@code optimize}. Such a root has no copy, and starts anew if damaged. */
    public boolean isAdvice() {
        return name.startsWith("queries-") || name.startsWith("use-");
    }

    /** Null for a root that was never written. One that was, and is gone, must not pass for an empty one. */
    public byte @Nullable [] read() {
        return find().unlessEmpty();
    }

    public <T> T parse(byte[] bytes, Class<T> type) {
        return StorageFormat.parsing(
                where(), () -> Json.read(RootEnvelope.open(bytes, where()).content(), type));
    }

    /** The content of a root that is written once, by the first to ask. */
    public <T> T readOrCreate(Class<T> type, Supplier<T> first) {
        return update(bytes -> {
            T content = bytes == null ? first.get() : parse(bytes, type);
            return new Edit<>(bytes == null ? content : null, content);
        });
    }

    /**
     * Changes the root by compare-and-set, exactly once, even if the store's reply is lost. The change is given what
     * {@link #read} gives, runs again if another came first, and throws to refuse.
     */
    public <R> R update(Function<byte @Nullable [], Edit<R>> change) {
        // Taken before the root is read, so that no later write under this name can be another update's.
        // After a failure it is not given back, since that write may yet arrive.
        String writer = Objects.requireNonNullElseGet(IDLE_WRITERS.poll(), RootFile::newWriter);
        while (true) {
            Found base = find();
            Edit<R> edit = change.apply(base.unlessEmpty());
            if (edit.content() == null || swap(base, writer, Json.write(edit.content()))) {
                IDLE_WRITERS.push(writer);
                return edit.result();
            }
        }
    }

    /** Whether the root, or a copy that stands in for it, can be read. */
    public boolean isReadable() {
        return fault().isEmpty() || StorageFormat.faultOf(this::read).isEmpty();
    }

    /** What is wrong with the root itself, even if its copy stands in for it. */
    public Optional<String> fault() {
        return hasWrongFormat(name, COPY + name) ? wrongFormat(name) : StorageFormat.faultOf(() -> open(stored()));
    }

    /** A copy that is missing or behind is no fault: the next write or clean-up brings it up to date. */
    public Optional<String> faultOfCopy() {
        return hasWrongFormat(COPY + name, name)
                ? wrongFormat(COPY + name)
                : StorageFormat.faultOf(() -> RootEnvelope.open(copy(), store.describeRoot(COPY + name)));
    }

    /** No checksum covers the format's number, but no write has two. A root of advice has no copy, and may be given up. */
    private boolean hasWrongFormat(String root, String twin) {
        return store.root(root)
                .filter(bytes -> StorageFormat.of(bytes) > StorageFormat.VERSION)
                .filter(bytes -> isAdvice()
                        || store.root(twin)
                                .filter(other -> StorageFormat.of(other) <= StorageFormat.VERSION
                                        && RootEnvelope.isSameWrite(bytes, other))
                                .isPresent())
                .isPresent();
    }

    private Optional<String> wrongFormat(String root) {
        return Optional.ofNullable(StorageFormat.damaged(store.describeRoot(root), "its format's number is wrong")
                .getMessage());
    }

    /** Whether {@link #repair} has something to go by. */
    public boolean isRepairable() {
        return isAdvice() || fault().isEmpty() || intactCopy().isPresent();
    }

    /** Writes a damaged root from its copy, which lacks at most a write that was cut short, and the copy from the root. */
    public void repair() {
        byte[] damaged = store.root(name).orElse(null);
        if (fault().isPresent()) {
            intactCopy()
                    .or(() -> isAdvice() ? Optional.of(RootEnvelope.NONE.seal()) : Optional.empty())
                    .ifPresent(bytes -> store.replaceRoot(name, damaged, bytes));
        }
        updateCopy();
    }

    /** Gives up a root that is beyond repair. It then reads as if it had never been written. */
    public void reset() {
        replaceLost(RootEnvelope.NONE.seal());
    }

    public void replaceLost(byte[] bytes) {
        byte[] damaged = store.root(name).orElse(null);
        if (isRepairable()) {
            throw new AshlarException(
                    Code.BAD_ARGUMENT, "The root '%s' is not lost, so it is left as it is.".formatted(name));
        }
        put(damaged, bytes);
    }

    /** Swaps in sealed bytes as they are, and says whether the root now has them, whatever the store replied. */
    public boolean put(byte @Nullable [] expected, byte[] bytes) {
        boolean made = store.replaceRoot(name, expected, bytes)
                || Arrays.equals(store.root(name).orElse(null), bytes);
        updateCopy();
        return made;
    }

    /** Bytes that depend on the content alone. */
    public static byte[] seal(Object content) {
        return new RootEnvelope(Json.write(content), List.of()).seal();
    }

    /** The copy is read before the root, so it never goes back to an older write. */
    void updateCopy() {
        while (!isAdvice()) {
            byte[] copy = copy();
            byte[] root = store.root(name).orElse(null);
            if (root == null
                    || Arrays.equals(copy, root)
                    || hasWrongFormat(name, COPY + name)
                    || StorageFormat.faultOf(() -> open(root)).isPresent()) {
                return;
            }
            if (copy == null) {
                ChecksummedBlobs.put(store, name, new byte[0]);
            }
            if (store.replaceRoot(COPY + name, copy, root)) {
                return;
            }
        }
    }

    private boolean swap(Found base, String writer, byte[] content) {
        Write write = new Write(writer, base.envelope().count() + 1);
        boolean made;
        try {
            byte[] next = base.envelope().followedBy(write, content).seal();
            // A client that sends the call again hears "no" from a swap that its first try made.
            made = store.replaceRoot(name, base.stored(), next) || wasMade(write);
        } catch (AshlarException e) {
            if (!isListed(write, e)) {
                throw e;
            }
            made = true;
        }
        if (made) {
            try {
                updateCopy();
            } catch (AshlarException e) {
                // The write stands. The next one, or a clean-up, brings the copy up to date.
            }
        }
        return made;
    }

    private boolean wasMade(Write write) {
        RootEnvelope now = find().envelope();
        if (!now.writes().contains(write) && now.mayHaveForgotten(write)) {
            throw new AshlarException(
                    Code.IO,
                    "So many others wrote to %s meanwhile that this change may or may not have been made. Look before you repeat it."
                            .formatted(where()));
        }
        return now.writes().contains(write);
    }

    private boolean isListed(Write write, AshlarException failure) {
        try {
            return find().envelope().writes().contains(write);
        } catch (AshlarException e) {
            failure.addSuppressed(e);
            return false;
        }
    }

    private static String newWriter() {
        String random = UUID.randomUUID().toString();
        return random.substring(random.length() - WRITER_DIGITS);
    }

    private Found find() {
        byte[] stored = stored();
        try {
            return new Found(stored, stored, open(stored));
        } catch (AshlarException e) {
            if (e.code() != Code.DAMAGED && !hasWrongFormat(name, COPY + name)) {
                throw e;
            }
            if (isAdvice()) {
                return new Found(stored, null, RootEnvelope.NONE);
            }
            // A crash can leave the copy a write behind, so it stands in only if it is provably the same.
            byte[] copy = intactCopy().orElse(null);
            if (stored != null && copy != null && RootEnvelope.isSameWrite(stored, copy)) {
                return new Found(stored, copy, open(copy));
            }
            if (!Arrays.equals(stored, stored())) {
                return find();
            }
            throw e;
        }
    }

    private byte @Nullable [] stored() {
        Optional<byte[]> bytes = store.root(name);
        if (bytes.isEmpty() && !isAdvice() && (store.blob(name).isPresent() || copy() != null)) {
            // It may have been written for the first time just now.
            return store.root(name).orElseThrow(() -> StorageFormat.damaged(where(), "it is missing"));
        }
        return bytes.orElse(null);
    }

    private byte @Nullable [] copy() {
        return store.root(COPY + name).orElse(null);
    }

    private Optional<byte[]> intactCopy() {
        return Optional.ofNullable(copy())
                .filter(copy -> StorageFormat.faultOf(() -> open(copy)).isEmpty());
    }

    private RootEnvelope open(byte @Nullable [] bytes) {
        return RootEnvelope.open(bytes, where());
    }

    private String where() {
        return store.describeRoot(name);
    }
}
