package io.ashlar.engine.scan;

import com.google.common.base.Suppliers;
import io.ashlar.engine.cuboid.PreparedScan;
import io.ashlar.engine.cuboid.TableSegments;
import io.ashlar.engine.pipeline.Pipeline;
import io.ashlar.engine.plan.KeyFilter;
import io.ashlar.engine.plan.LiveEventSource;
import io.ashlar.engine.plan.Plan;
import io.ashlar.engine.plan.QueryContext;
import io.ashlar.engine.plan.ReadHints;
import io.ashlar.schema.star.Star;
import io.ashlar.storage.vector.Batch;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A rollup whose cuboids are chosen. It is run once, whole if its groups are few and otherwise in pieces. */
public final class RollupScan {
    private final StarScan scan;
    private final QueryContext context;
    private final LiveEventSource.@Nullable Reader live;
    private final Supplier<MultiSegmentRollup> segments;

    private RollupScan(StarScan scan, QueryContext context) {
        this.scan = scan;
        this.context = context;
        LiveEventSource.Reader events = LiveEventScans.reader(scan.rows, context);
        this.live = events;
        this.segments =
                Suppliers.memoize(() -> new MultiSegmentRollup(scan.strategy, scan.choice, events == null, context));
    }

    /** Empty if no cuboid fits and the model sends such a rollup to its source. */
    public static Optional<RollupScan> of(Plan.Rollup rollup, List<KeyFilter> filters, QueryContext context) {
        TableSegments rows = TableSegments.of(rollup.rows(), context);
        PreparedScan.Variant variant = PreparedScan.of(rollup, rows, context);
        if (SourcePushDown.of(rows, variant, context).isPresent()) {
            return Optional.empty();
        }
        StarScan scan = StarScan.choose(rows, variant, context);
        List<KeyFilter> onKeys = filters.stream()
                .filter(filter -> filter.column() < rollup.keys().size())
                .toList();
        return Optional.of(new RollupScan(onKeys.isEmpty() ? scan : scan.narrowed(onKeys, context), context));
    }

    /** For a rollup that has no scan. */
    public static Batch pushDown(Plan.Rollup rollup, QueryContext context) {
        TableSegments rows = TableSegments.of(rollup.rows(), context);
        return SourcePushDown.of(rows, PreparedScan.of(rollup, rows, context), context)
                .orElseThrow()
                .rollup(rollup);
    }

    /** Counts one execution in the query log, from which cuboids are planned. */
    public static void log(Plan.Rollup rollup, QueryContext context) {
        PreparedScan.of(rollup, TableSegments.of(rollup.rows(), context), context)
                .log()
                .accept(context);
    }

    /** How many stored rows it reads. */
    public long rows() {
        return scan.choice.rows();
    }

    public double selectedRows() {
        return ScanEstimates.selectedRows(scan.choice, context);
    }

    public double mostGroups() {
        return ScanEstimates.mostGroups(scan.choice);
    }

    /** Whether it reads raw rows alone, which could answer any other query with the same filter too. */
    public boolean isRaw() {
        Star star = scan.rows.star;
        return (star == null || star.rawRows())
                && scan.choice.reads().stream()
                        .allMatch(read -> read.match().cuboid().cube() == null)
                && scan.rows.segments.stream()
                        .allMatch(segment -> segment.segment.raw() != null || segment.segment.rows() == 0);
    }

    /** As {@link MultiSegmentRollup#keepsValueSets}. */
    public boolean keepsValueSets() {
        return segments.get().keepsValueSets();
    }

    public Batch run() {
        scan.begin(rows(), context);
        MultiSegmentRollup stored = segments.get();
        return stored.finish(live == null ? stored.partial() : events().partial(live, stored::partial));
    }

    /** For a rollup that has keys. A piece is made from at most so many blocks. */
    public PartialAggregates runInPieces(int mostBlocks, ReadHints.@Nullable TopRows top) {
        scan.begin(rows(), context);
        PartialAggregates stored = segments.get().pieces(mostBlocks, top);
        LiveEventSource.Reader reader = live;
        if (reader == null) {
            return stored;
        }
        Pipeline both = Pipeline.concat(
                List.of(stored.pieces(), Pipeline.serial(() -> events().partials(reader))), part -> part);
        return new PartialAggregates(both, stored.keys(), stored.specs(), false, stored.finish());
    }

    private LiveEventRollup events() {
        return new LiveEventRollup(scan.strategy.matcher(), Objects.requireNonNull(scan.rows.star), context);
    }
}
