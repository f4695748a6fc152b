package io.ashlar.engine.sort;

import com.google.common.collect.Lists;
import io.ashlar.engine.pipeline.Morsel;
import io.ashlar.engine.pipeline.OperatorMemory;
import io.ashlar.engine.pipeline.Pipeline;
import io.ashlar.engine.pipeline.TaskContext;
import io.ashlar.engine.plan.InputExprs;
import io.ashlar.engine.plan.Plan;
import io.ashlar.engine.spill.HashPartitioner;
import io.ashlar.engine.spill.PageStore;
import io.ashlar.engine.spill.RandomAccessRows;
import io.ashlar.engine.spill.RowBuffer;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Cursor;
import io.ashlar.storage.vector.Vector;
import java.util.List;
import java.util.function.Function;

/**
 * Brings each group's rows together in order, for windows and ordered aggregates. Groups are dealt to partitions that
 * fit the processor's cache and are sorted in parallel. A group that does not fit in memory is sorted and read on disk.
 */
public final class GroupSorter {
    private static final int ROWS_IN_A_PARTITION = 50_000;
    private static final int LEAST_ROWS_DEALT = 1 << 15;
    private static final int MOST_LEVELS = 2;

    private final List<SqlType> types;
    private final List<Integer> keys;
    private final List<Plan.SortKey> within;
    private final RowOrder order;
    private final TaskContext task;
    private final Function<SortedGroups, Cursor<Batch>> reader;

    /** @param reader turns sorted groups into results; it runs on any thread */
    public GroupSorter(
            List<SqlType> types,
            List<Integer> keys,
            List<Plan.SortKey> within,
            TaskContext task,
            Function<SortedGroups, Cursor<Batch>> reader) {
        this.types = types;
        this.keys = keys;
        this.within = within;
        this.task = task;
        this.reader = reader;
        this.order = new RowOrder(
                InputExprs.concat(Lists.transform(keys, key -> new Plan.SortKey(key, false, false)), within));
    }

    public Pipeline run(Pipeline input, double expectedRows) {
        if (keys.isEmpty() || expectedRows < LEAST_ROWS_DEALT) {
            RowBuffer rows = RowBuffer.collect(input, types, task);
            return keys.isEmpty() || rows.rows() < LEAST_ROWS_DEALT
                    ? read(List.of(rows), 0)
                    : read(deal(rows.drain(), (double) rows.rows(), 0), 1);
        }
        return read(deal(input, expectedRows, 0), 1);
    }

    private List<RowBuffer> deal(Pipeline input, double rows, int level) {
        double bytes = rows * (RadixSorter.BYTES_PER_ROW + 2 * Long.BYTES * types.size());
        double wanted =
                Math.max(4.0 * task.lanes(), Math.max(rows / ROWS_IN_A_PARTITION, bytes / (double) task.laneBytes()));
        return new HashPartitioner(wanted, level, batch -> batch.select(keys).columns(), new PageStore(task))
                .partition(input, types, task);
    }

    private Pipeline read(List<RowBuffer> partitions, int level) {
        return Pipeline.of(partitions.stream()
                        .filter(rows -> rows.rows() > 0)
                        .<Morsel>map(rows -> () -> read(rows, level))
                        .toList())
                .onClose(() -> partitions.forEach(RowBuffer::release));
    }

    private Cursor<Batch> read(RowBuffer rows, int level) {
        if (within.isEmpty() && rows.rows() >= LEAST_ROWS_DEALT && isOneGroup(rows)) {
            return reader.apply(SortedGroups.of(RandomAccessRows.of(rows), List.of(), within))
                    .onClose(rows::release);
        }
        if (SortOperator.fits(rows, task)) {
            OperatorMemory memory = new OperatorMemory(task);
            return reader.apply(SortedGroups.of(RandomAccessRows.of(sorted(rows.load(memory))), keys, within))
                    .onClose(memory::close);
        }
        if (!keys.isEmpty() && level < MOST_LEVELS) {
            return Cursor.concat(
                    deal(rows.drain(), (double) rows.rows(), level),
                    part -> part.rows() == 0 ? () -> null : read(part, level + 1));
        }
        RowBuffer sorted = order.keys().isEmpty()
                ? rows
                : RowBuffer.collect(ExternalSort.sort(rows, order, task), types, PageStore.onDisk(task), task);
        return reader.apply(SortedGroups.of(RandomAccessRows.of(sorted), keys, within))
                .onClose(sorted::release);
    }

    /** With few groups, most partitions have just one, and it then needs no sort. */
    private boolean isOneGroup(RowBuffer rows) {
        Batch first = rows.pages().get(0).read();
        for (int page = 0; page < rows.pages().size() && !keys.isEmpty(); page++) {
            Batch batch = rows.pages().get(page).read();
            for (int key : keys) {
                for (int row = 0; row < batch.size(); row++) {
                    if (!batch.column(key).isSame(row, first.column(key), 0)) {
                        return false;
                    }
                }
            }
        }
        return true;
    }

    private Batch sorted(Batch rows) {
        if (order.keys().isEmpty()) {
            return rows;
        }
        int[] places = RadixSorter.sort(rows, order, task);
        if (rows.size() < 4 * ROWS_IN_A_PARTITION) {
            return rows.take(places, places.length);
        }
        Vector[] columns = new Vector[types.size()];
        task.inParallel(
                columns.length, column -> columns[column] = rows.column(column).take(places, places.length));
        return new Batch(rows.size(), List.of(columns));
    }
}
