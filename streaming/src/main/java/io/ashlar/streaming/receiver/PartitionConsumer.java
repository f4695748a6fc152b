package io.ashlar.streaming.receiver;

import com.google.common.collect.Maps;
import com.google.common.util.concurrent.Uninterruptibles;
import io.ashlar.schema.AshlarException;
import io.ashlar.schema.model.ModelReader;
import io.ashlar.storage.block.Block;
import io.ashlar.storage.metadata.ModelVersion;
import io.ashlar.streaming.event.EventReader;
import io.ashlar.streaming.event.KafkaTopic;
import io.ashlar.streaming.event.LogVerifier;
import io.ashlar.streaming.fragment.EventChunk;
import io.ashlar.streaming.fragment.LogPositions;
import io.ashlar.streaming.fragment.OffsetCheckpoint;
import io.ashlar.streaming.fragment.PartitionLog;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Reads a stream's partitions from Kafka into their logs. Each log's end says where to read next. For one thread. */
final class PartitionConsumer implements AutoCloseable {
    private static final Duration POLL = Duration.ofMillis(50);

    /** After a small fetch, so that the next is worth what it costs the broker and this thread. */
    private static final Duration GATHER = Duration.ofMillis(5);

    /** A consumer ignores a leader whose epoch has gone back, and asks for metadata without end. A new one does not. */
    private static final int MOST_IDLE_UPDATES = 10;

    private static final int SMALL_FETCH = 1000;
    private static final long SECOND = TimeUnit.SECONDS.toNanos(1);

    private final StreamReplica replica;
    private final KafkaTopic topic;
    private final EventReader reader;
    private final BooleanSupplier hasRoom;
    private final Map<Integer, PartitionLog> assigned = new HashMap<>();
    private final AtomicLong received = new AtomicLong();
    private final TruncationHandler truncations;
    private final RejectedEventMonitor unreadable;

    /** The partitions that may be read from another log than before, since the consumer has sought or reconnected. */
    private final Set<Integer> unverified = new HashSet<>();

    private final AtomicInteger metadataUpdates = new AtomicInteger();
    private @Nullable KafkaConsumer<byte[], byte[]> consumer;
    private boolean swept;
    private long countedSince = System.nanoTime();
    private long receivedBefore;
    private volatile double rate;
    private volatile long lastFullFetch = countedSince - SECOND;

    PartitionConsumer(StreamReplica replica, BooleanSupplier hasRoom) {
        this.replica = replica;
        this.topic = replica.context.topic();
        this.hasRoom = hasRoom;
        this.truncations = new TruncationHandler(replica);
        this.unreadable = new RejectedEventMonitor(replica.context);
        ModelVersion model = replica.context.model().live();
        this.reader = new EventReader(
                replica.context.schema(),
                ModelReader.read(model.star().name(), model.text())
                        .fact()
                        .exclude()
                        .isEmpty());
    }

    long received() {
        return received.get();
    }

    /** Events a second. */
    double rate() {
        return rate;
    }

    /** Whether Kafka has lately had more than could be taken at once. */
    boolean isBehind() {
        return System.nanoTime() - lastFullFetch < SECOND;
    }

    void step() throws IOException {
        replica.follow();
        if (!swept) {
            replica.sweep();
            swept = true;
        }
        measure();
        try {
            assigned.keySet().removeAll(truncations.cross());
            Map<Integer, PartitionLog> open = Map.copyOf(Maps.filterEntries(
                    replica.logs, log -> log.getValue().end() < replica.limit(log.getKey(), log.getValue())));
            if (open.isEmpty() || !hasRoom.getAsBoolean()) {
                Uninterruptibles.sleepUninterruptibly(open.isEmpty() ? POLL : GATHER);
                return;
            }
            read(consumer(open));
        } catch (IOException e) {
            close();
            throw e;
        } catch (RuntimeException | OutOfMemoryError e) {
            // The consumer may be ahead of the logs by now. The next one starts from their ends.
            close();
            throw e instanceof AshlarException known ? known : topic.failure(e);
        }
    }

    @Override
    public void close() {
        KafkaConsumer<byte[], byte[]> open = consumer;
        consumer = null;
        assigned.clear();
        if (open != null) {
            open.close(CloseOptions.timeout(Duration.ZERO));
        }
    }

