package io.ashlar.storage.block;

import io.ashlar.schema.AshlarException;
import io.ashlar.schema.AshlarException.Code;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32C;

/** The version of all that is stored, and the errors for bytes that cannot be read. */
public final class StorageFormat {
    public static final int VERSION = 2;

    /** Blocks and a receiver's fragments have not changed since this format, so they still carry its number. */
    public static final int BLOCK_VERSION = 1;

    /** How every report of damage ends. */
    public static final String REMEDY = " Run `ashlar check`, which says how to repair it.";

    private static final Pattern JSON_START = Pattern.compile("\\{\\s*\"format\"\\s*:\\s*(\\d{1,9})");

    /** Format 1 gives its number once. */
    private static final Pattern MARKER = Pattern.compile("\\{\"format\":(\\d+)(,\"again\":\\1)?}\r?\n?");

    private StorageFormat() {}

    /** What marks a place as a store. It gives the number twice, so that a damaged digit does not pass for a newer format. */
    public static byte[] marker() {
        return "{\"format\":%s,\"again\":%<s}\n".formatted(VERSION).getBytes(StandardCharsets.UTF_8);
    }

    /** The format of JSON whose first key gives it; 0 for any other bytes. */
    public static int of(byte[] json) {
        Matcher start = JSON_START.matcher(new String(json, StandardCharsets.ISO_8859_1));
        return start.lookingAt() ? Integer.parseInt(start.group(1)) : 0;
    }

    /** Checks JSON whose first key is the format's version. */
    public static void requireKnown(byte[] json, String where) {
        requireKnown(of(json), where);
    }

    /**
     * Refuses a marker of a newer format, and says what else is wrong with it. The store opens all the same, since each
     * root, blob and block gives its own format.
     */
    public static Optional<String> checkMarker(Optional<byte[]> marker, String where) {
        return faultOf(() -> {
            byte[] bytes = marker.orElseThrow(() -> damaged(where, "it is missing"));
            String text = new String(bytes, StandardCharsets.ISO_8859_1);
            boolean isIntact = MARKER.matcher(text).matches();
            if (isIntact || !text.contains("again")) {
                requireKnown(bytes, where);
            }
            if (!isIntact) {
                throw damaged(where, "it is not as it was written");
            }
        });
    }

    /** False for a marker that is damaged or older. A newer one is refused. */
    public static boolean isCurrentMarker(Optional<byte[]> marker, String where) {
        return checkMarker(marker, where).isEmpty() && Arrays.equals(marker.orElseThrow(), marker());
    }

    public static int checksum(ByteBuffer bytes) {
        CRC32C crc = new CRC32C();
        crc.update(bytes.duplicate());
        return (int) crc.getValue();
    }

    public static void requireKnown(long version, String where) {
        if (version > VERSION) {
            throw new AshlarException(
                    Code.NEWER_FORMAT,
                    "%s is in storage format %s, and this Ashlar reads format %s. Upgrade Ashlar."
                            .formatted(where, version, VERSION));
        }
        if (version < 1) {
            throw damaged(where, "it has no format version");
        }
    }

    /**
     * Runs code that trusts bytes because their checksum is right. If it fails all the same, they are reported as
     * damaged.
     */
    public static <T> T parsing(String where, Supplier<T> parse) {
        try {
            return parse.get();
        } catch (RuntimeException e) {
            throw unreadable(where, e);
        }
    }

    /** What some reading gives, unless it meets damage. */
    public static <T> Optional<T> ifIntact(Supplier<T> reading) {
        List<T> result = new ArrayList<>();
        return faultOf(() -> result.add(reading.get())).isPresent() ? Optional.empty() : Optional.of(result.get(0));
    }

    /** The damage that some reading meets, in words. */
    public static Optional<String> faultOf(Runnable reading) {
        try {
            reading.run();
            return Optional.empty();
        } catch (AshlarException e) {
            if (e.code() != Code.DAMAGED) {
                throw e;
            }
            return Optional.of(String.valueOf(e.getMessage()));
        }
    }

    /** What {@link #parsing} throws for a failure. */
    public static AshlarException unreadable(String where, RuntimeException failure) {
        if (failure instanceof AshlarException known) {
            return known;
        }
        String how = "its checksum is right, but its content cannot be read";
        return new AshlarException(
                Code.DAMAGED, String.valueOf(damaged(where, how).getMessage()), failure);
    }

    public static AshlarException damaged(String where, String how) {
        return new AshlarException(Code.DAMAGED, "%s is damaged: %s.%s".formatted(where, how, REMEDY));
    }
}
