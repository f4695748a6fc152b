package io.ashlar.engine.operator;

import io.ashlar.storage.control.QueryLimits;
import java.time.Duration;

/** The limits under which each operator is tried. */
public enum MemoryLimit {
    ROOM(Long.MAX_VALUE),
    /** Too little for a test's table, and enough for a partition of it. */
    TIGHT(256 << 10),
    /** Too little for one batch. */
    TINY(4 << 10);

    private final long bytes;

    MemoryLimit(long bytes) {
        this.bytes = bytes;
    }

    public QueryLimits limits() {
        return new QueryLimits(bytes, Duration.ZERO, Long.MAX_VALUE);
    }
}
