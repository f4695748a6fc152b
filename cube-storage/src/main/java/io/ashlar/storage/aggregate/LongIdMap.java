package io.ashlar.storage.aggregate;

import io.ashlar.storage.vector.ValueHashes;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * Numbers distinct longs from 0. While they arrive in ascending order there is no table at all; after that there is a
 * hash table, or an array over the whole domain once that is not much larger.
 */
final class LongIdMap {
    /** The domain of longs that may be anything. */
    static final long UNBOUNDED = Long.MAX_VALUE;

    private static final int MAX_DENSE = 1 << 28;
    private static final int MAX_REORDERED = 1 << 16;

    private final long domain;
    private final AggregationMemory memory;
    private long[] values = {};
    private int size;
    private boolean ascending = true;
    private boolean dense;

    /** Whether the last batch brought no new long. */
    private boolean settled;
    /** Each id plus one; zero is a free slot. */
    private int[] slots = {};

    private @Nullable BitSet valueless;

    /** The longs are in {@code [0, domain)}, unless it is {@link #UNBOUNDED}. */
    LongIdMap(long domain, AggregationMemory memory) {
        this.domain = domain;
        this.memory = memory;
    }

    int size() {
        return size;
    }

    /** The long of each id. */
    long[] values() {
        return values;
    }

    void number(long[] input, int count, int[] ids) {
        int most = (int) Math.min(domain, (long) size + count);
        makeRoom(most);
        int from = ascending ? append(input, count, ids) : 0;
        if (from == count) {
            return;
        }
        ascending = false;
        if (!dense && slots.length < 2L * most) {
            index(most);
        }
        if (dense) {
            int before = size;
            if (!settled || !numberKnown(input, from, count, ids)) {
                numberDense(input, from, count, ids);
            }
            settled = size == before;
        } else {
            numberHashed(input, from, count, ids);
        }
    }

    /** An id that no long has, for a value of another kind. */
    int nextId() {
        makeRoom(size + 1);
        ascending = false;
        if (valueless == null) {
            valueless = new BitSet();
        }
        valueless.set(size);
        return size++;
    }

    /** The ids in the order of their longs; null if they are in that order, or it would be costly to find. */
    int @Nullable [] order() {
        if (!dense || size > MAX_REORDERED || slots.length > 16L * size + 1024) {
            return null;
        }
        int[] order = new int[size + 1];
        int found = 0;
        for (int slot : slots) {
            order[found] = slot - 1;
            found += -slot >>> 31;
        }
        return order;
    }

    private int append(long[] input, int count, int[] ids) {
        long[] known = values;
        int row = 0;
        if (size == 0 && count > 0) {
            known[size++] = input[0];
        }
        int id = size - 1;
        for (long last = id < 0 ? 0 : known[id]; row < count && input[row] >= last; row++) {
            long value = input[row];
            id += value != last ? 1 : 0;
            known[id] = value;
            ids[row] = id;
            last = value;
        }
        size = id + 1;
        return row;
    }

    /** False if any of the longs is new. */
    private boolean numberKnown(long[] input, int from, int to, int[] ids) {
        int[] table = slots;
        int all = 0;
        for (int row = from; row < to; row++) {
            int id = table[(int) input[row]] - 1;
            ids[row] = id;
            all |= id;
        }
        return all >= 0;
    }

    private void numberDense(long[] input, int from, int to, int[] ids) {
        int[] table = slots;
        for (int row = from; row < to; row++) {
            int value = (int) input[row];
            int slot = table[value];
            if (slot == 0) {
                values[size] = value;
                slot = ++size;
                table[value] = slot;
            }
            ids[row] = slot - 1;
        }
    }

    private void numberHashed(long[] input, int from, int to, int[] ids) {
        int[] table = slots;
        long[] known = values;
        int mask = table.length - 1;
        int shift = Long.numberOfLeadingZeros(mask);
        for (int row = from; row < to; row++) {
            long value = input[row];
            int at = ValueHashes.slot(value, shift);
            int slot = table[at];
            while (slot != 0 && known[slot - 1] != value) {
                at = (at + 1) & mask;
                slot = table[at];
            }
            if (slot == 0) {
                known[size] = value;
                slot = ++size;
                table[at] = slot;
            }
            ids[row] = slot - 1;
        }
    }

    private void index(int most) {
        int hashed = Math.max(16, Integer.highestOneBit(2 * Math.max(most, Math.min(values.length, 1 << 20)) - 1) << 1);
        // Small batches mean that a filter is leaving far fewer rows than were expected.
        long rows = most < ScratchArrays.ROWS / 2 ? memory.expectedRows() / 16 : memory.expectedRows();
        dense = domain <= Math.min(MAX_DENSE, Math.max(Math.max(hashed, 16L * most), rows));
        int length = dense ? (int) domain : hashed;
        memory.reserve((long) Integer.BYTES * (length - slots.length));
        slots = new int[length];
        int shift = Long.numberOfLeadingZeros(length - 1);
        for (int id = 0; id < size; id++) {
            if (valueless == null || !valueless.get(id)) {
                int at = dense ? (int) values[id] : ValueHashes.slot(values[id], shift);
                while (slots[at] != 0) {
                    at = (at + 1) & (length - 1);
                }
                slots[at] = id + 1;
            }
        }
    }

    private void makeRoom(int needed) {
        if (needed > values.length) {
            int length = memory.grow(values.length, needed, domain);
            memory.reserve((long) Long.BYTES * (length - values.length));
            values = Arrays.copyOf(values, length);
        }
    }
}
