package io.ashlar.builder.pipeline;

import io.ashlar.schema.expr.AggregateCall;
import io.ashlar.schema.expr.AggregateCall.Kind;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Exprs;
import io.ashlar.schema.expr.Op;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.schema.expr.Values;
import io.ashlar.schema.star.Cube;
import io.ashlar.schema.star.Dimension;
import io.ashlar.schema.star.Join;
import io.ashlar.schema.star.Partitioning;
import io.ashlar.schema.star.Source;
import io.ashlar.schema.star.Star;
import io.ashlar.schema.star.Table;
import io.ashlar.schema.star.TableName;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A small snowflake with NULLs, orphans and a table joined twice, as CSV files and as a flat table worked out by hand. */
final class SnowflakeFiles {
    static final Expr.Column DAY = fact("day", SqlType.DATE);
    static final Expr.Column STORE = fact("store", SqlType.BIGINT);
    static final Expr.Column DEPOT = fact("depot", SqlType.INTEGER);
    static final Expr.Column BUYER = fact("buyer", SqlType.VARCHAR);
    static final Expr.Column QTY = fact("qty", SqlType.INTEGER);
    static final Expr.Column PRICE = fact("price", SqlType.decimal(12, 2));
    static final Expr.Column NOTE = fact("note", SqlType.VARCHAR);
    static final Expr.Column CITY_THEN = fact("city_then", SqlType.VARCHAR);
    static final Expr.Column CITY = new Expr.Column("stores", "city", SqlType.VARCHAR);
    static final Expr.Column COUNTRY = new Expr.Column("stores", "country", SqlType.VARCHAR);
    static final Expr.Column ZONE = new Expr.Column("stores", "zone", SqlType.INTEGER);
    static final Expr.Column DEPOT_CITY = new Expr.Column("depots", "city", SqlType.VARCHAR);
    static final Expr.Column REGION = new Expr.Column("regions", "name", SqlType.VARCHAR);
    static final Expr BULK = Exprs.predicate(Op.GREATER_OR_EQUAL, QTY, integer(5));
    static final Expr SOME = Exprs.predicate(Op.NOT_EQUAL, QTY, integer(0));
    static final Expr REVENUE = new Expr.Call(Op.MULTIPLY, List.of(QTY, PRICE), SqlType.decimal(22, 2));
    static final Expr SHARE = new Expr.Call(Op.DIVIDE, List.of(integer(100), QTY), SqlType.INTEGER);
    static final Expr KEPT = Exprs.predicate(Op.NOT, Exprs.predicate(Op.NOT_DISTINCT, QTY, integer(9)));
    static final LocalDate FIRST_DAY = LocalDate.of(2024, 1, 1);

    static final List<Expr> DIMENSIONS = List.of(DAY, COUNTRY, CITY, REGION, DEPOT_CITY, BULK, BUYER, CITY_THEN);
    static final List<AggregateCall> AGGREGATES = List.of(
            call(Kind.SUM, false, Expr.Literal.TRUE, REVENUE),
            call(Kind.SUM, false, SOME, SHARE),
            call(Kind.SUM, false, Expr.Literal.TRUE, ZONE),
            call(Kind.COUNT, false, BULK),
            call(Kind.MIN, false, Expr.Literal.TRUE, BUYER),
            call(Kind.MAX, false, Expr.Literal.TRUE, PRICE),
            call(Kind.COUNT, true, Expr.Literal.TRUE, BUYER),
            call(Kind.COUNT, true, BULK, BUYER),
            call(Kind.COUNT, true, Expr.Literal.TRUE, STORE, QTY),
            call(Kind.APPROX_COUNT_DISTINCT, false, Expr.Literal.TRUE, QTY));
    static final List<List<Expr>> CUBOIDS = List.of(
            DIMENSIONS,
            List.of(CITY, DAY, BULK, REGION),
            List.of(REGION, DAY),
            List.of(DAY, REGION),
            List.of(BUYER, DEPOT_CITY),
            List.of(REGION),
            List.of());

    /** id, city, country, zone. */
    final List<List<Object>> stores = new ArrayList<>();
    /** country, zone, name. */
    final List<List<Object>> regions = new ArrayList<>();

    final List<List<Object>> orders = new ArrayList<>();
    private final Path folder;

    SnowflakeFiles(Path folder, int rows) {
        this.folder = folder;
        Random random = new Random(rows);
        for (long id = 0; id < 40; id++) {
            stores.add(Arrays.asList(
                    id * 3, id % 11 == 0 ? null : "city" + id % 13, "c" + id % 3, id % 7 == 0 ? null : id % 4));
        }
        stores.add(Arrays.asList(null, "nowhere", "c0", 1L));
        stores.add(Arrays.asList(null, "limbo", "c1", 1L));
        for (long region = 0; region < 9; region++) {
            regions.add(Arrays.asList(
                    "c" + region % 3, region / 3, List.of("ｚ", "😀", "a").get((int) region % 3) + region % 2));
        }
        for (int row = 0; row < rows; row++) {
            orders.add(Arrays.asList(
                    orNull(random, FIRST_DAY.toEpochDay() + random.nextInt(30)),
                    orNull(random, 3L * random.nextInt(44)),
                    3L * random.nextInt(5),
                    orNull(random, "b" + random.nextInt(10 + row / 40)),
                    orNull(random, (long) random.nextInt(10)),
                    BigDecimal.valueOf(random.nextInt(20_000) - 500, 2),
                    "note " + row));
        }
    }

