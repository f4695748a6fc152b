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
import io.ashlar.storage.vector.VectorBuilder;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Gathers the distinct values of one type. */
public final class DistinctValues {
    private final SqlType type;
    private final NearbyLongs nearby = new NearbyLongs();
    private final Aggregation distinct;

    public DistinctValues(SqlType type) {
        this.type = type;
        this.distinct = new Aggregation(
                List.of(GroupKey.ofValues(new Expr.Input(0, type))),
                List.of(),
                Block.MAX_ROWS,
                QueryControl.unlimited());
    }

    public void add(Vector values) {
        // A decimal that fits a long may come in either form, and must find itself in one place.
        boolean alwaysLongs = values.isLongs() && type.kind() != SqlType.Kind.DECIMAL;
        distinct.add(Batch.of(alwaysLongs ? nearby.add(values) : values));
    }

    public int size() {
        return nearby.size() + distinct.groups();
    }

    /** The values without NULL, in no useful order. Nothing can be added after this. */
    public Vector values() {
        Vector others = distinct.finish().column(0);
        VectorBuilder all = new VectorBuilder(type, nearby.size() + others.size());
        nearby.copyTo(all);
        IntStream.range(0, others.size()).filter(row -> !others.isNull(row)).forEach(row -> all.add(others, row));
        return all.build();
    }

    /** Orders values, none of which is NULL. */
    public static Vector sort(Vector values) {
        if (values.isLongs()) {
            long[] longs = Arrays.copyOf(values.longs(), values.size());
            Arrays.sort(longs);
            return Vector.ofLongs(values.type(), longs);
        }
        Object[] objects = values.toList().toArray();
        Arrays.parallelSort(objects, Values::compare);
        return Vector.of(values.type(), Arrays.asList(objects));
    }
}
