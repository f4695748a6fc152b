package io.ashlar.storage;

import com.google.common.primitives.Ints;
import io.ashlar.storage.block.StorageFormat;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Damage that a checksum does not show. */
final class ForgedBlocks {
    private ForgedBlocks() {}

    /** A block with the checksum that its head now has. */
    static byte[] resealed(byte[] block) {
        if (block.length >= 2 * Integer.BYTES) {
            ByteBuffer bytes = ByteBuffer.wrap(block).order(ByteOrder.LITTLE_ENDIAN);
            int head = Ints.constrainToRange(bytes.getInt(Integer.BYTES), Integer.BYTES, block.length);
            bytes.putInt(0, StorageFormat.checksum(bytes.slice(Integer.BYTES, head - Integer.BYTES)));
        }
        return block;
    }
}
