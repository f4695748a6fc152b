package io.ashlar.storage.block;

import java.nio.ByteBuffer;
import java.util.List;

/**
 * A block's bytes. Laid end to end, the head and the detached columns are the whole block.
 *
 * @param detached for each column, the payload that can be fetched apart from the head; most are empty
 */
public record EncodedBlock(byte[] head, List<byte[]> detached) {
    public int length() {
        int length = head.length;
        for (byte[] payload : detached) {
            length = Math.addExact(length, payload.length);
        }
        return length;
    }

    public byte[] toArray() {
        if (length() == head.length) {
            return head;
        }
        ByteBuffer whole = ByteBuffer.allocate(length()).put(head);
        detached.forEach(whole::put);
        return whole.array();
    }
}
