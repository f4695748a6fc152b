package io.ashlar.storage.store;

import io.ashlar.storage.metadata.Part;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Where bytes are kept: roots, which are replaced, and blobs and parts, which are written once. Names are made of
 * lower-case letters, digits, {@code _}, {@code -} and {@code .}. What is written is durable on return. Thread-safe.
 */
public interface Store extends BlockSource, AutoCloseable {
    /** A blob, and when it was last written, in milliseconds since 1970. */
    record Listed(String name, long written) {}

    /** The location in a form that any process can open. */
    String location();

    /** Where a root is, for messages. */
    String describeRoot(String name);

    /** Where a blob is, for messages. */
    String describeBlob(String name);

    /** What is wrong with whatever marks this place as a store. */
    default Optional<String> markerFault() {
        return Optional.empty();
    }

    /** Writes the marker of this format, unless it is there. */
    default void repairMarker() {}

    Optional<byte[]> root(String name);

    /**
     * Swaps a root if it still holds {@code expected}, which is null for a root that does not exist yet. A store that
     * repeats a call whose reply was lost may say false of a swap that it made.
     */
    boolean replaceRoot(String name, byte @Nullable [] expected, byte[] replacement);

    List<String> roots();

    Optional<byte[]> blob(String name);

    /** The same bytes, outside the heap where a store can map them. */
    default Optional<ByteBuffer> mappedBlob(String name) {
        return blob(name).map(ByteBuffer::wrap);
    }

    /** Who is told the names of mapped blobs that have been deleted, and must then let go of them. */
    default void onMappedBlobsDeleted(Consumer<Set<String>> listener) {}

    /** Writing a name again, which is done only with the same content, renews its time of writing. */
    void putBlob(String name, byte[] bytes);

    List<Listed> blobs();

    /** Deletes a blob, unless it has been written since it was listed. */
    void deleteBlob(Listed blob);

    /** Holds back at least so many bytes for {@link #withReserve}, where a store can. It never fails. */
    default void reserve(long bytes) {}

    /** Runs work that leads to space being freed. If the store is full, it runs again with what was held back. */
    default <T> T withReserve(Supplier<T> work) {
        return work.get();
    }

    /** Starts a part. {@code staging} is as {@link PartWriter} has it. */
    PartSink createPart(String space, String staging, String id);

    /** Makes written parts readable. */
    void load(String space, String staging, List<Part> parts);

    /** Deletes a part's blocks, if there are any. */
    void deletePart(String space, String id);

    /** Removes what is left of a space with no parts. {@code isUnused} is asked again once none can be loaded. */
    default void dropSpace(String space, BooleanSupplier isUnused) {}

    /**
     * Makes what was deleted or replaced leave the medium, and waits for that: of the roots, the blobs and these spaces.
     *
     * @return a sentence for each place where the bytes may still be, out of this store's reach
     */
    default List<String> purge(Collection<String> spaces) {
        return List.of();
    }

    /** What whoever has loaded parts into a space should be told, such as that queries on it will be slow. */
    default Optional<String> warning(String space) {
        return Optional.empty();
    }

    @Override
    void close();
}
