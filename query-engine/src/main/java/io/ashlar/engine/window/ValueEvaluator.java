package io.ashlar.engine.window;

import com.google.common.collect.Lists;
import com.google.common.primitives.Longs;
import io.ashlar.engine.expr.TypedExprs;
import io.ashlar.engine.ordered.RowAggregateCall;
import io.ashlar.engine.pipeline.OperatorMemory;
import io.ashlar.engine.pipeline.TaskContext;
import io.ashlar.engine.spill.RandomAccessRows;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Exprs;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.storage.eval.Evaluator;
import io.ashlar.storage.vector.Vector;
import io.ashlar.storage.vector.VectorBuilder;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The functions that take one other row's value: LAG, LEAD, FIRST_VALUE, LAST_VALUE and NTH_VALUE. */
final class ValueEvaluator implements WindowEvaluator {
    private static final int NO_ROW = -1;
    private static final int NULL_OFFSET = -2;

    private final RowAggregateCall call;
    private final WindowFrames frames;
    private final RandomAccessRows rows;
    private final int column;

    /** With IGNORE NULLS, the rows that have a value. Otherwise null, as all rows count. */
    private final int @Nullable [] counted;

    private final OperatorMemory memory;

    ValueEvaluator(WindowFunction function, WindowFrames frames, RandomAccessRows rows, TaskContext task) {
        this.call = function.call();
        this.frames = frames;
        this.rows = rows;
        this.column = ((Expr.Input) call.args().get(0)).index();
        this.memory = new OperatorMemory(task);
        memory.reserve(function.ignoreNulls() ? (long) Integer.BYTES * rows.size() : 0);
        this.counted = function.ignoreNulls()
                ? IntStream.range(0, rows.size())
                        .filter(row -> {
                            int at = rows.seek(row);
                            return !rows.page().column(column).isNull(at);
                        })
                        .toArray()
                : null;
    }

    @Override
    public Vector evaluate(WindowBatch batch) {
        boolean shifts = call.name().equals("LAG") || call.name().equals("LEAD");
        int[] sources = shifts ? neighbours(batch) : inFrames(batch);
        int size = sources.length;
        int[] found = new int[size];
        int[] missing = new int[size];
        int foundCount = 0;
        int missingCount = 0;
        for (int row = 0; row < size; row++) {
            if (sources[row] >= 0) {
                found[foundCount++] = sources[row];
            } else if (sources[row] == NO_ROW && shifts && call.args().size() > 2) {
                missing[missingCount++] = row;
            }
        }
        // The values that were found, then the defaults, and then one NULL.
        VectorBuilder values = new VectorBuilder(call.type(), size + 1);
        if (foundCount > 0) {
            values.addAll(rows.take(List.of(column), found, foundCount).column(0));
        }
        if (foundCount == size) {
            return values.build();
        }
        if (missingCount > 0) {
            values.addAll(Evaluator.evaluate(call.args().get(2), batch.rows.take(missing, missingCount)));
        }
        int ofNull = values.size();
        int[] places = new int[size];
        for (int row = 0, nextFound = 0, nextDefault = foundCount; row < size; row++) {
            places[row] = sources[row] >= 0
                    ? nextFound++
                    : sources[row] == NO_ROW && missingCount > 0 ? nextDefault++ : ofNull;
        }
        return values.addAll(Vector.repeat(call.type(), null, 1)).build().take(places, size);
    }

    private int[] neighbours(WindowBatch batch) {
        Vector offsets = Evaluator.evaluate(
                call.args().size() > 1 ? Exprs.cast(call.args().get(1), SqlType.BIGINT) : TypedExprs.integer(1),
                batch.rows);
        int direction = call.name().equals("LAG") ? -1 : 1;
        int[] sources = new int[batch.size()];
        for (int row = 0; row < sources.length; row++) {
            int position = batch.from + row;
            long offset =
                    direction * Longs.constrainToRange(offsets.longs()[row], -Integer.MAX_VALUE, Integer.MAX_VALUE);
            sources[row] = offsets.isNull(row)
                    ? NULL_OFFSET
                    : offset == 0
                            ? position
                            : offset < 0
                                    ? nth(batch.partitions.starts()[row], position, offset)
                                    : nth(position + 1, batch.partitions.ends()[row], offset);
        }
        return sources;
    }

    private int[] inFrames(WindowBatch batch) {
        boolean last = call.name().equals("LAST_VALUE");
        List<WindowBatch.Runs> pieces = last ? Lists.reverse(frames.of(batch)) : frames.of(batch);
        Vector counts =
                call.name().equals("NTH_VALUE") ? Evaluator.evaluate(call.args().get(1), batch.rows) : null;
        int[] sources = new int[batch.size()];
        for (int row = 0; row < sources.length; row++) {
            long n = counts == null ? 1 : RankEvaluator.positive(counts, row, call.name());
            sources[row] = NO_ROW;
            for (int piece = 0; piece < pieces.size() && sources[row] == NO_ROW; piece++) {
                int from = pieces.get(piece).starts()[row];
                int to = pieces.get(piece).ends()[row];
                sources[row] = nth(from, to, last ? -n : n);
                n -= countBefore(to) - countBefore(from);
            }
        }
        return sources;
    }

    /** The nth row that counts in {@code [from, to)}, from the end if n is negative. */
    private int nth(int from, int to, long n) {
        int first = countBefore(from);
        int end = countBefore(to);
        if (Math.abs(n) > end - first) {
            return NO_ROW;
        }
        int rank = (int) (n > 0 ? first + n - 1 : end + n);
        return counted == null ? rank : counted[rank];
    }

    private int countBefore(int position) {
        int found = counted == null ? position : Arrays.binarySearch(counted, position);
        return found >= 0 ? found : -found - 1;
    }

    @Override
    public void close() {
        memory.close();
    }
}
