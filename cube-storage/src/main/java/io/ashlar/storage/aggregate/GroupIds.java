package io.ashlar.storage.aggregate;

import io.ashlar.schema.expr.SqlType;
import io.ashlar.storage.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Numbers the distinct combinations of some of an aggregation's keys from 0. */
interface GroupIds {
    /** Writes each row's number. {@code keys} holds all the aggregation's keys. */
    void number(Vector[] keys, int count, int[] ids, ScratchArrays scratch);

    int size();

    /** No more numbers than this can ever be given. */
    default long most() {
        return LongIdMap.UNBOUNDED;
    }

    /** Fills in the columns of its own keys, with a row for each number. */
    void decode(@Nullable Vector[] keys);

    /** The numbers in key order, where that is cheap to find and they are not already in it. */
    default int @Nullable [] order() {
        return null;
    }

    /** Codes are packed into as few longs as hold them, the other keys are hashed together, and the pieces are paired up. */
    static GroupIds of(List<GroupKey> keys, int[] significance, AggregationMemory memory) {
        List<GroupIds> pieces = new ArrayList<>();
        List<Integer> unbounded = new ArrayList<>();
        int[] packed = new int[keys.size()];
        int count = 0;
        long domain = 1;
        for (int key : significance) {
            int bound = keys.get(key).bound();
            if (bound <= 0) {
                unbounded.add(key);
                continue;
            }
            if (domain >= LongIdMap.UNBOUNDED / bound) {
                pieces.add(new CodeGroupIds(keys, Arrays.copyOf(packed, count), domain, memory));
                count = 0;
                domain = 1;
            }
            packed[count++] = key;
            domain *= bound;
        }
        if (count > 0) {
            pieces.add(new CodeGroupIds(keys, Arrays.copyOf(packed, count), domain, memory));
        }
        if (!unbounded.isEmpty()) {
            SqlType type = keys.get(unbounded.get(0)).expr().type();
            pieces.add(
                    unbounded.size() == 1 && LongGroupIds.suits(type)
                            ? new LongGroupIds(unbounded.get(0), type, memory)
                            : new HashedGroupIds(keys, unbounded, memory));
        }
        return paired(pieces, memory);
    }

    private static GroupIds paired(List<GroupIds> pieces, AggregationMemory memory) {
        int half = pieces.size() / 2;
        return half == 0
                ? pieces.get(0)
                : new PairGroupIds(
                        paired(pieces.subList(0, half), memory),
                        paired(pieces.subList(half, pieces.size()), memory),
                        memory);
    }
}
