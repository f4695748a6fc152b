package io.ashlar.streaming.receiver;

import io.ashlar.schema.AshlarException;
import io.ashlar.storage.metadata.EventRange;
import io.ashlar.streaming.cluster.StreamContext;
import io.ashlar.streaming.cluster.StreamState;
import io.ashlar.streaming.fragment.Fragment;
import io.ashlar.streaming.fragment.FragmentStore;
import io.ashlar.streaming.fragment.LogPositions;
import io.ashlar.streaming.fragment.OffsetCheckpoint;
import io.ashlar.streaming.fragment.PartitionLog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;

/** All that a receiver holds of one stream: a log for each of its set's partitions. Thread-safe. */
final class StreamReplica {
    final StreamContext context;
    final FragmentStore store;
    final Map<Integer, PartitionLog> logs = new ConcurrentHashMap<>();

    private final Path folder;
    private final String set;
    private final Map<Integer, Long> demanded = new ConcurrentHashMap<>();

    StreamReplica(StreamContext context, FragmentStore store, Path folder, String set) {
        this.context = context;
        this.store = store;
        this.folder = folder;
        this.set = set;
    }

    boolean owns(int partition) {
        return set.equals(context.state().owners.get(partition));
    }

    /** Takes up and gives up partitions as the coordinator says. Only the thread that appends calls this. */
    void follow() throws IOException {
        StreamState state = context.state();
        for (int partition : state.starts.keySet()) {
            boolean mine = set.equals(state.owners.get(partition)) || set.equals(state.heirs.get(partition));
            long from = context.uncubed(partition);
            PartitionLog log = logs.get(partition);
            // A replica that the cubes have overtaken skips to where they end.
            if (log != null && (!mine || log.end() < from || log.start() > context.uncubed(partition))) {
                discard(partition);
            }
            if (mine && (!logs.containsKey(partition) || (log != null && log.isDamaged()))) {
                logs.put(
                        partition,
                        new PartitionLog(store, context.schema(), folder.resolve(Integer.toString(partition)), from));
            }
        }
    }

    /** If the partition is still this set's, it is read again from where the segments end. */
    void discard(int partition) throws IOException {
        PartitionLog log = logs.remove(partition);
        if (log != null) {
            log.discard();
        }
    }

    /** That of a log's end. One that has read nothing has it from the segments that it continues. */
    OffsetCheckpoint checkpoint(int partition, PartitionLog log) {
        StreamState state = context.state();
        return log.checkpoint()
                .or(() -> Stream.concat(
                                state.handedIn(partition).stream(), Stream.ofNullable(state.checkpoints.get(partition)))
                        .filter(cubed -> cubed.position() == log.end())
                        .findFirst())
                .orElseGet(() -> OffsetCheckpoint.at(log.end()));
    }

    /** Deletes what an earlier run held of partitions that have moved since. */
    void sweep() throws IOException {
        for (int partition : context.state().starts.keySet()) {
            Path own = folder.resolve(Integer.toString(partition));
            if (!logs.containsKey(partition) && Files.exists(own)) {
                PathUtils.deleteDirectory(own);
            }
        }
    }

    /** The offset that a partition is read up to. A paused one still catches up with what others have. */
    long limit(int partition, PartitionLog log) {
        StreamState state = context.state();
        return Math.min(
                state.readable(partition, LogPositions.generation(log.end())),
                state.halted != null ? 0 : state.paused ? demanded.getOrDefault(partition, 0L) : Long.MAX_VALUE);
    }

    /** Whether a log gets to an offset by a moment of {@code System.nanoTime}. */
    boolean reach(int partition, PartitionLog log, long offset, long deadline) {
        if (log.end() >= offset) {
            return true;
        }
        demanded.merge(partition, offset, Math::max);
        try {
            return log.await(offset, deadline);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new AshlarException(AshlarException.Code.CANCELLED, "The query was cancelled.", e);
        }
    }

    /** Whether fragments lack offsets that another replica may have. */
    boolean lacks(int partition, List<Fragment> fragments, long from) {
        List<EventRange.Run> expired = fragments.stream()
                .flatMap(fragment -> fragment.summary().expired().stream())
                .toList();
        return !expired.isEmpty()
                && !context.state().unexplained(partition, expired, from).isEmpty();
    }
}
