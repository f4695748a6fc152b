package io.ashlar.builder.table;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.ashlar.builder.api.ColumnCheck;
import io.ashlar.builder.source.ColumnOverrides;
import io.ashlar.builder.source.SourceColumns;
import io.ashlar.builder.source.SourceKinds;
import io.ashlar.builder.source.SourceOptions;
import io.ashlar.builder.source.file.DataFile;
import io.ashlar.builder.source.path.FileSchema;
import io.ashlar.builder.source.path.FileSet;
import io.ashlar.builder.source.path.PathSource;
import io.ashlar.schema.AshlarException;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.schema.star.Table;
import io.ashlar.storage.metadata.SourceFile;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;

/** Works out a table's columns and their types from those that it has had and those that its source now has. */
public final class SchemaEvolution {
    private final Supplier<SparkSession> spark;
    private final ColumnCheck check;
    private final Table known;
    private final ColumnOverrides choice;
    private final SourceColumns source;

    /** The source's spelling of each of its columns, by {@link ColumnOverrides#key}, in its order. */
    private final Map<String, String> present = new LinkedHashMap<>();

    private final Map<String, Set<String>> keysByPart = new TreeMap<>();

    private SchemaEvolution(Supplier<SparkSession> spark, ColumnCheck check, SourceColumns source) {
        this.spark = spark;
        this.check = check;
        this.known = check.known();
        this.choice = new ColumnOverrides(check.pinned(), check.excluded());
        this.source = source;
        source.names().forEach((part, names) -> {
            names.forEach(name -> present.putIfAbsent(ColumnOverrides.key(name), name));
            keysByPart.put(part, names.stream().map(ColumnOverrides::key).collect(Collectors.toSet()));
        });
    }

    public static ColumnCheck.Result check(Supplier<SparkSession> spark, ColumnCheck check) {
        Map<String, String> seen = Objects.requireNonNullElse(check.seenParts(), Map.of());
        return new SchemaEvolution(spark, check, columns(spark, check.known(), seen)).result();
    }

    /** Of the files that are new or changed. If there are none, some were removed, which may change what all have. */
    private static SourceColumns columns(Supplier<SparkSession> spark, Table table, Map<String, String> seen) {
        if (!(SourceKinds.of(table.source()) instanceof PathSource)) {
            return new DeclaredColumns(spark, table);
        }
        FileSet all = FileSet.of(table.source());
        List<DataFile> changed = all.files().stream()
                .filter(file -> !SourceFile.isUnchanged(seen.get(file.toString()), PathSource.fingerprint(file)))
                .toList();
        boolean mayLack = !table.fields().isEmpty() || !table.formerNames().isEmpty();
        return new FileSchema(changed.isEmpty() ? all.files() : changed, all.open(), all.options(), mayLack);
    }

    private boolean applies() {
        return check.seenParts() == null;
    }

    private ColumnCheck.Result result() {
        if (applies()) {
            choice.requireAmong(
                    present.values(), check.optional(), known.source().location());
        }
        List<String> kept = known.fields().stream()
                .map(field -> current(field.name()))
                .distinct()
                .filter(this::isStored)
                .toList();
        Set<String> keptKeys = kept.stream().map(ColumnOverrides::key).collect(Collectors.toSet());
        List<String> added = present.values().stream()
                .map(this::current)
                .distinct()
                .filter(name -> isStored(name) && !keptKeys.contains(ColumnOverrides.key(name)))
                .toList();
        List<String> columns =
                applies() ? Stream.concat(kept.stream(), added.stream()).toList() : kept;

        Map<String, Table.Absence> absences = new HashMap<>(known.absences());
        Map<String, String> gone = new TreeMap<>();
        Map<String, String> replaced = replacedKeys(kept, added);
        for (String column : columns) {
            Table.Absence absence = absence(column, added.contains(column), gone);
            String file = replaced.get(column);
            if (file != null && gone.putIfAbsent(column, "some records of " + file) == null) {
                absence = Table.Absence.gone(Sets.union(lacking(column), Set.of(file)));
            }
            absences.put(
                    column,
                    applies()
                            ? absence
                            : known.absence(column).without(Sets.difference(keysByPart.keySet(), lacking(column))));
        }
        absences.keySet().retainAll(columns);
        absences.values().removeIf(Table.Absence.NOWHERE::equals);
        Table table = new Table(
                known.name(),
                known.source(),
                typed(columns),
                Maps.filterKeys(known.formerNames(), columns::contains),
                absences);
        return new ColumnCheck.Result(table, added, gone);
    }

    /** By column, a JSON file in which later records have a new key in its place. */
    private Map<String, String> replacedKeys(List<String> kept, List<String> added) {
        if (added.isEmpty()
                || kept.isEmpty()
                || allowsMissing()
                || !source.isSparse()
                || !(source instanceof FileSchema files)) {
            return Map.of();
        }
        Map<String, Set<String>> required = Maps.toMap(
                kept.stream()
                        .filter(column -> known.names(column).stream()
                                .noneMatch(name -> known.absence(name).anywhere()))
                        .toList(),
                this::keys);
        Set<String> newKeys =
                added.stream().flatMap(column -> keys(column).stream()).collect(Collectors.toSet());
        Map<String, String> replaced = files.replacedKeys(required, newKeys);
        // The files that have not changed may show that the key was always optional.
        return !replaced.isEmpty() && !applies() && columns(spark, known, Map.of()) instanceof FileSchema all
                ? all.replacedKeys(Maps.filterKeys(required, replaced::containsKey), newKeys)
                : replaced;
    }

    private boolean allowsMissing() {
        return new SourceOptions(known.source()).flag(SourceOptions.ALLOW_MISSING_COLUMNS, false);
    }

