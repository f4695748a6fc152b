package io.ashlar.engine.scan;

import io.ashlar.engine.cuboid.CuboidOrLookupColumn;
import io.ashlar.engine.plan.QueryContext;
import io.ashlar.schema.expr.Measure;
import io.ashlar.storage.aggregate.AggregateSpec;
import io.ashlar.storage.request.LongRangeSet;
import io.ashlar.storage.request.ScanRequest;
import io.ashlar.storage.request.ScanSelection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Guesses the size of a scan from its dictionaries, its block indexes and a sample of its blocks. */
final class ScanEstimates {
    private static final int MOST_SAMPLED_SEGMENTS = 3;

    private ScanEstimates() {}

    /** How many stored rows pass the filter. */
    static double selectedRows(SegmentRead.Choice choice, QueryContext context) {
        if (context.hidesRows()) {
            return countSelected(choice, context);
        }
        List<SegmentRead> reads = choice.reads();
        int samples = Math.min(MOST_SAMPLED_SEGMENTS, reads.size());
        double selected = 0;
        double stored = 0;
        for (int sample = 0; sample < samples; sample++) {
            SegmentRead read = reads.get((2 * sample + 1) * reads.size() / (2 * samples));
            selected += read.scan()
                    .estimate(read.selection(new ScanInputs(context, read.scan().rows(), true)), context.control());
            stored += (double) read.scan().rows();
        }
        return samples == 0 ? 0 : selected / stored * (double) choice.rows();
    }

    /** The order of a join shows in its result, so under row filters it must follow from visible rows alone. */
    private static double countSelected(SegmentRead.Choice choice, QueryContext context) {
        double rows = 0;
        for (SegmentRead read : choice.reads()) {
            ScanSelection selection =
                    read.selection(new ScanInputs(context, read.scan().rows(), true));
            rows += (double) read.scan()
                    .aggregate(
                            new ScanRequest(selection, List.of(), List.of(AggregateSpec.ofValues(Measure.ROWS))),
                            context.control())
                    .column(0)
                    .longs()[0];
        }
        return rows;
    }

    /** The most groups that a rollup's keys can make. Segments may have other values, so theirs are added up. */
    static double mostGroups(SegmentRead.Choice choice) {
        double groups = 0;
        for (SegmentRead read : choice.reads()) {
            groups += Math.min((double) read.scan().rows(), mostGroups(read));
        }
        return groups;
    }

    private static double mostGroups(SegmentRead read) {
        Set<CuboidOrLookupColumn> fields = new LinkedHashSet<>();
        read.match().columns().forEach(key -> fields.addAll(key.fields()));
        // Columns that follow from one foreign key have no more combinations than it has values.
        Map<CuboidOrLookupColumn.Coded, Double> byRoot = new HashMap<>();
        double groups = 1;
        for (CuboidOrLookupColumn field : fields) {
            if (field instanceof CuboidOrLookupColumn.Coded coded) {
                byRoot.merge(coded.root(), (double) coded.size, (some, more) -> some * more);
            } else {
                groups *= read.scan().span(((CuboidOrLookupColumn.Plain) field).column) + 1;
            }
        }
        for (Map.Entry<CuboidOrLookupColumn.Coded, Double> entry : byRoot.entrySet()) {
            LongRangeSet codes = entry.getKey() instanceof CuboidOrLookupColumn.Stored stored
                    ? read.boundFilter().setOf(stored.column)
                    : null;
            groups *= Math.min(entry.getValue(), codes == null ? entry.getKey().size : (double) codes.count());
        }
        return groups;
    }
}
