package io.ashlar.engine.join;

import com.google.common.math.LongMath;
import io.ashlar.storage.vector.ValueHashes;
import io.ashlar.storage.vector.Vector;
import java.util.List;

/**
 * Turns the keys of a join into one long for each row, or {@link #NONE} for a row that can match nothing. Where the build
 * side's keys are longs in small enough ranges, they become the digits of one number. Otherwise it is a hash, and rows
 * that share it must still be compared.
 */
final class JoinKeyEncoder {
    static final long NONE = -1;

    private final List<JoinEquality> equalities;
    private final long[] least;

    /** How many longs each key's range has. The digit after them is NULL's. */
    private final long[] spans;

    private final long domain;

    JoinKeyEncoder(List<JoinEquality> equalities, List<Vector> buildKeys) {
        this.equalities = equalities;
        this.least = new long[equalities.size()];
        this.spans = new long[least.length];
        long all = 1;
        for (int key = 0; key < least.length && all < Long.MAX_VALUE; key++) {
            spans[key] = buildKeys.get(key).isLongs() ? measure(buildKeys.get(key), key) : Long.MAX_VALUE;
            all = LongMath.saturatedMultiply(all, LongMath.saturatedAdd(spans[key], 1));
        }
        this.domain = all;
    }

    /** Whether equal longs mean equal keys. They are then below {@link #domain}. */
    boolean isExact() {
        return domain < Long.MAX_VALUE;
    }

    long domain() {
        return domain;
    }

    long[] encode(List<Vector> keys, int count) {
        if (!isExact()) {
            return hash(keys, count);
        }
        long[] encoded = new long[count];
        for (int key = 0; key < least.length; key++) {
            Vector values = keys.get(key);
            if (values.isLongs() && values.nulls() == null) {
                addDigits(values.longs(), least[key], spans[key], encoded);
            } else {
                addDigits(values, key, encoded);
            }
        }
        return encoded;
    }

    private long measure(Vector values, int key) {
        long[] longs = values.longs();
        boolean[] nulls = values.nulls();
        long min = Long.MAX_VALUE;
        long max = Long.MIN_VALUE;
        for (int row = 0; row < values.size(); row++) {
            if (nulls == null || !nulls[row]) {
                min = longs[row] < min ? longs[row] : min;
                max = longs[row] > max ? longs[row] : max;
            }
        }
        least[key] = min;
        return min > max ? 0 : LongMath.saturatedAdd(LongMath.saturatedSubtract(max, min), 1);
    }

    private static void addDigits(long[] values, long min, long span, long[] encoded) {
        for (int row = 0; row < encoded.length; row++) {
            long digit = values[row] - min;
            long outside = (digit | (span - 1 - digit) | encoded[row]) >> 63;
            encoded[row] = (encoded[row] * (span + 1) + digit) | outside;
        }
    }

    private void addDigits(Vector values, int key, long[] encoded) {
        long span = spans[key];
        long ofNull = equalities.get(key).nullsMatch() ? span : NONE;
        for (int row = 0; row < encoded.length; row++) {
            long digit = values.isNull(row) ? ofNull : digit(values, row, key);
            encoded[row] = digit < 0 || encoded[row] < 0 ? NONE : encoded[row] * (span + 1) + digit;
        }
    }

    private long digit(Vector values, int row, int key) {
        long value;
        if (values.isLongs()) {
            value = values.longs()[row];
        } else {
            // A vector of decimals is objects if any one of them is too wide for a long.
            Vector one = Vector.repeat(values.type(), values.get(row), 1);
            if (!one.isLongs()) {
                return NONE;
            }
            value = one.longs()[0];
        }
        long digit = value - least[key];
        return digit >= 0 && digit < spans[key] ? digit : NONE;
    }

    private long[] hash(List<Vector> keys, int count) {
        long[] hashes = ValueHashes.of(keys, count);
        for (int row = 0; row < count; row++) {
            hashes[row] >>>= 1;
        }
        for (int key = 0; key < least.length; key++) {
            Vector values = keys.get(key);
            if (!equalities.get(key).nullsMatch() && (!values.isLongs() || values.nulls() != null)) {
                for (int row = 0; row < count; row++) {
                    hashes[row] = values.isNull(row) ? NONE : hashes[row];
                }
            }
        }
        return hashes;
    }
}
