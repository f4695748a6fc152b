package io.ashlar.storage.scan;

import io.ashlar.schema.expr.SqlType;
import io.ashlar.storage.aggregate.ScratchArrays;
import io.ashlar.storage.block.Block;
import io.ashlar.storage.vector.Vector;

/** The rows of a block that are still selected: one run at best, and otherwise a list. */
final class SelectedRows {
    private static final int SHORT_RUN = 8;

    private final Block block;
    private final int[] list;
    /** Where the one run starts, or -1 once the rows are listed. */
    private int start;

    private int count;

    SelectedRows(Block block, SortKeyFilter runs, ScratchArrays scratch) {
        this.block = block;
        this.list = scratch.ints();
        if (runs.count() == 1) {
            start = runs.start(0);
            count = runs.end(0) - start;
            return;
        }
        start = -1;
        for (int run = 0; run < runs.count(); run++) {
            count = fill(count, runs.start(run), runs.end(run));
        }
    }

    private int fill(int at, int from, int to) {
        for (int i = 0; i < to - from; i++) {
            list[at + i] = from + i;
        }
        return at + to - from;
    }

    int count() {
        return count;
    }

    /** A column's values in these rows. Plain longs go into the buffer. */
    Vector read(int column, SqlType type, long[] buffer) {
        if (!block.isPlainLongs(column)) {
            return start >= 0
                    ? block.read(column, type, start, start + count, buffer)
                    : block.read(column, type, list, count, buffer);
        }
        if (start >= 0) {
            block.readLongs(column, start, start + count, buffer);
        } else {
            block.readLongs(column, list, count, buffer);
        }
        return Vector.ofLongs(type, buffer, null, count).within(block.min(column), block.max(column));
    }

    /** As {@link Block#find}, among these rows. */
    int find(int column, long value, int[] positions) {
        return start >= 0 && block.isPlainLongs(column)
                ? block.find(column, start, start + count, value, positions)
                : -1;
    }

    boolean isWholeBlock() {
        return start == 0 && count == block.rows();
    }

    /** Of a whole block, keeps some of the runs that start at these rows. */
    void keepRuns(int[] starts, int[] runs, int kept) {
        int[] rows = list;
        int at = 0;
        for (int i = 0; i < kept; i++) {
            int from = starts[runs[i]];
            int to = starts[runs[i] + 1];
            if (to - from <= SHORT_RUN && at + SHORT_RUN <= rows.length) {
                // Writing too many costs less than guessing wrongly where a run ends.
                for (int row = 0; row < SHORT_RUN; row++) {
                    rows[at + row] = from + row;
                }
                at += to - from;
            } else {
                at = fill(at, from, to);
            }
        }
        start = at == count ? start : -1;
        count = at;
    }

    /** Keeps the rows at some ascending positions among those selected. */
    void keep(int[] positions, int kept) {
        if (kept == count) {
            return;
        }
        if (start == 0) {
            System.arraycopy(positions, 0, list, 0, kept);
        } else if (start > 0) {
            for (int i = 0; i < kept; i++) {
                list[i] = start + positions[i];
            }
        } else {
            for (int i = 0; i < kept; i++) {
                list[i] = list[positions[i]];
            }
        }
        start = -1;
        count = kept;
    }
}
