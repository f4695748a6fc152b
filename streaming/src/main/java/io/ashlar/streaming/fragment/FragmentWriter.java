package io.ashlar.streaming.fragment;

import io.ashlar.schema.AshlarException;
import io.ashlar.schema.Json;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Measure;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.schema.expr.Values;
import io.ashlar.schema.star.Dimension;
import io.ashlar.storage.aggregate.AggregateSpec;
import io.ashlar.storage.aggregate.AggregateStates;
import io.ashlar.storage.aggregate.Aggregation;
import io.ashlar.storage.aggregate.GroupKey;
import io.ashlar.storage.block.Block;
import io.ashlar.storage.block.EncodedBlock;
import io.ashlar.storage.block.StorageFormat;
import io.ashlar.storage.control.MemoryCache;
import io.ashlar.storage.control.QueryControl;
import io.ashlar.storage.dictionary.Dictionaries;
import io.ashlar.storage.dictionary.DictionaryWriter;
import io.ashlar.storage.metadata.Cuboid;
import io.ashlar.storage.metadata.DictionaryRef;
import io.ashlar.storage.metadata.Part;
import io.ashlar.storage.metadata.PartitionRange;
import io.ashlar.storage.metadata.Segment;
import io.ashlar.storage.metadata.SegmentSource;
import io.ashlar.storage.metadata.StoredColumn;
import io.ashlar.storage.store.BlockIndex;
import io.ashlar.storage.store.ChecksummedBlobs;
import io.ashlar.storage.store.PartSink;
import io.ashlar.storage.store.PartWriter;
import io.ashlar.storage.store.Store;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Vector;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Makes one fragment. It is the store that parts and dictionaries are written to. */
final class FragmentWriter extends OverlayStore {
    /** A column with fewer values than this is coded however few rows share each. */
    private static final int ALWAYS_CODED_VALUES = 1024;

    /** Beside raw rows that answer queries, a rollup is kept only if it has this many times fewer rows. */
    private static final int LEAST_SAVING = 8;

    private final EventSchema schema;
    private final boolean indexed;
    private final Map<String, byte[]> sections = new LinkedHashMap<>();
    private final List<StoredColumn> columns = new ArrayList<>();

    private FragmentWriter(Store base, EventSchema schema, boolean indexed) {
        super(base);
        this.schema = schema;
        this.indexed = indexed;
    }

    /** Quickly, for memory. */
    static Fragment plain(FragmentStore store, EventSchema schema, EventChunk chunk) {
        return store.register(new FragmentWriter(store, schema, false).write(chunk));
    }

    /** With dictionaries and inverted indexes, for a file. */
    static Fragment indexed(FragmentStore store, EventSchema schema, EventChunk chunk) {
        return new FragmentWriter(store, schema, true).write(chunk);
    }

    private Fragment write(EventChunk chunk) {
        String id = UUID.randomUUID().toString();
        Cuboid raw = cuboid(null, schema.stored(), List.of(), chunk.rows());
        List<Cuboid> rollup =
                rollup(chunk.rows()).map(rows -> cuboid("rollup", schema.keys(), schema.measures(), rows)).stream()
                        .toList();
        if (!chunk.setAside().isEmpty()) {
            ChecksummedBlobs.put(this, Fragment.SET_ASIDE + "-" + id, Json.write(chunk.setAside()));
        }
        ByteBuffer bytes = ByteBuffer.allocate(
                sections.values().stream().mapToInt(section -> section.length).sum());
        Map<String, Fragment.Section> places = new HashMap<>();
        sections.forEach((name, section) -> {
            places.put(name, new Fragment.Section(bytes.position(), section.length));
            bytes.put(section);
        });
        Segment segment = new Segment(
                id,
                PartitionRange.ALL,
                chunk.rows().size(),
                columns,
                raw,
                rollup,
                Map.of(),
                SegmentSource.NONE,
                Instant.now());
        return new Fragment(
                new Fragment.Header(
                        StorageFormat.BLOCK_VERSION, chunk.from(), chunk.to(), chunk.summary(schema), segment, places),
                bytes.flip());
    }

