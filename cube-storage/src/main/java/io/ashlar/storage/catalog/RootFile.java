package io.ashlar.storage.catalog;

import io.ashlar.schema.Json;
import io.ashlar.storage.Blobs;
import io.ashlar.storage.Format;
import io.ashlar.storage.Store;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One of a store's roots: JSON inside a fixed envelope, which gives the format and a checksum. */
public record RootFile(Store store, String name) {
    private static final Pattern ENVELOPE =
            Pattern.compile("\\{\"format\":\\d+,\"crc32c\":\"([0-9a-f]{8})\",\"content\":(.*)}\n", Pattern.DOTALL);

    /** Every root of a store, and every project's root that it should have. */
    public static Set<String> names(Store store) {
        Set<String> names = new TreeSet<>(store.roots());
        store.blobs().stream()
                .map(Store.Listed::name)
                .filter(name -> name.startsWith(Root.PREFIX))
                .forEach(names::add);
        return names;
    }

    /** Null for a root that was never written. One that was, and is gone, must not pass for an empty project. */
    public byte @Nullable [] read() {
        Optional<byte[]> bytes = store.root(name);
        if (bytes.isEmpty() && store.blob(name).isPresent()) {
            return store.root(name).orElseThrow(() -> Format.damaged(store.describeRoot(name), "it is missing"));
        }
        return bytes.orElse(null);
    }

    /** Makes sure that the root exists, and leaves a blob of the same name as a witness that it does. */
    public void create(Object content) {
        replace(null, content);
        Blobs.put(store, name, new byte[0]);
    }

    public boolean replace(byte @Nullable [] expected, Object content) {
        return store.replaceRoot(name, expected, seal(content));
    }

    static byte[] seal(Object content) {
        byte[] json = Json.write(content);
        return "{\"format\":%s,\"crc32c\":\"%s\",\"content\":%s}\n"
                .formatted(Format.VERSION, checksum(json), new String(json, StandardCharsets.UTF_8))
                .getBytes(StandardCharsets.UTF_8);
    }

    public <T> T parse(byte[] bytes, Class<T> type) {
        Format.requireKnown(bytes, store.describeRoot(name));
        Matcher envelope = ENVELOPE.matcher(new String(bytes, StandardCharsets.UTF_8));
        if (envelope.matches()) {
            byte[] json = envelope.group(2).getBytes(StandardCharsets.UTF_8);
            if (checksum(json).equals(envelope.group(1))) {
                return Json.read(json, type);
            }
        }
        throw Format.damaged(store.describeRoot(name), "its checksum is wrong");
    }

    /** Checks a root whose content is of any type. */
    public void verify(byte[] bytes) {
        parse(bytes, Object.class);
    }

    private static String checksum(byte[] json) {
        return HexFormat.of().toHexDigits(Format.checksum(ByteBuffer.wrap(json)));
    }
}
