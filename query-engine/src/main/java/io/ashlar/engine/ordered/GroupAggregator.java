package io.ashlar.engine.ordered;

import com.google.common.collect.Lists;
import io.ashlar.engine.pipeline.Batches;
import io.ashlar.engine.pipeline.TaskContext;
import io.ashlar.engine.plan.Plan;
import io.ashlar.engine.sort.SortedGroups;
import io.ashlar.engine.spill.RandomAccessRows;
import io.ashlar.schema.expr.Expr;
import io.ashlar.storage.dictionary.AbstractDictionary;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Cursor;
import io.ashlar.storage.vector.VectorBuilder;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Works out the calls of a {@link RowAggregateOperator} for some sorted groups. */
final class GroupAggregator implements Cursor<Batch> {
    /** What a value takes in an accumulator that keeps them all. */
    private static final int BYTES_PER_VALUE = 64;

    private final SortedGroups groups;
    private final RandomAccessRows rows;
    private final List<Integer> keys;
    private final List<Plan.SortKey> order;
    private final List<RowAggregateCall> calls;
    private final Expr weight;
    private final TaskContext task;
    private int position;

    GroupAggregator(
            SortedGroups groups,
            List<Integer> keys,
            List<Plan.SortKey> order,
            List<RowAggregateCall> calls,
            Expr weight,
            TaskContext task) {
        this.groups = groups;
        this.rows = groups.rows();
        this.keys = keys;
        this.order = order;
        this.calls = calls;
        this.weight = weight;
        this.task = task;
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
            if (RowAggregateOperator.isRanked(calls.get(0))) {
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

    /** The group is in the order of its values, with NULLs last. */
    private void addPercentiles(int from, int to, List<VectorBuilder> results) {
        int column = order.get(0).column();
        int count = -1
                - AbstractDictionary.search(to - from, row -> {
                    int at = rows.seek(from + row);
                    return rows.page().column(column).isNull(at) ? 1 : -1;
                });
        long total = 0;
        for (int row = from; row < from + count; row++) {
            total += weightAt(row);
        }
        boolean unweighted = total == count;
        for (int i = 0; i < calls.size(); i++) {
            CallArguments arguments = new CallArguments(calls.get(i), rows);
            Percentile percentile = Percentile.of(
                    calls.get(i).name(), Lists.transform(calls.get(i).args(), arg -> arguments.value(arg, from)));
            results.get(i).add(percentile.among(total, rank -> {
                int at = rows.seek(unweighted ? from + (int) rank : rowOfRank(from, rank));
                return Objects.requireNonNull(
                        rows.page().column(column).slice(at, at + 1).get(0));
            }));
        }
    }

    private int rowOfRank(int from, long rank) {
        int row = from;
        for (long passed = weightAt(row); passed <= rank; passed += weightAt(row)) {
            row++;
        }
        return row;
    }

    private void addAccumulated(int from, int to, List<VectorBuilder> results) {
        for (int i = 0; i < calls.size(); i++) {
            RowAggregateCall call = calls.get(i);
            CallArguments arguments = new CallArguments(call, rows);
            RowAccumulator accumulator = RowAccumulators.create(call);
            long held = RowAccumulators.keepsValues(call) ? (long) BYTES_PER_VALUE * (to - from) : 0;
            task.control().reserve(held);
            for (int row = from; row < to; row++) {
                if (row % Batches.ROWS == 0) {
                    task.control().check();
                }
                List<@Nullable Object> args = arguments.at(row);
                if (args != null) {
                    accumulator.add(args, weightAt(row));
                }
            }
            results.get(i).add(accumulator.result());
            task.control().reserve(-held);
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
