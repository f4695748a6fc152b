package io.ashlar.engine.cuboid;

import io.ashlar.engine.pipeline.TaskContext;
import io.ashlar.engine.plan.Plan;
import io.ashlar.engine.sort.RadixSorter;
import io.ashlar.engine.sort.RowOrder;
import io.ashlar.schema.AshlarException;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Measure;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.storage.StoreHandle;
import io.ashlar.storage.aggregate.AggregateSpec;
import io.ashlar.storage.aggregate.GroupKey;
import io.ashlar.storage.control.QueryControl;
import io.ashlar.storage.control.QueryLimits;
import io.ashlar.storage.metadata.Cuboid;
import io.ashlar.storage.metadata.Part;
import io.ashlar.storage.metadata.Segment;
import io.ashlar.storage.metadata.StoredColumn;
import io.ashlar.storage.request.ScanInput;
import io.ashlar.storage.request.ScanRequest;
import io.ashlar.storage.request.ScanSelection;
import io.ashlar.storage.scan.CuboidScan;
import io.ashlar.storage.store.MemoryPart;
import io.ashlar.storage.vector.Batch;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A small cuboid of many segments, merged in the cache as if the segments had been. That is done once reading its parts
 * has cost about as much as merging them would, so a cuboid that is seldom read never pays for it. Thread-safe.
 */
public final class MergedCuboid {
    private static final int LEAST_PARTS = 4;

    /** Costs are in rows scanned. */
    private static final int COST_OF_A_BLOCK = 500;

    private static final int COST_OF_MERGING_A_ROW = 30;

    /** The query that makes the copy waits for it. */
    private static final int MOST_ROWS = 5_000_000;

    private record Key(List<Part> parts) {}

    private final Cuboid cuboid;
    private final List<StoredColumn> columns;
    private final AtomicLong unpaid;
    private volatile WeakReference<@Nullable MemoryPart> merged = new WeakReference<>(null);

    private MergedCuboid(Cuboid cuboid, List<StoredColumn> columns) {
        this.cuboid = cuboid;
        this.columns = columns;
        this.unpaid = new AtomicLong(price());
    }

    /** Null for raw rows, for few parts or many rows, and for states that are sets or sketches. */
    static @Nullable MergedCuboid of(Cuboid cuboid, Segment segment) {
        List<StoredColumn> columns =
                cuboid.columns().stream().map(segment.columns()::get).toList();
        boolean suits = cuboid.cube() != null
                && cuboid.parts().size() >= LEAST_PARTS
                && cuboid.rows() <= MOST_ROWS
                && columns.stream().noneMatch(column -> column.storedType().equals(SqlType.OBJECT));
        return suits ? new MergedCuboid(cuboid, columns) : null;
    }

    /** Null while its parts are to be read. */
    @Nullable
    MemoryPart rows(StoreHandle store) {
        MemoryPart rows = merged.get();
        if (rows == null && unpaid.get() <= 0 && unpaid.getAndSet(price()) <= 0) {
            try {
                rows = store.cache()
                        .get(new Key(cuboid.parts()), MemoryPart.class, () -> merge(store), MemoryPart::heapBytes);
            } catch (AshlarException e) {
                // Too many groups for the cache, a damaged part or a sum that overflows: the parts still serve.
                unpaid.set(Long.MAX_VALUE);
                return null;
            }
            merged = new WeakReference<>(rows);
        }
        return rows;
    }

    void charge(CuboidScan scan) {
        unpaid.addAndGet(-scan.rows() - (long) COST_OF_A_BLOCK * scan.blocks());
    }

    private long price() {
        return COST_OF_MERGING_A_ROW * cuboid.rows()
                + (long) COST_OF_A_BLOCK
                        * COST_OF_MERGING_A_ROW
                        * cuboid.parts().size();
    }

    private MemoryPart merge(StoreHandle store) {
        List<ScanInput> inputs = new ArrayList<>();
        List<GroupKey> keys = new ArrayList<>();
        List<AggregateSpec> states = new ArrayList<>();
        for (StoredColumn column : columns) {
            Expr input = new Expr.Input(inputs.size(), column.storedType());
            inputs.add(new ScanInput.Stored(inputs.size(), column.storedType()));
            if (column instanceof StoredColumn.State state) {
                states.add(
                        new AggregateSpec(Measure.of(state.measure().kind(), input), AggregateSpec.Mode.STATES, null));
            } else {
                keys.add(new GroupKey(
                        input, ((StoredColumn.Coded) column).dictionary().size() + 1));
            }
        }
        QueryControl control =
                new QueryControl(new QueryLimits(store.cache().capacity() / 4, Duration.ZERO, Long.MAX_VALUE));
        Batch groups = CuboidScan.of(store, cuboid, List.of())
                .aggregate(
                        new ScanRequest(new ScanSelection(List.of(), inputs, Expr.Literal.TRUE), keys, states),
                        control);
        RowOrder byKey = new RowOrder(IntStream.range(0, keys.size())
                .mapToObj(key -> new Plan.SortKey(key, false, false))
                .toList());
        return new MemoryPart(
                RadixSorter.first(groups, byKey, groups.size(), TaskContext.start(control)), cuboid.keyWidth());
    }
}