    private Optional<Batch> rollup(Batch events) {
        boolean optional = schema.star().rawRows();
        if (events.size() == 0 || (optional && !indexed)) {
            return Optional.empty();
        }
        try {
            return aggregate(
                            events,
                            schema.keys().stream().map(schema::bind).toList(),
                            schema.measures().stream()
                                    .map(measure -> AggregateSpec.ofValues(measure.map(schema::bind)))
                                    .toList(),
                            optional ? events.size() / LEAST_SAVING : events.size())
                    .map(AggregateStates::serialize);
        } catch (AshlarException e) {
            // A sum overflowed. The events answer instead, and a query that asks for that sum hears of it.
            return Optional.empty();
        }
    }

    /** Empty as soon as there are more than the most groups. */
    private static Optional<Batch> aggregate(Batch rows, List<Expr> keys, List<AggregateSpec> folds, int most) {
        Aggregation groups = new Aggregation(
                keys.stream().map(GroupKey::ofValues).toList(), folds, rows.size(), QueryControl.unlimited());
        for (int from = 0; from < rows.size() && groups.groups() <= most; from += Block.MAX_ROWS) {
            groups.add(rows.slice(from, Math.min(rows.size(), from + Block.MAX_ROWS)));
        }
        return groups.groups() <= most ? Optional.of(groups.finish()) : Optional.empty();
    }

    /** {@code rows} has the values of the expressions, and then the states of the measures. */
    private Cuboid cuboid(@Nullable String name, List<Expr> exprs, List<Measure> measures, Batch rows) {
        int first = columns.size();
        List<Vector> stored = new ArrayList<>(rows.columns());
        for (int column = 0; column < exprs.size(); column++) {
            Expr expr = exprs.get(column);
            Vector values = stored.get(column);
            boolean hasNulls = (!values.isLongs() || values.nulls() != null)
                    && IntStream.range(0, values.size()).anyMatch(values::isNull);
            DictionaryRef dictionary = isWorthCoding(expr) ? dictionary(values) : null;
            if (dictionary == null) {
                columns.add(new StoredColumn.Plain(expr, hasNulls));
            } else {
                columns.add(new StoredColumn.Coded(expr, dictionary, hasNulls));
                stored.set(
                        column,
                        Dictionaries.open(this, new MemoryCache(Long.MAX_VALUE), dictionary)
                                .encode(values));
            }
        }
        measures.forEach(measure -> columns.add(new StoredColumn.State(measure, true)));
        Part part;
        try (PartWriter writer = new PartWriter(this, Fragment.SPACE, "", 0)) {
            writer.add(new Batch(rows.size(), stored));
            part = writer.finish();
        }
        for (int column = 0; column < exprs.size(); column++) {
            if (columns.get(first + column) instanceof StoredColumn.Coded coded) {
                String section = InvertedIndex.name(part, column);
                InvertedIndex.write(stored.get(column), coded.dictionary().size() + 1, BlockIndex.read(this, part))
                        .ifPresent(index -> sections.put(section, index));
            }
        }
        return new Cuboid(name, IntStream.range(first, columns.size()).boxed().toList(), 0, List.of(part));
    }

    private boolean isWorthCoding(Expr expr) {
        SqlType type = expr.type();
        return indexed
                && (type.equals(SqlType.VARCHAR)
                        || ((type.isInteger() || type.equals(SqlType.DATE))
                                && schema.keys().contains(expr)));
    }

    /** Null where the values hardly repeat. */
    private @Nullable DictionaryRef dictionary(Vector values) {
        List<Expr> only = List.of(new Expr.Input(0, values.type()));
        return aggregate(Batch.of(values), only, List.of(), Math.max(ALWAYS_CODED_VALUES, values.size() / 4))
                .map(distinct -> distinct.column(0).toList().stream()
                        .filter(Objects::nonNull)
                        .sorted(Values::compare)
                        .toList())
                .map(sorted -> DictionaryWriter.write(this, Vector.of(values.type(), sorted), Dimension.Encoding.AUTO))
                .orElse(null);
    }

    @Override
    public Optional<byte[]> blob(String name) {
        return Optional.ofNullable(sections.get(name));
    }

    @Override
    public void putBlob(String name, byte[] bytes) {
        sections.put(name, bytes);
    }

    @Override
    public PartSink createPart(String space, String staging, String id) {
        ByteArrayOutputStream blocks = new ByteArrayOutputStream();
        return new PartSink() {
            @Override
            public void add(int[] lastKey, EncodedBlock block) {
                blocks.writeBytes(block.toArray());
            }

            @Override
            public void finish() {
                sections.put(id, blocks.toByteArray());
            }

            @Override
            public void close() {}
        };
    }
}
