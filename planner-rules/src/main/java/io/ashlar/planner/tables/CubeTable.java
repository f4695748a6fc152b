package io.ashlar.planner.tables;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import io.ashlar.engine.plan.Plan;
import io.ashlar.engine.plan.Plans;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Exprs;
import io.ashlar.schema.star.Cube;
import io.ashlar.schema.star.Dimension;
import io.ashlar.schema.star.Star;
import io.ashlar.schema.star.Table;
import io.ashlar.schema.star.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * A cube as one table: a row for each fact, with the cube's dimensions and the inputs of its measures as columns.
 *
 * @param visible which expressions the user may read
 */
record CubeTable(Star star, Cube cube, Predicate<Expr> visible) {
    private record Named(Expr expr, String name) {}

    SqlTable table() {
        List<Named> wanted = wanted();
        List<Expr> columns = new ArrayList<>();
        List<Table.Field> fields = new ArrayList<>();
        for (Named one : wanted) {
            boolean repeated = wanted.stream()
                            .filter(other -> other.name().equalsIgnoreCase(one.name()))
                            .count()
                    > 1;
            if (visible.test(one.expr())) {
                columns.add(one.expr());
                fields.add(new Table.Field(
                        repeated && one.expr() instanceof Expr.Column column ? qualified(column) : one.name(),
                        one.expr().type()));
            }
        }
        return new SqlTable(
                describe(columns, fields),
                filters -> new Plan.Select(
                        new Plan.Facts(star.name()),
                        filters.of(star.fact().name(), star.factAlias()),
                        columns.stream().map(column -> mask(column, filters)).toList()));
    }

    /** A measure's input keeps its own name even where a dimension holds it under another. */
    private List<Named> wanted() {
        Set<Named> wanted = new LinkedHashSet<>();
        for (Dimension dimension : cube.dimensions()) {
            wanted.add(new Named(
                    dimension.expr(),
                    dimension.expr() instanceof Expr.Column column
                                    && dimension.name().equalsIgnoreCase(column.toString())
                            ? column.name()
                            : dimension.name()));
        }
        for (Expr input : Plans.exprs(List.of(), Lists.transform(cube.aggregates(), Cube.NamedAggregate::call))) {
            for (Expr reference : Exprs.references(input)) {
                if (reference instanceof Expr.Column column
                        && wanted.stream()
                                .noneMatch(known -> known.expr().equals(column)
                                        && Stream.of(column.name(), qualified(column))
                                                .anyMatch(known.name()::equalsIgnoreCase))) {
                    wanted.add(new Named(column, column.name()));
                }
            }
        }
        return List.copyOf(wanted);
    }

    private static String qualified(Expr.Column column) {
        return column.alias() + "_" + column.name();
    }

    private VisibleTable describe(List<Expr> columns, List<Table.Field> fields) {
        Map<Expr, String> names = new HashMap<>();
        Streams.forEachPair(
                columns.stream(), fields.stream(), (column, field) -> names.putIfAbsent(column, field.name()));
        UnaryOperator<Expr> flat = expr -> Exprs.replace(
                expr,
                part -> names.containsKey(part)
                        ? new Expr.Column(quoted(cube.name()), quoted(names.get(part)), part.type())
                        : null);
        return new VisibleTable(
                new TableName(TableName.DEFAULT_SCHEMA, cube.name()),
                VisibleTable.Kind.CUBE,
                fields,
                cube.dimensions().stream()
                        .flatMap(dimension -> Stream.ofNullable(names.get(dimension.expr())))
                        .distinct()
                        .toList(),
                cube.aggregates().stream()
                        .filter(measure -> Plans.exprs(List.of(), List.of(measure.call())).stream()
                                .allMatch(visible))
                        .map(measure -> new VisibleTable.TableMeasure(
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
