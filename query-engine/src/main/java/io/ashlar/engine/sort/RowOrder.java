package io.ashlar.engine.sort;

import io.ashlar.engine.plan.Plan;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Vector;
import java.util.List;

/** Compares rows by some sort keys. */
public record RowOrder(List<Plan.SortKey> keys) {

    /** Zero when the two rows tie on every key from {@code firstKey} on. */
    int compare(int firstKey, Batch left, int leftRow, Batch right, int rightRow) {
        for (int i = firstKey; i < keys.size(); i++) {
            Plan.SortKey key = keys.get(i);
            int order = compare(key, left.column(key.column()), leftRow, right.column(key.column()), rightRow);
            if (order != 0) {
                return order;
            }
        }
        return 0;
    }

    public static int compare(Plan.SortKey key, Vector left, int leftRow, Vector right, int rightRow) {
        boolean leftNull = left.isNull(leftRow);
        boolean rightNull = right.isNull(rightRow);
        if (leftNull || rightNull) {
            return key.nullsFirst() ? Boolean.compare(rightNull, leftNull) : Boolean.compare(leftNull, rightNull);
        }
        int order = left.sharesLongsWith(right)
                ? Long.compare(left.longs()[leftRow], right.longs()[rightRow])
                : left.compare(leftRow, right, rightRow);
        return key.descending() ? -order : order;
    }
}
