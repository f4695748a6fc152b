package io.ashlar.engine.aggregate;

import com.google.common.collect.Lists;
import io.ashlar.engine.pipeline.Batches;
import io.ashlar.engine.pipeline.OperatorMemory;
import io.ashlar.engine.pipeline.Pipeline;
import io.ashlar.engine.pipeline.TaskContext;
import io.ashlar.engine.plan.InputExprs;
import io.ashlar.engine.spill.HashPartitioner;
import io.ashlar.engine.spill.PageStore;
import io.ashlar.engine.spill.RowBuffer;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.storage.aggregate.AggregateSpec;
import io.ashlar.storage.aggregate.AggregateStates;
import io.ashlar.storage.aggregate.Aggregation;
import io.ashlar.storage.aggregate.GroupKey;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Cursor;
import java.util.ArrayList;
import java.util.List;

/**
 * Groups rows on all cores. Each lane fills a table of its own. Few groups are then merged into one. With many, the
 * tables are dealt to partitions whenever they fill, and the partitions, which may go to disk, are merged in parallel.
 */
final class HashAggregation {
    /** A table of more groups outgrows the processor's cache. */
    private static final int MOST_GROUPS_IN_A_LANE = 1 << 17;

    private static final int MOST_GROUPS_MERGED_SERIALLY = 1 << 15;
    private static final int PARTITIONS = 64;
    private static final int PARTITIONS_OF_A_PARTITION = 16;

    /** A partition of so few groups is not worth dealing again. */
    private static final int LEAST_GROUPS_DEALT = 24;

    private static final int MOST_LEVELS = 5;

    private final List<GroupKey> keys;
    private final List<AggregateSpec> specs;
    private final List<SqlType> types;
    private final TaskContext task;

    HashAggregation(List<GroupKey> keys, List<AggregateSpec> specs, TaskContext task) {
        this.keys = keys;
        this.specs = specs;
        this.task = task;
        this.types = InputExprs.concat(
                Lists.transform(keys, key -> key.expr().type()),
                Lists.transform(specs, spec -> spec.measure().type()));
    }

    /** The keys and states, each group once. The input is rows that the specs read, or else {@code partials}. */
    Pipeline run(Pipeline input, boolean partials) {
        HashPartitioner partitioner = partitioner(PARTITIONS, 0);
        List<Table> tables = input.drainInto(task, () -> new Table(partitioner, partials, MOST_GROUPS_IN_A_LANE, 0));
        if (tables.isEmpty()) {
            return Pipeline.of(newAggregation(0).finish(), task);
        }
        boolean few = tables.size() == 1
                || tables.stream().mapToInt(table -> table.groups.groups()).sum() <= MOST_GROUPS_MERGED_SERIALLY;
        if (few && tables.stream().allMatch(table -> table.dealt.isEmpty())) {
            Aggregation first = tables.get(0).groups;
            tables.subList(1, tables.size()).forEach(table -> first.merge(table.finish()));
            return Pipeline.of(tables.get(0).finish(), task);
        }
        task.inParallel(tables.size(), lane -> tables.get(lane).flush());
        tables.forEach(Table::close);
        List<RowBuffer> partitions = partitioner.gather(
                tables.stream().flatMap(table -> table.dealt.stream()).toList(), types);
        return Pipeline.of(Lists.transform(partitions, partition -> () -> merge(partition, 1)))
                .onClose(() -> partitions.forEach(RowBuffer::release));
    }

    private Cursor<Batch> merge(RowBuffer partition, int level) {
        if (partition.rows() == 0) {
            return () -> null;
        }
        HashPartitioner partitioner = partitioner(PARTITIONS_OF_A_PARTITION, level);
        Table table = new Table(partitioner, true, level < MOST_LEVELS ? Integer.MAX_VALUE : -1, partition.rows());
        partition.pages().forEach(page -> table.add(0, page.take()));
        if (table.dealt.isEmpty()) {
            Batch merged = table.finish();
            OperatorMemory memory = new OperatorMemory(task);
            memory.reserve(merged.bytes());
            return Batches.slices(merged).onClose(memory::close);
        }
        table.flush();
        table.close();
        return Cursor.concat(partitioner.gather(table.dealt, types), part -> merge(part, level + 1));
    }

    private HashPartitioner partitioner(int partitions, int level) {
        return new HashPartitioner(
                partitions, level, partial -> partial.columns().subList(0, keys.size()), new PageStore(task));
    }

    private Aggregation newAggregation(long expectedRows) {
        return new Aggregation(keys, specs, expectedRows, task.control());
    }

    private final class Table implements Pipeline.Sink, TaskContext.Resource {
        private final HashPartitioner partitioner;
        private final boolean partials;
        private final int mostGroups;
        private final long expectedRows;
        private final List<HashPartitioner.Pages> dealt = new ArrayList<>();
        private Aggregation groups;

        /** With a negative {@code mostGroups} it is never dealt. */
        Table(HashPartitioner partitioner, boolean partials, int mostGroups, long expectedRows) {
            this.partitioner = partitioner;
            this.partials = partials;
            this.mostGroups = mostGroups;
            this.expectedRows = Math.min(expectedRows, task.laneBytes() / (4L * Long.BYTES * (1 + types.size())));
            this.groups = newAggregation(this.expectedRows);
            task.track(this);
        }

        @Override
        public void add(int morsel, Batch batch) {
            if (partials && mostGroups > 0 && batch.size() > mostGroups / 8) {
                deal(batch);
                return;
            }
            if (partials) {
                groups.merge(batch);
            } else {
                groups.add(batch);
            }
            if (mostGroups > 0
                    && groups.groups() >= (mostGroups == MOST_GROUPS_IN_A_LANE ? 2 : LEAST_GROUPS_DEALT)
                    && (groups.groups() > mostGroups - Batches.ROWS || isTooLarge())) {
                flush();
            }
        }

        /** Its arrays may double at the next batch. */
        private boolean isTooLarge() {
            return groups.bytes() > task.laneBytes() / 2 && !task.control().hasRoomFor(2 * groups.bytes());
        }

        void flush() {
            deal(groups.finish());
            groups = newAggregation(expectedRows);
        }

        Batch finish() {
            task.forget(this);
            return groups.finish();
        }

        @Override
        public void close() {
            task.forget(this);
            groups.abandon();
        }

        private void deal(Batch partial) {
            dealt.add(partitioner.deal(AggregateStates.serialize(partial)));
        }
    }
}
