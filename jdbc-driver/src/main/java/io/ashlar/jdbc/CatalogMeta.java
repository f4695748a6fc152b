package io.ashlar.jdbc;

import io.ashlar.planner.SqlPlanner;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.schema.star.Join;
import io.ashlar.schema.star.Table;
import io.ashlar.schema.star.TableName;
import io.ashlar.storage.catalog.ModelState;
import java.sql.DatabaseMetaData;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.runtime.SqlFunctions;
import org.jspecify.annotations.Nullable;

/** Lists tables, columns, keys and types. A model's joins are shown as foreign keys. */
final class CatalogMeta extends ListingMeta {
    private static final String TABLE = "TABLE";
    private static final String VIEW = "VIEW";
    private static final String SYSTEM_TABLE = "SYSTEM TABLE";

    private record Link(TableName child, Join join) {}

    private final AshlarConnection owner;

    CatalogMeta(AshlarConnection connection) {
        super(connection);
        owner = connection;
    }

    @Override
    public void commit(ConnectionHandle handle) {
        owner.session().unpin();
    }

    @Override
    public void rollback(ConnectionHandle handle) {
        commit(handle);
    }

    @Override
    public MetaResultSet getTableTypes(ConnectionHandle handle) {
        return listing(MetaTableType.class, Stream.of(SYSTEM_TABLE, TABLE, VIEW).map(MetaTableType::new));
    }

    @Override
    public MetaResultSet getSchemas(ConnectionHandle handle, @Nullable String catalog, Pat schema) {
        return listing(
                MetaSchema.class,
                Stream.concat(
                                Stream.of(TableName.DEFAULT_SCHEMA),
                                owner.session().tables().stream()
                                        .map(table -> table.name().schema()))
                        .distinct()
                        .sorted()
                        .filter(matcher(schema))
                        .map(name -> new MetaSchema(null, name)));
    }

    @Override
    public MetaResultSet getTables(
            ConnectionHandle handle, @Nullable String catalog, Pat schema, Pat name, @Nullable List<String> types) {
        return listing(
                MetaTable.class,
                tables(schema, name)
                        .filter(table -> types == null || types.contains(typeOf(table)))
                        .sorted(Comparator.comparing(CatalogMeta::typeOf))
                        .map(table -> new MetaTable(
                                null, table.name().schema(), table.name().name(), typeOf(table))));
    }

    @Override
    public MetaResultSet getColumns(
            ConnectionHandle handle, @Nullable String catalog, Pat schema, Pat name, Pat column) {
        Predicate<String> wanted = matcher(column);
        return listing(
                MetaColumn.class,
                tables(schema, name)
                        .flatMap(table ->
                                IntStream.range(0, table.fields().size()).mapToObj(position -> column(table, position)))
                        .filter(found -> wanted.test(found.columnName)));
    }

    @Override
    public MetaResultSet getPrimaryKeys(
            ConnectionHandle handle, @Nullable String catalog, @Nullable String schema, @Nullable String table) {
        Map<TableName, Join> firstJoins = new LinkedHashMap<>();
        links().filter(link -> is(link.join().table(), schema, table))
                .forEach(link -> firstJoins.putIfAbsent(link.join().table(), link.join()));
        return listing(
                MetaPrimaryKey.class,
                firstJoins.values().stream()
                        .flatMap(join -> IntStream.range(0, join.keys().size())
                                .mapToObj(i -> Arrays.<@Nullable Object>asList(
                                        null,
                                        join.table().schema(),
                                        join.table().name(),
                                        join.keys().get(i).name(),
                                        (short) (i + 1),
                                        primaryKeyName(join)))));
    }

    @Override
    public MetaResultSet getImportedKeys(
            ConnectionHandle handle, @Nullable String catalog, @Nullable String schema, @Nullable String table) {
        return getCrossReference(handle, null, null, null, catalog, schema, table);
    }

    @Override
    public MetaResultSet getExportedKeys(
            ConnectionHandle handle, @Nullable String catalog, @Nullable String schema, @Nullable String table) {
        return getCrossReference(handle, catalog, schema, table, null, null, null);
    }

    @Override
    public MetaResultSet getCrossReference(
            ConnectionHandle handle,
            @Nullable String parentCatalog,
            @Nullable String parentSchema,
            @Nullable String parentTable,
            @Nullable String childCatalog,
            @Nullable String childSchema,
            @Nullable String childTable) {
        return listing(
                MetaCrossReference.class,
                links().filter(link -> is(link.join().table(), parentSchema, parentTable)
                                && is(link.child(), childSchema, childTable))
                        .flatMap(link ->
                                IntStream.range(0, link.join().keys().size()).mapToObj(i -> reference(link, i))));
    }

