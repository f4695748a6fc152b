package io.ashlar.planner.scan;

import io.ashlar.planner.QueryContext;
import io.ashlar.schema.expr.Expr;
import io.ashlar.storage.block.Block;
import io.ashlar.storage.scan.CuboidScan;
import io.ashlar.storage.scan.Selection;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The blocks that one execution will read in one segment, or one {@link Pool}. There is at least one. */
record Reading(SegmentIndex segment, Route route, Filtering filtering, CuboidScan scan) {
    /** Even the narrowest key range may lie across two blocks. */
    private static final long FEW_ROWS = 2L * Block.MAX_ROWS;

    /**
     * The readings that answer a question.
     *
     * @param unserved a segment that may have rows for it and has no route, in which case the readings are incomplete
     */
    record Choice(List<Reading> readings, @Nullable SegmentIndex unserved) {
        long rows() {
            long rows = 0;
            for (Reading reading : readings) {
                rows += reading.scan.rows();
            }
            return rows;
        }
    }

    static Choice choose(Question question, List<SegmentIndex> segments, QueryContext context) {
        return among(question, Pool.apart(question, segments), context);
    }

    static Choice among(Question question, List<Pool> pools, QueryContext context) {
        List<Reading> readings = new ArrayList<>();
        for (Pool pool : pools) {
            SegmentIndex segment = pool.segment();
            List<Route> routes = pool.routes();
            if (routes.isEmpty() && !isRuledOut(question, segment, context)) {
                return new Choice(readings, segment);
            }
            Reading cheapest = cheapest(segment, routes, context, !question.aggregates());
            if (cheapest != null) {
                readings.add(cheapest);
            }
        }
        return new Choice(readings, null);
    }

    /** Null when the segment has no row that passes the filter. */
    private static @Nullable Reading cheapest(
            SegmentIndex segment, List<Route> routes, QueryContext context, boolean lazy) {
        Reading best = null;
        for (Route route : routes) {
            Filtering filtering = new Filtering(route.conditions(), context);
            long most = best == null || filtering.canRefine() ? Long.MAX_VALUE : best.scan.rows() - 1;
            CuboidScan scan = scan(route, filtering, most, context);
            if (scan != null && filtering.refine(scan.rows(), lazy)) {
                scan = scan(route, filtering, Long.MAX_VALUE, context);
            }
            if (filtering.isImpossible() || (scan != null && scan.rows() == 0)) {
                return null;
            }
            if (scan != null && (best == null || scan.rows() < best.scan.rows())) {
                best = new Reading(segment, route, filtering, scan);
                if (scan.rows() <= FEW_ROWS) {
                    break;
                }
            }
        }
        return best;
    }

    /** Null when no row can pass, or when there would be more than the most rows. */
    private static @Nullable CuboidScan scan(Route route, Filtering filtering, long mostRows, QueryContext context) {
        return filtering.isImpossible()
                ? null
                : CuboidScan.ofAtMost(context.store(), route.cuboid(), filtering.columnFilters(), mostRows)
                        .orElse(null);
    }

    /** Whether the segment's dictionaries alone show that no row passes the filter. */
    private static boolean isRuledOut(Question question, SegmentIndex segment, QueryContext context) {
        // No match is assumed: it may be among the conjuncts that are left out.
        Resolver resolver = new Resolver(segment, segment.whole, Set.of());
        return new Filtering(new Conditions(question.conjuncts, resolver).build(), context).isImpossible();
    }

    /** For a select that is read to its end, which pays for a visit to a large dictionary. Empty if no row can pass. */
    Optional<Reading> toTheEnd(QueryContext context) {
        return filtering.canRefine()
                ? Optional.ofNullable(cheapest(segment, List.of(route), context, false))
                : Optional.of(this);
    }

    /** Only the rows that also meet a condition, if any can. */
    Optional<Reading> where(Term condition, QueryContext context) {
        List<Route.Condition> all = new ArrayList<>(route.conditions());
        all.add(new Route.Condition(condition, condition.expr()));
        Route narrower = new Route(route.layout(), all, route.columns(), route.gathers());
        return Optional.ofNullable(cheapest(segment, List.of(narrower), context, false));
    }

    Selection selection(Inputs inputs) {
        Expr rest = filtering.rest(inputs);
        return new Selection(filtering.columnFilters(), inputs.list(), rest);
    }
}
