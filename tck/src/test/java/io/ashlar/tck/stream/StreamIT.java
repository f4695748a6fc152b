package io.ashlar.tck.stream;

import static io.ashlar.tck.stream.StreamServer.RAW;
import static io.ashlar.tck.stream.StreamServer.STORE;
import static io.ashlar.tck.stream.StreamServer.assertCount;
import static io.ashlar.tck.stream.StreamServer.build;
import static io.ashlar.tck.stream.StreamServer.cube;
import static io.ashlar.tck.stream.StreamServer.drop;
import static io.ashlar.tck.stream.StreamServer.run;
import static io.ashlar.tck.stream.StreamServer.server;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.ashlar.manager.jobs.model.JobRequest;
import io.ashlar.storage.StoreHandle;
import io.ashlar.storage.metadata.EventRange;
import io.ashlar.storage.metadata.ModelState;
import io.ashlar.storage.metadata.Project;
import io.ashlar.storage.metadata.Segment;
import io.ashlar.storage.store.EnvironmentVariables;
import io.ashlar.streaming.cluster.ClusterMembership;
import io.ashlar.streaming.cluster.ReceiverPeer;
import io.ashlar.streaming.cluster.StreamContext;
import io.ashlar.streaming.cluster.WindowStagingStorage;
import io.ashlar.streaming.receiver.Receiver;
import io.ashlar.tck.Answer;
import io.ashlar.tck.Stores;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

/** One server with no ZooKeeper, and a real broker. Each test has a model and a topic of its own. */
class StreamIT {

    private static final String NEWEST = "SELECT ts, seq FROM %1$s WHERE ts = (SELECT MAX(ts) FROM %1$s)";

    @BeforeAll
    static void start() {
        StreamServer.start();
    }

    @AfterAll
    static void stop() {
        StreamServer.stop();
    }

    @Nested
    class Boundary extends StreamBoundaryCases {}

    @Test
    void answersAlikeInEveryStage() throws Exception {
        try (StreamedSales sales = new StreamedSales("stages")) {
            build(sales.model("", "", ""));
            assertThat(StreamedSales.number(server.uri(), "SELECT COUNT(*) FROM stages"))
                    .isZero();
            sales.send(60_000, StreamedSales.START);
            sales.assertAgrees(server.uri(), RAW, NEWEST);
            StreamedSales.await(
                    "a flush", () -> sales.status(server.uri()).at("/disk/rows").asLong() == 60_000);
            sales.assertAgrees(
                    server.uri(), RAW, NEWEST, "SELECT COUNT(*) n FROM %s WHERE buyer IN ('b14000', 'b9000', 'b7')");

            // Trap 35: the newest event is there during the hand-over, and after it.
            sales.rest(server.uri(), "/cube", "");
            sales.assertAgrees(server.uri(), NEWEST);
            sales.awaitCubed(server.uri());
            sales.assertAgrees(server.uri(), RAW, NEWEST);
            StreamedSales.await("the fragments to go", () -> fragments(sales) == 0);

            // Traps 34 and 35: events for a window that is cubed, and one from the far future, hide nothing.
            sales.send(300, StreamedSales.START.minus(Duration.ofDays(3)));
            sales.send(1, Instant.parse("2999-01-01T00:00:00Z"));
            sales.send(300, StreamedSales.START.plusSeconds(1));
            sales.assertAgrees(server.uri(), RAW, NEWEST);

            // A lookup changes in every stage at once.
            Files.writeString(sales.folder.resolve("shops.csv"), "id,city\n1,Oslo\n2,Bergen\n3,Lima\n4,\n5,Quito\n");
            run(sales, JobRequest.Kind.BUILD, null, null);
            sales.assertAgrees(server.uri());
            sales.cube(server.uri());
            run(sales, JobRequest.Kind.MERGE, null, null);
            sales.assertAgrees(server.uri(), RAW, NEWEST);
            assertThat(segments(sales)).hasSize(1);
            assertThat(StreamedSales.call(server.uri().resolve("/api/v1/metrics"), null))
                    .contains("ashlar_stream_rows{model=\"stages\",project=\"default\",stage=\"cubed\"} 60601");
        } finally {
            drop("stages");
        }
    }

