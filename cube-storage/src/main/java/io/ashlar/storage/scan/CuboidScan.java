package io.ashlar.storage.scan;

import com.google.common.collect.Lists;
import com.google.common.math.IntMath;
import com.google.common.primitives.Ints;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Exprs;
import io.ashlar.storage.StoreHandle;
import io.ashlar.storage.aggregate.ReferencedColumns;
import io.ashlar.storage.aggregate.ScratchArrays;
import io.ashlar.storage.block.Block;
import io.ashlar.storage.control.QueryControl;
import io.ashlar.storage.eval.Evaluator;
import io.ashlar.storage.metadata.Cuboid;
import io.ashlar.storage.metadata.Part;
import io.ashlar.storage.request.ScanRequest;
import io.ashlar.storage.request.ScanSelection;
import io.ashlar.storage.store.BlockIndex;
import io.ashlar.storage.store.BlockSource;
import io.ashlar.storage.store.MemoryPart;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Cursor;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The blocks of a cuboid that some filters leave, found from its indexes alone, and the ways to read them. */
public final class CuboidScan {
    private static final Comparator<ScanSelection.ColumnFilter> BY_COLUMN =
            Comparator.comparingInt(ScanSelection.ColumnFilter::column);

    private static final int SAMPLED_BLOCKS = 12;
    private static final int LEAST_BLOCKS_IN_A_SLICE = 4;
    private static final int MOST_BLOCKS_IN_A_SLICE = 24;
    private static final int ENOUGH_SLICES = 32;

    private final BlockSource store;
    private final int keyWidth;
    private final List<PartBlocks> parts = new ArrayList<>();
    private long rows;

    private CuboidScan(
            BlockSource store,
            Function<Part, BlockIndex> indexes,
            Cuboid cuboid,
            List<ScanSelection.ColumnFilter> filters,
            long maxRows) {
        this.store = store;
        this.keyWidth = cuboid.keyWidth();
        ScanSelection.ColumnFilter[] sorted = filters.toArray(new ScanSelection.ColumnFilter[0]);
        Arrays.sort(sorted, BY_COLUMN);
        for (ScanSelection.ColumnFilter filter : sorted) {
            if (filter.values().isEmpty()) {
                return;
            }
        }
        for (int i = 0; i < cuboid.parts().size() && rows <= maxRows; i++) {
            Part part = cuboid.parts().get(i);
            BlockIndex index = indexes.apply(part);
            BlockPruner search = new BlockPruner(index, sorted, maxRows - rows);
            if (search.rows() > 0) {
                parts.add(new PartBlocks(part, index, store.narrow(part, search.blocks(), filters)));
                rows += search.rows();
            }
        }
    }

    public static CuboidScan of(StoreHandle store, Cuboid cuboid, List<ScanSelection.ColumnFilter> filters) {
        return new CuboidScan(store.store(), store::index, cuboid, filters, Long.MAX_VALUE);
    }

    /** Empty as soon as the scan proves larger, so that a cuboid is quickly seen to be no better than another. */
    public static Optional<CuboidScan> ofAtMost(
            StoreHandle store, Cuboid cuboid, List<ScanSelection.ColumnFilter> filters, long maxRows) {
        CuboidScan scan = new CuboidScan(store.store(), store::index, cuboid, filters, maxRows);
        return scan.rows <= maxRows ? Optional.of(scan) : Optional.empty();
    }

    /** Of a copy of the cuboid's rows. */
    public static CuboidScan of(MemoryPart copy, Cuboid cuboid, List<ScanSelection.ColumnFilter> filters) {
        return new CuboidScan(
                copy,
                unused -> copy.index(),
                new Cuboid(cuboid.cube(), cuboid.columns(), cuboid.keyWidth(), List.of(copy.part())),
                filters,
                Long.MAX_VALUE);
    }

    public int blocks() {
        return PartBlocks.count(parts);
    }

    /** How many runs of adjacent blocks there are. Each is one rowkey range. */
    public int keyRanges() {
        int ranges = 0;
        for (PartBlocks part : parts) {
            int[] blocks = part.blocks();
            for (int i = 0; i < blocks.length; i++) {
                ranges += i == 0 || blocks[i] != blocks[i - 1] + 1 ? 1 : 0;
            }
        }
        return ranges;
    }

    /** The rows in those blocks. */
    public long rows() {
        return rows;
    }

    /** The partial of the selected rows. A large scan uses every core, or the store's own; a small one stays on this thread. */
    public Batch aggregate(ScanRequest request, QueryControl control) {
        return new ScanExecution(store, keyWidth, rows, request, control).run(parts);
    }

    /** The same in slices of at most so many blocks, whose partials are yet to be merged. Any thread may work one out. */
    public List<Supplier<Batch>> aggregateInSlices(ScanRequest request, int mostBlocks, QueryControl control) {
        return Lists.transform(
                slices(mostBlocks),
                slice -> () -> new ScanExecution(store, keyWidth, rowsOf(slice), request, control).run(slice));
    }

