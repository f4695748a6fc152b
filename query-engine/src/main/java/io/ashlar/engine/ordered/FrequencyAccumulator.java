package io.ashlar.engine.ordered;

import io.ashlar.schema.AshlarException;
import io.ashlar.schema.expr.Values;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The mode, median and percentiles, from how often each value occurs. Rows can be taken back, so a window slides. */
final class FrequencyAccumulator implements RowAccumulator {
    private final String name;
    private final NavigableMap<Object, Long> counts = new TreeMap<>(Values::compare);
    private long total;
    private long largest;
    private Percentile wanted = new Percentile(false, false, 0.5);

    /** Where the last search by rank ended, from which the next has not far to go. It may since have been removed. */
    private @Nullable Object cursor;

    private long beforeCursor;

    /** Null when it must be searched for again. */
    private @Nullable Object mode;

    FrequencyAccumulator(RowAggregateCall call) {
        name = call.name();
        if (name.equals("PERCENTILE_CONT") && !call.args().get(0).type().isNumeric()) {
            throw new AshlarException(
                    AshlarException.Code.BAD_QUERY,
                    "PERCENTILE_CONT takes numbers, not %s. Use PERCENTILE_DISC."
                            .formatted(call.args().get(0).type()));
        }
    }

    @Override
    public void add(List<@Nullable Object> args, long times) {
        wanted = total == 0 ? Percentile.of(name, args) : wanted;
        largest = Math.max(largest, RowAccumulator.bytesOf(args));
        Object value = change(args, times);
        if (mode != null && isLikelier(value, mode)) {
            mode = value;
        }
    }

    @Override
    public boolean remove(List<@Nullable Object> args) {
        Object value = change(args, -1);
        mode = mode != null && Values.compare(value, mode) == 0 ? null : mode;
        return true;
    }

    @Override
    public @Nullable Object result() {
        if (!name.equals("MODE")) {
            return wanted.among(total, this::at);
        }
        if (mode == null && total > 0) {
            mode = Collections.max(
                            (wanted.descending() ? counts.descendingMap() : counts).entrySet(),
                            Map.Entry.comparingByValue())
                    .getKey();
        }
        return mode;
    }

    @Override
    public long bytes() {
        return counts.size() * largest;
    }

    private Object change(List<@Nullable Object> args, long times) {
        Object value = Objects.requireNonNull(args.get(0));
        counts.merge(value, times, (some, more) -> some + more == 0 ? null : some + more);
        total += times;
        beforeCursor += cursor != null && Values.compare(value, cursor) < 0 ? times : 0;
        return value;
    }

    private boolean isLikelier(Object value, Object other) {
        int order = Long.compare(count(value), count(other));
        return order > 0 || (order == 0 && Values.compare(value, other) < 0 != wanted.descending());
    }

    private long count(Object value) {
        return counts.getOrDefault(value, 0L);
    }

    private Object at(long rank) {
        Object value = cursor == null ? counts.firstKey() : cursor;
        while (beforeCursor > rank) {
            value = Objects.requireNonNull(counts.lowerKey(value));
            beforeCursor -= count(value);
        }
        while (beforeCursor + count(value) <= rank) {
            beforeCursor += count(value);
            value = Objects.requireNonNull(counts.higherKey(value));
        }
        cursor = value;
        return value;
    }
}
