package io.ashlar.engine.scan;

import io.ashlar.engine.plan.QueryContext;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Measure;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.schema.expr.Values;
import io.ashlar.schema.star.Cube;
import io.ashlar.schema.star.Dimension;
import io.ashlar.schema.star.Join;
import io.ashlar.schema.star.Star;
import io.ashlar.storage.StoreHandle;
import io.ashlar.storage.aggregate.AggregateSpec;
import io.ashlar.storage.aggregate.AggregateStates;
import io.ashlar.storage.aggregate.Aggregation;
import io.ashlar.storage.aggregate.GroupKey;
import io.ashlar.storage.control.QueryControl;
import io.ashlar.storage.dictionary.DictionaryWriter;
import io.ashlar.storage.metadata.Cuboid;
import io.ashlar.storage.metadata.DictionaryRef;
import io.ashlar.storage.metadata.LookupSnapshot;
import io.ashlar.storage.metadata.ModelState;
import io.ashlar.storage.metadata.ModelVersion;
import io.ashlar.storage.metadata.Part;
import io.ashlar.storage.metadata.PartitionRange;
import io.ashlar.storage.metadata.Project;
import io.ashlar.storage.metadata.Segment;
import io.ashlar.storage.metadata.SegmentSource;
import io.ashlar.storage.metadata.StoredColumn;
import io.ashlar.storage.store.ChecksummedBlobs;
import io.ashlar.storage.store.PartWriter;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Vector;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Writes the shop's rows to a local store, and remembers them so that answers can be checked. */
final class ShopStore implements AutoCloseable {
    private static final List<Expr> RAW_KEY = List.of(Shop.DAY, Shop.STORE, Shop.BUYER);

    final StoreHandle handle;
    private final String staging;
    private final Map<String, LookupSnapshot> lookups = new LinkedHashMap<>();
    private final Map<String, Map<List<Object>, Map<Expr, Object>>> lookupRows = new HashMap<>();
    private final Map<List<Expr>, Map<List<Object>, Long>> distinctIds = new HashMap<>();
    private final List<Segment> segments = new ArrayList<>();
    private final List<Map<Expr, Object>> facts = new ArrayList<>();
    private Star star;
    private Project project;

    ShopStore(Path folder) {
        handle = StoreHandle.openOrCreate(folder.resolve("store").toString());
        staging = folder.resolve("staging").toUri().toString();
        lookup(
                Shop.STORES,
                Shop.rows(Shop.STORES, "1,Oslo,NO,1", "2,Bergen,NO,2", "3,Lyon,FR,1", "4,,FR,", "5,Nice,FR,7"));
        lookup(Shop.REGIONS, Shop.rows(Shop.REGIONS, "FR,1,Rhone", "NO,1,East", "NO,2,", "SE,1,Svea"));
        lookup(Shop.CITIES, Shop.rows(Shop.CITIES, "Bergen,290000", "Lyon,", "Oslo,700000"));
    }

    /** The model that later segments are built for, and that queries see. */
    ShopStore model(Star model) {
        star = model;
        project = null;
        return this;
    }

    /** Replaces a lookup's snapshot, and rebuilds nothing. */
    void lookup(List<Expr.Column> columns, List<Map<Expr, Object>> rows) {
        String alias = columns.get(0).alias();
        List<Expr.Column> keys = Shop.JOINS.stream()
                .filter(join -> join.alias().equals(alias))
                .findFirst()
                .orElseThrow()
                .keys();
        lookupRows.put(alias, rows.stream().collect(Collectors.toMap(row -> valuesOf(keys, row), row -> row)));
        Writer writer = new Writer(rows);
        Cuboid raw = writer.rawRows(List.copyOf(columns), keys.size(), List.of());
        Map<String, String> fingerprints = new HashMap<>();
        for (Expr.Column column : columns) {
            fingerprints.put(column.name(), Naive.values(column, rows).toString());
        }
        lookups.put(
                alias,
                new LookupSnapshot(Shop.name(alias), writer.segment(PartitionRange.ALL, raw, List.of()), fingerprints));
        project = null;
    }

