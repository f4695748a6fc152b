package io.ashlar.engine.window;

import io.ashlar.engine.sort.SortedGroups;
import io.ashlar.storage.vector.Batch;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** Some consecutive rows of sorted partitions, and where each stands. Positions count from the first sorted row, and ends are exclusive. */
final class WindowBatch {
    final int from;
    final Batch rows;
    final Runs partitions;

    private final SortedGroups groups;
    private final @Nullable Runs peersBefore;
    private @Nullable Runs peers;

    /** For each row, the run of rows that it lies in. */
    record Runs(int[] starts, int[] ends) {
        /** {@code before} spares a search through a long run that the last batch ended in. */
        static Runs of(BitSet boundaries, int from, int count, @Nullable Runs before) {
            int last = before == null ? -1 : before.ends.length - 1;
            boolean continues = before != null && before.ends[last] > from;
            int start = before != null && continues ? before.starts[last] : boundaries.previousSetBit(from);
            int end = before != null && continues ? before.ends[last] : boundaries.nextSetBit(from + 1);
            Runs runs = new Runs(new int[count], new int[count]);
            for (int row = 0; row < count; row++) {
                if (from + row == end) {
                    start = end;
                    end = boundaries.nextSetBit(end + 1);
                }
                runs.starts[row] = start;
                runs.ends[row] = end;
            }
            return runs;
        }
    }

    WindowBatch(SortedGroups groups, int from, int to, @Nullable WindowBatch before) {
        this.groups = groups;
        this.from = from;
        this.rows = groups.rows().slice(from, to);
        this.partitions = Runs.of(groups.groupStarts(), from, to - from, before == null ? null : before.partitions);
        this.peersBefore = before == null ? null : before.peers;
    }

    int size() {
        return rows.size();
    }

    /** The rows that tie with each in the window's order. */
    Runs peers() {
        if (peers == null) {
            peers = Runs.of(groups.peerStarts().get(), from, size(), peersBefore);
        }
        return peers;
    }
}
