package io.ashlar.storage.catalog;

import java.time.LocalDateTime;
import org.jspecify.annotations.Nullable;

/**
 * The partition values that a segment owns: {@code [from, to)}, where a missing end is open.
 *
 * @param values false for a segment that owns only the NULL partition
 * @param nulls whether it owns the rows whose partition value is NULL
 */
public record PartitionRange(
        @Nullable LocalDateTime from, @Nullable LocalDateTime to, boolean values, boolean nulls) {
    public static final PartitionRange ALL = new PartitionRange(null, null, true, true);
    public static final PartitionRange NULLS = new PartitionRange(null, null, false, true);
}