    @Test
    void rollsUpWithoutRawRowsAndKeepsToItsRetention() throws Exception {
        try (StreamedSales sales = new StreamedSales("rolled")) {
            build(sales.model("", "", "\"rawRows\": false, \"retention\": \"5 days\","));
            sales.send(15_000, StreamedSales.START);
            sales.assertAgrees(server.uri());
            assertThatThrownBy(() -> StreamedSales.number(server.uri(), "SELECT seq FROM rolled"))
                    .hasMessageContaining("no raw rows");
            sales.cube(server.uri());
            sales.assertAgrees(server.uri());

            // An event in a later window closes this one by itself.
            sales.send(900, StreamedSales.START.plus(Duration.ofDays(9)).minusMillis(10));
            StreamedSales.await(
                    "the events", () -> sales.status(server.uri()).get("lag").asLong() == 0);
            StreamedSales.await("a second window", () -> segments(sales).size() > 1);
            sales.cube(server.uri());
            sales.forget(event -> event.contains("2024-03-01"));
            sales.assertAgrees(server.uri());
            assertThat(segments(sales).get(0).rows()).isZero();
        } finally {
            drop("rolled");
        }
    }

    @Test
    void expiresEachRowByItsOwnTimeWhateverSharesItsWindow() throws Exception {
        try (StreamedSales sales = new StreamedSales("stray")) {
            build(sales.model("", "\"window\": \"36500 days\",", "\"retention\": \"5 days\","));
            sales.send(3000, StreamedSales.START);
            sales.send(1, Instant.parse("2062-01-01T00:00:00Z"));
            cube(sales);
            assertCount(sales, 3001);

            sales.send(30, StreamedSales.START.plus(Duration.ofDays(9)));
            cube(sales);
            sales.forget(event -> event.contains("2024-03-01"));
            assertCount(sales, 31);
            sales.assertAgrees(server.uri(), RAW, NEWEST);
        } finally {
            drop("stray");
        }
    }

    @Test
    void takesANewColumnThatCubedEventsLack() throws Exception {
        try (StreamedSales sales = new StreamedSales("widened")) {
            Path model = sales.model("", "", "");
            build(model);
            String event = "{\"ts\": \"2024-03-01T10:00:00Z\", \"tip\": 2}";
            sales.sendText(0, event);
            cube(sales);
            Files.writeString(model, Files.readString(model).replace("\"part\":", "\"tip\": \"INTEGER\", \"part\":"));
            assertThat(build(model).warnings()).anyMatch(note -> note.startsWith("The column 'tip' is NULL"));
            sales.sendText(0, event);
            StreamedSales.await(
                    "the event", () -> StreamedSales.number(server.uri(), "SELECT COUNT(*) FROM widened") == 2);
            cube(sales);
            assertThat(StreamedSales.number(server.uri(), "SELECT SUM(tip) FROM widened"))
                    .isEqualTo(2);
        } finally {
            drop("widened");
        }
    }

    @Test
    void refusesANewFilterThoughTheOldOneKeptNothing() throws Exception {
        try (StreamedSales sales = new StreamedSales("sifted")) {
            build(sales.model("", "", "\"filter\": \"sifted.seq < 0\","));
            sales.send(30, StreamedSales.START);
            sales.awaitRead(server.uri());
            sales.cube(server.uri());
            assertThatThrownBy(() -> build(sales.model("", "", "")))
                    .hasMessageContainingAll("\"filter\" changed", "ashlar segments drop sifted");
            Stores.manager(STORE).dropSegments("sifted", null, null);
            build(sales.model("", "", ""));
            sales.assertAgrees(server.uri());
        } finally {
            drop("sifted");
        }
    }

