package io.ashlar.storage.aggregate;

import io.ashlar.schema.expr.Measure;
import io.ashlar.storage.vector.Vector;
import org.jspecify.annotations.Nullable;

/** One measure's state for every group. It sees only rows that count: none is filtered out, NULL or weightless. */
interface Accumulator {
    /** What each group takes in arrays. */
    int bytesPerGroup();

    void grow(int capacity);

    /** {@code weights} is null when each row is one fact. */
    void add(Vector[] args, long @Nullable [] weights, Groups groups, Scratch scratch);

    /** Most states merge just as values add. */
    default void merge(Vector states, Groups groups, Scratch scratch) {
        add(new Vector[] {states}, null, groups, scratch);
    }

    /** {@code empty} marks the groups that were given no row, and is null when there are none. */
    Vector finish(int size, boolean @Nullable [] empty);

    static Accumulator of(Fold fold, Room room) {
        Measure measure = fold.measure();
        return switch (measure.kind()) {
            case COUNT -> new Count();
            case SUM -> measure.type().isApproximate() ? new FloatingSum() : new ExactSum(measure.type(), room);
            case MIN -> new Extreme(measure.type(), false, room);
            case MAX -> new Extreme(measure.type(), true, room);
            case MOMENTS -> new Summaries<>(Moments::new, Moments::feed, room);
            case DISTINCT ->
                new Summaries<>(Distinct::new, fold.mode() == Fold.Mode.IDS ? Distinct::feedIds : Distinct::feed, room);
            case HYPERLOGLOG -> new Summaries<>(HyperLogLog::new, HyperLogLog::feed, room);
            case QUANTILES -> new Summaries<>(Quantiles::new, Quantiles::feed, room);
        };
    }
}
