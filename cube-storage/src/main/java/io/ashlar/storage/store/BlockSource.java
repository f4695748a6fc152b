package io.ashlar.storage.store;

import io.ashlar.storage.block.Block;
import io.ashlar.storage.control.QueryControl;
import io.ashlar.storage.metadata.Part;
import io.ashlar.storage.request.ScanRequest;
import io.ashlar.storage.request.ScanSelection;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Cursor;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;

/** What a scan needs of the place where blocks are kept. Thread-safe. */
public interface BlockSource {
    /** Some blocks of a part, in order, with their checksums verified. {@code columns} says which will be read. */
    Cursor<Block> read(Part part, BlockIndex index, int[] blocks, BitSet columns);

    /** Those of some blocks that may hold a row that passes the filters, where a store has an inverted index. */
    default int[] narrow(Part part, int[] blocks, List<ScanSelection.ColumnFilter> filters) {
        return blocks;
    }

    /**
     * Runs a request beside the data, if this store can and it pays.
     *
     * @param partials takes batches for {@code Aggregation.merge}, from one thread at a time
     * @return false, with nothing delivered, when the caller should read the blocks and run the kernel itself
     */
    default boolean aggregate(
            Part part,
            BlockIndex index,
            int[] blocks,
            ScanRequest request,
            QueryControl control,
            Consumer<Batch> partials) {
        return false;
    }
}
