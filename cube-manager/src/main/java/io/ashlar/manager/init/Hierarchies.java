package io.ashlar.manager.init;

import com.google.common.collect.Lists;
import io.ashlar.manager.init.Snowflake.Field;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds chains of dimensions in which each value lies within one of the level above, as a city does in a country. */
final class Hierarchies {
    /** A few cities share a name, and still belong beneath their countries. */
    private static final double MOST_EXCEPTIONS = 0.02;
    /** So many rows must repeat a value, or its one parent is chance. */
    private static final int LEAST_REPEATS = 5;

    private Hierarchies() {}

    /** Each from its top level down. No dimension is in two. */
    static List<List<String>> among(CubeSketch cube) {
        List<Field> free = new ArrayList<>(cube.storedColumns());
        free.removeIf(field -> field.column().distinct < 2
                || cube.hierarchies.stream().anyMatch(levels -> levels.contains(field.toString())));
        free.sort(Comparator.comparingLong((Field field) -> field.column().distinct)
                .reversed());
        List<List<String>> hierarchies = new ArrayList<>();
        while (!free.isEmpty()) {
            List<Field> chain = longestFrom(free.get(0), free, new HashMap<>());
            free.removeAll(chain);
            if (chain.size() > 1) {
                hierarchies.add(
                        Lists.reverse(chain).stream().map(Field::toString).toList());
            }
        }
        return hierarchies;
    }

    private static List<Field> longestFrom(Field level, List<Field> free, Map<Field, List<Field>> known) {
        if (known.containsKey(level)) {
            return known.get(level);
        }
        List<Field> above = List.of();
        for (Field parent : free.subList(free.indexOf(level) + 1, free.size())) {
            if (parent.column().distinct < level.column().distinct && determines(level, parent)) {
                List<Field> chain = longestFrom(parent, free, known);
                above = chain.size() > above.size() ? chain : above;
            }
        }
        List<Field> chain = new ArrayList<>(List.of(level));
        chain.addAll(above);
        known.put(level, chain);
        return chain;
    }

    private static boolean determines(Field level, Field parent) {
        if (parent.node().lineage().anyMatch(node -> node.foreignKeys().equals(List.of(level)))) {
            return true;
        }
        if (!level.node().equals(parent.node())) {
            return false;
        }
        Map<String, Optional<String>> parents = new HashMap<>();
        int repeats = 0;
        int exceptions = 0;
        for (int row = 0; row < level.column().sample.size(); row++) {
            String value = level.column().sample.get(row);
            Optional<String> above = Optional.ofNullable(parent.column().sample.get(row));
            Optional<String> before = value == null ? null : parents.putIfAbsent(value, above);
            if (before != null) {
                repeats++;
                exceptions += before.equals(above) ? 0 : 1;
            }
        }
        return repeats >= LEAST_REPEATS && exceptions <= MOST_EXCEPTIONS * repeats * spread(parent.column());
    }

    /** The share of rows without the commonest value. A column that is nearly constant would otherwise be above all. */
    private static double spread(Column column) {
        Map<Optional<String>, Integer> counts = new HashMap<>();
        column.sample.forEach(value -> counts.merge(Optional.ofNullable(value), 1, Integer::sum));
        return 1
                - (double) counts.values().stream()
                                .mapToInt(count -> count)
                                .max()
                                .orElse(0)
                        / column.sample.size();
    }
}
