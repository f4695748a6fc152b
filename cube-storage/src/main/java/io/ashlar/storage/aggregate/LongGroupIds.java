package io.ashlar.storage.aggregate;

import io.ashlar.schema.expr.SqlType;
import io.ashlar.storage.vector.Vector;
import org.jspecify.annotations.Nullable;

/** Numbers the values of one key whose type is always held as longs. NULL is a value. */
final class LongGroupIds implements GroupIds {
    private final int key;
    private final SqlType type;
    private final LongIdMap longs;
    private int nullId = -1;

    LongGroupIds(int key, SqlType type, AggregationMemory memory) {
        this.key = key;
        this.type = type;
        this.longs = new LongIdMap(LongIdMap.UNBOUNDED, memory);
    }

    static boolean suits(SqlType type) {
        return type.kind() != SqlType.Kind.VARCHAR
                && type.kind() != SqlType.Kind.OBJECT
                && type.kind() != SqlType.Kind.DECIMAL;
    }

    @Override
    public void number(Vector[] keys, int count, int[] ids, ScratchArrays scratch) {
        long[] values = keys[key].longs();
        boolean[] nulls = keys[key].nulls();
        if (nulls == null) {
            longs.number(values, count, ids);
            return;
        }
        long[] present = scratch.longs();
        int presentCount = 0;
        for (int row = 0; row < count; row++) {
            present[presentCount] = values[row];
            presentCount += nulls[row] ? 0 : 1;
        }
        nullId = nullId < 0 && presentCount < count ? longs.nextId() : nullId;
        longs.number(present, presentCount, ids);
        for (int row = count - 1; row >= 0; row--) {
            ids[row] = nulls[row] ? nullId : ids[--presentCount];
        }
    }

    @Override
    public int size() {
        return longs.size();
    }

    @Override
    public void decode(@Nullable Vector[] keys) {
        boolean[] nulls = null;
        if (nullId >= 0) {
            nulls = new boolean[size()];
            nulls[nullId] = true;
        }
        keys[key] = Vector.ofLongs(type, longs.values(), nulls, size());
    }
}
