package io.ashlar.storage.scan;

import io.ashlar.schema.expr.SqlType;
import io.ashlar.storage.aggregate.Scratch;
import io.ashlar.storage.block.Block;
import io.ashlar.storage.vector.Vector;

/** The rows of a block that are still selected: one run at best, and otherwise a list. */
final class Rows {
    private final Block block;
    private final int[] list;
    /** Where the one run starts, or -1 once the rows are listed. */
    private int start;

    private int count;

    Rows(Block block, KeyRuns runs, Scratch scratch) {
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
            return start >= 0 ? block.read(column, type, start, start + count) : block.read(column, type, list, count);
        }
        if (start >= 0) {
            block.readLongs(column, start, start + count, buffer);
        } else {
            block.readLongs(column, list, count, buffer);
        }
        return Vector.ofLongs(type, buffer, null, count);
    }

    /** Keeps the rows at some ascending positions among those selected. */
    void keep(int[] positions, int kept) {
        if (kept == count) {
            return;
        }
        if (start >= 0) {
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
