package io.ashlar.engine.ordered;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * An aggregate whose rows reduce to one small state. To slide, it keeps the newer rows' states as they came, and for each
 * older row the state from there to the newer ones, so that a row costs the same however wide the frame is.
 */
final class ReducingAccumulator<S> implements RowAccumulator {
    private static final long BYTES_PER_STATE = 96;

    private final Function<List<@Nullable Object>, S> start;
    private final BinaryOperator<S> merge;
    private final Function<S, @Nullable Object> finish;
    private final boolean slides;
    private final Deque<S> older = new ArrayDeque<>(0);
    private final Deque<S> newer = new ArrayDeque<>(0);
    private @Nullable S ofNewer;

    /** @param slides whether rows may be taken back, the oldest first */
    ReducingAccumulator(
            Function<List<@Nullable Object>, S> start,
            BinaryOperator<S> merge,
            Function<S, @Nullable Object> finish,
            boolean slides) {
        this.start = start;
        this.merge = merge;
        this.finish = finish;
        this.slides = slides;
    }

    @Override
    public void add(List<@Nullable Object> args, long times) {
        S state = repeat(start.apply(args), times);
        ofNewer = ofNewer == null ? state : merge.apply(ofNewer, state);
        if (slides) {
            newer.push(state);
        }
    }

    @Override
    public boolean remove(List<@Nullable Object> args) {
        if (slides && older.isEmpty()) {
            while (!newer.isEmpty()) {
                older.push(older.isEmpty() ? newer.pop() : merge.apply(newer.pop(), older.element()));
            }
            ofNewer = null;
        }
        return older.poll() != null;
    }

    @Override
    public @Nullable Object result() {
        S first = older.peek();
        S all = first == null ? ofNewer : ofNewer == null ? first : merge.apply(first, ofNewer);
        return all == null ? null : finish.apply(all);
    }

    @Override
    public long bytes() {
        return BYTES_PER_STATE * (older.size() + newer.size());
    }

    private S repeat(S state, long times) {
        if (times == 1) {
            return state;
        }
        S half = repeat(state, times / 2);
        S even = merge.apply(half, half);
        return times % 2 == 0 ? even : merge.apply(even, state);
    }
}
