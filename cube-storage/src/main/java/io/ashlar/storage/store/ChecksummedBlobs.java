package io.ashlar.storage.store;

import com.google.common.hash.Hashing;
import io.ashlar.schema.Json;
import io.ashlar.storage.block.StorageFormat;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Names blobs, and frames them with a checksum and the format's version. */
public final class ChecksummedBlobs {
    private static final int HEADER = 2 * Integer.BYTES;
    private static final int HASH_DIGITS = 32;
    private static final int READABLE_LETTERS = 24;
    private static final int LABEL_DIGITS = 16;

    private ChecksummedBlobs() {}

    /** Stores bytes under a name made of their kind and their hash. */
    public static String putByContent(Store store, String kind, byte[] content) {
        String name = kind + "-" + hash(content).substring(0, HASH_DIGITS);
        put(store, name, content);
        return name;
    }

    public static void put(Store store, String name, byte[] content) {
        ByteBuffer framed = ByteBuffer.allocate(HEADER + content.length).order(ByteOrder.LITTLE_ENDIAN);
        framed.putInt(0).putInt(StorageFormat.VERSION).put(content);
        store.putBlob(name, framed.putInt(0, checksum(name, framed)).array());
    }

    /** The content of a blob that must exist. */
    public static ByteBuffer get(Store store, String name) {
        return content(store, name, store.blob(name).map(ByteBuffer::wrap));
    }

    /** The same, by {@link Store#mappedBlob}. */
    public static ByteBuffer map(Store store, String name) {
        return content(store, name, store.mappedBlob(name));
    }

    private static ByteBuffer content(Store store, String name, Optional<ByteBuffer> stored) {
        String where = store.describeBlob(name);
        ByteBuffer framed = stored.orElseThrow(() -> StorageFormat.damaged(where, "it is missing"))
                .order(ByteOrder.LITTLE_ENDIAN);
        if (framed.limit() < HEADER || framed.getInt(0) != checksum(name, framed)) {
            throw StorageFormat.damaged(where, "its checksum is wrong");
        }
        StorageFormat.requireKnown(framed.getInt(Integer.BYTES), where);
        return framed.slice(HEADER, framed.limit() - HEADER);
    }

    public static byte[] getBytes(Store store, String name) {
        ByteBuffer content = get(store, name);
        byte[] bytes = new byte[content.remaining()];
        content.get(bytes);
        return bytes;
    }

    public static <T> T getJson(Store store, String name, Class<T> type) {
        byte[] json = getBytes(store, name);
        return StorageFormat.parsing(store.describeBlob(name), () -> Objects.requireNonNull(Json.read(json, type)));
    }

    /** A name that any store can hold, for names of a user's choosing. Different names give different labels. */
    public static String label(String... names) {
        StringBuilder label = new StringBuilder();
        for (String name : names) {
            String plain = name.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", "_");
            label.append(plain, 0, Math.min(plain.length(), READABLE_LETTERS)).append('_');
        }
        return label
                + hash(String.join("\0", names).getBytes(StandardCharsets.UTF_8))
                        .substring(0, LABEL_DIGITS);
    }

    /** The readable start of a name that ends in a {@link #label}. */
    public static String withoutHash(String name) {
        return name.substring(0, name.length() - LABEL_DIGITS);
    }

    private static String hash(byte[] content) {
        return Hashing.sha256().hashBytes(content).toString();
    }

    // The name takes part, so that one blob cannot pass for another.
    private static int checksum(String name, ByteBuffer framed) {
        return StorageFormat.checksum(framed.slice(Integer.BYTES, framed.limit() - Integer.BYTES))
                ^ StorageFormat.checksum(ByteBuffer.wrap(name.getBytes(StandardCharsets.UTF_8)));
    }

    /** The name of the space that holds a model's parts, or with no model, the project's lookups. */
    public static String space(String project, @Nullable String model) {
        return model == null ? "l_" + label(project) : "m_" + label(project, model);
    }
}
