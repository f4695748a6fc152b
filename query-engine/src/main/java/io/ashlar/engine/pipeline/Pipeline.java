package io.ashlar.engine.pipeline;

import com.google.common.collect.Lists;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Cursor;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The rows of an operator, as stages of morsels. The morsels of a stage may be read at the same time, and a stage is
 * fetched only once the one before has been read. The rows' order is that of the morsels.
 *
 * @param whole all the rows, if they are one small batch that is already made; a dashboard's query then needs no stages
 */
public record Pipeline(
        Cursor<List<Morsel>> stages, @Nullable Batch whole) {
    private static final int BATCHES_IN_A_MORSEL = 4;

    /** Takes the batches of one lane. */
    public interface Sink {
        /** {@code morsel} is the position of the batch's morsel in the whole pipeline. */
        void add(int morsel, Batch batch);
    }

    public Pipeline(Cursor<List<Morsel>> stages) {
        this(stages, null);
    }

    public static Pipeline empty() {
        return new Pipeline(() -> null);
    }

    public static Pipeline of(List<Morsel> morsels) {
        return new Pipeline(Cursor.of(List.of(morsels)));
    }

    /** Rows that only one thread can make. */
    public static Pipeline serial(Morsel morsel) {
        return of(List.of(morsel));
    }

    /** Rows that are already made. They count as memory until they have been read. */
    public static Pipeline of(Batch rows, TaskContext task) {
        if (rows.size() <= Batches.ROWS) {
            return ofSmall(rows);
        }
        OperatorMemory memory = new OperatorMemory(task);
        memory.reserve(rows.bytes());
        return ofRange(0, rows.size(), rows::slice).onClose(memory::close);
    }

    private static Pipeline ofSmall(Batch rows) {
        return rows.size() == 0
                ? empty()
                : new Pipeline(Cursor.of(List.of(List.of(() -> Cursor.of(List.of(rows))))), rows);
    }

    /** The rows {@code [from, to)} of something that any thread can cut batches from. */
    public static Pipeline ofRange(int from, int to, Batches.Slicer slicer) {
        int each = BATCHES_IN_A_MORSEL * Batches.ROWS;
        List<Morsel> morsels = new ArrayList<>();
        for (long next = from; next < to; next += each) {
            int start = (int) next;
            int end = (int) Math.min(to, next + each);
            morsels.add(() -> Batches.slices(start, end, Batches.ROWS, slicer));
        }
        return of(morsels);
    }

    /** Each source's rows in turn. A source is opened only when it is reached. */
    public static <S> Pipeline concat(List<S> sources, Function<S, Pipeline> open) {
        return new Pipeline(Cursor.concat(sources, source -> open.apply(source).stages));
    }

    /** Changes each batch, on whichever thread reads it. */
    public Pipeline map(UnaryOperator<Batch> change) {
        return whole != null ? ofSmall(change.apply(whole)) : transform(batches -> batches.map(change));
    }

    public Pipeline flatMap(Function<Batch, Cursor<Batch>> change) {
        return transform(batches -> batches.flatMap(change));
    }

    /** With small batches joined, since every operator spends some time on a batch whatever its size. */
    public Pipeline compacted() {
        return whole != null ? this : transform(batches -> Batches.joined(batches, Batches.ROWS / 2, Long.MAX_VALUE));
    }

    /** Changes the rows of each morsel. */
    public Pipeline transform(UnaryOperator<Cursor<Batch>> change) {
        return new Pipeline(stages.map(stage -> Lists.transform(stage, morsel -> () -> change.apply(morsel.open()))));
    }

    public Pipeline onClose(Runnable after) {
        return new Pipeline(stages.onClose(after));
    }

    public Pipeline measuredBy(OperatorStats stats) {
        return new Pipeline(stats.timed(stages)
                .map(stage -> Lists.transform(
                        stage,
                        morsel -> () -> stats.timed(stats.time(morsel::open)).map(stats::count))));
    }

    /** Reads it all, in parallel, and gives what each morsel came to, in order. */
    public <R> List<R> reduceMorsels(TaskContext task, Function<Cursor<Batch>, R> reduce) {
        List<R> all = new ArrayList<>();
        stages.drain(stage -> {
            AtomicReferenceArray<R> results = new AtomicReferenceArray<>(stage.size());
            task.inParallel(
                    stage.size(),
                    morsel -> results.set(morsel, reduce.apply(stage.get(morsel).open())));
            for (int morsel = 0; morsel < stage.size(); morsel++) {
                all.add(results.get(morsel));
            }
        });
        return all;
    }

    /** Reads it all into a sink for each lane. Morsels are dealt in turn, so the outcome does not depend on timing. */
    public <S extends Sink> List<S> drainInto(TaskContext task, Supplier<S> newSink) {
        List<S> sinks = new ArrayList<>();
        int[] passed = {0};
        stages.drain(stage -> {
            int lanes = Math.min(task.lanes(), stage.size());
            while (sinks.size() < lanes) {
                sinks.add(newSink.get());
            }
            task.inParallel(lanes, lane -> {
                for (int next = lane; next < stage.size(); next += lanes) {
                    int morsel = passed[0] + next;
                    stage.get(next).open().drain(batch -> {
                        task.control().check();
                        sinks.get(lane).add(morsel, batch);
                    });
                }
            });
            passed[0] += stage.size();
        });
        return sinks;
    }

    /** The rows in order, for one reader. Other threads work a little ahead of it. */
    public Cursor<Batch> rows(TaskContext task) {
        if (whole != null) {
            return Cursor.of(List.of(whole));
        }
        return stages.flatMap(stage -> stage.size() == 1 ? stage.get(0).open() : new ReadAheadCursor(stage, task));
    }
}
