package io.ashlar.storage.aggregate;

import io.ashlar.schema.expr.Measure;
import io.ashlar.storage.control.QueryControl;
import io.ashlar.storage.vector.Batch;
import java.util.Arrays;
import java.util.List;

/** Aggregates runs of rows whose groups are already numbered, as the frames of a window are. For one thread. */
public final class NumberedAggregation {
    private final GroupedAggregator[] aggregators;
    private final int groups;

    /**
     * Which rows of a batch of at most {@link ScratchArrays#ROWS} belong to which group.
     *
     * @param ends where each of the {@code count} runs stops; none is empty
     */
    public record Runs(int count, int[] groups, int[] ends) {}

    public NumberedAggregation(List<Measure> measures, int groups) {
        this.groups = groups;
        AggregationMemory memory = new AggregationMemory(QueryControl.unlimited(), groups);
        aggregators = new GroupedAggregator[measures.size()];
        for (int i = 0; i < aggregators.length; i++) {
            aggregators[i] = new GroupedAggregator(AggregateSpec.ofValues(measures.get(i)), memory);
            aggregators[i].grow(groups);
            boolean[] unused = aggregators[i].trackGroups();
        }
    }

    /** Takes rows that the measures read, or with {@code states}, a column of states for each measure. */
    public void add(Batch batch, boolean states, Runs runs) {
        RowGroupIds ids = new RowGroupIds(runs.count, runs.groups, runs.ends);
        ScratchArrays scratch = ScratchArrays.ofThread();
        long mark = scratch.mark();
        for (int i = 0; i < aggregators.length; i++) {
            try {
                if (states) {
                    aggregators[i].merge(batch.column(i), ids, groups, scratch);
                } else {
                    aggregators[i].add(batch, ids, groups, scratch);
                }
            } finally {
                scratch.release(mark);
            }
        }
    }

    /** A column of states for each measure. */
    public Batch finish() {
        return new Batch(
                groups,
                Arrays.stream(aggregators)
                        .map(aggregator -> aggregator.finish(groups))
                        .toList());
    }
}