    private KafkaConsumer<byte[], byte[]> consumer(Map<Integer, PartitionLog> open) {
        if (consumer == null) {
            requireSameTopic();
            metadataUpdates.set(0);
            consumer = topic.consumer(IsolationLevel.READ_COMMITTED, metadataUpdates::incrementAndGet);
        }
        KafkaConsumer<byte[], byte[]> kafka = consumer;
        if (!assigned.equals(open) || kafka.assignment().size() != open.size()) {
            kafka.assign(open.keySet().stream().map(topic::partition).toList());
            open.forEach((partition, log) -> {
                if (!log.equals(assigned.get(partition))) {
                    LogVerifier.seek(kafka, topic.partition(partition), replica.checkpoint(partition, log));
                    unverified.add(partition);
                }
            });
            assigned.clear();
            assigned.putAll(open);
        }
        return kafka;
    }

    private void requireSameTopic() {
        if (!topic.layout().map(KafkaTopic.Layout::id).equals(Optional.ofNullable(replica.context.state().topicId))) {
            throw topic.failure(new IOException("it is gone, or is not the one that was being read."));
        }
    }

    private void read(KafkaConsumer<byte[], byte[]> kafka) throws IOException {
        ConsumerRecords<byte[], byte[]> records;
        try {
            records = kafka.poll(POLL);
        } catch (OffsetOutOfRangeException e) {
            requireSameTopic();
            for (TopicPartition partition : e.partitions()) {
                PartitionLog log = Objects.requireNonNull(assigned.get(partition.partition()));
                if (truncations.verify(partition.partition(), log)) {
                    skipExpired(partition.partition(), log);
                }
            }
            close();
            return;
        }
        if (records.nextOffsets().isEmpty()) {
            if (metadataUpdates.get() > MOST_IDLE_UPDATES) {
                close();
            }
            return;
        }
        if (metadataUpdates.getAndSet(0) > 0) {
            requireSameTopic();
            unverified.addAll(assigned.keySet());
        }
        for (Map.Entry<TopicPartition, OffsetAndMetadata> next :
                records.nextOffsets().entrySet()) {
            int partition = next.getKey().partition();
            PartitionLog log = Objects.requireNonNull(assigned.get(partition));
            if ((unverified.remove(partition) && !truncations.verify(partition, log))
                    || !append(partition, log, records.records(next.getKey()), next.getValue())) {
                assigned.remove(partition);
            }
        }
        if (records.count() >= Block.MAX_ROWS) {
            lastFullFetch = System.nanoTime();
        } else if (!records.isEmpty() && records.count() < SMALL_FETCH) {
            Uninterruptibles.sleepUninterruptibly(GATHER);
        }
    }

    /**
     * Whether the log took all that was fetched. The next offset may be well past the last record: transactions' markers
     * and aborted events have offsets too.
     */
    private boolean append(
            int partition, PartitionLog log, List<ConsumerRecord<byte[], byte[]>> fetched, OffsetAndMetadata next) {
        long end = LogPositions.of(LogPositions.generation(log.end()), next.offset());
        long to = Math.min(end, replica.limit(partition, log));
        if (to > log.end()) {
            List<ConsumerRecord<byte[], byte[]>> events = to == end
                    ? fetched
                    : fetched.stream()
                            .filter(event -> event.offset() < LogPositions.offset(to))
                            .toList();
            EventChunk chunk = reader.read(log.end(), to, events)
                    .with(LogVerifier.of(events, to, next.leaderEpoch().orElse(null)));
            unreadable.check(partition, chunk);
            log.append(chunk);
            received.addAndGet(events.size());
        }
        return to == end;
    }

    /** The log records the hole, and does not answer across it until the coordinator has reported it. */
    private void skipExpired(int partition, PartitionLog log) {
        int generation = LogPositions.generation(log.end());
        long start =
                LogPositions.of(generation, topic.starts(List.of(partition)).getOrDefault(partition, 0L));
        requireSameTopic();
        if (start <= log.end()) {
            throw topic.failure(new IOException(
                    "partition %s refuses the offset %s.".formatted(partition, LogPositions.offset(log.end()))));
        }
        long to = Math.min(start, replica.context.state().readable(partition, generation));
        if (to > log.end()) {
            log.append(EventChunk.ofExpired(replica.context.schema(), log.end(), OffsetCheckpoint.at(to)));
        }
    }

    private void measure() {
        long elapsed = System.nanoTime() - countedSince;
        if (elapsed >= SECOND) {
            rate = (double) (received() - receivedBefore) * SECOND / elapsed;
            receivedBefore = received();
            countedSince += elapsed;
        }
    }
}
