package io.ashlar.tck.fuzz;

import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;

/** The counts of a run, which all its threads add to. */
public final class FuzzCounts {
    final AtomicInteger models = new AtomicInteger();
    final AtomicInteger shapes = new AtomicInteger();
    final AtomicInteger queries = new AtomicInteger();
    final AtomicInteger executions = new AtomicInteger();
    final AtomicInteger refusals = new AtomicInteger();
    final AtomicInteger cramped = new AtomicInteger();
    final AtomicInteger analyzed = new AtomicInteger();
    final AtomicInteger spilled = new AtomicInteger();
    final AtomicInteger explained = new AtomicInteger();
    final AtomicInteger fromCuboids = new AtomicInteger();
    final AtomicInteger differences = new AtomicInteger();
    private final long start = System.nanoTime();

    /** Different texts, each checked on every store. */
    public int queries() {
        return queries.get();
    }

    public int differences() {
        return differences.get();
    }

    /** Of a sample of the aggregate queries, those that read nothing but cuboids. */
    public double cuboidShare() {
        return fromCuboids.get() / (double) Math.max(1, explained.get());
    }

    @Override
    public String toString() {
        double seconds = (System.nanoTime() - start) / 1e9;
        return String.format(
                Locale.ROOT,
                "%,d queries of %,d shapes on %d models in %.0f s (%.0f a second), %,d executions, %,d refused without raw rows, %.0f%% of aggregates from cuboids, %,d also with little memory (%.0f%% of a sample spilled), %d differences",
                queries(),
                shapes.get(),
                models.get(),
                seconds,
                queries() / seconds,
                executions.get(),
                refusals.get(),
                100 * cuboidShare(),
                cramped.get(),
                100.0 * spilled.get() / Math.max(1, analyzed.get()),
                differences());
    }
}
