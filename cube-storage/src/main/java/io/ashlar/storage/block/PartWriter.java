package io.ashlar.storage.block;

import io.ashlar.storage.Store;
import io.ashlar.storage.catalog.Part;
import io.ashlar.storage.vector.Batch;

/** Cuts sorted rows into blocks. Nothing that it writes can be read before {@link Store#load}. */
public final class PartWriter implements AutoCloseable {
    /** Starts a part. {@code staging} is a folder, as a Hadoop URL, that the process calling {@code load} can read. */
    public PartWriter(Store store, String space, String staging, int keyWidth) {}

    /** Any number of rows, continuing in key order. An opaque value must be a {@code ByteBuffer}. */
    public void add(Batch rows) {
        throw new UnsupportedOperationException();
    }

    /** Writes the last block and the index, and syncs. */
    public Part finish() {
        throw new UnsupportedOperationException();
    }

    /** Discards an unfinished part. */
    @Override
    public void close() {}
}
