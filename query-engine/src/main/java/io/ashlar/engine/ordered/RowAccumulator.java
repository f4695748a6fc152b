package io.ashlar.engine.ordered;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes the arguments of an aggregate one row at a time, and can give its value after any of them. */
public interface RowAccumulator {
    /** About what one of its {@link #entries} takes. */
    long BYTES_PER_ENTRY = 96;

    /** @param times how many rows have these arguments; at least one */
    void add(List<@Nullable Object> args, long times);

    /** Takes back one row that was added. False, with nothing changed, if it cannot. */
    default boolean remove(List<@Nullable Object> args) {
        return false;
    }

    @Nullable
    Object result();

    /** How many values it keeps. */
    default long entries() {
        return 0;
    }
}
