package io.ashlar.tck.stream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.Streams;
import io.ashlar.manager.settings.GlobalSettings;
import io.ashlar.server.AshlarServer;
import io.ashlar.server.base.ServerOptions;
import io.ashlar.server.base.ServerSettings;
import io.ashlar.storage.StoreHandle;
import io.ashlar.storage.metadata.EventRange;
import io.ashlar.storage.metadata.ModelState;
import io.ashlar.storage.metadata.Project;
import io.ashlar.storage.store.EnvironmentVariables;
import io.ashlar.streaming.cluster.ClusterMembership;
import io.ashlar.streaming.cluster.StreamContext;
import io.ashlar.streaming.cluster.WindowStagingStorage;
import io.ashlar.streaming.fragment.LogPositions;
import io.ashlar.streaming.fragment.PartitionLog;
import io.ashlar.streaming.receiver.Receiver;
import io.ashlar.tck.Stores;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.commons.io.file.PathUtils;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** What goes wrong in a topic, on a broker that these tests may kill. The event with the id {@code n} adds n to a sum. */
class TopicFaultsIT {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Path BROKER = Stores.folder();
    private static SandboxKafka kafka;

    /** A store of its own with one model of a topic, and its server. */
    private static final class Site implements AutoCloseable {
        final String store = Stores.create(Stores.Kind.LOCAL);
        final ModelState model;
        private final Path folder = Stores.folder();
        private AshlarServer server;

        Site(String topic) throws IOException {
            model = Stores.manager(store)
                    .build(Files.writeString(folder.resolve("model.json"), """
                            {"name": "t", "fact": "t", "partitionBy": "t.ts",
                             "tables": [{"name": "t", "columns": {"ts": "TIMESTAMP", "id": "BIGINT"}}],
                             "stream": {"kafka": "%s", "topic": "%s"}}
                            """.formatted(kafka.address(), topic)))
                    .model();
            start();
        }

        void start() {
            GlobalSettings settings = new GlobalSettings(
                    Map.of("ashlar.stream.transaction", "1s"),
                    new EnvironmentVariables(Map.of(ServerOptions.ADMIN_PASSWORD, StreamedSales.PASSWORD)));
            server = AshlarServer.start(
                    new ServerOptions(store, "127.0.0.1", 0, folder, ServerSettings.DEFAULT, settings));
        }

        void restart() {
            stop();
            start();
        }

        void stop() {
            server.close();
        }

        String get(String path) throws Exception {
            return StreamedSales.call(server.uri().resolve("/api/v1/" + path), null);
        }

        JsonNode status() throws Exception {
            return JSON.readTree(get("projects/default/streams/t"));
        }

        JsonNode post(String action, String body) throws Exception {
            return JSON.readTree(
                    StreamedSales.call(server.uri().resolve("/api/v1/projects/default/streams/t/" + action), body));
        }

        String problems() throws Exception {
            return status().get("problems").toString();
        }

        void awaitProblem(String text) throws Exception {
            StreamedSales.await(text, () -> problems().contains(text));
        }

        /** Waits for just the events with the ids from 0 up to a count. */
        void assertHolds(long count) throws Exception {
            StreamedSales.await(
                    count + " events", () -> StreamedSales.number(server.uri(), "SELECT COUNT(*) FROM t") >= count);
            assertThat(StreamedSales.number(server.uri(), "SELECT COUNT(*) FROM t"))
                    .isEqualTo(count);
            assertThat(StreamedSales.number(server.uri(), "SELECT SUM(id) FROM t"))
                    .isEqualTo(count * (count - 1) / 2);
        }

        void cube(long rows) throws Exception {
            post("cube", "");
            StreamedSales.await("a segment", () -> {
                JsonNode status = status();
                return status.at("/cubed/rows").asLong() == rows && !status.hasNonNull("cubing");
            });
        }

        @Override
        public void close() {
            stop();
        }
    }

    @BeforeAll
    static void start() throws IOException {
        kafka = new SandboxKafka(
                BROKER,
                List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"),
                "broker.session.timeout.ms=3000",
                "broker.heartbeat.interval.ms=300");
    }

    @AfterAll
    static void stop() {
        kafka.close();
    }

    /** The broker goes back to a copy of its disk with 13 events in each topic, after 63 were read. Then 80 more come. */
    @Test
    void skipsNothingAfterATruncation() throws Exception {
        kafka.createTopic("epochs", 1);
        kafka.createTopic("checksum", 1);
        try (Site live = new Site("epochs");
                Site stopped = new Site("epochs");
                Site restored = new Site("checksum");
                StoreHandle handle = StoreHandle.open(live.store)) {
            send("epochs", 0, 13);
            send("checksum", 0, 13);
            Path copy = Stores.folder();
            PathUtils.copyDirectory(BROKER.resolve("data"), copy);
            send("epochs", 13, 63);
            live.assertHolds(63);
            stopped.assertHolds(63);
            stopped.cube(63);
            stopped.stop();
            StreamContext unaware = new StreamContext(
                    new StreamContext.Key(
                            Project.DEFAULT,
                            live.model.star(),
                            EventRange.of(live.model.segments()).orElseThrow().stream()),
                    live.model,
                    handle,
                    new EnvironmentVariables(Map.of()));

            // These events get the epoch that the copy will use again.
            kafka.close();
            kafka.restart();
            send("checksum", 13, 63);
            restored.assertHolds(63);
            restored.stop();

            kafka.close();
            PathUtils.cleanDirectory(BROKER.resolve("data"));
            PathUtils.copyDirectory(copy, BROKER.resolve("data"));
            kafka.restart();
            send("epochs", 63, 143);
            send("checksum", 63, 143);

            stopped.start();
            for (Site site : List.of(live, stopped)) {
                site.awaitProblem("truncated partition 0 to offset 13, after it was read up to 63");
                site.assertHolds(143);
                assertThat(site.status().at("/partitions/0/received").asLong()).isEqualTo(93);
                assertThat(site.status().get("lag").asLong()).isZero();
                assertThat(site.status().get("expired")).isEmpty();
            }
            assertRereadsWhatItTookForTheOldLog(unaware, handle);
            stopped.cube(143);
            send("epochs", 143, 150);
            stopped.restart();
            stopped.assertHolds(150);
            assertThat(stopped.status().get("alerts")).hasSize(1);
            assertThat(stopped.post("acknowledge", "").get("alerts")).isEmpty();
            assertThat(stopped.get("audit")).contains("acknowledge", "truncated partition 0");

            restored.start();
            restored.awaitProblem("does not say from where");
            restored.assertHolds(63);
            assertThat(restored.post("acknowledge", "").get("problems").toString())
                    .contains("does not say from where");
            assertThatThrownBy(() -> restored.post("resume", "{\"offsets\": {\"0\": 64}}"))
                    .hasMessageContaining("from 0 to 63");
            restored.post("resume", "{\"offsets\": {\"0\": 13}}");
            restored.assertHolds(143);
            assertThat(restored.status().get("problems")).isEmpty();
        }
    }

