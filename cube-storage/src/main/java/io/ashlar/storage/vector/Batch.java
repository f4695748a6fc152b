package io.ashlar.storage.vector;

import io.ashlar.schema.expr.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** Rows held column by column. There may be no columns. */
public record Batch(int size, List<Vector> columns) {
    public static Batch of(Vector... columns) {
        return new Batch(columns[0].size(), List.of(columns));
    }

    public static Batch concat(List<SqlType> types, List<Batch> batches) {
        if (batches.size() == 1) {
            return batches.get(0);
        }
        int size = batches.stream().mapToInt(Batch::size).sum();
        List<Vector> columns = new ArrayList<>(types.size());
        for (int column = 0; column < types.size(); column++) {
            VectorBuilder builder = new VectorBuilder(types.get(column), size);
            for (Batch batch : batches) {
                builder.addAll(batch.column(column));
            }
            columns.add(builder.build());
        }
        return new Batch(size, columns);
    }

    public Vector column(int index) {
        return columns.get(index);
    }

    /** The rows at the first {@code count} of these positions. */
    public Batch take(int[] rows, int count) {
        return map(count, column -> column.take(rows, count));
    }

    public Batch slice(int from, int to) {
        return map(to - from, column -> column.slice(from, to));
    }

    /** Some of its columns. */
    public Batch select(List<Integer> positions) {
        List<Vector> selected = new ArrayList<>(positions.size());
        for (int position : positions) {
            selected.add(columns.get(position));
        }
        return new Batch(size, selected);
    }

    /** The same values, with no further need of any dictionary. */
    public Batch decoded() {
        return map(size, Vector::decoded);
    }

    /** Roughly the heap that it holds. */
    public long bytes() {
        long total = 0;
        for (Vector column : columns) {
            total += column.bytes();
        }
        return total;
    }

    private Batch map(int newSize, UnaryOperator<Vector> change) {
        List<Vector> changed = new ArrayList<>(columns.size());
        for (Vector column : columns) {
            changed.add(change.apply(column));
        }
        return new Batch(newSize, changed);
    }
}