    private Set<String> keys(String column) {
        return known.names(column).stream().map(ColumnOverrides::key).collect(Collectors.toSet());
    }

    private Set<String> lacking(String column) {
        Set<String> keys = keys(column);
        return Maps.filterValues(keysByPart, has -> Collections.disjoint(has, keys))
                .keySet();
    }

    /** A column is gone once a part lacks it that has had it, or that is newer than the model. */
    private Table.Absence absence(String column, boolean isNew, Map<String, String> gone) {
        Set<String> lacking = lacking(column);
        if (lacking.isEmpty()) {
            return keysByPart.isEmpty() ? known.absence(column) : Table.Absence.NOWHERE;
        }
        if (allowsMissing() || (known.fields().isEmpty() && source.isSparse())) {
            return Table.Absence.ANYWHERE;
        }
        List<Table.Absence> before =
                known.names(column).stream().map(known::absence).toList();
        lacking.stream()
                .filter(part -> !isNew && before.stream().noneMatch(absence -> absence.allows(part)))
                .findFirst()
                .ifPresent(part -> gone.put(column, part.isEmpty() ? "its source" : part));
        if (before.contains(Table.Absence.ANYWHERE)) {
            return Table.Absence.ANYWHERE;
        }
        return gone.containsKey(column) || before.stream().anyMatch(Table.Absence::anywhere)
                ? Table.Absence.gone(lacking)
                : Table.Absence.in(lacking);
    }

    private List<Table.Field> typed(List<String> columns) {
        List<String> open =
                columns.stream().filter(column -> pinned(column).isEmpty()).toList();
        List<String> pinned = columns.stream()
                .filter(column -> pinned(column).isPresent())
                .flatMap(column -> spellings(column).stream())
                .toList();
        Map<String, SqlType> types = types(open, pinned);
        List<String> lessText = open.stream()
                .filter(column -> earlier(column).equals(Optional.of(SqlType.VARCHAR))
                        && !SqlType.VARCHAR.equals(types.get(column)))
                .toList();
        if (!lessText.isEmpty() && !applies() && source instanceof FileSchema) {
            // The files that have not changed may still hold text.
            types.putAll(new SchemaEvolution(spark, check, columns(spark, known, Map.of())).types(lessText, List.of()));
        }
        return columns.stream()
                .map(column -> new Table.Field(
                        column, pinned(column).orElseGet(() -> Objects.requireNonNull(types.get(column)))))
                .toList();
    }

    private Map<String, SqlType> types(List<String> open, List<String> pinned) {
        Map<String, SqlType> earlier = new HashMap<>();
        open.forEach(column ->
                earlier(column).ifPresent(type -> spellings(column).forEach(name -> earlier.put(name, type))));
        Map<String, SqlType> found = source.types(
                open.stream().flatMap(column -> spellings(column).stream()).toList(), pinned, earlier);
        Map<String, SqlType> types = new HashMap<>();
        open.forEach(column -> types.put(column, type(column, Maps.filterKeys(found, spellings(column)::contains))));
        return types;
    }

    /** A type may widen, or stop being text. */
    private SqlType type(String column, Map<String, SqlType> found) {
        SqlType earlier = earlier(column).orElse(null);
        List<SqlType> types = new ArrayList<>(found.values());
        if (earlier != null && !earlier.equals(SqlType.VARCHAR)) {
            found.forEach((name, type) -> {
                if (type.equals(SqlType.VARCHAR) && source.requireFit(name, earlier)) {
                    throw cannotChange(column, earlier, type);
                }
            });
            types.removeIf(SqlType.VARCHAR::equals);
            types.add(0, earlier);
        }
        if (types.isEmpty() || types.contains(SqlType.VARCHAR)) {
            return SqlType.VARCHAR;
        }
        return types.stream()
                .reduce((left, right) -> widen(column, left, right))
                .orElseThrow();
    }

    private SqlType widen(String column, SqlType left, SqlType right) {
        if (source instanceof FileSchema
                && !left.isInteger()
                && left.isExact()
                && right.isExact()
                && left.precision() == right.precision()
                && left.scale() < right.scale()) {
            // Inference has measured the values, and they fit. More digits would only slow every sum.
            return right;
        }
        return FileSchema.common(left, right)
                .or(() -> Optional.of(SqlType.DOUBLE).filter(unused -> left.isNumeric() && right.isNumeric()))
                .orElseThrow(() -> cannotChange(column, left, right));
    }

    private AshlarException cannotChange(String column, SqlType from, SqlType to) {
        return new AshlarException(
                AshlarException.Code.BAD_SOURCE,
                "The column '%s' of '%s' has been %s, and its source now has %s. Choose its type in the table's \"columns\"."
                        .formatted(column, known.name(), from, to));
    }

    /** The name that a column now has. */
    private String current(String name) {
        return known.formerNames().keySet().stream()
                .filter(column -> known.names(column).stream().anyMatch(name.strip()::equalsIgnoreCase))
                .findFirst()
                .orElse(name);
    }

    /** Those of a column's names that the source has, as it spells them. */
    private List<String> spellings(String column) {
        return known.names(column).stream()
                .flatMap(name -> Stream.ofNullable(present.get(ColumnOverrides.key(name))))
                .toList();
    }

    private boolean isStored(String column) {
        return known.names(column).stream().noneMatch(choice::isExcluded);
    }

    private Optional<SqlType> pinned(String column) {
        return known.names(column).stream()
                .flatMap(name -> choice.pinnedType(name).stream())
                .findFirst();
    }

    private Optional<SqlType> earlier(String column) {
        return known.names(column).stream()
                .flatMap(name -> known.field(name).stream())
                .map(Table.Field::type)
                .findFirst();
    }
}
