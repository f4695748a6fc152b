package io.ashlar.engine.sort;

import com.google.common.collect.Lists;
import com.google.common.primitives.Longs;
import io.ashlar.engine.pipeline.Batches;
import io.ashlar.engine.pipeline.Morsel;
import io.ashlar.engine.pipeline.OperatorMemory;
import io.ashlar.engine.pipeline.Pipeline;
import io.ashlar.engine.pipeline.TaskContext;
import io.ashlar.engine.spill.PageStore;
import io.ashlar.engine.spill.RowBuffer;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.BinarySearch;
import io.ashlar.storage.vector.Cursor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;

/**
 * Sorts rows that do not fit in memory: sorted runs go to disk, and are then merged. The merge works in rounds. Each takes
 * from every run the rows that nothing unread can precede, and sorts those.
 */
final class ExternalSort {
    private static final int RUNS_AT_ONCE = 256;
    private static final int LEAST_PAGE_ROWS = 32;

    private final List<SqlType> types;
    private final RowOrder order;
    private final TaskContext task;
    private final int pageRows;
    private final long pageBytes;

    private ExternalSort(RowBuffer rows, RowOrder order, TaskContext task) {
        this.types = rows.types();
        this.order = order;
        this.task = task;
        long rowBytes = rows.bytes() / rows.rows() + RadixSorter.BYTES_PER_ROW;
        this.pageRows = (int) Longs.constrainToRange(
                task.laneBytes() / Math.min(RUNS_AT_ONCE, 2 + rows.rows() * rowBytes / task.laneBytes()) / rowBytes,
                LEAST_PAGE_ROWS,
                Batches.ROWS);
        this.pageBytes = pageRows * rowBytes;
    }

    /** There is at least one row. The buffer is released. */
    static Pipeline sort(RowBuffer rows, RowOrder order, TaskContext task) {
        ExternalSort sort = new ExternalSort(rows, order, task);
        List<RowBuffer> runs = sort.runs(rows);
        int fanIn = (int) Longs.constrainToRange(task.laneBytes() / sort.pageBytes, 4, RUNS_AT_ONCE);
        while (runs.size() > fanIn) {
            PageStore store = PageStore.onDisk(task);
            runs = Lists.partition(runs, fanIn).stream()
                    .map(some -> RowBuffer.collect(sort.merge(some, sort.pageRows), sort.types, store, task))
                    .toList();
        }
        return sort.merge(runs, Batches.ROWS);
    }

    private List<RowBuffer> runs(RowBuffer rows) {
        List<RowBuffer> parts = rows.split(task.laneBytes(), RadixSorter.BYTES_PER_ROW);
        RowBuffer[] runs = new RowBuffer[parts.size()];
        PageStore store = PageStore.onDisk(task);
        task.inParallel(runs.length, run -> {
            try (OperatorMemory memory = new OperatorMemory(task)) {
                runs[run] = RowBuffer.collect(sorted(parts.get(run).load(memory), pageRows), types, store);
            }
        });
        return List.of(runs);
    }

    private Cursor<Batch> sorted(Batch rows, int rowsEach) {
        int[] places = RadixSorter.sort(rows, order, task);
        return Batches.slices(
                0, rows.size(), rowsEach, (from, to) -> rows.take(Arrays.copyOfRange(places, from, to), to - from));
    }

    private Pipeline merge(List<RowBuffer> runs, int rowsEach) {
        List<Run> readers = runs.stream().map(Run::new).toList();
        OperatorMemory memory = new OperatorMemory(task);
        memory.reserve((1L + task.lanes()) * runs.size() * pageBytes);
        return new Pipeline(() -> {
                    List<Morsel> rounds = new ArrayList<>();
                    while (rounds.size() < task.lanes()) {
                        List<Batch> parts = nextRound(readers);
                        if (parts.isEmpty()) {
                            break;
                        }
                        rounds.add(() -> sorted(Batch.concat(types, parts), rowsEach));
                    }
                    return rounds.isEmpty() ? null : rounds;
                })
                .onClose(() -> {
                    memory.close();
                    runs.forEach(RowBuffer::release);
                });
    }

    private List<Batch> nextRound(List<Run> runs) {
        task.inParallel(runs.size(), run -> runs.get(run).fill());
        int limiting = -1;
        for (int run = 0; run < runs.size(); run++) {
            Batch ready = runs.get(run).ready;
            if (runs.get(run).pages.hasNext()
                    && (limiting < 0 || compareToLast(ready, ready.size() - 1, runs.get(limiting).ready) < 0)) {
                limiting = run;
            }
        }
        Batch limit = limiting < 0 ? null : runs.get(limiting).ready;
        List<Batch> parts = new ArrayList<>();
        for (int run = 0; run < runs.size(); run++) {
            Batch ready = runs.get(run).ready;
            // Ties in later runs wait, since the limiting run may have more of them.
            int tie = run <= limiting ? 1 : 0;
            int count = limit == null
                    ? ready.size()
                    : BinarySearch.first(0, ready.size(), row -> compareToLast(ready, row, limit) >= tie);
            if (count > 0) {
                parts.add(ready.slice(0, count));
                runs.get(run).ready = ready.slice(count, ready.size());
            }
        }
        return parts;
    }

    private int compareToLast(Batch rows, int row, Batch others) {
        return order.compare(0, rows, row, others, others.size() - 1);
    }

    /** A sorted run, and its next rows. */
    private final class Run {
        private final Iterator<PageStore.Page> pages;
        private Batch ready = new Batch(0, List.of());

        Run(RowBuffer rows) {
            this.pages = rows.pages().iterator();
        }

        void fill() {
            while (ready.size() < pageRows && pages.hasNext()) {
                Batch page = pages.next().take();
                ready = ready.size() == 0 ? page : Batch.concat(types, List.of(ready, page));
            }
        }
    }
}
