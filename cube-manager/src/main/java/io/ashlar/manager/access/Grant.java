package io.ashlar.manager.access;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.ashlar.planner.tables.AccessPolicy;
import io.ashlar.planner.tables.SqlTables;
import io.ashlar.schema.AshlarException;
import io.ashlar.schema.star.Star;
import io.ashlar.schema.star.TableName;
import io.ashlar.storage.metadata.ModelVersion;
import io.ashlar.storage.metadata.Project;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A role in a project, for a user or a group. Tables are named {@code table} or {@code schema.table}.
 *
 * @param rowFilters for a table, a condition that every row read must meet
 * @param knownColumns for each table of {@code hiddenColumns}, those that it had when the grant was given. Others are hidden too.
 */
public record Grant(
        Role role,
        List<String> hiddenTables,
        Map<String, List<String>> hiddenColumns,
        Map<String, String> rowFilters,

        @JsonInclude(JsonInclude.Include.NON_EMPTY) @JsonSetter(nulls = Nulls.AS_EMPTY)
        Map<String, List<String>> knownColumns) {
    public Grant {
        if (role != Role.QUERY && !(hiddenTables.isEmpty() && hiddenColumns.isEmpty() && rowFilters.isEmpty())) {
            throw new AshlarException(
                    AshlarException.Code.BAD_ARGUMENT,
                    "Rules go with the role 'query' only: the role '" + role
                            + "' could read what they hide, in sources and job logs.");
        }
    }

    public Grant(
            Role role,
            List<String> hiddenTables,
            Map<String, List<String>> hiddenColumns,
            Map<String, String> rowFilters) {
        this(role, hiddenTables, hiddenColumns, rowFilters, Map.of());
    }

    public static Grant of(Role role) {
        return new Grant(role, List.of(), Map.of(), Map.of());
    }

    public boolean hasRules() {
        return !equals(of(role));
    }

    /** As it is stored: with the columns that a project has now, in every table that its rules hold for. */
    public Grant knowing(Project project) {
        SqlTables tables = new SqlTables(stars(project).toList(), AccessPolicy.OPEN);
        return new Grant(
                role,
                hiddenTables,
                hiddenColumns,
                rowFilters,
                Maps.toMap(
                        hiddenColumns.keySet(),
                        table -> columns(project, other -> tables.covers(AccessPolicy.table(table), other))
                                .flatMap(List::stream)
                                .distinct()
                                .toList()));
    }

    /** As it is shown: with the columns that came later among the hidden ones, so that they stay hidden if it is given again. */
    public Grant listingNewColumns(Project project) {
        Map<String, List<String>> hidden = new TreeMap<>(hiddenColumns);
        knownColumns.forEach((table, known) -> hidden.computeIfPresent(
                table,
                (same, listed) -> Stream.concat(
                                listed.stream(),
                                columns(project, other -> SqlTables.same(AccessPolicy.table(table), other))
                                        .filter(names -> Collections.disjoint(names, known))
                                        .map(names -> names.get(0)))
                        .distinct()
                        .toList()));
        return new Grant(role, hiddenTables, hidden, rowFilters);
    }

    /** The built models and their pending changes. */
    private static Stream<Star> stars(Project project) {
        return project.models().stream()
                .flatMap(model -> Stream.concat(Stream.of(model.live()), Stream.ofNullable(model.pending())))
                .map(ModelVersion::star);
    }

    /** Each column's names in lower case. */
    private static Stream<List<String>> columns(Project project, Predicate<TableName> wanted) {
        return stars(project)
                .flatMap(star -> star.tables().stream()
                        .filter(each -> wanted.test(each.name()))
                        .flatMap(each -> (each.equals(star.fact())
                                        ? star.factColumns()
                                        : each.columns(each.name().name()))
                                .stream().map(column -> each.names(column.name()))))
                .map(names -> names.stream()
                        .map(name -> name.toLowerCase(Locale.ROOT))
                        .toList());
    }

    /** What the rules of some grants leave to read, when all of them hold. */
    public static AccessPolicy policy(List<Grant> grants) {
        Set<TableName> tables = new HashSet<>();
        Map<TableName, Set<String>> columns = new HashMap<>();
        Map<TableName, String> filters = new HashMap<>();
        Map<TableName, Set<String>> known = new HashMap<>();
        for (Grant grant : grants) {
            grant.knownColumns.forEach((name, names) -> known.merge(
                    AccessPolicy.table(name),
                    Set.copyOf(names),
                    (left, right) -> Set.copyOf(Sets.intersection(left, right))));
            grant.hiddenTables.forEach(name -> tables.add(AccessPolicy.table(name)));
            grant.hiddenColumns.forEach(
                    (name, hidden) -> columns.computeIfAbsent(AccessPolicy.table(name), unused -> new HashSet<>())
                            .addAll(hidden));
            grant.rowFilters.forEach((name, filter) -> filters.merge(
                    AccessPolicy.table(name), filter, (left, right) -> "(" + left + "\n) AND (" + right + "\n)"));
        }
        return new AccessPolicy(tables, columns, filters, known);
    }
}
