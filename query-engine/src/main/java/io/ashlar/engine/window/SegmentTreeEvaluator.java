package io.ashlar.engine.window;

import io.ashlar.engine.pipeline.Batches;
import io.ashlar.engine.pipeline.TaskContext;
import io.ashlar.engine.plan.InputExprs;
import io.ashlar.engine.plan.Plans;
import io.ashlar.engine.spill.PageStore;
import io.ashlar.engine.spill.RandomAccessRows;
import io.ashlar.engine.spill.RowBuffer;
import io.ashlar.schema.expr.AggregateCall;
import io.ashlar.schema.expr.Measure;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.storage.aggregate.AggregateStates;
import io.ashlar.storage.aggregate.NumberedAggregation;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Cursor;
import io.ashlar.storage.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * An aggregate that has a state, over frames of any shape. Each level of a tree keeps the states of eight nodes of the
 * level below, so a frame is a few rows and a few nodes, however wide it is. They are merged as a scan's are.
 */
final class SegmentTreeEvaluator implements WindowEvaluator {
    private static final int FAN_OUT_BITS = 3;
    private static final int FAN_OUT = 1 << FAN_OUT_BITS;

    private final AggregateCall call;
    private final List<Measure> measures;
    private final List<Integer> read;
    private final WindowFrames frames;
    private final TaskContext task;
    private final List<Level> levels = new ArrayList<>();
    private final List<RowBuffer> buffers = new ArrayList<>();

    /** The call's expressions are columns of the rows, or constants. */
    SegmentTreeEvaluator(AggregateCall placed, WindowFrames frames, RandomAccessRows rows, TaskContext task) {
        this.read = InputExprs.read(Plans.exprs(List.of(), List.of(placed))).stream()
                .boxed()
                .toList();
        this.call = placed.map(expr -> InputExprs.move(expr, read::indexOf));
        this.measures = call.measures();
        this.frames = frames;
        this.task = task;
        levels.add(new Level(rows, false));
    }

    @Override
    public Vector evaluate(WindowBatch batch) {
        List<WindowBatch.Runs> pieces = frames.of(batch);
        // Rows with the same frame as the row before, as a whole partition's have, share its result.
        int[] frameOf = new int[batch.size()];
        int count = 0;
        for (int row = 0; row < frameOf.length; row++) {
            WindowBatch.Runs first = pieces.get(0);
            boolean repeats = row > 0
                    && pieces.size() == 1
                    && first.starts()[row] == first.starts()[row - 1]
                    && first.ends()[row] == first.ends()[row - 1];
            count += repeats ? 0 : 1;
            frameOf[row] = count - 1;
        }
        NumberedAggregation states = new NumberedAggregation(measures, count);
        for (WindowBatch.Runs piece : pieces) {
            int[] starts = new int[count];
            int[] ends = new int[count];
            for (int row = 0; row < frameOf.length; row++) {
                starts[frameOf[row]] = piece.starts()[row];
                ends[frameOf[row]] = piece.ends()[row];
            }
            for (int level = 0; addEdges(level(level), starts, ends, states); ) {
                level++;
            }
        }
        Vector results = AggregateStates.finish(call, states.finish().columns());
        return count == frameOf.length ? results : results.take(frameOf, frameOf.length);
    }

    /** Adds the nodes at the ends of each range, and leaves the rest as a range of the next level. False if none is left. */
    private static boolean addEdges(Level level, int[] starts, int[] ends, NumberedAggregation states) {
        boolean more = false;
        for (int frame = 0; frame < starts.length; frame++) {
            int start = starts[frame];
            int end = ends[frame];
            if (end - start < 2 * FAN_OUT) {
                level.add(frame, start, end, end, end, states);
                starts[frame] = 0;
                ends[frame] = 0;
            } else {
                starts[frame] = (start + FAN_OUT - 1) >>> FAN_OUT_BITS;
                ends[frame] = end >>> FAN_OUT_BITS;
                level.add(frame, start, starts[frame] << FAN_OUT_BITS, ends[frame] << FAN_OUT_BITS, end, states);
                more = true;
            }
        }
        level.flush(states);
        return more;
    }

    private Level level(int height) {
        if (height == levels.size()) {
            Level below = levels.get(height - 1);
            Cursor<Batch> nodes = Batches.slices(
                    0, below.nodes.size() >>> FAN_OUT_BITS, Batches.ROWS, (from, to) -> parents(below, from, to));
            List<SqlType> types = measures.stream().map(Measure::type).toList();
            if (levels.get(0).nodes.isOneBatch()) {
                List<Batch> all = new ArrayList<>();
                nodes.drain(all::add);
                levels.add(new Level(RandomAccessRows.of(Batch.concat(types, all)), true));
            } else {
                buffers.add(RowBuffer.collect(nodes.map(AggregateStates::serialize), types, new PageStore(task)));
                levels.add(new Level(RandomAccessRows.of(buffers.get(height - 1)), true));
            }
        }
        return levels.get(height);
    }

    private Batch parents(Level below, int from, int to) {
        task.control().check();
        NumberedAggregation states = new NumberedAggregation(measures, to - from);
        for (int parent = from; parent < to; parent++) {
            below.add(parent - from, parent << FAN_OUT_BITS, (parent + 1) << FAN_OUT_BITS, 0, 0, states);
        }
        below.flush(states);
        return states.finish();
    }

    @Override
    public void close() {
        buffers.forEach(RowBuffer::release);
    }

    /** The rows, or the states of one level's nodes, and those of them that wait to be added to their frames. */
    private final class Level {
        private final RandomAccessRows nodes;
        private final boolean holdsStates;
        private final List<Integer> columns;
        private final int[] waiting;
        private final int[] frameOfRun;
        private final int[] runEnds;
        private int count;
        private int runs;

        Level(RandomAccessRows nodes, boolean holdsStates) {
            this.nodes = nodes;
            this.holdsStates = holdsStates;
            this.columns =
                    holdsStates ? IntStream.range(0, measures.size()).boxed().toList() : read;
            this.waiting = new int[(int) Math.min(Batches.ROWS, 4L * FAN_OUT * nodes.size())];
            this.frameOfRun = new int[waiting.length];
            this.runEnds = new int[waiting.length];
        }

        /** Two ranges of nodes, which together have fewer than twice the fan-out. */
        void add(int frame, int from, int to, int secondFrom, int secondTo, NumberedAggregation states) {
            if (from == to && secondFrom == secondTo) {
                return;
            }
            if (count > waiting.length - 2 * FAN_OUT) {
                flush(states);
            }
            int[] all = waiting;
            int at = count;
            for (int node = from; node < to; node++) {
                all[at++] = node;
            }
            for (int node = secondFrom; node < secondTo; node++) {
                all[at++] = node;
            }
            count = at;
            frameOfRun[runs] = frame;
            runEnds[runs++] = at;
        }

        void flush(NumberedAggregation states) {
            if (count > 0) {
                states.add(
                        nodes.take(columns, waiting, count),
                        holdsStates,
                        new NumberedAggregation.Runs(runs, frameOfRun, runEnds));
            }
            count = 0;
            runs = 0;
        }
    }
}
