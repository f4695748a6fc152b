package io.ashlar.planner.tables;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.Multimap;
import io.ashlar.engine.plan.Plan;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Exprs;
import io.ashlar.schema.star.Join;
import io.ashlar.schema.star.Source;
import io.ashlar.schema.star.Star;
import io.ashlar.schema.star.Table;
import io.ashlar.schema.star.TableName;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.jdbc.CalciteSchema;
import org.apache.calcite.schema.impl.AbstractSchema;

/** The tables of some models, as one user sees them. */
public final class SqlTables {
    private final AccessPolicy policy;
    private final boolean showsFormerNames;

    /** By a table's origin, all the names of each column that was renamed. */
    private final Multimap<List<String>, List<String>> renamed = HashMultimap.create();

    private final Map<TableName, SqlTable> tables = new LinkedHashMap<>();
    private final Multimap<TableName, List<String>> origins = HashMultimap.create();
    private final CalciteSchema root = CalciteSchema.createRootSchema(false, false);

    public SqlTables(List<Star> stars, AccessPolicy policy) {
        this(stars, policy, false);
    }

    /** What row filters are written against: every column, under each name that it has had. */
    public static SqlTables forRowFilters(List<Star> stars) {
        return new SqlTables(stars, AccessPolicy.OPEN, true);
    }

    private SqlTables(List<Star> stars, AccessPolicy policy, boolean showsFormerNames) {
        this.policy = policy;
        this.showsFormerNames = showsFormerNames;
        stars.stream().flatMap(star -> star.tables().stream()).forEach(table -> {
            origins.put(table.name(), origin(table.source()));
            table.formerNames().keySet().forEach(column -> renamed.put(origin(table.source()), table.names(column)));
        });
        root.add(TableName.DEFAULT_SCHEMA, new AbstractSchema());
        for (Star star : stars) {
            addStored(
                    star.fact().name(),
                    new Plan.Facts(star.name()),
                    star.factColumns().stream()
                            .filter(column -> shows(star, column))
                            .toList());
        }
        for (Star star : stars) {
            for (Join join : star.joins()) {
                TableName name = join.table();
                List<Expr.Column> columns = star.table(name).columns(name.name()).stream()
                        .filter(column -> shows(name, column.name()))
                        .toList();
                addStored(name, new Plan.LookupRows(name), columns);
            }
        }
        for (Star star : stars) {
            if (shows(star.fact().name())) {
                star.cubes().forEach(cube -> add(new CubeTable(star, cube, expr -> shows(star, expr)).table()));
            }
        }
        new SystemTables(stars.stream().filter(this::showsWhole).map(Star::name).collect(Collectors.toSet()))
                .tables()
                .forEach(this::add);
    }

    public CalciteSchema root() {
        return root;
    }

    public Collection<SqlTable> all() {
        return tables.values();
    }

    /** The policy's row filter for a table. */
    public Optional<String> rowFilter(TableName table) {
        return policy.rowFilters().entrySet().stream()
                .filter(entry -> covers(entry.getKey(), table))
                .map(entry -> "(" + entry.getValue() + "\n)")
                .reduce((left, right) -> left + " AND " + right);
    }

    private void addStored(TableName name, Plan.Rows rows, List<Expr.Column> columns) {
        if (shows(name)) {
            Map<String, Expr.Column> named = new LinkedHashMap<>();
            columns.forEach(column -> named.put(column.name(), column));
            for (Expr.Column column : showsFormerNames ? columns : List.<Expr.Column>of()) {
                names(name, column.name())
                        .filter(other -> named.keySet().stream().noneMatch(other::equalsIgnoreCase))
                        .toList()
                        .forEach(other -> named.put(other, column));
            }
            List<Table.Field> fields = named.entrySet().stream()
                    .map(column ->
                            new Table.Field(column.getKey(), column.getValue().type()))
                    .toList();
            add(new SqlTable(
                    new VisibleTable(name, VisibleTable.Kind.TABLE, fields),
                    filters -> new Plan.Select(rows, filters.of(name, name.name()), List.copyOf(named.values()))));
        }
    }

