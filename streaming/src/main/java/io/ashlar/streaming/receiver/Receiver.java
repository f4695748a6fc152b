package io.ashlar.streaming.receiver;

import com.google.common.collect.Maps;
import io.ashlar.schema.AshlarException;
import io.ashlar.storage.control.QueryControl;
import io.ashlar.storage.store.Store;
import io.ashlar.streaming.cluster.BackgroundLoop;
import io.ashlar.streaming.cluster.ClusterMembership;
import io.ashlar.streaming.cluster.ReceiverPeer;
import io.ashlar.streaming.cluster.StreamContext;
import io.ashlar.streaming.cluster.WindowStagingStorage;
import io.ashlar.streaming.fragment.FragmentStore;
import io.ashlar.streaming.fragment.PartitionLog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;

/** Holds the events that no segment has yet, for every stream of a store, and answers queries from them. Thread-safe. */
public final class Receiver implements ReceiverPeer {
    private static final Duration VERIFYING = Duration.ofMinutes(1);
    private static final Duration TENDING = Duration.ofMillis(200);
    private static final long FRAGMENT_BYTES = 16 << 20;

    /**
     * @param memoryBytes what all streams together may hold in memory before reading waits for a flush
     * @param grace how long cubed events stay, for the queries that began before
     */
    public record Limits(long memoryBytes, Duration flushAge, Duration grace) {}

    /** The offsets that were cubed at a moment of {@code System.nanoTime}. */
    private record Cubed(long at, Map<Integer, Long> offsets) {}

    private final FragmentStore store;
    private final String set;
    private final Limits limits;
    private final Map<String, Running> streams = new ConcurrentHashMap<>();

    public Receiver(Store store, String set, Limits limits) {
        this.store = new FragmentStore(store);
        this.set = set;
        this.limits = limits;
    }

    static AshlarException notReady(String why) {
        return new AshlarException(AshlarException.Code.CONFLICT, why);
    }

    /** Receives a stream, with its files in a folder of its own beneath {@code home}, until what is returned is run. */
    public Runnable start(StreamContext context, Path home, WindowStagingStorage shared, ClusterMembership membership) {
        Running running =
                new Running(new StreamReplica(context, store, home.resolve(context.name()), set), shared, membership);
        streams.put(context.name(), running);
        running.loops().forEach(BackgroundLoop::start);
        return () -> {
            streams.remove(context.name());
            running.stop();
        };
    }

    /** Deletes the files of streams that are no longer received. */
    public void sweep(Path home) throws IOException {
        try (Stream<Path> all = Files.list(home)) {
            for (Path folder : all.filter(Files::isDirectory).toList()) {
                if (!streams.containsKey(folder.getFileName().toString())) {
                    PathUtils.deleteDirectory(folder);
                }
            }
        }
    }

    @Override
    public Status status(String stream) {
        Running running = running(stream);
        Map<Integer, PartitionLog.Sizes> partitions = new TreeMap<>();
        running.replica.logs.forEach(
                (partition, log) -> partitions.put(partition, log.sizes(running.replica.context.uncubed(partition))));
        return new Status(
                running.membership.isLeader(),
                partitions,
                running.consumer.received(),
                running.consumer.rate(),
                running.loops().stream()
                        .flatMap(loop -> loop.problem().stream())
                        .toList());
    }

    @Override
    public Reply scan(Request request, QueryControl control) {
        StreamReplica replica = running(request.stream()).replica;
        return new LiveRequestHandler(replica, request, control).reply();
    }

    private Running running(String stream) {
        Running running = streams.get(stream);
        if (running == null) {
            throw notReady("It has not taken up this version of the model.");
        }
        return running;
    }

    private long memoryBytes() {
        return streams.values().stream()
                .flatMap(running -> running.replica.logs.values().stream())
                .mapToLong(PartitionLog::memoryBytes)
                .sum();
    }

    /** One stream's threads: they read, write fragments, and upload. */
    private final class Running {
        final StreamReplica replica;
        final ClusterMembership membership;
        final PartitionConsumer consumer;
        final BackgroundLoop reading;
        final BackgroundLoop tending = new BackgroundLoop("flush", TENDING, this::maintain);
        final BackgroundLoop uploading;
        private final Deque<Cubed> cubed = new ArrayDeque<>();

        Running(StreamReplica replica, WindowStagingStorage shared, ClusterMembership membership) {
            this.replica = replica;
            this.membership = membership;
            this.consumer = new PartitionConsumer(replica, this::hasRoom);
            this.reading = new BackgroundLoop("intake", Duration.ZERO, consumer::step);
            this.uploading =
                    new BackgroundLoop("upload", TENDING, new WindowUploader(replica, shared, membership)::run);
        }

        List<BackgroundLoop> loops() {
            return List.of(reading, tending, uploading);
        }

        /** What is flushed here need not be read again at the next start. */
        void stop() {
            loops().forEach(BackgroundLoop::close);
            consumer.close();
            try {
                for (PartitionLog log : replica.logs.values()) {
                    log.flush(0, Duration.ZERO);
                }
            } catch (IOException e) {
                // Kafka still has those events, and their offsets went nowhere without them.
            }
        }

        private boolean hasRoom() {
            long usedBytes = memoryBytes();
            if (usedBytes > limits.memoryBytes / 2) {
                streams.values().stream()
                        .filter(running -> running.tending.problem().isEmpty())
                        .forEach(running -> running.tending.wake());
            }
            return usedBytes < limits.memoryBytes;
        }

        private void maintain() throws IOException {
            Map<Integer, Long> droppable = droppable();
            for (Map.Entry<Integer, PartitionLog> entry : replica.logs.entrySet()) {
                PartitionLog log = entry.getValue();
                long usedBytes = memoryBytes();
                // Under pressure, those that hold at least the average go.
                long logs = Math.max(
                        1,
                        streams.values().stream()
                                .mapToInt(running -> running.replica.logs.size())
                                .sum());
                log.flush(
                        usedBytes > limits.memoryBytes / 2
                                ? Math.min(FRAGMENT_BYTES, usedBytes / logs)
                                : FRAGMENT_BYTES,
                        limits.flushAge);
                log.verify(VERIFYING);
                log.dropBelow(droppable.getOrDefault(entry.getKey(), 0L));
                long erased = replica.context.state().erasedBelow.getOrDefault(entry.getKey(), 0L);
                if (log.start() < erased) {
                    log.eraseBelow(erased);
                }
                // A backlog makes large fragments anyway, and needs the processor.
                if (usedBytes < limits.memoryBytes / 2 && !consumer.isBehind()) {
                    log.compact(replica.context.uncubed(entry.getKey()));
                }
            }
        }

        /** The offsets that have been cubed for the whole of the grace period. */
        private Map<Integer, Long> droppable() {
            long now = System.nanoTime();
            Map<Integer, Long> offsets =
                    Maps.toMap(replica.context.state().starts.keySet(), replica.context::uncubed);
            if (cubed.isEmpty() || !cubed.getLast().offsets.equals(offsets)) {
                cubed.add(new Cubed(now, offsets));
            }
            Predicate<Cubed> old = each -> now - each.at >= limits.grace.toNanos();
            while (cubed.stream().skip(1).anyMatch(old)) {
                cubed.removeFirst();
            }
            return old.test(cubed.getFirst()) ? cubed.getFirst().offsets : Map.of();
        }
    }
}
