package io.ashlar.storage.scan;

import io.ashlar.storage.block.Block;
import io.ashlar.storage.metadata.Part;
import io.ashlar.storage.store.BlockIndex;
import io.ashlar.storage.store.BlockSource;
import io.ashlar.storage.vector.Cursor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/** Some blocks of one part, ascending. */
record PartBlocks(Part part, BlockIndex index, int[] blocks) {
    Cursor<Block> read(BlockSource store, BitSet columns) {
        return store.read(part, index, blocks, columns);
    }

    static int count(List<PartBlocks> parts) {
        int count = 0;
        for (PartBlocks part : parts) {
            count += part.blocks.length;
        }
        return count;
    }

    /** The blocks {@code [from, to)}, counting on from one part into the next. */
    static List<PartBlocks> slice(List<PartBlocks> parts, int from, int to) {
        List<PartBlocks> slice = new ArrayList<>();
        int passed = 0;
        for (PartBlocks part : parts) {
            int start = Math.max(0, from - passed);
            int end = Math.min(part.blocks.length, to - passed);
            if (start < end) {
                slice.add(new PartBlocks(part.part, part.index, Arrays.copyOfRange(part.blocks, start, end)));
            }
            passed += part.blocks.length;
        }
        return slice;
    }
}