    /** A second replica, which reads the new log from its start before it hears of the truncation. */
    private static void assertRereadsWhatItTookForTheOldLog(StreamContext feed, StoreHandle handle) throws Exception {
        String set = feed.state().owners.get(0);
        Receiver receiver =
                new Receiver(handle.store(), set, new Receiver.Limits(1 << 20, Duration.ofHours(1), Duration.ZERO));
        Runnable stop = receiver.start(
                feed,
                Stores.folder(),
                new WindowStagingStorage(Stores.folder().toUri().toString()),
                new ClusterMembership.Alone(new ClusterMembership.Member("second", set, receiver)));
        try (feed) {
            for (long end : List.of(93L, LogPositions.of(1, 93))) {
                StreamedSales.await(
                        "the replica",
                        () -> receiver.status(feed.name()).partitions().values().stream()
                                .anyMatch(log -> log.end() == end));
                feed.refresh();
            }
            PartitionLog.Sizes log = receiver.status(feed.name()).partitions().get(0);
            assertThat(log.summary().rows()).isEqualTo(93);
            assertThat(feed.state().unexplained(0, log.summary().expired(), 0))
                    .as("what only the first replica can answer for")
                    .containsExactly(new EventRange.Run(13, 63));
        } finally {
            stop.run();
        }
    }

    @Test
    void keepsEachAlertUntilItIsAcknowledged() throws Exception {
        kafka.createTopic("alerts", 1);
        try (Site site = new Site("alerts");
                Admin admin = kafka.admin();
                KafkaProducer<byte[], byte[]> open = kafka.producer(Map.of("transactional.id", "open"))) {
            send("alerts", 0, 1, id -> "{}");
            site.awaitProblem("partition 0, the first at offset 0");
            send("alerts", 0, 9, id -> "not JSON");
            site.awaitProblem("No event counts yet");

            open.initTransactions();
            open.beginTransaction();
            open.send(record("alerts", event(-1))).get();
            send("alerts", 0, 1000);
            admin.incrementalAlterConfigs(Map.of(
                            new ConfigResource(ConfigResource.Type.TOPIC, "alerts"),
                            List.of(new AlterConfigOp(
                                    new ConfigEntry("cleanup.policy", "compact,delete"), AlterConfigOp.OpType.SET))))
                    .all()
                    .get();
            site.awaitProblem("open transaction at offset 10 of partition 0");
            assertThat(site.status().get("lag").asLong()).isEqualTo(1001);
            String hanging = JSON.createObjectNode()
                    .set("alerts", JSON.createArrayNode().add(alert(site, "transaction")))
                    .toString();
            assertThat(site.post("acknowledge", hanging).get("alerts").toString())
                    .contains("could not be read");
            site.awaitProblem("open transaction");

            open.abortTransaction();
            site.assertHolds(1000);
            site.awaitProblem("is compacted");
            site.restart();
            assertThat(site.problems()).contains("could not be read", "open transaction", "is compacted");

            site.assertHolds(1000);
            assertThat(site.post("acknowledge", "").get("problems")).isEmpty();
            site.restart();
            send("alerts", 0, 40, id -> id % 4 == 0 ? "[]" : event(1000 + id - id / 4 - 1));
            site.assertHolds(1030);
            assertThat(site.status().get("problems")).hasSize(1);
            assertThat(site.problems()).contains("partition 0, the first at offset 1012");
        }
    }

    private static JsonNode alert(Site site, String word) throws Exception {
        return Streams.stream(site.status().get("alerts"))
                .filter(text -> text.asText().contains(word))
                .findAny()
                .orElseThrow();
    }

    private static String event(int id) {
        return "{\"ts\": \"2024-03-01T10:00:00Z\", \"id\": %s}".formatted(id);
    }

    private static void send(String topic, int from, int to) {
        send(topic, from, to, TopicFaultsIT::event);
    }

    private static void send(String topic, int from, int to, IntFunction<String> event) {
        try (KafkaProducer<byte[], byte[]> producer = kafka.producer(Map.of())) {
            IntStream.range(from, to).forEach(id -> {
                var unused = producer.send(record(topic, event.apply(id)));
            });
        }
    }

    private static ProducerRecord<byte[], byte[]> record(String topic, String event) {
        return new ProducerRecord<>(topic, "key".getBytes(UTF_8), event.getBytes(UTF_8));
    }
}