    /** The same in slices of which no two share a group, if a key with many codes follows the order of the blocks. */
    public Optional<List<Supplier<Batch>>> aggregateByKeyRange(
            ScanRequest request, int mostBlocks, QueryControl control) {
        KeyRangeSplitter ranges =
                ScanExecution.hasOpaqueStates(request) ? null : KeyRangeSplitter.of(request, keyWidth, parts);
        if (ranges == null
                || IntStream.range(0, ranges.count())
                        .anyMatch(slice -> PartBlocks.count(ranges.parts(slice)) > mostBlocks)) {
            return Optional.empty();
        }
        return Optional.of(IntStream.range(0, ranges.count())
                .<Supplier<Batch>>mapToObj(slice -> () -> ranges.restore(
                        slice,
                        new ScanExecution(store, keyWidth, rowsOf(ranges.parts(slice)), ranges.request(slice), control)
                                .runHere(ranges.parts(slice))))
                .toList());
    }

    /** About how many rows are selected, judged by a few blocks. */
    public double estimate(ScanSelection selection, QueryControl control) {
        int blocks = blocks();
        if (blocks <= 1 || (selection.columnFilters().isEmpty() && Exprs.isTrue(selection.filter()))) {
            return (double) rows;
        }
        Function<Block, @Nullable Batch> reader = reader(selection, List.of(), control);
        int samples = Math.min(SAMPLED_BLOCKS, 1 + blocks / 4);
        double selected = 0.5;
        double seen = 0;
        for (int sample = 0; sample < samples; sample++) {
            int at = (int) ((2L * sample + 1) * blocks / (2L * samples));
            try (Cursor<Block> one = blocks(PartBlocks.slice(parts, at, at + 1), selection, List.of())) {
                Block block = Objects.requireNonNull(one.next());
                Batch batch = reader.apply(block);
                selected += batch == null ? 0 : batch.size();
                seen += block.rows();
            }
        }
        return (double) rows * Math.min(1, selected / seen);
    }

    /** How many longs lie from the least to the greatest that a column has in these blocks. */
    public double span(int column) {
        long least = Long.MAX_VALUE;
        long greatest = Long.MIN_VALUE;
        for (PartBlocks part : parts) {
            for (int block : part.blocks()) {
                least = Math.min(least, part.index().min(block, column));
                greatest = Math.max(greatest, part.index().max(block, column));
            }
        }
        return Math.max(1, (double) greatest - (double) least + 1);
    }

    /** The selected rows in stored order, in slices that any thread may read. */
    public List<Supplier<Cursor<Batch>>> read(ScanSelection selection, List<Expr> columns, QueryControl control) {
        // Readers are used again, for what they have learnt of the filters.
        Queue<Function<Block, @Nullable Batch>> idle = new ConcurrentLinkedQueue<>();
        int size = Ints.constrainToRange(blocks() / ENOUGH_SLICES, LEAST_BLOCKS_IN_A_SLICE, MOST_BLOCKS_IN_A_SLICE);
        return Lists.transform(slices(size), slice -> () -> {
            Function<Block, @Nullable Batch> reader =
                    Objects.requireNonNullElseGet(idle.poll(), () -> reader(selection, columns, control));
            return selected(blocks(slice, selection, columns), reader, unused -> {})
                    .onClose(() -> idle.add(reader));
        });
    }

    /** The same, fetched as the cursor advances. {@code passed} hears the size of each block that was not enough. */
    public Cursor<Batch> readSome(
            ScanSelection selection, List<Expr> columns, QueryControl control, IntConsumer passed) {
        return selected(blocks(parts, selection, columns), reader(selection, columns, control), passed);
    }

    private List<List<PartBlocks>> slices(int blocksEach) {
        return IntStream.range(0, IntMath.divide(blocks(), blocksEach, RoundingMode.CEILING))
                .mapToObj(slice -> PartBlocks.slice(parts, slice * blocksEach, (slice + 1) * blocksEach))
                .toList();
    }

    private long rowsOf(List<PartBlocks> slice) {
        return Math.min(rows, (long) PartBlocks.count(slice) * Block.MAX_ROWS);
    }

    private static Cursor<Batch> selected(
            Cursor<Block> blocks, Function<Block, @Nullable Batch> reader, IntConsumer passed) {
        return new Cursor<>() {
            private int lastRows;

            @Override
            public @Nullable Batch next() {
                for (Block block = blocks.next(); block != null; block = blocks.next()) {
                    passed.accept(lastRows);
                    lastRows = block.rows();
                    Batch selected = reader.apply(block);
                    if (selected != null) {
                        return selected;
                    }
                }
                return null;
            }

            @Override
            public void close() {
                blocks.close();
            }
        };
    }

    private Cursor<Block> blocks(List<PartBlocks> some, ScanSelection selection, List<Expr> columns) {
        BitSet stored = BlockToBatchReader.columns(selection, keyWidth, new ReferencedColumns().addAll(columns));
        return Cursor.concat(some, part -> part.read(store, stored));
    }

    private Function<Block, @Nullable Batch> reader(ScanSelection selection, List<Expr> columns, QueryControl control) {
        BlockToBatchReader reader =
                new BlockToBatchReader(selection, keyWidth, new ReferencedColumns().addAll(columns));
        return block -> {
            control.check();
            Batch selected = readToKeep(reader, block);
            return selected == null ? null : Evaluator.project(columns, selected);
        };
    }

    private static @Nullable Batch readToKeep(BlockToBatchReader reader, Block block) {
        ScratchArrays scratch = ScratchArrays.ofThread();
        long mark = scratch.mark();
        try {
            return reader.read(block, scratch, true);
        } finally {
            scratch.release(mark);
        }
    }
}
