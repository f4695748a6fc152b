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
import io.ashlar.schema.expr.Measure;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.storage.aggregate.AggregateSpec;
import io.ashlar.storage.aggregate.AggregateStates;
import io.ashlar.storage.aggregate.Aggregation;
import io.ashlar.storage.aggregate.GroupKey;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Cursor;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;

/**
 * Groups rows on all cores. Each lane fills a table of its own. Few groups are then merged into one. With many, the
 * tables are dealt to partitions whenever they fill, and the partitions, which may go to disk, are merged in parallel.
 */
final class HashAggregation {
    /** A table of more groups outgrows the processor's cache. */
    private static final int GROUPS_IN_A_TABLE = 60_000;

    private static final int MOST_GROUPS_MERGED_SERIALLY = 1 << 15;
    private static final int LEAST_PARTITIONS = 16;
    private static final int BYTES_PER_VALUE = 24;

    /** A partition of so few groups is not worth dealing again. */
    private static final int LEAST_GROUPS_DEALT_AGAIN = 24;

    private static final int MOST_LEVELS = 5;

    private final List<GroupKey> keys;
    private final List<AggregateSpec> specs;
    private final List<SqlType> types;
    private final TaskContext task;

    /** How many groups a table may have within a lane's memory, at a guess. */
    private final long affordableGroups;

    /** A page can tell the size of a set or a sketch only once it is bytes. */
    private final boolean hasLargeStates;

    HashAggregation(List<GroupKey> keys, List<AggregateSpec> specs, TaskContext task) {
        this.keys = keys;
        this.specs = specs;
        this.task = task;
        this.types = InputExprs.concat(
                Lists.transform(keys, key -> key.expr().type()),
                Lists.transform(specs, spec -> spec.measure().type()));
        this.hasLargeStates = specs.stream()
                .anyMatch(spec -> spec.measure().type().equals(SqlType.OBJECT)
                        && spec.measure().kind() != Measure.Kind.MOMENTS);
        this.affordableGroups = 1 + task.laneBytes() / BYTES_PER_VALUE / (1 + types.size());
    }

    /** The keys and states of rows that the specs read, each group once. */
    Pipeline ofRows(Pipeline rows, double expectedGroups) {
        return run(rows, expectedGroups, Table::addRows);
    }

    /** The same for pieces that already are keys and states. */
    Pipeline ofPartials(Pipeline partials, double expectedGroups) {
        return run(partials, expectedGroups, Table::addPartial);
    }

    private Pipeline run(Pipeline input, double expectedGroups, BiConsumer<Table, Batch> add) {
        HashPartitioner partitioner = partitioner(expectedGroups, 0);
        List<Table> tables = Lists.transform(
                input.drainInto(task, () -> new Lane(new Table(partitioner, GROUPS_IN_A_TABLE), add)), Lane::table);
        if (tables.isEmpty()) {
            return Pipeline.of(new Aggregation(keys, specs, 0, task.control()).finish(), task);
        }
        boolean few = tables.size() == 1
                || tables.stream().mapToInt(table -> table.groups.groups()).sum() <= MOST_GROUPS_MERGED_SERIALLY;
        if (few && tables.stream().allMatch(table -> table.dealt.isEmpty())) {
            tables.subList(1, tables.size())
                    .forEach(table -> tables.get(0).groups.merge(table.finish()));
            return Pipeline.of(tables.get(0).finish(), task);
        }
        task.inParallel(
                tables.size(), lane -> tables.get(lane).deal(tables.get(lane).finish()));
        List<RowBuffer> partitions = partitioner.gather(
                tables.stream().flatMap(table -> table.dealt.stream()).toList(), types);
        return Pipeline.of(Lists.transform(partitions, partition -> () -> merge(partition, 1)))
                .onClose(() -> partitions.forEach(RowBuffer::release));
    }

    private Cursor<Batch> merge(RowBuffer partition, int level) {
        if (partition.rows() == 0) {
            return () -> null;
        }
        HashPartitioner partitioner = partitioner((double) partition.rows(), level);
        Table table = new Table(partitioner, partition.rows());
        for (PageStore.Page page : partition.pages()) {
            table.groups.merge(page.take());
            if (level < MOST_LEVELS && table.groups.groups() >= LEAST_GROUPS_DEALT_AGAIN && table.isTooLarge()) {
                table.flush();
            }
        }
        Batch merged = table.finish();
        if (table.dealt.isEmpty()) {
            OperatorMemory memory = new OperatorMemory(task);
            memory.reserve(merged.bytes());
            return Batches.slices(merged).onClose(memory::close);
        }
        table.deal(merged);
        return Cursor.concat(partitioner.gather(table.dealt, types), part -> merge(part, level + 1));
    }

    private HashPartitioner partitioner(double groups, int level) {
        double wanted = Math.max(
                Math.max(LEAST_PARTITIONS, 4.0 * task.lanes()),
                groups / (double) Math.min(GROUPS_IN_A_TABLE, 2 * affordableGroups));
        return new HashPartitioner(
                wanted, level, partial -> partial.columns().subList(0, keys.size()), new PageStore(task));
    }

    private record Lane(Table table, BiConsumer<Table, Batch> add) implements Pipeline.Sink {
        @Override
        public void add(int morsel, Batch batch) {
            add.accept(table, batch);
            int groups = table.groups.groups();
            if (groups > GROUPS_IN_A_TABLE - Batches.ROWS || (groups > 1 && table.isTooLarge())) {
                table.flush();
            }
        }
    }

    /** Groups in memory, and those that were dealt to partitions to make room. */
    private final class Table implements TaskContext.Resource {
        private final HashPartitioner partitioner;
        private final long expectedGroups;
        private final List<HashPartitioner.Pages> dealt = new ArrayList<>();
        private Aggregation groups;

        Table(HashPartitioner partitioner, long expectedGroups) {
            this.partitioner = partitioner;
            this.expectedGroups = Math.min(expectedGroups, 3 * affordableGroups);
            this.groups = new Aggregation(keys, specs, this.expectedGroups, task.control());
            task.track(this);
        }

        void addRows(Batch rows) {
            groups.add(rows);
        }

        /** A large piece would nearly fill the table, which then saves nothing. */
        void addPartial(Batch partial) {
            if (partial.size() > GROUPS_IN_A_TABLE / 4) {
                deal(partial);
            } else {
                groups.merge(partial);
            }
        }

        /** Its arrays may double at the next batch. */
        boolean isTooLarge() {
            return groups.bytes() > task.laneBytes() && !task.control().hasRoomFor(2 * groups.bytes());
        }

        void flush() {
            deal(groups.finish());
            groups = new Aggregation(keys, specs, expectedGroups, task.control());
        }

        void deal(Batch partial) {
            dealt.add(partitioner.deal(hasLargeStates ? AggregateStates.serialize(partial) : partial));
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
    }
}
