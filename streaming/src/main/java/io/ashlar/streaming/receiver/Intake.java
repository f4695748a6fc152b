package io.ashlar.streaming.receiver;

import com.google.common.collect.Maps;
import com.google.common.util.concurrent.Uninterruptibles;
import io.ashlar.schema.AshlarException;
import io.ashlar.schema.model.ModelReader;
import io.ashlar.storage.block.Block;
import io.ashlar.storage.catalog.ModelVersion;
import io.ashlar.streaming.event.EventReader;
import io.ashlar.streaming.event.Topic;
import io.ashlar.streaming.fragment.Chunk;
import io.ashlar.streaming.fragment.PartitionLog;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.jspecify.annotations.Nullable;

/** Reads a stream's partitions from Kafka into their logs. Each log's end says where to read next. For one thread. */
final class Intake implements AutoCloseable {
    private static final Duration POLL = Duration.ofMillis(50);

    /** After a small fetch, so that the next is worth what it costs the broker and this thread. */
    private static final Duration GATHER = Duration.ofMillis(5);

    private static final int SMALL_FETCH = 1000;
    private static final long SECOND = TimeUnit.SECONDS.toNanos(1);

    private final Holding holding;
    private final Topic topic;
    private final EventReader reader;
    private final BooleanSupplier hasRoom;
    private final Map<Integer, PartitionLog> assigned = new HashMap<>();
    private final AtomicLong received = new AtomicLong();
    private final AtomicBoolean newMetadata = new AtomicBoolean();
    private @Nullable KafkaConsumer<byte[], byte[]> consumer;
    private boolean swept;
    private long countedSince = System.nanoTime();
    private long receivedBefore;
    private volatile double rate;
    private volatile long lastFullFetch = countedSince - SECOND;

    Intake(Holding holding, BooleanSupplier hasRoom) {
        this.holding = holding;
        this.topic = holding.feed.topic();
        this.hasRoom = hasRoom;
        ModelVersion model = holding.feed.model().live();
        this.reader = new EventReader(
                holding.feed.shape(),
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
        holding.follow();
        if (!swept) {
            holding.sweep();
            swept = true;
        }
        measure();
        Map<Integer, PartitionLog> open = Map.copyOf(
                Maps.filterEntries(holding.logs, log -> log.getValue().end() < holding.limit(log.getKey())));
        if (open.isEmpty() || !hasRoom.getAsBoolean()) {
            Uninterruptibles.sleepUninterruptibly(open.isEmpty() ? POLL : GATHER);
            return;
        }
        try {
            read(consumer(open));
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
            consumer = topic.consumer(() -> newMetadata.set(true));
        }
        KafkaConsumer<byte[], byte[]> kafka = consumer;
        if (!assigned.equals(open)) {
            kafka.assign(open.keySet().stream().map(topic::partition).toList());
            open.forEach((partition, log) -> kafka.seek(topic.partition(partition), log.end()));
            assigned.clear();
            assigned.putAll(open);
        }
        return kafka;
    }

    private void requireSameTopic() {
        if (!topic.layout().map(Topic.Layout::id).equals(Optional.ofNullable(holding.feed.state().topicId))) {
            throw topic.failure(new IOException("it is gone, or is not the one that was being read."));
        }
    }

    private void read(KafkaConsumer<byte[], byte[]> kafka) {
        ConsumerRecords<byte[], byte[]> records;
        try {
            records = kafka.poll(POLL);
        } catch (OffsetOutOfRangeException e) {
            e.partitions().forEach(partition -> skipExpired(partition.partition()));
            assigned.clear();
            return;
        }
        if (!records.nextOffsets().isEmpty() && newMetadata.getAndSet(false)) {
            requireSameTopic();
        }
        // The next offset may be well past the last record: transactions' markers and aborted events have offsets too.
        records.nextOffsets().forEach((partition, next) -> {
            PartitionLog log = Objects.requireNonNull(assigned.get(partition.partition()));
            long to = Math.min(next.offset(), Math.max(log.end(), holding.limit(partition.partition())));
            List<ConsumerRecord<byte[], byte[]>> events = records.records(partition);
            if (to < next.offset()) {
                events = events.stream().filter(event -> event.offset() < to).toList();
                kafka.seek(partition, to);
            }
            if (to > log.end()) {
                log.append(reader.read(log.end(), to, events));
                received.addAndGet(events.size());
            }
        });
        if (records.count() >= Block.MAX_ROWS) {
            lastFullFetch = System.nanoTime();
        } else if (!records.isEmpty() && records.count() < SMALL_FETCH) {
            Uninterruptibles.sleepUninterruptibly(GATHER);
        }
    }

    /** The log records the hole, and does not answer across it until the coordinator has reported it. */
    private void skipExpired(int partition) {
        PartitionLog log = Objects.requireNonNull(assigned.get(partition));
        long start = topic.starts(List.of(partition)).getOrDefault(partition, 0L);
        requireSameTopic();
        if (start <= log.end()) {
            throw topic.failure(new IOException("partition %s has lost events below offset %s, which were already read."
                    .formatted(partition, log.end())));
        }
        log.append(Chunk.ofExpired(holding.feed.shape(), log.end(), start));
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
