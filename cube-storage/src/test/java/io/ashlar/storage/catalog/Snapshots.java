package io.ashlar.storage.catalog;

import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.schema.expr.Values;
import io.ashlar.schema.star.Dimension;
import io.ashlar.schema.star.TableName;
import io.ashlar.storage.StoreHandle;
import io.ashlar.storage.dictionary.DictionaryWriter;
import io.ashlar.storage.metadata.Cuboid;
import io.ashlar.storage.metadata.DictionaryRef;
import io.ashlar.storage.metadata.LookupSnapshot;
import io.ashlar.storage.metadata.Part;
import io.ashlar.storage.metadata.PartitionRange;
import io.ashlar.storage.metadata.Segment;
import io.ashlar.storage.metadata.SegmentSource;
import io.ashlar.storage.metadata.StoredColumn;
import io.ashlar.storage.store.ChecksummedBlobs;
import io.ashlar.storage.store.PartWriter;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Vector;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Writes lookup snapshots as a build does. */
public final class Snapshots {
    private Snapshots() {}

    /** The columns are named c0, c1 and so on. The rows come sorted by the first {@code keyWidth}. */
    public static LookupSnapshot write(StoreHandle handle, String table, int keyWidth, Vector... columns) {
        List<StoredColumn> stored = new ArrayList<>();
        List<Vector> codes = new ArrayList<>();
        for (Vector column : columns) {
            List<Object> values = column.toList().stream()
                    .filter(Objects::nonNull)
                    .distinct()
                    .sorted(Values::compare)
                    .toList();
            DictionaryRef ref =
                    DictionaryWriter.write(handle.store(), Vector.of(column.type(), values), Dimension.Encoding.AUTO);
            stored.add(new StoredColumn.Coded(
                    new Expr.Column(table, "c" + stored.size(), column.type()),
                    ref,
                    column.toList().contains(null)));
            codes.add(handle.dictionary(ref).encode(column));
        }
        int rows = columns[0].size();
        List<Part> parts = rows == 0 ? List.of() : List.of(part(handle, keyWidth, new Batch(rows, codes)));
        Cuboid raw = new Cuboid(null, IntStream.range(0, columns.length).boxed().toList(), keyWidth, parts);
        return new LookupSnapshot(
                new TableName("default", table),
                new Segment(
                        UUID.randomUUID().toString(),
                        PartitionRange.ALL,
                        rows,
                        stored,
                        raw,
                        List.of(),
                        Map.of(),
                        SegmentSource.NONE,
                        Instant.now()),
                Map.of());
    }

    public static Part part(StoreHandle handle, int keyWidth, Batch rows) {
        String space = ChecksummedBlobs.space("default", null);
        try (PartWriter writer = new PartWriter(handle.store(), space, "", keyWidth)) {
            writer.add(rows);
            Part part = writer.finish();
            handle.store().load(space, "", List.of(part));
            return part;
        }
    }

    public static Vector text(String... values) {
        return Vector.of(SqlType.VARCHAR, Arrays.asList(values));
    }

    public static Vector integers(Integer... values) {
        return Vector.of(
                SqlType.INTEGER,
                Stream.of(values)
                        .map(value -> value == null ? null : (Object) value.longValue())
                        .toList());
    }
}