    private void add(SqlTable table) {
        TableName name = table.description().name();
        if (!table.description().fields().isEmpty() && shows(name) && tables.putIfAbsent(name, table) == null) {
            table.addTo(root);
        }
    }

    /** Whether the policy leaves a model alone, so that its sizes and dimensions give nothing away. */
    private boolean showsWhole(Star star) {
        return star.cubes().stream().allMatch(cube -> shows(new TableName(TableName.DEFAULT_SCHEMA, cube.name())))
                && star.tables().stream()
                        .allMatch(table -> rowFilter(table.name()).isEmpty()
                                && table.fields().stream().allMatch(field -> shows(table.name(), field.name())));
    }

    /** A frozen column is hidden with the lookup column that it copies, or with any of that lookup's rows. */
    private boolean shows(Star star, Expr expr) {
        return !Exprs.contains(
                expr,
                part -> part instanceof Expr.Column column
                        && (!shows(
                                        star.join(column.alias())
                                                .map(Join::table)
                                                .orElse(star.fact().name()),
                                        column.name())
                                || star.joins().stream()
                                        .flatMap(join -> join.frozen().stream())
                                        .anyMatch(frozen -> frozen.column().equals(column)
                                                && (!shows(star, frozen.from())
                                                        || isFiltered(
                                                                star,
                                                                frozen.from().alias())))));
    }

    private boolean shows(TableName table) {
        return policy.hiddenTables().stream().noneMatch(hidden -> covers(hidden, table));
    }

    private boolean shows(TableName table, String column) {
        return shows(table) && !hides(table, column) && isKnown(table, column);
    }

    private boolean isKnown(TableName table, String column) {
        return policy.knownColumns().entrySet().stream()
                .filter(entry -> covers(entry.getKey(), table))
                .allMatch(entry -> names(table, column)
                        .anyMatch(name -> entry.getValue().contains(name.toLowerCase(Locale.ROOT))));
    }

    /** Whether the policy hides a column by any of its names. */
    public boolean hides(TableName table, String column) {
        return policy.hiddenColumns().entrySet().stream()
                .filter(entry -> covers(entry.getKey(), table))
                .flatMap(entry -> entry.getValue().stream())
                .anyMatch(hidden -> names(table, column).anyMatch(hidden::equalsIgnoreCase));
    }

    /** Its own, and those that it has or had in any table that is read from the same place. */
    private Stream<String> names(TableName table, String column) {
        return Stream.concat(
                        Stream.of(column),
                        origins.get(table).stream()
                                .flatMap(origin -> renamed.get(origin).stream())
                                .filter(names -> names.stream().anyMatch(column::equalsIgnoreCase))
                                .flatMap(List::stream))
                .distinct();
    }

    /**
     * A rule on a table holds for every table that is read from the same place, such as a cloned model's. Once its own
     * table is gone it holds for that name in any schema, or dropping the original would expose the clone.
     */
    public boolean covers(TableName ruled, TableName table) {
        if (same(ruled, table)) {
            return true;
        }
        List<TableName> named =
                origins.keySet().stream().filter(name -> same(name, ruled)).toList();
        return named.isEmpty()
                ? origins.containsKey(table) && ruled.name().equalsIgnoreCase(table.name())
                : named.stream().anyMatch(name -> !Collections.disjoint(origins.get(name), origins.get(table)));
    }

    private static List<String> origin(Source source) {
        return List.of(source.kind(), source.location(), source.options().getOrDefault("table", ""));
    }

    /** Whether a row filter hides rows of a joined table, or of one on the way to it. */
    private boolean isFiltered(Star star, String alias) {
        return star.join(alias).stream()
                .anyMatch(join -> rowFilter(join.table()).isPresent()
                        || join.foreignKeys().stream().anyMatch(key -> isFiltered(star, key.alias())));
    }

    public static boolean same(TableName left, TableName right) {
        return left.schema().equalsIgnoreCase(right.schema()) && left.name().equalsIgnoreCase(right.name());
    }
}