    ShopStore segment(int fromDay, int toDay, String... rows) {
        return segment(fromDay, toDay, Shop.rows(Shop.ORDERS, rows));
    }

    ShopStore segment(int fromDay, int toDay, List<Map<Expr, Object>> rows) {
        facts.addAll(rows);
        Writer writer = new Writer(joined(rows));
        Cuboid raw = star.rawRows()
                ? writer.rawRows(RAW_KEY, RAW_KEY.size(), Shop.ORDERS.subList(RAW_KEY.size(), Shop.ORDERS.size()))
                : null;
        List<Cuboid> cuboids = new ArrayList<>();
        for (Cube cube : star.cubes()) {
            cube.cuboids().forEach(dimensions -> cuboids.add(writer.cuboid(cube, dimensions)));
        }
        PartitionRange range = new PartitionRange(
                Shop.day(fromDay).atStartOfDay(), Shop.day(toDay).atStartOfDay(), true, false);
        segments.add(writer.segment(range, raw, cuboids));
        project = null;
        return this;
    }

    QueryContext context(List<List<Expr.Literal>> parameters, QueryControl control) {
        if (project == null) {
            ModelState model = new ModelState(new ModelVersion("", "", star), null, List.copyOf(segments), List.of());
            project = new Project(Project.DEFAULT, 1, List.of(model), List.copyOf(lookups.values()));
        }
        return new QueryContext(handle, project, parameters, control);
    }

    QueryContext context(Object... parameters) {
        return context(
                Stream.of(parameters).map(value -> List.of(Shop.literal(value))).toList(), QueryControl.unlimited());
    }

    /** Every fact, with the lookups as they are now. */
    List<Map<Expr, Object>> flatTable() {
        return joined(facts);
    }

    private List<Map<Expr, Object>> joined(List<Map<Expr, Object>> rows) {
        List<Map<Expr, Object>> flat = new ArrayList<>();
        for (Map<Expr, Object> fact : rows) {
            Map<Expr, Object> row = new HashMap<>(fact);
            for (Join join : Shop.JOINS) {
                Map<Expr, Object> match = lookupRows.get(join.alias()).get(valuesOf(join.foreignKeys(), row));
                row.put(new Expr.Matched(join.alias()), match != null);
                row.putAll(match == null ? Map.of() : match);
            }
            flat.add(row);
        }
        return flat;
    }

    private static List<Object> valuesOf(List<Expr.Column> columns, Map<Expr, Object> row) {
        return columns.stream().map(row::get).toList();
    }

    @Override
    public void close() {
        handle.close();
    }

    /** Writes the cuboids of one segment. */
    private final class Writer {
        private final List<Map<Expr, Object>> rows;
        private final List<StoredColumn> columns = new ArrayList<>();

        Writer(List<Map<Expr, Object>> rows) {
            this.rows = rows;
        }

        Segment segment(PartitionRange range, Cuboid raw, List<Cuboid> cuboids) {
            Map<String, Map<String, String>> fingerprints = new HashMap<>();
            lookups.forEach((alias, lookup) -> fingerprints.put(alias, lookup.fingerprints()));
            return new Segment(
                    UUID.randomUUID().toString(),
                    range,
                    rows.size(),
                    columns,
                    raw,
                    cuboids,
                    fingerprints,
                    SegmentSource.NONE,
                    Instant.EPOCH);
        }

        Cuboid rawRows(List<Expr> coded, int keyWidth, List<Expr.Column> plain) {
            List<Integer> positions = new ArrayList<>();
            List<Vector> vectors = new ArrayList<>();
            coded.forEach(expr -> vectors.add(codes(expr, positions)));
            for (Expr expr : plain) {
                positions.add(position(new StoredColumn.Plain(expr, hasNulls(expr))));
                vectors.add(Naive.values(expr, rows));
            }
            return write(null, positions, keyWidth, new Batch(rows.size(), vectors));
        }

