package io.ashlar.engine.pipeline;

import com.google.common.collect.Lists;
import io.ashlar.schema.AshlarException;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.storage.block.Block;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Cursor;
import io.ashlar.storage.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Helpers for batches that several operators use. */
public final class Batches {
    /** The usual size of a batch: its columns fit the processor's cache. */
    public static final int ROWS = Block.MAX_ROWS;

    /** Gives the rows {@code [from, to)} of something. */
    @FunctionalInterface
    public interface Slicer {
        Batch slice(int from, int to);
    }

    private Batches() {}

    public static Cursor<Batch> slices(Batch rows) {
        return slices(0, rows.size(), ROWS, rows::slice);
    }

    public static Cursor<Batch> slices(int from, int to, int rowsEach, Slicer slicer) {
        int[] next = {from};
        return () -> {
            int start = next[0];
            next[0] += Math.min(rowsEach, to - start);
            return start >= to ? null : slicer.slice(start, next[0]);
        };
    }

    /** Joins batches until they have so many rows or bytes. */
    public static Cursor<Batch> joined(Cursor<Batch> batches, int enoughRows, long enoughBytes) {
        Cursor<Batch> joined = () -> {
            List<Batch> parts = new ArrayList<>();
            int rows = 0;
            long bytes = 0;
            for (Batch batch; rows < enoughRows && bytes < enoughBytes && (batch = batches.next()) != null; ) {
                if (batch.size() > 0) {
                    parts.add(batch);
                    rows += batch.size();
                    bytes += enoughBytes == Long.MAX_VALUE ? 0 : batch.bytes();
                }
            }
            return parts.isEmpty()
                    ? null
                    : Batch.concat(Lists.transform(parts.get(0).columns(), Vector::type), parts);
        };
        return joined.onClose(batches::close);
    }

    /** The rows at all these ascending positions. */
    public static Batch keep(Batch batch, int[] rows) {
        return rows.length == batch.size() ? batch : batch.take(rows, rows.length);
    }

    public static List<@Nullable Object> row(Batch batch, int row) {
        List<@Nullable Object> values = new ArrayList<>(batch.columns().size());
        for (Vector column : batch.columns()) {
            values.add(column.get(row));
        }
        return values;
    }

    public static Batch beside(Batch left, Batch right) {
        List<Vector> columns = new ArrayList<>(left.columns());
        columns.addAll(right.columns());
        return new Batch(left.size(), columns);
    }

    public static Batch nulls(List<SqlType> types, int size) {
        return new Batch(
                size,
                types.stream().map(type -> Vector.repeat(type, null, size)).toList());
    }

    public static AshlarException tooManyRows() {
        return new AshlarException(
                AshlarException.Code.TOO_MANY_ROWS,
                "A sub-query used as a value returned more than one row. Aggregate it, or add LIMIT 1.");
    }
}
