package io.ashlar.manager.apply;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.google.common.base.Suppliers;
import io.ashlar.manager.access.Grant;
import io.ashlar.planner.query.SqlPlanner;
import io.ashlar.planner.tables.AccessPolicy;
import io.ashlar.schema.AshlarException;
import io.ashlar.schema.star.Star;
import io.ashlar.schema.star.Table;
import io.ashlar.schema.star.TableName;
import io.ashlar.storage.StoreHandle;
import io.ashlar.storage.catalog.RootFile;
import io.ashlar.storage.metadata.Project;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The column and row rules of a project's grants, which a change to a table's columns must leave in force. */
public final class AccessRules {
    /** Where a server keeps its users and grants. */
    public static final String ROOT = "accounts";

    /** The part of that document which is not the server's alone. */
    @JsonIgnoreProperties(ignoreUnknown = true)
    private record Grants(Map<String, Map<String, Grant>> projects) {}

    private final Project project;
    private final Supplier<Map<String, Grant>> grants;

    /** The grants are read only if a column changes. */
    public AccessRules(String store, Project project) {
        this.project = project;
        this.grants = Suppliers.memoize(() -> {
            try (StoreHandle handle = StoreHandle.open(store)) {
                RootFile file = new RootFile(handle.store(), ROOT);
                byte[] bytes = file.read();
                return bytes == null
                        ? Map.of()
                        : file.parse(bytes, Grants.class).projects().getOrDefault(project.name(), Map.of());
            }
        });
    }

    /** The first rule that hides a column or filters by it, in words. */
    Optional<String> reading(TableName table, String column, List<Star> changed) {
        return holders(stars(changed), table, column).findFirst().map(AccessRules::describe);
    }

    /** Refuses stars in which a column would go on under a name that its rules do not know. */
    public void requireKept(List<Star> changed) {
        for (Table after :
                changed.stream().flatMap(star -> star.tables().stream()).toList()) {
            List<Star> stars = stars(List.of());
            stars.stream()
                    .flatMap(star -> star.tables().stream())
                    .filter(before -> before.name().equals(after.name()))
                    .forEach(before -> before.formerNames()
                            .keySet()
                            .forEach(column -> requireKept(before, column, after, changed)));
        }
    }

    private void requireKept(Table before, String column, Table after, List<Star> changed) {
        List<String> names = before.names(column);
        for (Table.Field field : after.fields()) {
            List<String> kept = after.names(field.name());
            if (!Collections.disjoint(names, kept) && !kept.containsAll(names)) {
                Set<String> holding =
                        holders(stars(changed), after.name(), field.name()).collect(Collectors.toSet());
                holders(stars(List.of()), before.name(), column)
                        .filter(holder -> !holding.contains(holder))
                        .findFirst()
                        .ifPresent(holder -> {
                            throw new AshlarException(
                                    AshlarException.Code.BAD_MODEL,
                                    "Nothing was changed: the column '%s' of '%s' would lose %s, which knows it by another name. First make the rule name '%1$s'."
                                            .formatted(field.name(), after.name(), describe(holder)));
                        });
            }
        }
    }

    private Stream<String> holders(List<Star> stars, TableName table, String column) {
        return grants.get().entrySet().stream()
                .filter(grant -> new SqlPlanner(stars, policy(grant.getValue())).isRuled(table, column))
                .map(Map.Entry::getKey);
    }

    /** The project's stars, with some in place of those of the same names. */
    private List<Star> stars(List<Star> changed) {
        return Stream.concat(
                        changed.stream(),
                        project.stars().stream()
                                .filter(star -> changed.stream()
                                        .noneMatch(other -> other.name().equalsIgnoreCase(star.name()))))
                .toList();
    }

    /** A table that is hidden whole has columns all the same, and a rule may name them. */
    private static AccessPolicy policy(Grant grant) {
        return Grant.policy(List.of(new Grant(grant.role(), List.of(), grant.hiddenColumns(), grant.rowFilters())));
    }

    /** A holder is {@code user:NAME} or {@code group:NAME}. */
    private static String describe(String holder) {
        return "an access rule of the " + holder.replaceFirst(":", " '") + "'";
    }
}
