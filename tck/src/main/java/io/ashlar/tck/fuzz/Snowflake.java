package io.ashlar.tck.fuzz;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A fact table and its lookups. A join comes after the one that it hangs from.
 *
 * @param columns of every alias
 * @param partitionBy the fact column that segments are cut by
 */
record Snowflake(
        Table fact,
        List<Join> joins,
        Map<String, List<Term>> columns,
        @Nullable String partitionBy) {
    static final String FACT = "facts";

    record Join(String alias, Table table, String parent, List<String> foreignKeys) {
        List<String> keys() {
            return table.columns().stream()
                    .limit(table.keys())
                    .map(Table.Column::name)
                    .toList();
        }

        List<String> equalities() {
            return IntStream.range(0, table.keys())
                    .mapToObj(i -> "@%s.%s = @%s.%s".formatted(parent, foreignKeys.get(i), alias, keys().get(i)))
                    .toList();
        }
    }

    static Snowflake of(Table fact, List<Join> joins, @Nullable String partitionBy) {
        Map<String, List<Term>> columns = new LinkedHashMap<>();
        columns.put(FACT, fact.terms(FACT));
        joins.forEach(join -> columns.put(join.alias(), join.table().terms(join.alias())));
        return new Snowflake(fact, joins, columns, partitionBy);
    }

    List<Term> columnsOf(String alias) {
        return Objects.requireNonNull(columns.get(alias));
    }

    List<Term> allColumns() {
        return columns.values().stream().flatMap(List::stream).toList();
    }

    List<Table> tables() {
        return Stream.concat(Stream.of(fact), joins.stream().map(Join::table))
                .distinct()
                .toList();
    }

    /** Every lookup, left-joined. */
    String flatJoin() {
        return FACT
                + joins.stream()
                        .map(join -> " LEFT JOIN %s AS @%s ON %s"
                                .formatted(join.table().name(), join.alias(), String.join(" AND ", join.equalities())))
                        .collect(Collectors.joining());
    }
}
