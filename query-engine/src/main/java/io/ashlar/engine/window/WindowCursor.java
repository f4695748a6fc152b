package io.ashlar.engine.window;

import io.ashlar.engine.ordered.ComputedColumns;
import io.ashlar.engine.ordered.RowAggregateCall;
import io.ashlar.engine.pipeline.Batches;
import io.ashlar.engine.pipeline.TaskContext;
import io.ashlar.engine.plan.Plan;
import io.ashlar.engine.sort.SortedGroups;
import io.ashlar.schema.expr.Expr;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Cursor;
import io.ashlar.storage.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows of some sorted partitions, with the values of their window functions. */
final class WindowCursor implements Cursor<Batch> {
    private final SortedGroups groups;
    private final int width;
    private final TaskContext task;
    private final List<WindowEvaluator> evaluators = new ArrayList<>();
    private @Nullable WindowBatch last;

    /** The first {@code width} columns are kept. */
    WindowCursor(
            SortedGroups groups,
            int width,
            List<Plan.SortKey> order,
            List<WindowFunction> functions,
            TaskContext task) {
        this.groups = groups;
        this.width = width;
        this.task = task;
        for (WindowFunction function : functions) {
            RowAggregateCall call = function.call();
            WindowFrames frames = new WindowFrames(function.frame(), groups.rows(), order);
            if (RankEvaluator.NAMES.contains(call.name())) {
                evaluators.add(new RankEvaluator(call));
            } else if (WindowFunction.POSITIONAL.contains(call.name())) {
                evaluators.add(new ValueEvaluator(function, frames, groups.rows(), task));
            } else if (call.mergeable().isPresent()
                    && (!call.distinct()
                            || call.name().equals("MIN")
                            || call.name().equals("MAX"))) {
                evaluators.add(new SegmentTreeEvaluator(call.mergeable().get(), frames, groups.rows(), task));
            } else {
                evaluators.add(new SlidingEvaluator(call, frames, groups.rows(), task));
            }
        }
    }

    /** The function on the sorted columns. What it reads of other rows becomes a column, and its bounds stay as they are. */
    static WindowFunction place(WindowFunction function, ComputedColumns columns) {
        RowAggregateCall call = function.call();
        List<Expr> args = new ArrayList<>(call.args());
        if (WindowFunction.POSITIONAL.contains(call.name())) {
            if (!RankEvaluator.NAMES.contains(call.name())) {
                args.set(
                        0,
                        new Expr.Input(
                                columns.position(args.get(0)), args.get(0).type()));
            }
        } else {
            args.replaceAll(columns::column);
        }
        WindowFunction.Frame frame = function.ignoresOrder() ? WindowFunction.Frame.ALL : function.frame();
        return new WindowFunction(
                new RowAggregateCall(
                        call.name(),
                        args,
                        call.distinct(),
                        columns.column(call.filter()),
                        List.of(),
                        List.of(),
                        call.type()),
                frame,
                function.ignoreNulls());
    }

    @Override
    public @Nullable Batch next() {
        int from = last == null ? 0 : last.from + last.size();
        int size = groups.rows().size();
        if (from == size) {
            return null;
        }
        task.control().check();
        WindowBatch batch = new WindowBatch(groups, from, from + Math.min(Batches.ROWS, size - from), last);
        last = batch;
        List<Vector> columns = new ArrayList<>(batch.rows.columns().subList(0, width));
        evaluators.forEach(evaluator -> columns.add(evaluator.evaluate(batch)));
        return new Batch(batch.size(), columns);
    }

    @Override
    public void close() {
        evaluators.forEach(WindowEvaluator::close);
    }
}
