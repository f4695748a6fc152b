package io.ashlar.manager.access;

import io.ashlar.planner.tables.AccessPolicy;
import io.ashlar.schema.AshlarException;
import io.ashlar.schema.star.TableName;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A role in a project, for a user or a group. Tables are named {@code table} or {@code schema.table}.
 *
 * @param rowFilters for a table, a condition that every row read must meet
 */
public record Grant(
        Role role, List<String> hiddenTables, Map<String, List<String>> hiddenColumns, Map<String, String> rowFilters) {
    public Grant {
        if (role != Role.QUERY && !(hiddenTables.isEmpty() && hiddenColumns.isEmpty() && rowFilters.isEmpty())) {
            throw new AshlarException(
                    AshlarException.Code.BAD_ARGUMENT,
                    "Rules go with the role 'query' only: the role '" + role
                            + "' could read what they hide, in sources and job logs.");
        }
    }

    public static Grant of(Role role) {
        return new Grant(role, List.of(), Map.of(), Map.of());
    }

    public boolean hasRules() {
        return !equals(of(role));
    }

    /** What the rules of some grants leave to read, when all of them hold. */
    public static AccessPolicy policy(List<Grant> grants) {
        Set<TableName> tables = new HashSet<>();
        Map<TableName, Set<String>> columns = new HashMap<>();
        Map<TableName, String> filters = new HashMap<>();
        for (Grant grant : grants) {
            grant.hiddenTables.forEach(name -> tables.add(AccessPolicy.table(name)));
            grant.hiddenColumns.forEach(
                    (name, hidden) -> columns.computeIfAbsent(AccessPolicy.table(name), unused -> new HashSet<>())
                            .addAll(hidden));
            grant.rowFilters.forEach((name, filter) -> filters.merge(
                    AccessPolicy.table(name), filter, (left, right) -> "(" + left + "\n) AND (" + right + "\n)"));
        }
        return new AccessPolicy(tables, columns, filters);
    }
}
