package io.ashlar.schema.star;

import io.ashlar.schema.expr.Expr;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which combinations of dimensions are worth a cuboid.
 *
 * @param hierarchies each from its top level down; a level comes only with those above it
 * @param joints dimensions that come all together or not at all
 * @param maxDimensions the most that a cuboid has, with a joint or a hierarchy as one and mandatory ones as none
 */
public record AggregationGroup(
        List<Expr> includes,
        List<Expr> mandatory,
        List<List<Expr>> hierarchies,
        List<List<Expr>> joints,
        @Nullable Integer maxDimensions) {}