    @Test
    void freezesALookupAsItWasWhenTheEventCame() throws Exception {
        try (StreamedSales sales = new StreamedSales("frozen")) {
            Path model = sales.model("", "", "");
            Path shops = sales.folder.resolve("shops.csv");
            Files.writeString(shops, "id,city\n1,A\n");
            build(Files.writeString(
                    model, Files.readString(model).replace("\"on\":", "\"freeze\": {\"was\": \"city\"}, \"on\":")));
            String event = "{\"ts\": \"2024-03-01T10:00:00Z\", \"shop\": 1}";
            List<List<Object>> expected = new ArrayList<>();
            for (String city : List.of("A", "B", "C")) {
                if (!expected.isEmpty()) {
                    Files.writeString(shops, "id,city\n1," + city + "\n");
                    run(sales, JobRequest.Kind.BUILD, null, null);
                    assertFrozen(city, expected);
                }
                IntStream.range(0, 5).forEach(i -> sales.sendText(i % 2, event));
                sales.producer.flush();
                sales.awaitRead(server.uri());
                expected.add(List.of(city, 5L));
                assertFrozen(city, expected);
            }
            try (StoreHandle store = StoreHandle.open(STORE)) {
                store.catalog(Project.DEFAULT).cleanUp(Duration.ZERO);
            }
            sales.cube(server.uri());
            assertFrozen("C", expected);
            StreamedSales.await(
                    "the old snapshots to go",
                    () -> Stores.manager(STORE)
                            .model("frozen")
                            .history()
                            .freezes()
                            .isEmpty());
        } finally {
            drop("frozen");
        }
    }

    private static void assertFrozen(String now, List<List<Object>> counts) throws Exception {
        try (Connection connection = StreamedSales.connect(server.uri())) {
            String sql =
                    "SELECT was, COUNT(*) FROM frozen JOIN shops ON shop = id WHERE city = '%s' GROUP BY 1 ORDER BY 1";
            assertThat(Answer.of(connection, sql.formatted(now)).rows()).hasToString(counts.toString());
        }
    }

    /** With no coordinator to halt it, a receiver must see for itself that its offsets mean nothing any more. */
    @Test
    void readsNothingOfATopicThatWasMadeAgain() throws Exception {
        String store = Stores.create(Stores.Kind.LOCAL);
        try (StreamedSales sales = new StreamedSales("again");
                Admin admin = StreamedSales.kafka().admin()) {
            ModelState model =
                    Stores.manager(store).build(sales.model("", "", "")).model();
            StreamContext.Key key = new StreamContext.Key(
                    Project.DEFAULT, model.star(), EventRange.of(model.segments()).orElseThrow().stream());
            try (StoreHandle handle = StoreHandle.open(store);
                    StreamContext feed = new StreamContext(key, model, handle, new EnvironmentVariables(Map.of()))) {
                String topic = feed.topic().layout().orElseThrow().id();
                feed.update(state -> {
                    state.topicId = topic;
                    state.starts.put(0, 0L);
                    state.owners.put(0, "a");
                });
                Receiver receiver = new Receiver(
                        handle.store(), "a", new Receiver.Limits(1 << 20, Duration.ofHours(1), Duration.ZERO));
                Supplier<ReceiverPeer.Status> status = () -> receiver.status(feed.name());
                Runnable stop = receiver.start(
                        feed,
                        Stores.folder(),
                        new WindowStagingStorage(Stores.folder().toUri().toString()),
                        new ClusterMembership.Alone(new ClusterMembership.Member("only", "a", receiver)));
                try {
                    sales.send(9, StreamedSales.START);
                    StreamedSales.await("the events", () -> status.get().received() == 3);

                    // The pause lets the new topic grow past the consumer's position before it next fetches.
                    feed.update(state -> state.paused = true);
                    admin.deleteTopics(List.of("again")).all().get();
                    StreamedSales.await(
                            "the topic to go", () -> feed.topic().layout().isEmpty());
                    try (StreamedSales anew = new StreamedSales("again")) {
                        anew.send(30, StreamedSales.START);
                    }
                    feed.update(state -> state.paused = false);
                    StreamedSales.await(
                            "a refusal",
                            () -> !status.get().problems().isEmpty()
                                    || status.get().received() > 3);
                    assertThat(status.get().received()).isEqualTo(3);
                } finally {
                    stop.run();
                }
            }
        }
    }

