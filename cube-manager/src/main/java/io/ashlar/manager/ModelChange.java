package io.ashlar.manager;

import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.star.Dimension;
import io.ashlar.schema.star.Join;
import io.ashlar.schema.star.Star;
import io.ashlar.schema.star.Table;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** What segments that were built for one star need in order to serve another, and why. */
record ModelChange(Need need, String reason) {
    enum Need {
        NOTHING,
        RECUBE,
        /** The source is to be read in another way. Rows whose files are gone stay as they were read. */
        REINTERPRET,
        REREAD
    }

    static ModelChange between(Star before, Star after) {
        return rowsChange(before, after)
                .map(reason -> new ModelChange(Need.REREAD, reason))
                .or(() -> Optional.of(new ModelChange(Need.REINTERPRET, "the options of the source changed"))
                        .filter(change -> !options(before).equals(options(after))))
                .or(() -> cubesChange(before, after)
                        .map(reason -> before.rawRows()
                                ? new ModelChange(Need.RECUBE, reason)
                                : new ModelChange(Need.REREAD, reason + " and there are no raw rows")))
                .orElse(new ModelChange(Need.NOTHING, ""));
    }

    boolean readsAnew() {
        return need == Need.REINTERPRET || need == Need.REREAD;
    }

    private static Map<String, String> options(Star star) {
        return star.fact().source().options();
    }

    /** Why the stored facts are not the rows or columns that the new star asks for. */
    private static Optional<String> rowsChange(Star before, Star after) {
        if (!before.factAlias().equals(after.factAlias())) {
            return Optional.of("the fact table is now '" + after.factAlias() + "'");
        }
        if (!Objects.equals(before.partitioning(), after.partitioning())) {
            return Optional.of("\"partitionBy\" changed");
        }
        for (Expr.Column column : after.factColumns()) {
            if (!before.factColumns().contains(column)) {
                return Optional.of("%s is not stored as %s".formatted(column, column.type()));
            }
        }
        if (!before.filter().equals(after.filter())) {
            return Optional.of("\"filter\" changed");
        }
        if (!frozen(before).containsAll(frozen(after))) {
            return Optional.of("\"freeze\" changed");
        }
        return after.rawRows() && !before.rawRows() ? Optional.of("raw rows were not stored") : Optional.empty();
    }

    private static Optional<String> cubesChange(Star before, Star after) {
        if (!before.joins().equals(after.joins()) || !lookups(before).equals(lookups(after))) {
            return Optional.of("the lookups changed");
        }
        if (before.factColumns().size() != after.factColumns().size() || before.rawRows() != after.rawRows()) {
            return Optional.of("less is to be stored");
        }
        return stored(before).equals(stored(after)) ? Optional.empty() : Optional.of("the cubes changed");
    }

    private static List<Join.Frozen> frozen(Star star) {
        return star.joins().stream().flatMap(join -> join.frozen().stream()).toList();
    }

    private static Set<Table> lookups(Star star) {
        return Set.copyOf(Snapshots.tables(star));
    }

    /** All that decides the cuboids. The names of dimensions and measures do not. */
    private static Set<List<Object>> stored(Star star) {
        return star.cubes().stream()
                .map(cube -> List.<Object>of(
                        cube.name(),
                        star.storedDimensions(cube),
                        cube.dimensions().stream()
                                .filter(dimension -> dimension.encoding() != Dimension.Encoding.AUTO)
                                .collect(Collectors.toMap(Dimension::expr, Dimension::encoding)),
                        Set.copyOf(cube.measures()),
                        cube.groups(),
                        cube.cuboids(),
                        cube.demands(),
                        cube.budget()))
                .collect(Collectors.toSet());
    }
}
