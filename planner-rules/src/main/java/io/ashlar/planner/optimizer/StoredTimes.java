package io.ashlar.planner.optimizer;

import io.ashlar.engine.join.HashJoinOperator;
import io.ashlar.engine.plan.InputExprs;
import io.ashlar.engine.plan.Plan;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Exprs;
import io.ashlar.schema.star.Cube;
import io.ashlar.schema.star.Star;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A model's expressions truncate times to milliseconds, so that no source value stops a build. A query that computes
 * such a time must do the same, or cuboids would not serve it.
 */
final class StoredTimes {
    private StoredTimes() {}

    /** Whether a model applies the same operation to the same columns. Constants may be parameters, so they do not count. */
    static boolean isStored(Expr time, Plan input, Collection<Star> stars) {
        Set<String> columns = columns(time, input);
        return !columns.isEmpty()
                && stars.stream()
                        .flatMap(StoredTimes::expressions)
                        .anyMatch(stored -> Exprs.contains(
                                stored,
                                part -> part.args().size() == time.args().size()
                                        && Exprs.withArgs(part, time.args()).equals(time)
                                        && columns(part, input).equals(columns)));
    }

    private static Stream<Expr> expressions(Star star) {
        List<Expr> all = new ArrayList<>(List.of(star.filter()));
        for (Cube cube : star.cubes()) {
            cube.dimensions().forEach(dimension -> all.add(dimension.expr()));
            for (Cube.NamedAggregate aggregate : cube.aggregates()) {
                all.addAll(aggregate.call().args());
                all.add(aggregate.call().filter());
            }
        }
        return all.stream();
    }

    /** The names of the tables' columns that an expression over a plan reads. */
    private static Set<String> columns(Expr expr, Plan input) {
        Set<String> names = new HashSet<>();
        for (Expr reference : Exprs.references(expr)) {
            if (reference instanceof Expr.Column column) {
                names.add(column.name());
            } else if (reference instanceof Expr.Input column) {
                names.addAll(columns(column.index(), input));
            }
        }
        return names;
    }

    private static Set<String> columns(int index, Plan plan) {
        if (plan instanceof Plan.Select select) {
            return index < select.columns().size() ? columns(select.columns().get(index), plan) : Set.of();
        }
        if (plan instanceof Plan.Project project) {
            return index < project.columns().size() ? columns(project.columns().get(index), project.input()) : Set.of();
        }
        if (plan instanceof HashJoinOperator || plan instanceof Plan.Filter) {
            int rest = index;
            for (Plan input : plan.inputs()) {
                if (rest < InputExprs.width(input)) {
                    return columns(rest, input);
                }
                rest -= InputExprs.width(input);
            }
        }
        return Set.of();
    }
}
