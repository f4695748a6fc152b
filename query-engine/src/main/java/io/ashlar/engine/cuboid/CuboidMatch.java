package io.ashlar.engine.cuboid;

import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Measure;
import io.ashlar.storage.StoreHandle;
import io.ashlar.storage.aggregate.AggregateSpec;
import io.ashlar.storage.metadata.Cuboid;
import io.ashlar.storage.request.ScanSelection;
import io.ashlar.storage.scan.CuboidScan;
import io.ashlar.storage.store.MemoryPart;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How one cuboid answers a scan, whatever its parameters are.
 *
 * @param columns a rollup's keys, or a select's columns
 * @param stateSources one for each of the matcher's slots
 * @param merged for a cuboid of many segments, its merged copy
 */
public record CuboidMatch(
        SegmentColumnIndex.CuboidLayout layout,
        List<Condition> conditions,
        List<CuboidTerm> columns,
        List<StateSource> stateSources,
        @Nullable MergedCuboid merged) {
    /**
     * A term that selected rows meet.
     *
     * @param source how the query says it; null when it only follows from another condition, and so may be left out
     */
    public record Condition(CuboidTerm term, @Nullable Expr source) {}

    /** Where a slot's state comes from: an {@link AggregateSpec} in terms of the cuboid's fields. */
    public record StateSource(
            Measure.Kind kind,
            AggregateSpec.Mode mode,
            List<CuboidTerm> args,
            CuboidTerm filter,
            @Nullable CuboidTerm weight) {}

    public Cuboid cuboid() {
        return layout.cuboid();
    }

    /** The blocks that some filters leave; empty as soon as they prove to have more than so many rows. */
    public Optional<CuboidScan> scan(StoreHandle store, List<ScanSelection.ColumnFilter> filters, long mostRows) {
        MemoryPart copy = merged == null ? null : merged.rows(store);
        if (copy != null) {
            return Optional.of(CuboidScan.of(copy, cuboid(), filters)).filter(scan -> scan.rows() <= mostRows);
        }
        Optional<CuboidScan> scan =
                CuboidScan.ofAtMost(store, cuboid(), filters, merged == null ? mostRows : Long.MAX_VALUE);
        if (merged != null) {
            scan.ifPresent(merged::charge);
        }
        return scan.filter(some -> some.rows() <= mostRows);
    }
}
