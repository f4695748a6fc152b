package io.ashlar.engine.pipeline;

import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Cursor;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** The rows of some morsels in order. They are read in rounds, on all cores, until a round holds enough to hand over. */
final class ReadAheadCursor implements Cursor<Batch> {
    private static final long MOST_BYTES_AHEAD = 4 << 20;
    private static final int LONGEST_ROUND = 256;

    private final Deque<Ahead> morsels = new ArrayDeque<>();
    private final TaskContext task;
    private final OperatorMemory memory;
    private final long laneBytes;
    private int roundSize;

    /** A morsel, and what has been read of it. */
    private final class Ahead {
        private final Morsel morsel;
        private final Queue<Batch> ready = new ArrayDeque<>(4);
        private @Nullable Cursor<Batch> cursor;
        private boolean ended;

        Ahead(Morsel morsel) {
            this.morsel = morsel;
        }

        /** False if it stopped before the morsel's end. */
        boolean read(long mostBytes) {
            long bytes = 0;
            for (Batch batch; bytes < mostBytes && (batch = fetch()) != null; ) {
                ready.add(batch);
                long size = batch.bytes();
                memory.reserve(size);
                // A batch with no columns takes no memory, and an endless join of them must still pause.
                bytes += size + batch.size();
            }
            return ended;
        }

        @Nullable
        Batch fetch() {
            if (ended) {
                return null;
            }
            cursor = cursor == null ? morsel.open() : cursor;
            Batch batch = cursor.next();
            if (batch == null) {
                close();
            }
            return batch;
        }

        void close() {
            Cursor<Batch> open = cursor;
            ended = true;
            cursor = null;
            if (open != null) {
                open.close();
            }
        }
    }

    ReadAheadCursor(List<Morsel> stage, TaskContext task) {
        stage.forEach(morsel -> morsels.add(new Ahead(morsel)));
        this.task = task;
        this.memory = new OperatorMemory(task);
        this.laneBytes = Math.min(MOST_BYTES_AHEAD / task.lanes(), task.laneBytes() / 4 + 1);
        this.roundSize = task.lanes();
    }

    @Override
    public @Nullable Batch next() {
        for (Ahead first; (first = morsels.peek()) != null; ) {
            Batch batch = first.ready.poll();
            if (batch != null) {
                memory.reserve(-batch.bytes());
                return batch;
            }
            if (first.ended) {
                morsels.remove();
            } else {
                readRound();
            }
        }
        return null;
    }

    /** A morsel that is left open may hold much, so no further one is started once there is one. */
    private void readRound() {
        List<Ahead> round = morsels.stream().limit(roundSize).toList();
        roundSize = Math.min(LONGEST_ROUND, 4 * roundSize);
        AtomicBoolean full = new AtomicBoolean();
        task.inParallel(round.size(), position -> {
            Ahead ahead = round.get(position);
            if (position < task.lanes() || !(full.get() || memory.bytes() > laneBytes * task.lanes())) {
                if (!(ahead.ready.isEmpty() ? ahead.read(laneBytes) : ahead.ended)) {
                    full.set(true);
                }
            }
        });
    }

    @Override
    public void close() {
        morsels.forEach(Ahead::close);
        morsels.clear();
        memory.close();
    }
}
