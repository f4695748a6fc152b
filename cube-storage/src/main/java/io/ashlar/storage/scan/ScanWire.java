package io.ashlar.storage.scan;

import io.ashlar.storage.vector.Batch;
import java.nio.ByteBuffer;
import java.util.Optional;

/** Requests and partials as bytes, for a kernel in another process. Needs no JSON library and loads no named class. */
public final class ScanWire {
    private ScanWire() {}

    /** Empty for a request that must run here: it has a computed input, a plug-in function, or large tables. */
    public static Optional<byte[]> writeRequest(ScanRequest request) {
        throw new UnsupportedOperationException();
    }

    public static ScanRequest readRequest(ByteBuffer bytes) {
        throw new UnsupportedOperationException();
    }

    public static byte[] writePartial(Batch partial) {
        throw new UnsupportedOperationException();
    }

    public static Batch readPartial(ByteBuffer bytes, ScanRequest request) {
        throw new UnsupportedOperationException();
    }
}
