package io.ashlar.engine.scan;

import io.ashlar.engine.cuboid.CuboidMatch;
import io.ashlar.engine.cuboid.PooledSegments;
import io.ashlar.engine.cuboid.SegmentColumnIndex;
import io.ashlar.engine.plan.KeyFilter;
import io.ashlar.engine.plan.QueryContext;
import io.ashlar.schema.expr.Expr;
import io.ashlar.storage.request.ScanSelection;
import io.ashlar.storage.scan.CuboidScan;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The blocks that one execution will read in one segment, or one {@link PooledSegments}. There is at least one. */
record SegmentRead(SegmentColumnIndex segment, CuboidMatch match, BoundScanFilter boundFilter, CuboidScan scan) {

    /**
     * The reads that answer a scan.
     *
     * @param unserved a segment that may have rows for it and has no cuboid that matches, in which case the reads are
     *     incomplete
     */
    record Choice(List<SegmentRead> reads, @Nullable SegmentColumnIndex unserved) {
        /** Without the blocks that a join's keys, or a visit to a large dictionary, show to be of no use. */
        Choice narrowed(List<KeyFilter> filters, QueryContext context) {
            return new Choice(
                    reads.stream()
                            .flatMap(read -> read.narrowed(filters, context).stream())
                            .toList(),
                    unserved);
        }

        long rows() {
            long rows = 0;
            for (SegmentRead read : reads) {
                rows += read.scan.rows();
            }
            return rows;
        }
    }

    /** Empty if no row can pass. */
    private Optional<SegmentRead> narrowed(List<KeyFilter> filters, QueryContext context) {
        if (!boundFilter.refine(scan.rows(), false) && filters.isEmpty()) {
            return Optional.of(this);
        }
        for (int i = 0; i < filters.size() && !boundFilter.isImpossible(); i++) {
            boundFilter.restrict(
                    match.columns().get(filters.get(i).column()), filters.get(i).keys(), scan.rows());
        }
        CuboidScan fewer = boundFilter.isImpossible()
                ? null
                : match.scan(context.store(), boundFilter.columnFilters(), Long.MAX_VALUE)
                        .orElseThrow();
        return fewer == null || fewer.rows() == 0
                ? Optional.empty()
                : Optional.of(new SegmentRead(segment, match, boundFilter, fewer));
    }

    ScanSelection selection(ScanInputs inputs) {
        Expr rest = boundFilter.rest(inputs);
        return new ScanSelection(boundFilter.columnFilters(), inputs.list(), rest);
    }
}
