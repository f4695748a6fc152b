package io.ashlar.planner.tables;

import io.ashlar.schema.star.TableName;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * What a user may read. It is a value, so that it can be part of a cached plan's key.
 *
 * @param hiddenTables absent from the user's schema
 * @param hiddenColumns likewise, by table
 * @param rowFilters for a table, an SQL condition on its columns that every row read must meet
 * @param knownColumns for a table, the lower-case names outside which every column is hidden
 */
public record AccessPolicy(
        Set<TableName> hiddenTables,
        Map<TableName, Set<String>> hiddenColumns,
        Map<TableName, String> rowFilters,
        Map<TableName, Set<String>> knownColumns) {
    public static final AccessPolicy OPEN = new AccessPolicy(Set.of(), Map.of(), Map.of());

    public AccessPolicy(
            Set<TableName> hiddenTables, Map<TableName, Set<String>> hiddenColumns, Map<TableName, String> rowFilters) {
        this(hiddenTables, hiddenColumns, rowFilters, Map.of());
    }

    /** A table as a rule names it: {@code table} or {@code schema.table}. */
    public static TableName table(String name) {
        String lower = name.toLowerCase(Locale.ROOT);
        int dot = lower.indexOf('.');
        return dot < 0
                ? new TableName(TableName.DEFAULT_SCHEMA, lower)
                : new TableName(lower.substring(0, dot), lower.substring(dot + 1));
    }
}
