package io.ashlar.builder.stats;

import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.schema.expr.Values;
import io.ashlar.storage.QueryControl;
import io.ashlar.storage.aggregate.Aggregation;
import io.ashlar.storage.aggregate.GroupKey;
import io.ashlar.storage.block.Block;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Gathers the distinct values of one type. */
public final class DistinctValues {
    private final Aggregation distinct;

    public DistinctValues(SqlType type) {
        distinct = new Aggregation(
                List.of(GroupKey.ofValues(new Expr.Input(0, type))),
                List.of(),
                Block.MAX_ROWS,
                QueryControl.unlimited());
    }

    public void add(Vector values) {
        distinct.add(Batch.of(values));
    }

    public int size() {
        return distinct.groups();
    }

    /** The values without NULL, in no useful order. Nothing can be added after this. */
    public Vector values() {
        Vector all = distinct.finish().column(0);
        int[] rows =
                IntStream.range(0, all.size()).filter(row -> !all.isNull(row)).toArray();
        return rows.length == all.size() ? all : all.take(rows, rows.length);
    }

    /** Orders values, none of which is NULL. */
    public static Vector sort(Vector values) {
        if (values.isLongs()) {
            long[] longs = Arrays.copyOf(values.longs(), values.size());
            Arrays.sort(longs);
            return Vector.ofLongs(values.type(), longs);
        }
        Object[] objects = values.toList().toArray();
        Arrays.sort(objects, Values::compare);
        return Vector.of(values.type(), Arrays.asList(objects));
    }
}
