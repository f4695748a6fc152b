package io.ashlar.engine.sort;

import io.ashlar.engine.expr.TypeCoercion;
import io.ashlar.engine.plan.Plan;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Vector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * For each of some rows, one long that holds the start of its sort keys and then its place among those rows.
 *
 * @param nextKey the first key that the longs do not hold in full
 */
record PackedSortKeys(long[] words, int keyBits, int placeBits, int nextKey) {
    /** Once the keys have so many more bits than the places, few rows will tie. */
    private static final int SPARE_BITS = 10;

    private static final int LAST_PLAIN_CHAR = 0xfe;

    /** Packs the keys of {@code rows[from..to)}. Null if the first key tells them apart only by being compared. */
    static @Nullable PackedSortKeys of(
            Batch batch, List<Plan.SortKey> keys, int firstKey, int[] rows, int from, int to) {
        int count = to - from;
        int placeBits = Integer.SIZE - Integer.numberOfLeadingZeros(count - 1);
        int room = Long.SIZE - 1 - placeBits;
        long[] words = new long[count];
        long[] values = new long[count];
        int used = 0;
        int next = firstKey;
        while (next < keys.size() && (used == 0 || (room - used >= Byte.SIZE && used < placeBits + SPARE_BITS))) {
            Plan.SortKey key = keys.get(next);
            Vector column = batch.column(key.column());
            boolean whole = column.isLongs() || column.dictionary() != null;
            if (!whole && used > 0) {
                break;
            }
            if (whole) {
                long[] longs = column.longs();
                for (int i = 0; i < count; i++) {
                    values[i] = longs[rows[from + i]];
                }
            } else if (!TypeCoercion.isText(column.type())) {
                return null;
            } else {
                whole = readLetters(column, rows, from, values);
            }
            boolean[] nulls = nulls(column, rows, from, count);
            long min = Long.MAX_VALUE;
            long max = Long.MIN_VALUE;
            for (int i = 0; i < count; i++) {
                if (nulls == null || !nulls[i]) {
                    min = values[i] < min ? values[i] : min;
                    max = values[i] > max ? values[i] : max;
                }
            }
            if (!whole && min == max && nulls == null) {
                return null;
            }
            int valueBits = min > max ? 0 : Long.SIZE - Long.numberOfLeadingZeros(max - min);
            int nullBits = nulls == null ? 0 : 1;
            int dropped = Math.max(0, valueBits + nullBits - (room - used));
            append(words, values, nulls, key, key.descending() ? max : min, dropped, valueBits - dropped);
            used += valueBits - dropped + nullBits;
            if (dropped > 0 || !whole) {
                break;
            }
            next++;
        }
        for (int i = 0; i < count; i++) {
            words[i] = words[i] << placeBits | i;
        }
        return new PackedSortKeys(words, used, placeBits, next);
    }

    private static void append(
            long[] words,
            long[] values,
            boolean @Nullable [] nulls,
            Plan.SortKey key,
            long origin,
            int dropped,
            int bits) {
        long sign = key.descending() ? -1 : 1;
        if (nulls == null) {
            for (int i = 0; i < words.length; i++) {
                words[i] = words[i] << bits | (sign * (values[i] - origin)) >>> dropped;
            }
            return;
        }
        long present = key.nullsFirst() ? 1L << bits : 0;
        long absent = key.nullsFirst() ? 0 : 1L << bits;
        for (int i = 0; i < words.length; i++) {
            words[i] =
                    words[i] << (bits + 1) | (nulls[i] ? absent : present | (sign * (values[i] - origin)) >>> dropped);
        }
    }

    private static boolean @Nullable [] nulls(Vector column, int[] rows, int from, int count) {
        if (column.isLongs() && column.nulls() == null) {
            return null;
        }
        boolean[] nulls = null;
        for (int i = 0; i < count; i++) {
            if (column.isNull(rows[from + i])) {
                nulls = nulls == null ? new boolean[count] : nulls;
                nulls[i] = true;
            }
        }
        return nulls;
    }

    /**
     * Writes the seven letters that follow the beginning which all the texts share, a byte each, and says whether no text
     * has more. Letters past Latin-1 are left to be compared.
     */
    private static boolean readLetters(Vector column, int[] rows, int from, long[] values) {
        @Nullable Object[] texts = column.objects();
        int shared = sharedLength(texts, rows, from, values.length);
        boolean whole = true;
        for (int i = 0; i < values.length; i++) {
            long letters = 0;
            if (texts[rows[from + i]] instanceof String text) {
                whole &= text.length() <= shared + Long.BYTES - 1;
                for (int at = shared, shift = Long.SIZE - 2 * Byte.SIZE;
                        at < text.length() && shift >= 0;
                        at++, shift -= Byte.SIZE) {
                    int letter = Math.min(text.charAt(at), LAST_PLAIN_CHAR);
                    letters |= (letter + 1L) << shift;
                    if (letter == LAST_PLAIN_CHAR) {
                        whole = false;
                        break;
                    }
                }
            }
            values[i] = letters;
        }
        return whole;
    }

    private static int sharedLength(@Nullable Object[] texts, int[] rows, int from, int count) {
        String first = null;
        int shared = 0;
        for (int i = 0; i < count && (first == null || shared > 0); i++) {
            if (texts[rows[from + i]] instanceof String text) {
                if (first == null) {
                    first = text;
                    shared = text.length();
                }
                int same = 0;
                while (same < shared && same < text.length() && text.charAt(same) == first.charAt(same)) {
                    same++;
                }
                shared = same;
            }
        }
        return shared;
    }
}
