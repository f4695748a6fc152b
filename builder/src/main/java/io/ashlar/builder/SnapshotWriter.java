package io.ashlar.builder;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import io.ashlar.builder.cubing.Chunk;
import io.ashlar.builder.cubing.Worker;
import io.ashlar.builder.flat.FlatTable;
import io.ashlar.builder.flat.Flattening;
import io.ashlar.builder.spark.Destination;
import io.ashlar.builder.spark.Shipped;
import io.ashlar.builder.spark.Tasks;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.schema.star.Table;
import io.ashlar.schema.star.TableName;
import io.ashlar.storage.StoreHandle;
import io.ashlar.storage.block.Block;
import io.ashlar.storage.block.BlockCodec;
import io.ashlar.storage.block.PartWriter;
import io.ashlar.storage.catalog.Cuboid;
import io.ashlar.storage.catalog.DictionaryRef;
import io.ashlar.storage.catalog.Lookup;
import io.ashlar.storage.catalog.Part;
import io.ashlar.storage.catalog.PartitionRange;
import io.ashlar.storage.catalog.Segment;
import io.ashlar.storage.catalog.StoredColumn;
import io.ashlar.storage.dictionary.Dictionary;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Cursor;
import io.ashlar.storage.vector.Vector;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;

/** The one task that checks, sorts and writes a lookup's coded rows. It holds four bytes for each of their values. */
final class SnapshotWriter implements Worker<Chunk, Shipped<Lookup>> {
    /**
     * What to write.
     *
     * @param flattening has the lookup as its fact table, and a dictionary for each column
     * @param keys must each be unique; the first is the sort key
     */
    record Spec(
            Flattening flattening,
            List<StoredColumn.Coded> columns,
            List<List<String>> keys,
            int rows,
            String sourcePrint) {}

    private final Spec spec;
    private final Destination destination;
    private final StoreHandle handle;

    private final List<StoredColumn.Coded> columns;
    private final List<String> names;
    private final int[][] codes;
    private int rows;

    SnapshotWriter(Spec spec, Destination destination) {
        this.spec = spec;
        this.destination = destination;
        this.handle = Tasks.open(destination.store());

        this.columns = spec.columns();
        this.names = spec.flattening().star().fact().fields().stream()
                .map(Table.Field::name)
                .toList();
        this.codes = new int[columns.size()][spec.rows()];
    }

    /** Turns values into the codes that the writer takes, in as many tasks as there are. */
    static Worker<Chunk, Chunk> encoder(Spec spec) {
        FlatTable table =
                new FlatTable(spec.flattening(), Tasks.open(spec.flattening().store()));
        return chunk -> {
            FlatTable.Rows flat = table.rows(chunk);
            return Worker.only(Chunk.of(
                    0,
                    new Batch(
                            chunk.rows(),
                            spec.columns().stream()
                                    .map(column -> flat.codes(column.expr()))
                                    .toList())));
        };
    }

    @Override
    public Cursor<Shipped<Lookup>> accept(Chunk chunk) {
        if (rows + chunk.rows() > spec.rows()) {
            throw FlatTable.sourceChanged(spec.flattening().star());
        }

        for (int column = 0; column < codes.length; column++) {
            long[] found = chunk.codes(column);
            for (int row = 0; row < chunk.rows(); row++) {
                codes[column][rows + row] = (int) found[row];
            }
        }
        rows += chunk.rows();
        return Worker.nothing();
    }

    @Override
    public Cursor<Shipped<Lookup>> finish() {
        if (rows != spec.rows()) {
            throw FlatTable.sourceChanged(spec.flattening().star());
        }
        spec.keys().forEach(key -> key(key).requireUnique(rows));
        List<String> sortKey = spec.keys().get(0);
        // The other columns order the rows whose key has a NULL, so that prints do not depend on the source's order.
        List<String> stored =
                Stream.concat(sortKey.stream(), names.stream()).distinct().toList();
        int[] order = key(stored).group(rows).order();
        Map<String, String> prints = new LinkedHashMap<>();
        for (int column = 0; column < codes.length; column++) {
            int[] unsorted = codes[column];
            codes[column] = Arrays.stream(order).map(row -> unsorted[row]).toArray();
            prints.put(names.get(column), print(dictionary(column), codes[column]));
        }
        List<Integer> positions = stored.stream().map(names::indexOf).toList();
        Cuboid raw = new Cuboid(
                null, positions, sortKey.size(), rows == 0 ? List.of() : List.of(write(positions, sortKey.size())));
        Segment segment = new Segment(
                UUID.randomUUID().toString(),
                PartitionRange.ALL,
                rows,
                List.copyOf(columns),
                raw,
                List.of(),
                Map.of(),
                spec.sourcePrint(),
                Instant.now());
        return Worker.only(new Shipped<>(new Lookup(tableName(), segment, prints), Lookup.class));
    }

    private Part write(List<Integer> positions, int keyWidth) {
        try (PartWriter writer = destination.startPart(handle, keyWidth)) {
            for (int from = 0; from < rows; from += Block.MAX_ROWS) {
                int to = Math.min(rows, from + Block.MAX_ROWS);
                List<Vector> block = new ArrayList<>();
                for (int column : positions) {
                    block.add(Vector.ofLongs(
                            SqlType.INTEGER,
                            Arrays.stream(codes[column], from, to)
                                    .asLongStream()
                                    .toArray()));
                }
                writer.add(new Batch(to - from, block));
            }
            return writer.finish();
        }
    }

    /** Hashes the values and not the dictionary's id, which also depends on how it was cut into pages. */
    private static String print(Dictionary dictionary, int[] sortedCodes) {
        DictionaryRef ref = dictionary.ref();
        Hasher hasher = Hashing.murmur3_128()
                .newHasher()
                .putUnencodedChars(ref.type().toString())
                .putInt(ref.size());
        for (int from = 0; from < ref.size(); from += Block.MAX_ROWS) {
            hasher.putBytes(BlockCodec.encode(
                    Batch.of(dictionary.values(from, Math.min(ref.size(), from + Block.MAX_ROWS)))));
        }
        Arrays.stream(sortedCodes).forEach(hasher::putInt);
        return hasher.hash().toString();
    }

    private LookupKey key(List<String> key) {
        return new LookupKey(
                tableName(), key, name -> dictionary(names.indexOf(name)), name -> codes[names.indexOf(name)]);
    }

    private Dictionary dictionary(int column) {
        return handle.dictionary(columns.get(column).dictionary());
    }

    private TableName tableName() {
        return spec.flattening().star().fact().name();
    }
}
