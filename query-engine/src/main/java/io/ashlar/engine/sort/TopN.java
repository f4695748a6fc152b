package io.ashlar.engine.sort;

import io.ashlar.engine.pipeline.Batches;
import io.ashlar.engine.pipeline.OperatorMemory;
import io.ashlar.engine.pipeline.Pipeline;
import io.ashlar.engine.pipeline.TaskContext;
import io.ashlar.engine.plan.InputExprs;
import io.ashlar.engine.plan.Plan;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the first rows of an order, holding only those that could still be among them. */
final class TopN {
    private static final int ROWS_BETWEEN_TRIMS = 512;

    private final List<SqlType> types;
    private final Plan.SortKey firstKey;
    private final RowOrder order;
    private final int wanted;
    private final TaskContext task;

    /** One value of the first key: enough rows are known that do not sort after it. */
    private volatile @Nullable Vector bound;

    TopN(List<SqlType> types, List<Plan.SortKey> keys, int wanted, TaskContext task) {
        // A row's place in the input breaks ties, as it does in a full sort, whichever lane read it.
        this.types = InputExprs.concat(types, List.of(SqlType.BIGINT));
        this.order = new RowOrder(InputExprs.concat(keys, List.of(new Plan.SortKey(types.size(), false, false))));
        this.firstKey = keys.get(0);
        this.wanted = wanted;
        this.task = task;
    }

    /** The positions of the values of the first key that do not sort after the bound. */
    int[] candidates(Vector values) {
        Vector worst = bound;
        int[] rows = new int[values.size()];
        int count = 0;
        if (worst != null && values.isLongs() && worst.isLongs() && values.nulls() == null && !worst.isNull(0)) {
            long[] longs = values.longs();
            long flip = firstKey.descending() ? -1 : 0;
            long most = worst.longs()[0] ^ flip;
            for (int row = 0; row < rows.length; row++) {
                if ((longs[row] ^ flip) <= most) {
                    rows[count++] = row;
                }
            }
        } else {
            for (int row = 0; row < rows.length; row++) {
                if (worst == null || RowOrder.compare(firstKey, values, row, worst, 0) <= 0) {
                    rows[count++] = row;
                }
            }
        }
        return count == rows.length ? rows : Arrays.copyOf(rows, count);
    }

    /** The first rows, in order. */
    Batch of(Pipeline input) {
        try (OperatorMemory memory = new OperatorMemory(task)) {
            List<Batch> kept = new ArrayList<>();
            input.drainInto(task, () -> new Lane(memory)).forEach(lane -> kept.addAll(lane.kept));
            Batch first = first(kept);
            return new Batch(first.size(), first.columns().subList(0, types.size() - 1));
        }
    }

    private Batch first(List<Batch> batches) {
        return RadixSorter.first(Batch.concat(types, batches), order, wanted, task);
    }

    private synchronized void tighten(Vector value) {
        Vector known = bound;
        if (known == null || RowOrder.compare(firstKey, value, 0, known, 0) < 0) {
            bound = value;
        }
    }

    private final class Lane implements Pipeline.Sink {
        private final OperatorMemory memory;
        private final List<Batch> kept = new ArrayList<>();
        private long rows;
        private long bytes;
        private long place = -1;

        Lane(OperatorMemory memory) {
            this.memory = memory;
        }

        @Override
        public void add(int morsel, Batch batch) {
            if (rows >= 2L * wanted + ROWS_BETWEEN_TRIMS) {
                trim();
            }
            Batch candidates = Batches.keep(batch, candidates(batch.column(firstKey.column())));
            if (candidates.size() == 0) {
                return;
            }
            place = Math.max(place, (long) morsel << 36);
            long[] places = new long[candidates.size()];
            for (int row = 0; row < places.length; row++) {
                places[row] = place++;
            }
            keep(Batches.beside(candidates, Batch.of(Vector.ofLongs(SqlType.BIGINT, places))));
        }

        private void trim() {
            Batch first = first(kept);
            tighten(first.column(firstKey.column()).slice(wanted - 1, wanted));
            memory.reserve(-bytes);
            kept.clear();
            rows = 0;
            bytes = 0;
            keep(first);
        }

        private void keep(Batch batch) {
            long size = batch.bytes();
            kept.add(batch);
            rows += batch.size();
            bytes += size;
            memory.reserve(size);
        }
    }
}