        Cuboid cuboid(Cube cube, List<Expr> dimensions) {
            List<Expr> key = new ArrayList<>(dimensions);
            Shop.JOINS.forEach(join -> key.add(new Expr.Matched(join.alias())));
            List<Integer> positions = new ArrayList<>();
            List<Vector> inputs = new ArrayList<>();
            Function<Vector, Expr> input = vector -> {
                inputs.add(vector);
                return new Expr.Input(inputs.size() - 1, vector.type());
            };
            List<GroupKey> keys = key.stream()
                    .map(expr -> GroupKey.ofValues(input.apply(codes(expr, positions))))
                    .toList();
            List<AggregateSpec> folds = new ArrayList<>();
            for (Measure measure : withCounts(cube.measures())) {
                positions.add(position(
                        new StoredColumn.State(measure, measure.args().stream().anyMatch(this::hasNulls))));
                Measure read = measure.map(expr -> input.apply(Naive.values(expr, rows)));
                folds.add(
                        measure.kind() == Measure.Kind.DISTINCT
                                ? new AggregateSpec(
                                        new Measure(
                                                measure.kind(),
                                                List.of(input.apply(ids(measure.args()))),
                                                read.filter()),
                                        AggregateSpec.Mode.IDS,
                                        null)
                                : AggregateSpec.ofValues(read));
            }
            Aggregation aggregation = new Aggregation(keys, folds, rows.size(), QueryControl.unlimited());
            aggregation.add(new Batch(rows.size(), inputs));
            return write(cube.name(), positions, key.size(), AggregateStates.serialize(aggregation.finish()));
        }

        private Set<Measure> withCounts(List<Measure> measures) {
            Set<Measure> all = new LinkedHashSet<>(measures);
            for (Measure measure : measures) {
                if (measure.kind() == Measure.Kind.SUM
                        && hasNulls(measure.args().get(0))) {
                    all.add(new Measure(Measure.Kind.COUNT, measure.args(), measure.filter()));
                }
            }
            return all;
        }

        private Vector ids(List<Expr> args) {
            Map<List<Object>, Long> ids = distinctIds.computeIfAbsent(args, unused -> new HashMap<>());
            return Vector.of(
                    SqlType.INTEGER,
                    Naive.tuples(args, rows).stream()
                            .map(tuple -> tuple.contains(null)
                                    ? null
                                    : ids.computeIfAbsent(tuple, unused -> (long) ids.size()))
                            .toList());
        }

        private Vector codes(Expr expr, List<Integer> positions) {
            Vector values = Naive.values(expr, rows);
            List<Object> sorted = values.toList().stream()
                    .filter(Objects::nonNull)
                    .distinct()
                    .sorted(Values::compare)
                    .toList();
            DictionaryRef dictionary =
                    DictionaryWriter.write(handle.store(), Vector.of(expr.type(), sorted), Dimension.Encoding.AUTO);
            positions.add(position(new StoredColumn.Coded(expr, dictionary, hasNulls(expr))));
            return handle.dictionary(dictionary).encode(values);
        }

        private boolean hasNulls(Expr expr) {
            return Naive.values(expr, rows).toList().contains(null);
        }

        private int position(StoredColumn column) {
            if (!columns.contains(column)) {
                columns.add(column);
            }
            return columns.indexOf(column);
        }

        private Cuboid write(String cube, List<Integer> positions, int keyWidth, Batch batch) {
            if (rows.isEmpty()) {
                return new Cuboid(cube, positions, keyWidth, List.of());
            }
            List<Vector> key = batch.columns().subList(0, keyWidth);
            Comparator<Integer> byKey = Comparator.comparing(
                    row -> key.stream().mapToLong(codes -> codes.longs()[row]).toArray(), Arrays::compare);
            int[] order = IntStream.range(0, batch.size())
                    .boxed()
                    .sorted(byKey)
                    .mapToInt(Integer::intValue)
                    .toArray();
            String space = ChecksummedBlobs.space(Project.DEFAULT, "shop");
            try (PartWriter writer = new PartWriter(handle.store(), space, staging, keyWidth)) {
                writer.add(batch.take(order, order.length));
                List<Part> parts = List.of(writer.finish());
                handle.store().load(space, staging, parts);
                return new Cuboid(cube, positions, keyWidth, parts);
            }
        }
    }
}
