package io.ashlar.engine.window;

import io.ashlar.engine.ordered.CallArguments;
import io.ashlar.engine.ordered.RowAccumulator;
import io.ashlar.engine.ordered.RowAccumulators;
import io.ashlar.engine.ordered.RowAggregateCall;
import io.ashlar.engine.pipeline.Batches;
import io.ashlar.engine.pipeline.OperatorMemory;
import io.ashlar.engine.pipeline.TaskContext;
import io.ashlar.engine.spill.RandomAccessRows;
import io.ashlar.storage.control.QueryControl;
import io.ashlar.storage.vector.Vector;
import io.ashlar.storage.vector.VectorBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An aggregate that has no state to merge, over frames. One accumulator follows the frame for as long as it can. */
final class SlidingEvaluator implements WindowEvaluator {

    private final RowAggregateCall call;
    private final WindowFrames frames;
    private final CallArguments arguments;
    private final QueryControl control;
    private final OperatorMemory memory;
    private final OperatorMemory results;

    private RowAccumulator accumulator;
    private @Nullable Object result;

    /** The accumulator holds the rows {@code [low, high)}. */
    private int low;

    private int high;
    private long added;

    SlidingEvaluator(RowAggregateCall call, WindowFrames frames, RandomAccessRows rows, TaskContext task) {
        this.call = call;
        this.frames = frames;
        this.arguments = new CallArguments(call, rows);
        this.control = task.control();
        this.memory = new OperatorMemory(task);
        this.results = new OperatorMemory(task);

        this.accumulator = RowAccumulators.create(call, frames.startsMove());
        this.result = accumulator.result();
    }

    @Override
    public Vector evaluate(WindowBatch batch) {
        results.set(0);
        List<WindowBatch.Runs> pieces = frames.of(batch);
        VectorBuilder values = new VectorBuilder(call.type(), batch.size());
        for (int row = 0; row < batch.size(); row++) {
            int start = pieces.get(0).starts()[row];
            int end = pieces.get(pieces.size() - 1).ends()[row];

            if (pieces.size() > 1) {
                accumulator = RowAccumulators.create(call, frames.startsMove());
                for (WindowBatch.Runs piece : pieces) {
                    add(piece.starts()[row], piece.ends()[row]);
                }
                result = accumulator.result();
            } else if (start != low || end != high) {
                slide(start, end);
            } else {
                values.add(result);
                continue;
            }
            // Each row of a running list has a text of its own.
            if (result instanceof String || result instanceof List) {
                results.reserve(
                        result instanceof String text
                                ? text.length()
                                : (long) Integer.BYTES * ((List<?>) result).size());
            }
            values.add(result);
        }
        return values.build();
    }

    private void slide(int start, int end) {
        boolean overlaps = start >= low && start < high && end >= high;
        while (overlaps && low < start) {
            List<@Nullable Object> args = arguments.at(low++);
            overlaps = args == null || accumulator.remove(args);
        }
        if (!overlaps) {
            accumulator = RowAccumulators.create(call, frames.startsMove());
            high = start;
        }
        add(high, end);
        low = start;
        high = end;
        result = accumulator.result();
    }

    private void add(int from, int to) {
        for (int row = from; row < to; row++) {
            if (++added % Batches.ROWS == 0) {
                control.check();
                memory.set(accumulator.bytes());
            }
            List<@Nullable Object> args = arguments.at(row);
            if (args != null) {
                accumulator.add(args, 1);
            }
        }
    }

    @Override
    public void close() {
        memory.close();
        results.close();
    }
}
