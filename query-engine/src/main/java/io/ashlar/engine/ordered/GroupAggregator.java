package io.ashlar.engine.ordered;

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
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Works out the calls of a {@link RowAggregateOperator} for some sorted groups. */
final class GroupAggregator implements Cursor<Batch> {

    private static final int ROWS_BETWEEN_CHECKS = 256;

    private final SortedGroups groups;
    private final RandomAccessRows rows;
    private final List<Integer> keys;

    /** For each call, the column whose percentile it is, or -1. */
    private final List<Integer> ranked;

    private final Map<Integer, RankSelector> selectors = new HashMap<>();
    private final List<RowAggregateCall> calls;
    private final Expr weight;
    private final TaskContext task;
    private final OperatorMemory memory;
    private int position;

    GroupAggregator(
            SortedGroups groups,
            List<Integer> keys,
            List<Integer> ranked,
            List<RowAggregateCall> calls,
            Expr weight,
            TaskContext task) {
        this.groups = groups;
        this.rows = groups.rows();
        this.keys = keys;
        this.ranked = ranked;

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
            for (int call = 0; call < calls.size(); call++) {
                results.get(call)
                        .add(
                                ranked.get(call) >= 0
                                        ? percentile(calls.get(call), ranked.get(call), position, end)
                                        : accumulated(calls.get(call), position, end));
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

    private @Nullable Object percentile(RowAggregateCall call, int column, int from, int to) {
        CallArguments arguments = new CallArguments(call, rows);
        Percentile percentile = Percentile.of(call.name(), arguments.unfiltered(from));
        SqlType type = call.args().get(0).type();
        if (!RankSelector.suits(type)) {
            return percentile.among(sortedTotal(column, from, to), rank -> sortedValue(column, from, rank));
        }
        RankSelector selector = selectors.computeIfAbsent(
                column,
                unused -> new RankSelector(rows, column, weight instanceof Expr.Input input ? input.index() : -1));
        return percentile.among(selector.start(from, to), rank -> Vector.box(selector.at(rank), type));
    }

    /** Text and wide decimals come sorted, with NULLs last. */
    private long sortedTotal(int column, int from, int to) {
        long total = 0;
        for (int row = from; row < to; row++) {
            int at = rows.seek(row);
            total += rows.page().column(column).isNull(at) ? 0 : weightAt(row);
        }
        return total;
    }

    private Object sortedValue(int column, int from, long rank) {
        int row = from;
        for (long passed = weightAt(row); passed <= rank; passed += weightAt(row)) {
            row++;
        }
        return Objects.requireNonNull(
                rows.take(List.of(column), new int[] {row}, 1).column(0).get(0));
    }

    private @Nullable Object accumulated(RowAggregateCall call, int from, int to) {
        CallArguments arguments = new CallArguments(call, rows);
        RowAccumulator accumulator = RowAccumulators.create(call);
        for (int row = from; row < to; row++) {
            if (row % ROWS_BETWEEN_CHECKS == 0) {
                task.control().check();
                memory.set(accumulator.bytes());
            }
            List<@Nullable Object> args = arguments.at(row);
            if (args != null) {
                accumulator.add(args, weightAt(row));
            }
        }
        return accumulator.result();
    }

    private long weightAt(int row) {
        if (!(weight instanceof Expr.Input input)) {
            return 1;
        }
        int at = rows.seek(row);
        return rows.page().column(input.index()).longs()[at];
    }
}