    Star star() {
        return star(true, cube("all", DIMENSIONS, AGGREGATES, CUBOIDS));
    }

    /** Writes the files as the lists now stand. */
    Star star(boolean rawRows, Cube... cubes) {
        Table storeTable = table(
                folder, "stores", List.of(new Expr.Column("", "id", SqlType.INTEGER), CITY, COUNTRY, ZONE), stores);
        Table regionTable = table(folder, "regions", List.of(COUNTRY, ZONE, REGION), regions);
        List<Expr.Column> regionKey = regionTable.columns("regions").subList(0, 2);
        return new Star(
                "sales",
                List.of(
                        table(folder, "orders", List.of(DAY, STORE, DEPOT, BUYER, QTY, PRICE, NOTE), orders),
                        storeTable,
                        regionTable),
                List.of(
                        new Join(
                                "stores",
                                storeTable.name(),
                                storeTable.columns("stores").subList(0, 1),
                                List.of(STORE),
                                List.of(new Join.Frozen(CITY_THEN, CITY))),
                        new Join(
                                "depots",
                                storeTable.name(),
                                storeTable.columns("depots").subList(0, 1),
                                List.of(DEPOT),
                                List.of()),
                        new Join("regions", regionTable.name(), regionKey, List.of(COUNTRY, ZONE), List.of())),
                KEPT,
                new Partitioning(DAY, null),
                List.of(cubes),
                rawRows,
                false);
    }

    /** A map for each fact, from every expression that the tests use to its value. */
    List<Map<Expr, Object>> flat() {
        List<Map<Expr, Object>> flat = new ArrayList<>();
        for (List<Object> order : orders) {
            Map<Expr, Object> row = new HashMap<>();
            List.of(DAY, STORE, DEPOT, BUYER, QTY, PRICE, NOTE)
                    .forEach(column -> row.put(column, order.get(row.size())));
            List<Object> store = join(row, "stores", stores, order.subList(1, 2));
            row.put(CITY, store.get(1));
            row.put(CITY_THEN, store.get(1));
            row.put(COUNTRY, store.get(2));
            row.put(ZONE, store.get(3));
            row.put(DEPOT_CITY, join(row, "depots", stores, order.subList(2, 3)).get(1));
            row.put(REGION, join(row, "regions", regions, store.subList(2, 4)).get(2));
            row.put(Expr.Literal.TRUE, true);
            if (row.get(QTY) instanceof Long qty) {
                row.put(BULK, qty >= 5);
                row.put(SOME, qty != 0);
                row.put(SHARE, qty == 0 ? null : 100 / qty);
                row.put(REVENUE, ((BigDecimal) row.get(PRICE)).multiply(BigDecimal.valueOf(qty)));
            }
            if (!Objects.equals(row.get(QTY), 9L)) {
                flat.add(row);
            }
        }
        return flat;
    }

    /** A cube with just these cuboids. */
    static Cube cube(String name, List<Expr> dimensions, List<AggregateCall> aggregates, List<List<Expr>> cuboids) {
        return new Cube(
                name,
                dimensions.stream()
                        .map(expr -> new Dimension(expr.toString(), expr, false, Dimension.Encoding.AUTO))
                        .toList(),
                aggregates.stream()
                        .map(call -> new Cube.NamedAggregate(call.toString(), call))
                        .toList(),
                List.of(),
                cuboids,
                List.of(),
                new Cube.Budget(0, 0));
    }

    static AggregateCall call(Kind kind, boolean distinct, Expr filter, Expr... args) {
        SqlType type = switch (kind) {
            case SUM -> args[0].type().sumType();
            case MIN, MAX -> args[0].type();
            default -> SqlType.BIGINT;
        };
        return new AggregateCall(kind, List.of(args), distinct, filter, type);
    }

    static Table table(Path folder, String name, List<Expr.Column> columns, List<List<Object>> rows) {
        List<String> lines = new ArrayList<>();
        lines.add(columns.stream().map(Expr.Column::name).collect(Collectors.joining(",")));
        for (List<Object> row : rows) {
            lines.add(IntStream.range(0, row.size())
                    .mapToObj(i -> row.get(i) == null
                            ? ""
                            : Values.format(row.get(i), columns.get(i).type()))
                    .collect(Collectors.joining(",")));
        }
        Path file = folder.resolve(name + ".csv");
        try {
            Files.write(file, lines);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return new Table(
                new TableName(TableName.DEFAULT_SCHEMA, name),
                new Source("path", file.toString(), Map.of()),
                columns.stream()
                        .map(column -> new Table.Field(column.name(), column.type()))
                        .toList());
    }

    static Expr.Column fact(String name, SqlType type) {
        return new Expr.Column("orders", name, type);
    }

    static Expr integer(long value) {
        return new Expr.Literal(value, SqlType.INTEGER);
    }

    private static List<Object> join(Map<Expr, Object> row, String alias, List<List<Object>> lookup, List<Object> key) {
        Optional<List<Object>> found = lookup.stream()
                .filter(candidate ->
                        !key.contains(null) && candidate.subList(0, key.size()).equals(key))
                .findFirst();
        row.put(new Expr.Matched(alias), found.isPresent());
        return found.orElse(Collections.nCopies(4, null));
    }

    private static Object orNull(Random random, Object value) {
        return random.nextInt(15) == 0 ? null : value;
    }
}
