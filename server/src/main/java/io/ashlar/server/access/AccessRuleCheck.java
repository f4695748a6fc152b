package io.ashlar.server.access;

import io.ashlar.manager.access.Grant;
import io.ashlar.planner.query.SqlPlanner;
import io.ashlar.planner.tables.AccessPolicy;
import io.ashlar.planner.tables.VisibleTable;
import io.ashlar.schema.AshlarException;
import io.ashlar.schema.NameSuggestions;
import io.ashlar.schema.star.Star;
import io.ashlar.schema.star.TableName;
import io.ashlar.server.base.RequestErrors;
import io.ashlar.storage.metadata.Project;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Refuses a rule that names nothing, since a misspelt one would hide nothing. */
public final class AccessRuleCheck {
    private final List<Star> stars;
    private final List<VisibleTable> tables;

    private AccessRuleCheck(List<Star> stars) {
        this.stars = stars;
        this.tables = new SqlPlanner(stars, AccessPolicy.OPEN).tables();
    }

    /** A rule may name what a pending change will bring, so that it is never seen unguarded. */
    public static void check(Grant grant, Project project) {
        try {
            new AccessRuleCheck(project.stars()).check(grant);
        } catch (AshlarException e) {
            new AccessRuleCheck(project.models().stream()
                            .map(model -> Objects.requireNonNullElse(model.pending(), model.live())
                                    .star())
                            .toList())
                    .check(grant);
        }
    }

    private void check(Grant grant) {
        grant.hiddenTables().forEach(this::table);
        grant.hiddenColumns().forEach((name, columns) -> {
            VisibleTable ruled = stored(name);
            List<String> known = ruled.fields().stream()
                    .flatMap(field -> stars.stream()
                            .flatMap(star -> star.tables().stream())
                            .filter(table -> table.name().equals(ruled.name()))
                            .flatMap(table -> table.names(field.name()).stream()))
                    .toList();
            if (columns.isEmpty()) {
                throw RequestErrors.bad("'hiddenColumns' names no column of '" + name + "'.");
            }
            for (String column : columns) {
                if (known.stream().noneMatch(column::equalsIgnoreCase)) {
                    throw RequestErrors.bad("The table '%s' has no column '%s'.%s"
                            .formatted(name, column, NameSuggestions.suggest(column, known)));
                }
            }
        });
        grant.rowFilters().forEach((name, filter) -> {
            TableName table = stored(name).name();
            try {
                new SqlPlanner(stars, new AccessPolicy(Set.of(), Map.of(), Map.of(table, filter)))
                        .plan(
                                "SELECT * FROM " + SqlPlanner.quote(table.schema(), table.name()),
                                table.schema(),
                                List.of());
            } catch (AshlarException e) {
                String why = e.getCause() instanceof AshlarException cause ? " " + cause.getMessage() : "";
                throw RequestErrors.bad("The row filter for '" + name
                        + "' must be a condition on that table's own columns, with no sub-query." + why);
            }
        });
    }

    private VisibleTable stored(String name) {
        VisibleTable table = table(name);
        if (table.kind() != VisibleTable.Kind.TABLE) {
            throw RequestErrors.bad("Column and row rules go on fact and lookup tables, and '" + name
                    + "' is neither. Cubes follow their tables' rules.");
        }
        return table;
    }

    private VisibleTable table(String name) {
        TableName wanted = AccessPolicy.table(name);
        return tables.stream()
                .filter(table -> table.name().schema().equalsIgnoreCase(wanted.schema())
                        && table.name().name().equalsIgnoreCase(wanted.name()))
                .findAny()
                .orElseThrow(() -> RequestErrors.bad("The project has no table '%s'.%s"
                        .formatted(
                                name,
                                NameSuggestions.suggest(
                                        name,
                                        tables.stream()
                                                .map(table -> table.name().toString())
                                                .toList()))));
    }
}
