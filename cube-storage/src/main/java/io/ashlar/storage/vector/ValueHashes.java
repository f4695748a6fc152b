package io.ashlar.storage.vector;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Hashes rows by their values, so that equal rows agree whatever form their vectors have. NULL is a value. */
public final class ValueHashes {
    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;
    private static final int OF_NULL = 0x5bd1e995;

    private ValueHashes() {}

    public static long[] of(List<Vector> keys, int count) {
        long[] hashes = new long[count];
        for (Vector key : keys) {
            long[] words = key.isLongs() && key.nulls() == null ? key.longs() : words(key, count);
            for (int row = 0; row < count; row++) {
                long mixed = (hashes[row] + words[row] + 1) * GOLDEN_RATIO;
                hashes[row] = (mixed ^ (mixed >>> Integer.SIZE)) * GOLDEN_RATIO;
            }
        }
        return hashes;
    }

    /** Spreads a long over the top bits, of which a table of {@code 2^(64 - shift)} slots keeps just enough. */
    public static int slot(long value, int shift) {
        long mixed = value * GOLDEN_RATIO;
        return (int) (((mixed ^ (mixed >>> Integer.SIZE)) * GOLDEN_RATIO) >>> shift);
    }

    /** Never zero. {@code String.hashCode} collides too often on ids that differ in two neighbouring letters. */
    static int ofText(@Nullable String text) {
        if (text == null) {
            return OF_NULL;
        }
        int length = text.length();
        long even = length;
        long odd = 0;
        for (int i = 1; i < length; i += 2) {
            even = Long.rotateLeft((even + text.charAt(i - 1)) * GOLDEN_RATIO, 23);
            odd = Long.rotateLeft((odd + text.charAt(i)) * GOLDEN_RATIO, 29);
        }
        int hash = slot(even + 31 * odd + (length % 2 == 0 ? 0 : text.charAt(length - 1)), Integer.SIZE);
        return hash == 0 ? 1 : hash;
    }

    private static long[] words(Vector key, int count) {
        long[] words = new long[count];
        boolean[] nulls = key.nulls();
        TextDictionary dictionary = key.dictionary();
        if (nulls != null) {
            long[] longs = key.longs();
            for (int row = 0; row < count; row++) {
                words[row] = nulls[row] ? OF_NULL : longs[row];
            }
        } else if (dictionary != null) {
            dictionary.hash(key.longs(), count, words);
        } else {
            hashObjects(key, count, words);
        }
        return words;
    }

    @SuppressWarnings("ReferenceEquality") // The same object has the same hash.
    private static void hashObjects(Vector key, int count, long[] words) {
        @Nullable Object[] objects = key.objects();
        for (int row = 0; row < count; row++) {
            Object value = objects[row];
            if (row > 0 && value == objects[row - 1]) {
                words[row] = words[row - 1];
            } else if (value instanceof BigDecimal decimal) {
                words[row] = decimal.setScale(key.type().scale(), RoundingMode.UNNECESSARY)
                        .unscaledValue()
                        .longValue();
            } else {
                words[row] = value == null || value instanceof String ? ofText((String) value) : value.hashCode();
            }
        }
    }
}
