package io.ashlar.engine.ordered;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes the arguments of an aggregate one row at a time, and can give its value after any of them. */
public interface RowAccumulator {

    /** @param times how many rows have these arguments; at least one */
    void add(List<@Nullable Object> args, long times);

    /** Takes back one row that was added. False, with nothing changed, if it cannot. */
    default boolean remove(List<@Nullable Object> args) {
        return false;
    }

    @Nullable
    Object result();

    /** About how much memory the values that it keeps take. */
    default long bytes() {
        return 0;
    }

    /** About what it takes to keep a row's first argument. */
    static long bytesOf(List<@Nullable Object> args) {
        return 96L + (args.get(0) instanceof String text ? text.length() : 0);
    }
}
