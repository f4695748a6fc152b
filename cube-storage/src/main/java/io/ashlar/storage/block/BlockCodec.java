package io.ashlar.storage.block;

import io.ashlar.schema.expr.SqlType;
import io.ashlar.storage.vector.Batch;
import java.nio.ByteBuffer;
import java.util.List;

/** Turns batches into bytes and back, for shuffles, spills and replies as well as for storage. */
public final class BlockCodec {
    private BlockCodec() {}

    /** Any number of rows. An opaque value must be a {@code ByteBuffer}. */
    public static byte[] encode(Batch batch) {
        throw new UnsupportedOperationException();
    }

    public static Batch decode(ByteBuffer bytes, List<SqlType> types) {
        throw new UnsupportedOperationException();
    }
}
