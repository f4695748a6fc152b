package io.ashlar.storage.scan;

import io.ashlar.schema.expr.Measure;
import io.ashlar.storage.aggregate.AggregateSpec;
import io.ashlar.storage.aggregate.GroupKey;
import io.ashlar.storage.block.Block;
import io.ashlar.storage.control.ParallelTasks;
import io.ashlar.storage.control.QueryControl;
import io.ashlar.storage.request.ScanRequest;
import io.ashlar.storage.store.BlockSource;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Cursor;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * One aggregation of some blocks. A large one is cut into slices that depend on the blocks alone and are merged in
 * order, so the result is the same whichever threads were free.
 */
final class ScanExecution {
    /** Waking another thread costs about as much as a quarter of this. */
    private static final int BLOCKS_PER_SLICE = 16;

    /** With few groups a merge costs nothing, and more slices than cores even out the work. */
    private static final int SLICES_PER_CORE = 12;

    private static final long FEW_GROUPS = 1024;

    private final BlockSource store;
    private final int keyWidth;
    private final ScanRequest request;
    private final QueryControl control;
    private final ScanKernel first;
    private final long rows;
    /** The memory of the slices that are finished and not yet merged. */
    private final AtomicLong reserved = new AtomicLong();

    ScanExecution(BlockSource store, int keyWidth, long rows, ScanRequest request, QueryControl control) {
        this.store = store;
        this.keyWidth = keyWidth;
        this.request = request;
        this.control = control;
        this.rows = rows;
        this.first = new ScanKernel(request, keyWidth, rows, control);
    }

    Batch run(List<PartBlocks> parts) {
        try {
            return inStretches(offerToStore(parts));
        } finally {
            control.reserve(-reserved.get());
        }
    }

    private void reserve(long bytes) {
        reserved.addAndGet(bytes);
        control.reserve(bytes);
    }

    private Batch inStretches(List<PartBlocks> local) {
        int blocks = PartBlocks.count(local);
        int slices = slices(blocks);
        if (slices == 1) {
            scan(local, first, null);
            return first.aggregation().finish();
        }
        Batch[] partials = new Batch[slices];
        ParallelTasks workers = new ParallelTasks(control);
        workers.run(slices, slice -> {
            ScanKernel kernel = slice == 0 ? first : new ScanKernel(request, keyWidth, rows / slices, control);
            scan(
                    PartBlocks.slice(local, edge(blocks, slice, slices), edge(blocks, slice + 1, slices)),
                    kernel,
                    workers);
            if (slice > 0 && !workers.failed()) {
                partials[slice] = kernel.aggregation().finish();
                reserve(partials[slice].bytes());
            }
        });
        for (int slice = 1; slice < slices; slice++) {
            first.aggregation().merge(partials[slice]);
        }
        return first.aggregation().finish();
    }

    private static int edge(int blocks, int slice, int slices) {
        return (int) ((long) blocks * slice / slices);
    }

    static boolean hasOpaqueStates(ScanRequest request) {
        boolean opaque = false;
        for (AggregateSpec fold : request.folds()) {
            opaque |= fold.measure().kind().compareTo(Measure.Kind.MOMENTS) > 0;
        }
        return opaque;
    }

    private int slices(int blocks) {
        boolean opaque = hasOpaqueStates(request);
        // A set or a sketch takes far longer to add to than a sum, and to merge.
        int most = opaque ? blocks / 2 : blocks / BLOCKS_PER_SLICE;
        if (most < 2 || ParallelTasks.CORES == 1) {
            return 1;
        }
        return Math.min(most, ParallelTasks.CORES * (!opaque && hasFewGroups() ? SLICES_PER_CORE : 1));
    }

    private boolean hasFewGroups() {
        long groups = 1;
        for (GroupKey key : request.keys()) {
            groups *= key.bound();
            if (groups <= 0 || groups > FEW_GROUPS) {
                return false;
            }
        }
        return true;
    }

    /** Returns the parts that the store left to this process. */
    private List<PartBlocks> offerToStore(List<PartBlocks> parts) {
        boolean[] taken = new boolean[parts.size()];
        if (parts.size() > 1 && PartBlocks.count(parts) >= 2 * BLOCKS_PER_SLICE) {
            ParallelTasks workers = new ParallelTasks(control);
            workers.run(taken.length, part -> taken[part] = offer(parts.get(part)));
        } else {
            for (int part = 0; part < taken.length; part++) {
                taken[part] = offer(parts.get(part));
            }
        }
        List<PartBlocks> left = new ArrayList<>(taken.length);
        for (int part = 0; part < taken.length; part++) {
            if (!taken[part]) {
                left.add(parts.get(part));
            }
        }
        return left;
    }

    private boolean offer(PartBlocks part) {
        return store.aggregate(part.part(), part.index(), part.blocks(), request, control, this::merge);
    }

    private synchronized void merge(Batch partial) {
        first.aggregation().merge(partial);
    }

    /** The partial of these blocks, worked out on this thread. */
    Batch runHere(List<PartBlocks> parts) {
        scan(parts, first, null);
        return first.aggregation().finish();
    }

    private void scan(List<PartBlocks> parts, ScanKernel kernel, @Nullable ParallelTasks workers) {
        BitSet columns = ScanKernel.columns(request, keyWidth);
        for (PartBlocks part : parts) {
            try (Cursor<Block> blocks = part.read(store, columns)) {
                for (Block block = blocks.next(); block != null; block = blocks.next()) {
                    if (workers != null && workers.failed()) {
                        return;
                    }
                    kernel.add(block);
                }
            }
        }
    }
}
