package io.ashlar.engine.window;

import com.google.common.primitives.Ints;
import io.ashlar.engine.plan.Plan;
import io.ashlar.engine.sort.RowOrder;
import io.ashlar.engine.spill.RandomAccessRows;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.storage.eval.Evaluator;
import io.ashlar.storage.vector.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Finds the frame of each row of a window. */
final class WindowFrames {
    private final WindowFunction.Frame frame;
    private final RandomAccessRows rows;
    private final List<Plan.SortKey> order;

    WindowFrames(WindowFunction.Frame frame, RandomAccessRows rows, List<Plan.SortKey> order) {
        this.frame = frame;
        this.rows = rows;
        this.order = order;
    }

    boolean startsMove() {
        return frame.lower() != null;
    }

    /** For each row, the pieces of its frame in order. There is one, unless EXCLUDE cuts it. A piece may be empty, but never ends before it starts. */
    List<WindowBatch.Runs> of(WindowBatch batch) {
        int[] starts = frame.lower() == null ? batch.partitions.starts() : edges(frame.lower(), batch, 0);
        int[] ends = frame.upper() == null ? batch.partitions.ends() : edges(frame.upper(), batch, 1);
        for (int row = 0; row < starts.length && frame.upper() != null; row++) {
            ends[row] = Math.max(starts[row], ends[row]);
        }
        if (frame.exclusion() == WindowFunction.Exclusion.NO_OTHER) {
            return List.of(new WindowBatch.Runs(starts, ends));
        }
        WindowBatch.Runs current = new WindowBatch.Runs(
                IntStream.range(batch.from, batch.from + batch.size()).toArray(),
                IntStream.rangeClosed(batch.from + 1, batch.from + batch.size()).toArray());
        WindowBatch.Runs excluded = frame.exclusion() == WindowFunction.Exclusion.CURRENT_ROW ? current : batch.peers();
        WindowBatch.Runs before = new WindowBatch.Runs(starts, clamp(excluded.starts(), starts, ends));
        WindowBatch.Runs after = new WindowBatch.Runs(clamp(excluded.ends(), starts, ends), ends);
        return frame.exclusion() == WindowFunction.Exclusion.TIES
                ? List.of(
                        before,
                        new WindowBatch.Runs(
                                clamp(current.starts(), starts, ends), clamp(current.ends(), starts, ends)),
                        after)
                : List.of(before, after);
    }

    private static int[] clamp(int[] positions, int[] starts, int[] ends) {
        int[] clamped = new int[positions.length];
        Arrays.setAll(clamped, row -> Ints.constrainToRange(positions[row], starts[row], ends[row]));
        return clamped;
    }

    /** @param past 1 for the position after the bound, and 0 for the position at it */
    private int[] edges(Expr bound, WindowBatch batch, int past) {
        if (bound.type().equals(SqlType.BOOLEAN)) {
            return (past == 0 ? batch.peers().starts() : batch.peers().ends()).clone();
        }
        Vector values = Evaluator.evaluate(bound, batch.rows);
        int[] edges = new int[batch.size()];
        for (int row = 0; row < edges.length; row++) {
            int from = batch.partitions.starts()[row];
            int to = batch.partitions.ends()[row];
            if (values.isNull(row)) {
                edges[row] = (past == 0 ? batch.peers().starts() : batch.peers().ends())[row];
            } else if (frame.rows()) {
                long offset = Math.max(-to - 1L, Math.min(to, values.longs()[row]));
                edges[row] = (int) Math.max(from, Math.min(to, batch.from + row + offset + past));
            } else {
                edges[row] =
                        search(values, row, past, from, to, row == 0 ? batch.from : Math.max(from, edges[row - 1]));
            }
        }
        return edges;
    }

    /** The first position in {@code [from, to]} that is not before a bound. It gallops from a guess, since edges move little. */
    private int search(Vector bounds, int row, int past, int from, int to, int guess) {
        int low = Math.min(guess, to);
        int high = low;
        for (long step = 1; high < to && isBefore(high, bounds, row, past); step *= 2) {
            low = high + 1;
            high = (int) Math.min(to, high + step);
        }
        for (long step = 1; low > from && low <= guess && !isBefore(low - 1, bounds, row, past); step *= 2) {
            high = low - 1;
            low = (int) Math.max(from, low - step);
        }
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (isBefore(middle, bounds, row, past)) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    private boolean isBefore(int position, Vector bounds, int row, int past) {
        Plan.SortKey key = order.get(0);
        int at = rows.seek(position);
        return Integer.signum(RowOrder.compare(key, rows.page().column(key.column()), at, bounds, row)) < past;
    }
}
