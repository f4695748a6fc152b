package io.ashlar.engine.ordered;

import com.google.common.collect.Lists;
import io.ashlar.engine.pipeline.Batches;
import io.ashlar.engine.pipeline.OperatorMemory;
import io.ashlar.engine.pipeline.TaskContext;
import io.ashlar.engine.sort.SortedGroups;
import io.ashlar.engine.spill.RandomAccessRows;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Cursor;
import io.ashlar.storage.vector.Vector;
import io.ashlar.storage.vector.VectorBuilder;
import java.util.List;
import java.util.Objects;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** Works out the calls of a {@link RowAggregateOperator} for some sorted groups. */
final class GroupAggregator implements Cursor<Batch> {

    private final SortedGroups groups;
    private final RandomAccessRows rows;
    private final List<Integer> keys;

    /** The column whose percentiles the calls are, or -1 for other calls. */
    private final int ranked;

    private final @Nullable RankSelector selector;
    private final List<RowAggregateCall> calls;
    private final Expr weight;
    private final TaskContext task;
    private final OperatorMemory memory;
    private int position;

    GroupAggregator(
            SortedGroups groups,
            List<Integer> keys,
            int ranked,
            List<RowAggregateCall> calls,
            Expr weight,
            TaskContext task) {
        this.groups = groups;
        this.rows = groups.rows();
        this.keys = keys;
        this.ranked = ranked;
        this.selector =
                ranked >= 0 && RankSelector.suits(calls.get(0).args().get(0).type())
                        ? new RankSelector(rows, ranked, weight instanceof Expr.Input column ? column.index() : -1)
                        : null;
        this.calls = calls;
        this.weight = weight;
        this.task = task;
        this.memory = new OperatorMemory(task);
    }

    @Override
    public @Nullable Batch next() {
        if (position == rows.size()) {
            return null;
        }
        task.control().check();
        List<VectorBuilder> results =
                calls.stream().map(call -> new VectorBuilder(call.type(), 0)).toList();
        int[] firstRows = new int[Math.min(Batches.ROWS, rows.size() - position)];
        int count = 0;
        while (count < firstRows.length && position < rows.size()) {
            int end = groups.groupStarts().nextSetBit(position + 1);
            if (ranked >= 0) {
                addPercentiles(position, end, results);
            } else {
                addAccumulated(position, end, results);
            }
            firstRows[count++] = position;
            position = end;
        }
        return Batches.beside(
                rows.take(keys, firstRows, count),
                new Batch(count, results.stream().map(VectorBuilder::build).toList()));
    }

    @Override
    public void close() {
        memory.close();
    }

    private void addPercentiles(int from, int to, List<VectorBuilder> results) {
        SqlType type = calls.get(0).args().get(0).type();
        long total = selector != null ? selector.start(from, to) : sortedTotal(from, to);
        LongFunction<Object> values =
                rank -> selector != null ? Vector.box(selector.at(rank), type) : sortedValue(from, rank);
        for (int i = 0; i < calls.size(); i++) {
            CallArguments arguments = new CallArguments(calls.get(i), rows);
            results.get(i)
                    .add(Percentile.of(
                                    calls.get(i).name(),
                                    Lists.transform(calls.get(i).args(), arg -> arguments.value(arg, from)))
                            .among(total, values));
        }
    }

    /** Text and wide decimals come sorted, with NULLs last. */
    private long sortedTotal(int from, int to) {
        long total = 0;
        for (int row = from; row < to; row++) {
            int at = rows.seek(row);
            total += rows.page().column(ranked).isNull(at) ? 0 : weightAt(row);
        }
        return total;
    }

    private Object sortedValue(int from, long rank) {
        int row = from;
        for (long passed = weightAt(row); passed <= rank; passed += weightAt(row)) {
            row++;
        }
        return Objects.requireNonNull(
                rows.take(List.of(ranked), new int[] {row}, 1).column(0).get(0));
    }

    private void addAccumulated(int from, int to, List<VectorBuilder> results) {
        for (int i = 0; i < calls.size(); i++) {
            RowAggregateCall call = calls.get(i);
            CallArguments arguments = new CallArguments(call, rows);
            RowAccumulator accumulator = RowAccumulators.create(call);

            for (int row = from; row < to; row++) {
                if (row % Batches.ROWS == 0) {
                    task.control().check();
                    memory.set(RowAccumulator.BYTES_PER_ENTRY * accumulator.entries());
                }
                List<@Nullable Object> args = arguments.at(row);
                if (args != null) {
                    accumulator.add(args, weightAt(row));
                }
            }
            results.get(i).add(accumulator.result());
        }
    }

    private long weightAt(int row) {
        if (!(weight instanceof Expr.Input input)) {
            return 1;
        }
        int at = rows.seek(row);
        return rows.page().column(input.index()).longs()[at];
    }
}
