package io.ashlar.planner.query;

import io.ashlar.engine.operator.PlanExecutor;
import io.ashlar.engine.plan.Plan;
import io.ashlar.engine.plan.Plans;
import io.ashlar.engine.plan.QueryContext;
import io.ashlar.planner.tables.AccessPolicy;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Exprs;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.schema.expr.Values;
import io.ashlar.schema.star.Cube;
import io.ashlar.schema.star.Dimension;
import io.ashlar.schema.star.Join;
import io.ashlar.schema.star.Source;
import io.ashlar.schema.star.Star;
import io.ashlar.schema.star.Table;
import io.ashlar.schema.star.TableName;
import io.ashlar.storage.control.QueryControl;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A small snowflake, and ways to plan and run SQL on it with no store. */
public final class Sales {
    private static final Table ORDERS = table(
            "orders",
            "day DATE",
            "store_id INTEGER",
            "home_id BIGINT",
            "user VARCHAR",
            "qty INTEGER",
            "price DECIMAL(12,2)",
            "time TIMESTAMP",
            "value DOUBLE");
    private static final Table STORES =
            table("stores", "id INTEGER", "country VARCHAR", "region VARCHAR", "name VARCHAR");
    private static final Table REGIONS = table("regions", "country VARCHAR", "code VARCHAR", "name VARCHAR");
    private static final List<Join> JOINS = List.of(
            join("stores", STORES, "id", column(ORDERS, "orders", "store_id")),
            join("home", STORES, "id", column(ORDERS, "orders", "home_id")),
            new Join(
                    "region",
                    REGIONS.name(),
                    List.of(column(REGIONS, "region", "country"), column(REGIONS, "region", "code")),
                    List.of(column(STORES, "stores", "country"), column(STORES, "stores", "region")),
                    List.of()));

    public static final ModelExpressionTyper MODEL = new ModelExpressionTyper(star(List.of()));
    public static final Star STAR = star(List.of(new Cube(
            "sales_cube",
            List.of(
                    dimension("orders.day", "orders.day"),
                    dimension("stores.name", "stores.name"),
                    dimension("region.name", "region.name"),
                    dimension("bulk", "qty >= 10")),
            List.of(new Cube.NamedAggregate("revenue", MODEL.aggregate("SUM(qty * price)"))),
            List.of(),
            List.of(),
            List.of(),
            new Cube.Budget(0, 1))));
    public static final SqlPlanner PLANNER = new SqlPlanner(List.of(STAR), AccessPolicy.OPEN);

    private Sales() {}

    public static Plan plan(String sql, SqlType... parameters) {
        return PLANNER.plan(sql, "default", Arrays.asList(parameters)).plan();
    }

    /** The reads of stored rows in a plan, one a line. */
    public static String reads(Plan plan) {
        return Plans.walk(plan)
                .flatMap(step -> {
                    if (step instanceof Plan.Select select) {
                        return Stream.of(name(select.rows()) + " select " + select.columns() + where(select.filter()));
                    }
                    return step instanceof Plan.Rollup rollup
                            ? Stream.of(name(rollup.rows()) + " by " + rollup.keys() + " " + rollup.calls()
                                    + where(rollup.filter()))
                            : Stream.empty();
                })
                .collect(Collectors.joining("\n"));
    }

    /** The rows of a query that reads no table, as in {@code 1,a; 2,NULL}. */
    public static String rows(String sql, Expr.Literal... parameters) {
        Plan plan = plan(sql, Stream.of(parameters).map(Expr::type).toArray(SqlType[]::new));
        return rows(plan, parameters);
    }

    public static String rows(Plan plan, Expr.Literal... parameters) {
        QueryContext context =
                new QueryContext(null, null, Stream.of(parameters).map(List::of).toList(), QueryControl.unlimited());
        List<String> rows = new ArrayList<>();
        PlanExecutor.open(plan, context)
                .drain(batch -> IntStream.range(0, batch.size())
                        .forEach(row -> rows.add(batch.columns().stream()
                                .map(column ->
                                        column.isNull(row) ? "NULL" : Values.format(column.get(row), column.type()))
                                .collect(Collectors.joining(",")))));
        return String.join("; ", rows);
    }

    private static String name(Plan.Rows rows) {
        return rows instanceof Plan.LookupRows lookup ? lookup.table().toString() : "facts";
    }

    private static String where(Expr filter) {
        return Exprs.isTrue(filter)
                ? ""
                : " where "
                        + Exprs.conjuncts(filter).stream()
                                .map(Expr::toString)
                                .sorted()
                                .collect(Collectors.joining(" & "));
    }

    private static Star star(List<Cube> cubes) {
        return new Star("sales", List.of(ORDERS, STORES, REGIONS), JOINS, Expr.Literal.TRUE, null, cubes, true, false);
    }

    private static Dimension dimension(String name, String sql) {
        return new Dimension(name, MODEL.scalar(sql), false, Dimension.Encoding.AUTO);
    }

    private static Join join(String alias, Table table, String key, Expr.Column foreignKey) {
        return new Join(alias, table.name(), List.of(column(table, alias, key)), List.of(foreignKey), List.of());
    }

    private static Expr.Column column(Table table, String alias, String name) {
        return table.columns(alias).stream()
                .filter(column -> column.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    private static Table table(String name, String... fields) {
        return new Table(
                new TableName("default", name),
                new Source("path", name, Map.of()),
                Stream.of(fields)
                        .map(field -> field.split(" ", 2))
                        .map(parts -> new Table.Field(parts[0], SqlType.parse(parts[1])))
                        .toList());
    }
}
