package io.ashlar.storage.aggregate;

import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Measure;
import io.ashlar.storage.control.QueryControl;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Groups rows and aggregates measures, for scans, merges, builds and SQL above the scans. For one thread.
 *
 * <p>A partial is a batch of the keys and then one state for each {@link AggregateSpec}. A COUNT is never NULL; other
 * states are NULL
 * for a group that had no value. An opaque state is a live object or its bytes in a {@code ByteBuffer}; either is
 * accepted, and neither is ever changed. It may be handed on as it came, so its bytes must not be reused.
 */
public final class Aggregation {
    private final List<GroupKey> keys;
    private final List<AggregateSpec> folds;
    private final QueryControl control;
    private final AggregationMemory memory;
    private final @Nullable GroupIds groupIds;
    private final GroupedAggregator[] aggregators;
    private int capacity;
    private @Nullable Batch result;

    /** {@code expectedRows} is roughly how many rows will come, to choose between an array and a hash table. */
    public Aggregation(List<GroupKey> keys, List<AggregateSpec> folds, long expectedRows, QueryControl control) {
        this(keys, inOrder(keys.size()), folds, expectedRows, control);
    }

    /** {@code sortedBy} lists the positions of all the keys, in the order that rows are likeliest to be sorted by. */
    public Aggregation(
            List<GroupKey> keys, int[] sortedBy, List<AggregateSpec> folds, long expectedRows, QueryControl control) {
        this.keys = keys;
        this.folds = folds;
        this.control = control;
        this.memory = new AggregationMemory(control, expectedRows);
        this.groupIds = keys.isEmpty() ? null : GroupIds.of(keys, sortedBy, memory);
        this.aggregators = new GroupedAggregator[folds.size()];
        for (int i = 0; i < aggregators.length; i++) {
            aggregators[i] = new GroupedAggregator(folds.get(i), memory);
        }
    }

    /**
     * Aggregates one measure over rows whose groups are already numbered, as they are after a sort.
     *
     * @param ids the group of each row; every group below {@code groups} must have a row
     * @return the state of each group
     */
    public static Vector foldNumbered(
            Measure.Kind kind, AggregateSpec.Mode mode, List<Vector> args, long[] ids, int groups) {
        List<Expr> inputs = IntStream.range(0, args.size())
                .<Expr>mapToObj(i -> new Expr.Input(i, args.get(i).type()))
                .toList();
        AggregateSpec fold = new AggregateSpec(new Measure(kind, inputs, Expr.Literal.TRUE), mode, null);
        GroupedAggregator aggregator =
                new GroupedAggregator(fold, new AggregationMemory(QueryControl.unlimited(), ids.length));
        aggregator.grow(groups);
        if (GroupedAggregator.mayHoldNulls(args.toArray(Vector[]::new))) {
            // Groups do not arrive in order of id, so the aggregator cannot tell by itself which have had a value.
            aggregator.trackGroups();
        }
        Batch rows = new Batch(ids.length, args);
        ScratchArrays scratch = ScratchArrays.ofThread();
        for (int from = 0; from < ids.length; from += ScratchArrays.ROWS) {
            int count = Math.min(ScratchArrays.ROWS, ids.length - from);
            long start = scratch.mark();
            try {
                int[] some = scratch.ints();
                for (int row = 0; row < count; row++) {
                    some[row] = (int) ids[from + row];
                }
                aggregator.add(rows.slice(from, from + count), new RowGroupIds(count, some, null), groups, scratch);
            } finally {
                scratch.release(start);
            }
        }
        return aggregator.finish(groups);
    }

    private static int[] inOrder(int count) {
        int[] positions = new int[count];
        Arrays.setAll(positions, position -> position);
        return positions;
    }

    /** The batch's arrays are not kept, so the caller may fill them again. */
    public void add(Batch rows) {
        if (rows.size() <= ScratchArrays.ROWS) {
            gather(rows, false);
            return;
        }
        ReferencedColumns inputs = new ReferencedColumns().addAll(keys, folds);
        for (int start = 0; start < rows.size(); start += ScratchArrays.ROWS) {
            int from = start;
            int to = Math.min(rows.size(), from + ScratchArrays.ROWS);
            control.check();
            gather(inputs.batch(to - from, input -> rows.column(input).slice(from, to)), false);
        }
    }

    public void merge(Batch partial) {
        for (int from = 0; from < partial.size(); from += ScratchArrays.ROWS) {
            control.check();
            gather(partial.slice(from, Math.min(partial.size(), from + ScratchArrays.ROWS)), true);
        }
    }

    private void gather(Batch batch, boolean isPartial) {
        if (result != null) {
            throw new IllegalStateException("This aggregation is finished");
        }
        if (batch.size() == 0) {
            return;
        }
        ScratchArrays scratch = ScratchArrays.ofThread();
        long start = scratch.mark();
        try {
            RowGroupIds groups = group(batch, isPartial, scratch);
            int size = makeRoom();
            long grouped = scratch.mark();
            for (int i = 0; i < aggregators.length; i++) {
                if (isPartial) {
                    aggregators[i].merge(batch.column(keys.size() + i), groups, size, scratch);
                } else {
                    aggregators[i].add(batch, groups, size, scratch);
                }
                scratch.release(grouped);
            }
        } finally {
            scratch.release(start);
        }
    }

    private RowGroupIds group(Batch batch, boolean isPartial, ScratchArrays scratch) {
        if (groupIds == null) {
            return RowGroupIds.single(batch.size());
        }
        Vector[] values = new Vector[keys.size()];
        for (int i = 0; i < values.length; i++) {
            values[i] = isPartial
                    ? batch.column(i)
                    : ReferencedColumns.evaluate(keys.get(i).expr(), batch);
        }
        return RowGroupIds.of(groupIds, values, batch.size(), scratch);
    }

    private int makeRoom() {
        int size = groups();
        if (size > capacity) {
            int grown = memory.grow(capacity, size, groupIds == null ? 1 : groupIds.most());
            // A long for each key is what the result will need.
            long bytesPerGroup = (long) Long.BYTES * keys.size();
            for (GroupedAggregator aggregator : aggregators) {
                bytesPerGroup += aggregator.bytesPerGroup();
            }
            memory.reserve(bytesPerGroup * (grown - capacity));
            for (GroupedAggregator aggregator : aggregators) {
                aggregator.grow(grown);
            }
            capacity = grown;
        }
        return size;
    }

    /** Gives its memory back, when its result is not wanted. */
    public void abandon() {
        memory.releaseAll();
    }

    /** The memory that it holds. */
    public long bytes() {
        return memory.reserved();
    }

    public int groups() {
        return groupIds == null ? 1 : groupIds.size();
    }

    /**
     * The partial of all that was added, in a repeatable order. With no keys it has one row, even over no input. Rows
     * that came sorted by bounded keys stay sorted.
     *
     * <p>Nothing can be added afterwards. The memory that was reserved is given back, so a caller that keeps the
     * partial accounts for it.
     */
    public Batch finish() {
        if (result == null) {
            int size = makeRoom();
            Vector[] columns = new Vector[keys.size() + aggregators.length];
            int[] order = null;
            if (groupIds != null) {
                order = groupIds.order();
                groupIds.decode(columns);
            }
            for (int i = 0; i < aggregators.length; i++) {
                columns[keys.size() + i] = aggregators[i].finish(size);
            }
            Batch partial = new Batch(size, List.of(columns));
            result = order == null ? partial : partial.take(order, size);
            memory.releaseAll();
        }
        return result;
    }
}
