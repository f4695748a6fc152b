package io.ashlar.storage.aggregate;

import io.ashlar.storage.vector.Vector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Numbers bounded keys by reading their codes as the digits of one long. */
final class CodeGroupIds implements GroupIds {
    private final List<GroupKey> all;
    private final int[] digits;
    private final long domain;
    private final LongIdMap ids;

    /** {@code digits} are positions among all the keys, most significant first. */
    CodeGroupIds(List<GroupKey> all, int[] digits, long domain, AggregationMemory memory) {
        this.all = all;
        this.digits = digits;
        this.domain = domain;
        this.ids = new LongIdMap(domain, memory);
    }

    @Override
    public void number(Vector[] keys, int count, int[] into, ScratchArrays scratch) {
        long[] packed = keys[digits[0]].longs();
        long[] buffer = digits.length > 1 ? scratch.longs() : packed;
        for (int digit = 1; digit < digits.length; digit++) {
            shiftIn(packed, all.get(digits[digit]).bound(), keys[digits[digit]].longs(), buffer, count);
            packed = buffer;
        }
        ids.number(packed, count, into);
    }

    private static void shiftIn(long[] high, long bound, long[] low, long[] into, int count) {
        for (int row = 0; row < count; row++) {
            into[row] = high[row] * bound + low[row];
        }
    }

    @Override
    public int size() {
        return ids.size();
    }

    @Override
    public long most() {
        return domain;
    }

    @Override
    public void decode(@Nullable Vector[] keys) {
        int size = ids.size();
        // Nothing is numbered after this, so the packed longs can be taken apart in place.
        long[] rest = ids.values();
        for (int digit = digits.length - 1; digit >= 0; digit--) {
            GroupKey key = all.get(digits[digit]);
            long[] codes = digit == 0 ? rest : shiftOut(rest, key.bound(), size);
            keys[digits[digit]] = Vector.ofLongs(key.expr().type(), codes, null, size);
        }
    }

    private static long[] shiftOut(long[] packed, long bound, int count) {
        long[] low = new long[count];
        // A product is far quicker than a quotient, and is at most two too small.
        long inverse = Long.MAX_VALUE / bound;
        for (int row = 0; row < count; row++) {
            long high = bound == 1 ? packed[row] : Math.multiplyHigh(packed[row], 2 * inverse);
            while (packed[row] - high * bound >= bound) {
                high++;
            }
            low[row] = packed[row] - high * bound;
            packed[row] = high;
        }
        return low;
    }

    @Override
    public int @Nullable [] order() {
        return ids.order();
    }
}
