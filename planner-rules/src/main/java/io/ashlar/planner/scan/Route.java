package io.ashlar.planner.scan;

import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Measure;
import io.ashlar.storage.aggregate.Fold;
import io.ashlar.storage.catalog.Cuboid;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How one cuboid answers a question, whatever its parameters are.
 *
 * @param columns a rollup's keys, or a select's columns
 * @param gathers one for each of the question's slots
 */
record Route(SegmentIndex.Layout layout, List<Condition> conditions, List<Term> columns, List<Gather> gathers) {
    /**
     * A term that selected rows meet.
     *
     * @param source how the query says it; null when it only follows from another condition, and so may be left out
     */
    record Condition(Term term, @Nullable Expr source) {}

    /** A {@link Fold} in terms of fields. */
    record Gather(
            Measure.Kind kind,
            Fold.Mode mode,
            List<Term> args,
            Term filter,
            @Nullable Term weight) {}

    Cuboid cuboid() {
        return layout.cuboid();
    }
}
