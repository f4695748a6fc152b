package io.ashlar.engine.join;

import com.google.common.base.Suppliers;
import com.google.common.math.IntMath;
import io.ashlar.engine.pipeline.OperatorMemory;
import io.ashlar.engine.pipeline.TaskContext;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.ValueHashes;
import io.ashlar.storage.vector.Vector;
import java.math.RoundingMode;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** The build side of a join, with its rows chained by key. Any number of threads may probe it. */
final class JoinHashTable {
    /** The most that it takes beside the rows. */
    static final int BYTES_PER_ROW = 32;

    static final int END = -1;

    private static final int ROWS_IN_A_TASK = 1 << 15;

    /** An array with a place for every key is used while it has no more places than this for each row. */
    private static final int MOST_PLACES_PER_ROW = 5;

    private static final int FEW_PLACES = 1 << 17;

    final Batch rows;

    /** For a join that keeps unmatched build rows. Threads only ever set these. */
    final boolean[] matched;

    private final List<Vector> keys;
    private final List<Supplier<Vector>> decodedKeys;
    private final JoinKeyEncoder encoder;
    private final boolean direct;
    private final int shift;
    private final long[] encoded;

    /** The first row of each slot, plus one. */
    private final int[] heads;

    private final int[] next;

    JoinHashTable(JoinSpec spec, Batch rows, OperatorMemory memory, TaskContext task) {
        int size = rows.size();
        this.rows = rows;
        this.keys = spec.buildKeys(rows);
        this.decodedKeys = keys.stream()
                .<Supplier<Vector>>map(key -> Suppliers.memoize(() -> {
                    memory.reserve(key.decodedBytes());
                    return key.decoded();
                }))
                .toList();
        this.encoder = new JoinKeyEncoder(spec.keys(), keys);
        this.direct =
                encoder.domain() <= Math.max(Math.min(FEW_PLACES, 256L * size), (long) MOST_PLACES_PER_ROW * size);
        int slots = direct ? (int) encoder.domain() : IntMath.ceilingPowerOfTwo(2 * size + 16);
        this.shift = Long.numberOfLeadingZeros(slots - 1L);
        memory.reserve((long) Integer.BYTES * slots + (Long.BYTES + Integer.BYTES + 1L) * size);
        this.matched = new boolean[spec.mode().keepsBuildRows() ? size : 0];
        this.heads = new int[slots];
        this.next = new int[size];
        this.encoded = size <= ROWS_IN_A_TASK ? encoder.encode(keys, size) : encodeInParallel(task);
        int lanes = size <= 2 * ROWS_IN_A_TASK ? 1 : task.lanes();
        task.inParallel(
                lanes, lane -> link((int) ((long) slots * lane / lanes), (int) ((long) slots * (lane + 1) / lanes)));
    }

    long[] encode(List<Vector> probeKeys, int count) {
        return encoder.encode(probeKeys, count);
    }

    /** For each probe row, the first build row of its slot, which may have another key. */
    int[] candidates(long[] wanted) {
        int[] first = new int[wanted.length];
        for (int row = 0; row < first.length; row++) {
            first[row] = wanted[row] == JoinKeyEncoder.NONE ? END : heads[slot(wanted[row])] - 1;
        }
        return first;
    }

    int next(int row) {
        return next[row];
    }

    boolean mayHaveKey(int row, long wanted) {
        return direct || encoded[row] == wanted;
    }

    /** Whether a row that may have a key surely has it. */
    boolean isExact() {
        return encoder.isExact();
    }

    /** Its keys, in a form that can be compared with these. */
    List<Vector> keysLike(List<Vector> probeKeys) {
        return isExact()
                ? keys
                : IntStream.range(0, keys.size())
                        .mapToObj(key -> keys.get(key).sharesLongsWith(probeKeys.get(key))
                                ? keys.get(key)
                                : decodedKeys.get(key).get())
                        .toList();
    }

    private int slot(long key) {
        return direct ? (int) key : ValueHashes.slot(key, shift);
    }

    private long[] encodeInParallel(TaskContext task) {
        long[] all = new long[rows.size()];
        Batch columns = new Batch(all.length, keys);
        task.inParallel(IntMath.divide(all.length, ROWS_IN_A_TASK, RoundingMode.CEILING), part -> {
            int from = part * ROWS_IN_A_TASK;
            int count = Math.min(ROWS_IN_A_TASK, all.length - from);
            System.arraycopy(encoder.encode(columns.slice(from, from + count).columns(), count), 0, all, from, count);
        });
        return all;
    }

    /** Chains the rows of some slots, from the last so that each chain is in the rows' order. */
    private void link(int fromSlot, int toSlot) {
        for (int row = encoded.length - 1; row >= 0; row--) {
            int slot = encoded[row] == JoinKeyEncoder.NONE ? -1 : slot(encoded[row]);
            if (slot >= fromSlot && slot < toSlot) {
                next[row] = heads[slot] - 1;
                heads[slot] = row + 1;
            }
        }
    }
}