    @Override
    public MetaResultSet getTypeInfo(ConnectionHandle handle) {
        return listing(
                MetaTypeInfo.class,
                JdbcTypes.stored().stream()
                        .map(CatalogMeta::typeInfo)
                        .sorted(Comparator.comparingInt(type -> type.dataType)));
    }

    private Stream<SqlPlanner.VisibleTable> tables(Pat schema, Pat name) {
        Predicate<String> inSchema = matcher(schema);
        Predicate<String> named = matcher(name);
        return owner.session().tables().stream()
                .filter(table -> inSchema.test(table.name().schema())
                        && named.test(table.name().name()))
                .sorted(Comparator.comparing(
                                (SqlPlanner.VisibleTable table) -> table.name().schema())
                        .thenComparing(table -> table.name().name()));
    }

    /** The joins whose foreign key lies in one table. */
    private Stream<Link> links() {
        return owner.session().project().models().stream()
                .map(ModelState::star)
                .flatMap(star -> star.joins().stream().flatMap(join -> {
                    List<String> aliases = join.foreignKeys().stream()
                            .map(Expr.Column::alias)
                            .distinct()
                            .toList();
                    TableName child = star.join(aliases.get(0))
                            .map(Join::table)
                            .orElse(star.fact().name());
                    return aliases.size() == 1 ? Stream.of(new Link(child, join)) : Stream.empty();
                }))
                .distinct();
    }

    private static MetaColumn column(SqlPlanner.VisibleTable table, int position) {
        Table.Field field = table.fields().get(position);
        JdbcTypes.JdbcType type = JdbcTypes.of(field.type());
        return new MetaColumn(
                null,
                table.name().schema(),
                table.name().name(),
                field.name(),
                type.id(),
                field.type().kind().name(),
                type.precision(),
                type.scale(),
                10,
                DatabaseMetaData.columnNullable,
                type.precision(),
                position + 1,
                "YES",
                "NO",
                "NO");
    }

    private static MetaCrossReference reference(Link link, int position) {
        Join join = link.join();
        return new MetaCrossReference(
                null,
                join.table().schema(),
                join.table().name(),
                join.keys().get(position).name(),
                null,
                link.child().schema(),
                link.child().name(),
                join.foreignKeys().get(position).name(),
                (short) (position + 1),
                (short) DatabaseMetaData.importedKeyNoAction,
                (short) DatabaseMetaData.importedKeyNoAction,
                link.child().name() + "_" + join.alias(),
                primaryKeyName(join),
                (short) DatabaseMetaData.importedKeyNotDeferrable);
    }

    private static MetaTypeInfo typeInfo(SqlType type) {
        JdbcTypes.JdbcType jdbc = JdbcTypes.of(type);
        boolean text = type.kind() == SqlType.Kind.VARCHAR;
        boolean quoted = !type.isNumeric() && type.kind() != SqlType.Kind.BOOLEAN;
        return new MetaTypeInfo(
                type.kind().name(),
                jdbc.id(),
                jdbc.precision(),
                quoted ? (text ? "'" : type + " '") : null,
                quoted ? "'" : null,
                (short) DatabaseMetaData.typeNullable,
                text,
                (short) (text ? DatabaseMetaData.typeSearchable : DatabaseMetaData.typePredBasic),
                false,
                false,
                false,
                (short) 0,
                (short) (type.kind() == SqlType.Kind.DECIMAL ? SqlType.MAX_PRECISION : jdbc.scale()),
                10);
    }

    private static String primaryKeyName(Join join) {
        return join.table().name() + "_key";
    }

    private static String typeOf(SqlPlanner.VisibleTable table) {
        return switch (table.kind()) {
            case TABLE -> TABLE;
            case CUBE -> VIEW;
            case SYSTEM -> SYSTEM_TABLE;
        };
    }

    /** Some tools send a wildcard where JDBC asks for a name. */
    private static boolean is(TableName name, @Nullable String schema, @Nullable String table) {
        return (schema == null || schema.isEmpty() || schema.equals("%") || schema.equalsIgnoreCase(name.schema()))
                && (table == null || table.equals("%") || table.equalsIgnoreCase(name.name()));
    }

    private static Predicate<String> matcher(Pat pattern) {
        SqlFunctions.LikeFunction like = new SqlFunctions.LikeFunction();
        return name -> pattern.s == null || pattern.s.isEmpty() || like.ilike(name, pattern.s, "\\");
    }
}
