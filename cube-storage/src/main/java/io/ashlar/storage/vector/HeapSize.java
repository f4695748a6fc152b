package io.ashlar.storage.vector;

import com.google.common.base.CharMatcher;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Estimates the heap that a vector's objects take. */
final class HeapSize {
    private static final int REFERENCE_BYTES = 4;
    private static final int OBJECT_BYTES = 44;
    private static final int SAMPLES = 16;
    private static final CharMatcher LATIN_1 = CharMatcher.inRange('\0', (char) 0xff);

    private HeapSize() {}

    /** The whole array counts, since a slice keeps all of it alive. A run of one object counts once. */
    @SuppressWarnings("ReferenceEquality")
    static long of(@Nullable Object[] objects) {
        int width = characterBytes(objects);
        long total = (long) REFERENCE_BYTES * objects.length;
        Object last = null;
        for (Object value : objects) {
            total += value == last ? 0 : of(value, width);
            last = value;
        }
        return total;
    }

    /** The mean of some objects. */
    static long ofEach(@Nullable Object[] objects) {
        int width = characterBytes(objects);
        return REFERENCE_BYTES
                + Arrays.stream(objects).mapToLong(value -> of(value, width)).sum() / objects.length;
    }

    private static long of(@Nullable Object value, int width) {
        if (value instanceof String text) {
            return OBJECT_BYTES + (long) width * text.length();
        }
        if (value instanceof ByteBuffer bytes && !bytes.isDirect()) {
            return (long) OBJECT_BYTES + bytes.remaining();
        }
        // A decimal that needs more than 64 bits is three objects.
        return value == null ? 0 : value instanceof BigDecimal ? 3 * OBJECT_BYTES : OBJECT_BYTES;
    }

    /** The JVM keeps a string in one byte for each character only if all are in Latin-1. */
    private static int characterBytes(@Nullable Object[] objects) {
        for (int i = 0; i < objects.length; i += step(objects)) {
            if (objects[i] instanceof String text && !LATIN_1.matchesAllOf(text)) {
                return 2;
            }
        }
        return 1;
    }

    private static int step(@Nullable Object[] objects) {
        return objects.length / SAMPLES + 1;
    }
}
