package io.ashlar.engine.spill;

import io.ashlar.engine.pipeline.Batches;
import io.ashlar.engine.pipeline.Pipeline;
import io.ashlar.engine.pipeline.TaskContext;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.ValueHashes;
import io.ashlar.storage.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Deals rows to partitions by their keys, so that equal keys meet. Rows keep their order. Thread-safe. */
public final class HashPartitioner {
    private static final int MOST_PARTITIONS = 256;
    private static final int HASH_BITS = 20;

    /** With a batch more, a column is still under 512 KiB, from which the JVM's collector handles arrays slowly. */
    private static final int ROWS_AT_ONCE = 56_000;

    private final int count;
    private final long seed;
    private final Function<Batch, List<Vector>> keys;
    private final PageStore store;

    /** The pages that one batch was cut into; null where a partition got no row. */
    public record Pages(PageStore.@Nullable Page[] byPartition) {}

    /**
     * @param wanted about how many partitions there are to be
     * @param level how often the rows have been partitioned before; each level deals them afresh
     */
    public HashPartitioner(double wanted, int level, Function<Batch, List<Vector>> keys, PageStore store) {
        this.count = (int) Math.max(2, Math.min(MOST_PARTITIONS, Math.ceil(wanted)));
        this.seed = level + 1L;
        this.keys = keys;
        this.store = store;
    }

    public List<RowBuffer> partition(Pipeline input, List<SqlType> types, TaskContext task) {
        List<Pages> all = new ArrayList<>();
        input.reduceMorsels(task, batches -> {
                    List<Pages> dealt = new ArrayList<>();
                    Batches.joined(batches, ROWS_AT_ONCE, task.laneBytes() / 2 + 1)
                            .drain(batch -> dealt.add(deal(batch)));
                    return dealt;
                })
                .forEach(all::addAll);
        return gather(all, types);
    }

    public Pages deal(Batch batch) {
        int size = batch.size();
        long[] partitions = ValueHashes.of(keys.apply(batch), size);

        int[] sizes = new int[count];
        for (int row = 0; row < size; row++) {
            int partition = (ValueHashes.slot(partitions[row] + seed, Long.SIZE - HASH_BITS) * count) >>> HASH_BITS;
            partitions[row] = partition;
            sizes[partition]++;
        }
        int[][] rows = new int[count][];
        Arrays.setAll(rows, partition -> new int[sizes[partition]]);
        for (int row = size - 1; row >= 0; row--) {
            int partition = (int) partitions[row];
            rows[partition][--sizes[partition]] = row;
        }
        // A column at a time, so that it stays in the processor's cache.
        Vector[][] columns = new Vector[count][batch.columns().size()];
        for (int column = 0; column < batch.columns().size(); column++) {
            for (int partition = 0; partition < count; partition++) {
                columns[partition][column] = batch.column(column).take(rows[partition], rows[partition].length);
            }
        }
        PageStore.@Nullable Page[] pages = new PageStore.Page[count];
        for (int partition = 0; partition < count; partition++) {
            int taken = rows[partition].length;
            pages[partition] = taken == 0 ? null : store.add(new Batch(taken, Arrays.asList(columns[partition])));
        }
        return new Pages(pages);
    }

    /** Every partition, empty ones too. */
    public List<RowBuffer> gather(List<Pages> dealt, List<SqlType> types) {
        List<RowBuffer> partitions = new ArrayList<>(count);
        for (int partition = 0; partition < count; partition++) {
            List<PageStore.Page> pages = new ArrayList<>();
            for (Pages some : dealt) {
                PageStore.Page page = some.byPartition[partition];
                if (page != null) {
                    pages.add(page);
                }
            }
            partitions.add(new RowBuffer(types, pages));
        }
        return partitions;
    }
}
