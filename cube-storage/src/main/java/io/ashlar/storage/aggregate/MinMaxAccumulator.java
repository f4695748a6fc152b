package io.ashlar.storage.aggregate;

import io.ashlar.schema.expr.SqlType;
import io.ashlar.schema.expr.Values;
import io.ashlar.storage.vector.TextDictionary;
import io.ashlar.storage.vector.Vector;
import io.ashlar.storage.vector.VectorBuilder;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Keeps the least or the greatest value. Longs and objects each have a best, since decimals come as both. */
final class MinMaxAccumulator implements Accumulator {
    private static final int OBJECT_BYTES = 64;

    private final SqlType type;
    private final AggregationMemory memory;
    /** All ones for MIN, which is kept as the greatest complement. */
    private final long flip;

    /** While all text has come as its codes, they are compared as longs. */
    private @Nullable TextDictionary dictionary;

    private long[] longs = {};
    private @Nullable Object[] objects = {};

    MinMaxAccumulator(SqlType type, boolean greatest, AggregationMemory memory) {
        this.type = type;
        this.memory = memory;
        this.flip = greatest ? 0 : -1;
    }

    @Override
    public int bytesPerGroup() {
        return Long.BYTES;
    }

    @Override
    public void grow(int capacity) {
        int before = longs.length;
        longs = Arrays.copyOf(longs, capacity);
        Arrays.fill(longs, before, capacity, Long.MIN_VALUE);
    }

    @Override
    public void add(Vector[] args, long @Nullable [] weights, RowGroupIds groups, ScratchArrays scratch) {
        Vector vector = args[0];
        if (dictionary == null && objects.length == 0) {
            dictionary = vector.dictionary();
        }
        if ((!vector.isLongs() && (dictionary == null || vector.dictionary() != dictionary))
                || (type.kind() == SqlType.Kind.DECIMAL && holdsWorst(vector.longs(), groups.rows()))) {
            addObjects(vector, groups.byRow(scratch), groups.rows());
            return;
        }
        long[] values = vector.longs();
        long[] best = longs;
        int[] ids = groups.ids();
        int[] ends = groups.ends();
        if (ends == null) {
            addRows(values, ids, groups.count());
            return;
        }
        for (int run = 0, start = 0; run < groups.count(); start = ends[run++]) {
            best[ids[run]] = greatest(values, start, ends[run], best[ids[run]]);
        }
    }

    // A new best soon becomes rare, so these branches are predicted.
    private void addRows(long[] values, int[] ids, int count) {
        long[] best = longs;
        for (int row = 0; row < count; row++) {
            long value = values[row] ^ flip;
            if (value > best[ids[row]]) {
                best[ids[row]] = value;
            }
        }
    }

    private long greatest(long[] values, int from, int to, long before) {
        long greatest = before;
        for (int row = from; row < to; row++) {
            if ((values[row] ^ flip) > greatest) {
                greatest = values[row] ^ flip;
            }
        }
        return greatest;
    }

    /** The worst long also stands for no long, which matters where an object could be worse still. */
    private boolean holdsWorst(long[] values, int count) {
        long worst = Long.MIN_VALUE ^ flip;
        for (int row = 0; row < count; row++) {
            if (values[row] == worst) {
                return true;
            }
        }
        return false;
    }

    private void addObjects(Vector vector, int[] ids, int count) {
        makeObjects();
        for (int row = 0; row < count; row++) {
            offer(ids[row], Objects.requireNonNull(vector.get(row)));
        }
    }

    private void makeObjects() {
        if (objects.length < longs.length) {
            memory.reserve((long) OBJECT_BYTES * (longs.length - objects.length));
            objects = Arrays.copyOf(objects, longs.length);
        }
    }

    private void offer(int group, Object value) {
        Object best = objects[group];
        if (best == null || (flip == 0 ? Values.compare(value, best) : Values.compare(best, value)) > 0) {
            objects[group] = value;
        }
    }

    @Override
    public Vector finish(int size, boolean @Nullable [] empty) {
        if (dictionary != null) {
            long[] codes = new long[size];
            for (int group = 0; group < size; group++) {
                codes[group] = longs[group] == Long.MIN_VALUE ? dictionary.nullCode() : longs[group] ^ flip;
            }
            Vector best = Vector.ofCodes(dictionary, codes, size);
            if (objects.length == 0) {
                return best;
            }
            makeObjects();
            for (int group = 0; group < size; group++) {
                if (best.get(group) instanceof String text) {
                    offer(group, text);
                }
            }
            return Vector.ofObjects(type, objects, size);
        }
        if (objects.length == 0 && type.kind() != SqlType.Kind.VARCHAR && type.kind() != SqlType.Kind.OBJECT) {
            for (int group = 0; group < size; group++) {
                longs[group] ^= flip;
            }
            return Vector.ofLongs(type, longs, empty, size);
        }
        makeObjects();
        VectorBuilder best = new VectorBuilder(type, size);
        for (int group = 0; group < size; group++) {
            if (longs[group] != Long.MIN_VALUE) {
                offer(group, Vector.box(longs[group] ^ flip, type));
            }
            best.add(objects[group]);
        }
        return best.build();
    }
}
