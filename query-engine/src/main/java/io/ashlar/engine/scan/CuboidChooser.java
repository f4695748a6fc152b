package io.ashlar.engine.scan;

import io.ashlar.engine.cuboid.CuboidExprResolver;
import io.ashlar.engine.cuboid.CuboidFilterRewriter;
import io.ashlar.engine.cuboid.CuboidMatch;
import io.ashlar.engine.cuboid.CuboidMatcher;
import io.ashlar.engine.cuboid.PooledSegments;
import io.ashlar.engine.cuboid.SegmentColumnIndex;
import io.ashlar.engine.plan.QueryContext;
import io.ashlar.storage.block.Block;
import io.ashlar.storage.scan.CuboidScan;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Chooses, in each segment, the matching cuboid that has the fewest rows left by one execution's filter. */
final class CuboidChooser {
    /** Even the narrowest key range may lie across two blocks. */
    private static final long FEW_ROWS = 2L * Block.MAX_ROWS;

    private CuboidChooser() {}

    static SegmentRead.Choice choose(CuboidMatcher matcher, List<SegmentColumnIndex> segments, QueryContext context) {
        return among(matcher, PooledSegments.apart(matcher, segments), context);
    }

    static SegmentRead.Choice among(CuboidMatcher matcher, List<PooledSegments> pools, QueryContext context) {
        List<SegmentRead> reads = new ArrayList<>();
        for (PooledSegments pool : pools) {
            SegmentColumnIndex segment = pool.segment();
            List<CuboidMatch> matches = pool.matches();
            if (matches.isEmpty() && (context.hidesRows() || !isRuledOut(matcher, segment, context))) {
                // Under row filters a refusal must not depend on which values a segment has.
                return new SegmentRead.Choice(reads, segment);
            }
            SegmentRead cheapest = cheapest(segment, matches, context, !matcher.aggregates());
            if (cheapest != null) {
                reads.add(cheapest);
            }
        }
        return new SegmentRead.Choice(reads, null);
    }

    /** Null when the segment has no row that passes the filter. */
    static @Nullable SegmentRead cheapest(
            SegmentColumnIndex segment, List<CuboidMatch> matches, QueryContext context, boolean lazy) {
        SegmentRead best = null;
        for (CuboidMatch match : matches) {
            BoundScanFilter boundFilter = new BoundScanFilter(match.conditions(), context);
            long most = best == null || boundFilter.canRefine()
                    ? Long.MAX_VALUE
                    : best.scan().rows() - 1;
            CuboidScan scan = scan(match, boundFilter, most, context);
            if (scan != null && boundFilter.refine(scan.rows(), lazy)) {
                scan = scan(match, boundFilter, Long.MAX_VALUE, context);
            }
            if (boundFilter.isImpossible() || (scan != null && scan.rows() == 0)) {
                return null;
            }
            if (scan != null && (best == null || scan.rows() < best.scan().rows())) {
                best = new SegmentRead(segment, match, boundFilter, scan);
                if (scan.rows() <= FEW_ROWS) {
                    break;
                }
            }
        }
        return best;
    }

    /** Null when no row can pass, or when there would be more than the most rows. */
    private static @Nullable CuboidScan scan(
            CuboidMatch match, BoundScanFilter boundFilter, long mostRows, QueryContext context) {
        return boundFilter.isImpossible()
                ? null
                : match.scan(context.store(), boundFilter.columnFilters(), mostRows)
                        .orElse(null);
    }

    /** Whether the segment's dictionaries alone show that no row passes the filter. */
    private static boolean isRuledOut(CuboidMatcher matcher, SegmentColumnIndex segment, QueryContext context) {
        // No match is assumed: it may be among the conjuncts that are left out.
        CuboidExprResolver resolver = new CuboidExprResolver(segment, segment.whole, Set.of());
        return new BoundScanFilter(new CuboidFilterRewriter(matcher.conjuncts, resolver).build(), context)
                .isImpossible();
    }
}
