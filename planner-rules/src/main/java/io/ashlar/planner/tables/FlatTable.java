package io.ashlar.planner.tables;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import io.ashlar.planner.SqlPlanner;
import io.ashlar.planner.plan.Plan;
import io.ashlar.planner.remainder.Plans;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Exprs;
import io.ashlar.schema.star.Cube;
import io.ashlar.schema.star.Star;
import io.ashlar.schema.star.Table;
import io.ashlar.schema.star.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * A cube as one table: a row for each fact, with the cube's dimensions and the inputs of its measures as columns.
 *
 * @param visible which expressions the user may read
 */
record FlatTable(Star star, Cube cube, Predicate<Expr> visible) {
    SqlTable table() {
        Map<Expr, String> wanted = new LinkedHashMap<>();
        cube.dimensions().forEach(dimension -> wanted.putIfAbsent(dimension.expr(), dimension.name()));
        Plans.exprs(List.of(), Lists.transform(cube.aggregates(), Cube.NamedAggregate::call)).stream()
                .flatMap(expr -> Exprs.references(expr).stream())
                .forEach(column -> wanted.putIfAbsent(column, column.toString()));
        wanted.replaceAll((expr, name) ->
                expr instanceof Expr.Column column && name.equalsIgnoreCase(column.toString()) ? column.name() : name);
        List<Expr> columns = wanted.keySet().stream().filter(visible).toList();
        List<Table.Field> fields = new ArrayList<>();
        wanted.forEach((expr, name) -> {
            boolean repeated =
                    wanted.values().stream().filter(name::equalsIgnoreCase).count() > 1;
            if (visible.test(expr)) {
                fields.add(new Table.Field(
                        repeated && expr instanceof Expr.Column column ? column.alias() + "_" + column.name() : name,
                        expr.type()));
            }
        });
        return new SqlTable(
                describe(columns, fields),
                filters -> new Plan.Select(
                        new Plan.Facts(star.name()),
                        filters.of(star.fact().name(), star.factAlias()),
                        columns.stream().map(column -> mask(column, filters)).toList()));
    }

    private SqlPlanner.VisibleTable describe(List<Expr> columns, List<Table.Field> fields) {
        Map<Expr, String> names = new HashMap<>();
        Streams.forEachPair(columns.stream(), fields.stream(), (column, field) -> names.put(column, field.name()));
        UnaryOperator<Expr> flat = expr -> Exprs.replace(
                expr,
                part -> names.containsKey(part)
                        ? new Expr.Column(quoted(cube.name()), quoted(names.get(part)), part.type())
                        : null);
        return new SqlPlanner.VisibleTable(
                new TableName(TableName.DEFAULT_SCHEMA, cube.name()),
                SqlPlanner.Kind.CUBE,
                fields,
                cube.dimensions().stream()
                        .flatMap(dimension -> Stream.ofNullable(names.get(dimension.expr())))
                        .distinct()
                        .toList(),
                cube.aggregates().stream()
                        .filter(measure -> Plans.exprs(List.of(), List.of(measure.call())).stream()
                                .allMatch(visible))
                        .map(measure -> new SqlPlanner.TableMeasure(
                                measure.name(), measure.call().map(flat).toString()))
                        .toList());
    }

    private static String quoted(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    /** A lookup row that the user may not read joins as a missing one would. */
    private Expr mask(Expr expr, SqlTable.RowFilters filters) {
        return Exprs.replace(expr, part -> {
            Expr readable = part instanceof Expr.Column column ? readable(column.alias(), filters) : Expr.Literal.TRUE;
            return Exprs.isTrue(readable) ? null : Exprs.when(readable, part);
        });
    }

    private Expr readable(String alias, SqlTable.RowFilters filters) {
        List<Expr> terms = new ArrayList<>();
        star.join(alias).ifPresent(join -> {
            terms.add(filters.of(join.table(), alias));
            join.foreignKeys().stream()
                    .map(Expr.Column::alias)
                    .distinct()
                    .forEach(parent -> terms.add(readable(parent, filters)));
        });
        return Exprs.and(terms);
    }
}
