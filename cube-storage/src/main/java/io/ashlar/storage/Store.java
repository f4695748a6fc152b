package io.ashlar.storage;

import io.ashlar.storage.block.Block;
import io.ashlar.storage.block.BlockIndex;
import io.ashlar.storage.catalog.Part;
import io.ashlar.storage.scan.ScanRequest;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Cursor;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;

/** Where bytes are kept. Everything but a project's root is written once. Thread-safe. */
public interface Store extends AutoCloseable {
    /** The location in a form that any process can open. */
    String location();

    /** Makes written parts readable. */
    void load(String space, String staging, List<Part> parts);

    /** Some blocks of a part, in order, with their checksums verified. {@code columns} says which will be read. */
    Cursor<Block> read(Part part, BlockIndex index, int[] blocks, BitSet columns);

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

    @Override
    void close();
}
