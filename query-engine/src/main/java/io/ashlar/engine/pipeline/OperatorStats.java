package io.ashlar.engine.pipeline;

import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Cursor;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The rows and time of one operator, for EXPLAIN ANALYZE. Time is summed over threads, and leaves out its inputs'. */
public final class OperatorStats {
    private static final ThreadLocal<Clock> CLOCK = ThreadLocal.withInitial(Clock::new);

    /** Whose work a thread is doing, and since when. */
    private static final class Clock {
        private @Nullable OperatorStats running;
        private long since;

        @Nullable
        OperatorStats switchTo(@Nullable OperatorStats next) {
            OperatorStats before = running;
            long now = System.nanoTime();
            if (before != null) {
                before.nanos.add(now - since);
            }
            running = next;
            since = now;
            return before;
        }
    }

    private final String label;
    private final List<OperatorStats> inputs = new CopyOnWriteArrayList<>();
    private final Set<String> notes = Collections.synchronizedSet(new LinkedHashSet<>());
    private final LongAdder rows = new LongAdder();
    private final LongAdder nanos = new LongAdder();
    private final LongAdder spilledBytes = new LongAdder();

    public OperatorStats(String label) {
        this.label = label;
    }

    public OperatorStats addInput(String inputLabel) {
        OperatorStats input = new OperatorStats(inputLabel);
        inputs.add(input);
        return input;
    }

    public void spilled(long bytes) {
        spilledBytes.add(bytes);
    }

    void note(String note) {
        notes.add(note);
    }

    void run(Runnable work) {
        boolean unused = time(() -> {
            work.run();
            return true;
        });
    }

    public <T> T time(Supplier<T> work) {
        OperatorStats outer = CLOCK.get().switchTo(this);
        try {
            return work.get();
        } finally {
            CLOCK.get().switchTo(outer);
        }
    }

    <T> Cursor<T> timed(Cursor<T> cursor) {
        Cursor<T> timed = () -> time(() -> Optional.ofNullable(cursor.next())).orElse(null);
        return timed.onClose(cursor::close);
    }

    Batch count(Batch batch) {
        rows.add(batch.size());
        return batch;
    }

    /** A line for each operator beneath this one, indented, in the order that they were started. */
    public List<String> lines() {
        List<String> lines = new ArrayList<>();
        for (OperatorStats input : inputs) {
            long spilled = input.spilledBytes.sum();
            lines.add(String.format(
                    Locale.ROOT,
                    "%s [rows=%d, time=%.1f ms%s%s]",
                    input.label,
                    input.rows.sum(),
                    input.nanos.sum() / 1e6,
                    spilled == 0 ? "" : ", spilled=" + spilled + " bytes",
                    input.notes.isEmpty() ? "" : "; " + String.join("; ", input.notes)));
            input.lines().forEach(line -> lines.add("  " + line));
        }
        return lines;
    }
}
