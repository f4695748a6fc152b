package io.ashlar.engine.sort;

import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import io.ashlar.engine.plan.Plan;
import io.ashlar.engine.spill.RandomAccessRows;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Vector;
import java.util.BitSet;
import java.util.List;
import java.util.function.Supplier;

/**
 * Whole groups of rows, each group together and in order.
 *
 * @param groupStarts has the position of each group's first row, and the number of rows
 * @param peerStarts the same for the runs of rows that also tie in the order
 */
public record SortedGroups(RandomAccessRows rows, BitSet groupStarts, Supplier<BitSet> peerStarts) {

    static SortedGroups of(RandomAccessRows rows, List<Integer> keys, List<Plan.SortKey> order) {
        BitSet ends = new BitSet();
        ends.set(0);
        ends.set(rows.size());
        BitSet groupStarts = withChanges(ends, rows, keys);
        return new SortedGroups(
                rows,
                groupStarts,
                Suppliers.memoize(() -> withChanges(groupStarts, rows, Lists.transform(order, Plan.SortKey::column))));
    }

    /** Also the rows that differ in some column from the row before. */
    private static BitSet withChanges(BitSet known, RandomAccessRows rows, List<Integer> columns) {
        long[] words = known.toLongArray();
        Batch before = null;
        for (int start = 0; start < rows.size() && !columns.isEmpty(); start += before.size()) {
            int unused = rows.seek(start);
            Batch page = rows.page();
            for (int position : columns) {
                Vector column = page.column(position);
                if (before != null && !column.isSame(0, before.column(position), before.size() - 1)) {
                    words[start >>> 6] |= 1L << start;
                }
                markChanges(column, start, words);
            }
            before = page;
        }
        return BitSet.valueOf(words);
    }

    private static void markChanges(Vector column, int start, long[] words) {
        if (column.sharesLongsWith(column) && column.nulls() == null) {
            long[] longs = column.longs();
            for (int row = 1; row < column.size(); row++) {
                words[(start + row) >>> 6] |= (longs[row] == longs[row - 1] ? 0L : 1L) << (start + row);
            }
            return;
        }
        for (int row = 1; row < column.size(); row++) {
            words[(start + row) >>> 6] |= (column.isSame(row, column, row - 1) ? 0L : 1L) << (start + row);
        }
    }
}