    /** Trap 36, and events that are not what they should be. */
    @Test
    void accountsForEveryOffset() throws Exception {
        try (StreamedSales sales = new StreamedSales("offsets");
                Admin admin = StreamedSales.kafka().admin();
                KafkaProducer<byte[], byte[]> transactional =
                        StreamedSales.kafka().producer(Map.of("transactional.id", "offsets"))) {
            build(sales.model("", "", ""));
            sales.send(300, StreamedSales.START);
            sales.sendText(1, "{\"ts\": \"2024-03-01T10:00:00Z\", \"qty\": \"many\"}");
            sales.sendText(1, "not JSON");
            sales.producer.flush();
            transactional.initTransactions();
            transactional.beginTransaction();
            transactional
                    .send(sales.record(2, sales.event(2, StreamedSales.START)))
                    .get();
            transactional.abortTransaction();
            admin.createPartitions(Map.of("offsets", NewPartitions.increaseTo(4)))
                    .all()
                    .get();
            String added = sales.event(3, StreamedSales.START);
            sales.expect(added);
            transactional.beginTransaction();
            try (KafkaProducer<byte[], byte[]> fresh = StreamedSales.kafka().producer(Map.of())) {
                fresh.send(sales.record(3, added)).get();
            }
            transactional.commitTransaction();
            sales.assertAgrees(server.uri());
            StreamedSales.await(
                    "every offset", () -> sales.status(server.uri()).get("lag").asLong() == 0);

            sales.rest(server.uri(), "/pause", "");
            IntStream.range(0, 10).forEach(i -> sales.sendText(0, sales.event(0, StreamedSales.START)));
            sales.send(30, StreamedSales.START);
            admin.deleteRecords(Map.of(new TopicPartition("offsets", 0), RecordsToDelete.beforeOffset(110)))
                    .all()
                    .get();
            sales.rest(server.uri(), "/resume", "");
            sales.assertAgrees(server.uri());
            sales.cube(server.uri());

            JsonNode status = sales.status(server.uri());
            assertThat(status.get("expired").toString()).isEqualTo("[{\"partition\":0,\"from\":100,\"to\":110}]");
            assertThat(status.get("setAside").asLong()).isEqualTo(2);
            assertThat(status.at("/latestSetAside/0/offset").asLong()).isEqualTo(100);
            assertThat(status.at("/latestSetAside/0/reason").asText()).contains("\"qty\" holds 'many'");
            assertThat(status.at("/latestSetAside/1/text").asText()).isEqualTo("not JSON");

            // A server that starts again has all that it had, and without one there is no answer at all.
            sales.send(30, StreamedSales.START);
            sales.assertAgrees(server.uri());
            stop();
            try (Connection embedded = Stores.connect(STORE)) {
                assertThatThrownBy(() -> Answer.of(embedded, "SELECT COUNT(*) FROM offsets"))
                        .hasMessageContaining("ashlar serve");
            }
            start();
            assertThat(StreamedSales.number(server.uri(), "SELECT COUNT(*) FROM offsets"))
                    .isEqualTo(sales.expected());
        } finally {
            drop("offsets");
        }
    }

    private static List<Segment> segments(StreamedSales sales) {
        return server.context()
                .store()
                .catalog(Project.DEFAULT)
                .current()
                .model(sales.name)
                .orElseThrow()
                .segments();
    }

    private static long fragments(StreamedSales sales) throws IOException {
        String stream = EventRange.of(segments(sales)).orElseThrow().stream();
        try (Stream<Path> files = Files.walk(Path.of(STORE, "streams"))) {
            return files.filter(file -> file.toString().matches(".*" + stream + ".*\\.fragment"))
                    .count();
        } catch (UncheckedIOException e) {
            // One went while they were being listed.
            return 1;
        }
    }
}
