package io.ashlar.storage.store;

import com.google.common.collect.Lists;
import com.google.common.primitives.Ints;
import io.ashlar.storage.block.Block;
import io.ashlar.storage.block.BlockEncoder;
import io.ashlar.storage.block.EncodedBlock;
import io.ashlar.storage.block.EncodingGoal;
import io.ashlar.storage.metadata.Part;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Cursor;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** A part that is kept on the heap, and in no store. */
public final class MemoryPart implements BlockSource {
    private final List<Block> blocks = new ArrayList<>();
    private final BlockIndex index;
    private final Part part;

    /** The rows are in key order, and have no opaque values. */
    public MemoryPart(Batch rows, int keyWidth) {
        List<long[]> entries = new ArrayList<>();
        for (int from = 0; from < rows.size(); from += Block.MAX_ROWS) {
            EncodedBlock block = BlockEncoder.encode(
                    rows.slice(from, Math.min(rows.size(), from + Block.MAX_ROWS)), EncodingGoal.SMALLEST);
            entries.add(BlockIndex.entry(block, keyWidth));
            blocks.add(Block.of(ByteBuffer.wrap(block.toArray())));
        }
        index = new BlockIndex(Block.of(ByteBuffer.wrap(BlockIndex.encode(entries))));
        part = new Part("", "", blocks.size(), rows.size(), index.offset(blocks.size()));
    }

    public Part part() {
        return part;
    }

    public BlockIndex index() {
        return index;
    }

    public long heapBytes() {
        return part.bytes() + index.heapBytes();
    }

    @Override
    public Cursor<Block> read(Part own, BlockIndex ownIndex, int[] wanted, BitSet columns) {
        return Cursor.of(Lists.transform(Ints.asList(wanted), blocks::get));
    }
}
