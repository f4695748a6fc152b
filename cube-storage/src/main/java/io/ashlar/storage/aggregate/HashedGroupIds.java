package io.ashlar.storage.aggregate;

import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.ValueHashes;
import io.ashlar.storage.vector.Vector;
import io.ashlar.storage.vector.VectorBuilder;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Numbers the combinations of keys of any types. Rows are matched by their hashes, and then checked a column at a time.
 * The rare row that only shares a hash is looked up again by its values.
 */
final class HashedGroupIds implements GroupIds {
    private final List<Integer> positions;
    private final AggregationMemory memory;
    private final VectorBuilder[] values;

    /** For each key, how many groups' objects have been counted as memory. */
    private final int[] measured;

    private long[] hashes = {};

    /** Each id plus one; zero is a free slot. */
    private int[] slots = {};

    private int size;

    /** {@code positions} are among all the keys. */
    HashedGroupIds(List<GroupKey> all, List<Integer> positions, AggregationMemory memory) {
        this.positions = positions;
        this.memory = memory;
        this.values = new VectorBuilder[positions.size()];
        this.measured = new int[values.length];
        Arrays.setAll(
                values,
                key -> new VectorBuilder(all.get(positions.get(key)).expr().type(), 0));
    }

    @Override
    public void number(Vector[] all, int count, int[] ids, ScratchArrays scratch) {
        List<Vector> keys =
                new Batch(count, Arrays.asList(all)).select(positions).columns();
        long[] rowHashes = ValueHashes.of(keys, count);
        makeRoom(size + count);
        int[] fresh = scratch.ints();
        int freshCount = numberByHash(rowHashes, count, ids, fresh);
        append(keys, fresh, freshCount);
        for (int key = 0; key < values.length && freshCount < count; key++) {
            Vector given = keys.get(key);
            for (int row = nextDifferent(given, key, ids, 0, count);
                    row < count;
                    row = nextDifferent(given, key, ids, row + 1, count)) {
                ids[row] = numberByValue(keys, row, rowHashes[row]);
            }
        }
    }

    private int numberByHash(long[] rowHashes, int count, int[] ids, int[] fresh) {
        int[] table = slots;
        long[] known = hashes;
        int mask = table.length - 1;
        int shift = Long.numberOfLeadingZeros(mask);
        int before = size;
        for (int row = 0; row < count; row++) {
            long hash = rowHashes[row];
            int at = (int) (hash >>> shift);
            int slot = table[at];
            while (slot != 0 && known[slot - 1] != hash) {
                at = (at + 1) & mask;
                slot = table[at];
            }
            if (slot == 0) {
                fresh[size - before] = row;
                known[size] = hash;
                slot = ++size;
                table[at] = slot;
            }
            ids[row] = slot - 1;
        }
        return size - before;
    }

    private int nextDifferent(Vector given, int key, int[] ids, int from, int to) {
        Vector stored = values[key].build();
        int row = from;
        if (given.sharesLongsWith(stored) && given.nulls() == null && stored.nulls() == null) {
            long[] left = given.longs();
            long[] right = stored.longs();
            while (row < to && left[row] == right[ids[row]]) {
                row++;
            }
            return row;
        }
        while (row < to && given.isSame(row, stored, ids[row])) {
            row++;
        }
        return row;
    }

    private int numberByValue(List<Vector> keys, int row, long hash) {
        int mask = slots.length - 1;
        int at = (int) (hash >>> Long.numberOfLeadingZeros(mask));
        for (; slots[at] != 0; at = (at + 1) & mask) {
            int id = slots[at] - 1;
            if (hashes[id] == hash
                    && IntStream.range(0, values.length)
                            .allMatch(key -> keys.get(key).isSame(row, values[key].build(), id))) {
                return id;
            }
        }
        hashes[size] = hash;
        slots[at] = ++size;
        append(keys, new int[] {row}, 1);
        return size - 1;
    }

    private void append(List<Vector> keys, int[] rows, int count) {
        for (int key = 0; key < values.length; key++) {
            Vector given = keys.get(key);
            Vector stored = values[key].addAll(given.take(rows, count)).build();
            // Codes of two dictionaries are compared as text, and the stored side must not be decoded for every batch.
            if (stored.dictionary() != null && !stored.sharesLongsWith(given)) {
                stored = stored.decoded();
                values[key] = new VectorBuilder(stored.type(), 0).addAll(stored);
            }
            if (!stored.isLongs() && stored.dictionary() == null && measured[key] < size) {
                memory.reserve(stored.take(IntStream.range(measured[key], size).toArray(), size - measured[key])
                        .bytes());
                measured[key] = size;
            }
        }
    }

    private void makeRoom(int needed) {
        if (needed <= hashes.length) {
            return;
        }
        int length = memory.grow(hashes.length, needed, LongIdMap.UNBOUNDED);
        int slotCount = Math.max(16, Integer.highestOneBit(2 * length - 1) << 1);
        memory.reserve((long) Long.BYTES * (1 + values.length) * (length - hashes.length)
                + (long) Integer.BYTES * (slotCount - slots.length));
        hashes = Arrays.copyOf(hashes, length);
        slots = new int[slotCount];
        int shift = Long.numberOfLeadingZeros(slotCount - 1);
        for (int id = 0; id < size; id++) {
            int at = (int) (hashes[id] >>> shift);
            while (slots[at] != 0) {
                at = (at + 1) & (slotCount - 1);
            }
            slots[at] = id + 1;
        }
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public void decode(@Nullable Vector[] keys) {
        for (int key = 0; key < values.length; key++) {
            keys[positions.get(key)] = values[key].build();
        }
    }
}
