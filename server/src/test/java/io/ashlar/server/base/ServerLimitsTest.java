package io.ashlar.server.base;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.util.concurrent.Uninterruptibles;
import io.ashlar.manager.access.Role;
import io.ashlar.server.AshlarServer;
import io.ashlar.server.Client;
import io.ashlar.server.frontend.FrontEnd;
import io.ashlar.server.frontend.RequiredAccess;
import io.ashlar.server.query.QuerySession;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Cursor;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Limits, cancelling and stopping, on queries that need no table. */
class ServerLimitsTest {
    private static final String DIGITS = "WITH d(n) AS (VALUES 0, 1, 2, 3, 4, 5, 6, 7, 8, 9) ";
    private static final String ENDLESS = DIGITS
            + "SELECT MAX(MOD(a.n + b.n + c.n + e.n + f.n + g.n + h.n + i.n + j.n + k.n + l.n, 7)) FROM d a, d b, d c, d e, d f, d g, d h, d i, d j, d k, d l";
    private static final String QUERY = "/projects/default/query";

    @TempDir
    Path folder;

    private final ExecutorService threads = Executors.newCachedThreadPool();

    private AshlarServer start(String limits) {
        return AshlarServer.start(ServerOptions.local(folder.resolve("store").toString(), folder, "admin-password")
                .with(ServerSettings.parse("{\"limits\": " + limits + "}")));
    }

    private static Client admin(AshlarServer server) {
        return Client.anonymous(server).as("admin", "admin-password");
    }

    private static void await(BooleanSupplier condition) throws InterruptedException {
        for (int i = 0; !condition.getAsBoolean(); i++) {
            assertThat(i).isLessThan(6000);
            Thread.sleep(20);
        }
    }

    @AfterEach
    void stopThreads() {
        threads.shutdownNow();
    }

    @Test
    void aReplyThatComesBeforeTheBodySaysThatTheConnectionEnds() throws Exception {
        try (AshlarServer server = start("{}")) {
            for (String route : List.of("POST /api/v1/projects/default/query", "GET /api/v1/openapi.json")) {
                try (Socket socket =
                        new Socket(server.uri().getHost(), server.uri().getPort())) {
                    socket.getOutputStream()
                            .write((route + " HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n")
                                    .getBytes(StandardCharsets.UTF_8));
                    assertThat(new String(socket.getInputStream().readAllBytes(), StandardCharsets.UTF_8))
                            .as(route)
                            .contains("Connection: close");
                }
            }
        }
    }

    @Test
    void aLargeResultIsRefusedAndNeverCutUnasked() {
        try (AshlarServer server =
                start("{\"resultRows\": 5, \"resultBytes\": 20000, \"requestBytes\": 1000, \"uploadBytes\": 10}")) {
            Client admin = admin(server);
            String ten = DIGITS + "SELECT n FROM d ORDER BY n";
            assertThat(admin.sql(ten).is(413).text()).contains("5 rows");
            JsonNode cut = admin.post(QUERY, Map.of("sql", ten, "maxRows", 2)).ok();
            assertThat(cut.get("rows") + " " + cut.get("truncated")).isEqualTo("[[0],[1]] true");
            assertThat(admin.post(QUERY + "/csv", Map.of("sql", ten)).is(200).text())
                    .hasLineCount(11);
            assertThat(admin.sql("SELECT REPEAT('x', 50000)").is(413).text()).contains("20000 bytes");
            assertThat(admin.sql("SELECT 1" + " ".repeat(1000)).is(413).text()).contains("1000 bytes");
            admin.put("/projects/default/files/big.csv", "x".repeat(11)).is(413);
            assertThat(admin.get("/projects/default/files").ok()).isEmpty();
            assertThat(admin.post(QUERY, Map.of("sql", ENDLESS, "timeoutMillis", 200))
                            .is(422)
                            .text())
                    .contains("TIMED_OUT");
            assertThat(server.context().queries().running("default")).isEmpty();
        }
    }

    @Test
    void heavyQueriesTakeTurnsWhileLightOnesPass() throws Exception {
        try (AshlarServer server = start("{\"queries\": 3, \"heavyQueries\": 1}")) {
            Client admin = admin(server);
            Supplier<List<String>> states =
                    () -> admin.get("/projects/default/queries/running").ok().findValuesAsText("state");
            List<Future<Client.Reply>> heavy = new ArrayList<>();
            IntStream.range(0, 2)
                    .forEach(i -> heavy.add(
                            threads.submit(() -> admin.post(QUERY, Map.of("sql", ENDLESS, "id", "endless-" + i)))));
            await(() -> states.get().contains("WAITING"));
            assertThat(admin.rows("SELECT 1")).isEqualTo("[[1]]");

            heavy.add(threads.submit(() -> admin.post(QUERY, Map.of("sql", ENDLESS, "id", "endless-2"))));
            await(() -> states.get().size() == 3);
            assertThat(admin.sql("SELECT 1").is(429).text()).contains("limit of 3");

            server.context().accounts().users().create("ann", "ann-password");
            admin.put("/projects/default/grants/users/ann", Map.of("role", "model"))
                    .is(204);
            Client ann = admin.as("ann", "ann-password");
            ann.delete("/projects/default/queries/running/endless-0").is(404);
            assertThat(ann.get("/projects/default/queries/history").ok()).isEmpty();
            for (int i = 0; i < 3; i++) {
                admin.delete("/projects/default/queries/running/endless-" + i).is(204);
                assertThat(heavy.get(i).get().text()).contains("57014");
            }
            assertThat(admin.get("/metrics").text())
                    .contains(
                            "ashlar_query_seconds_count{outcome=\"cancelled\",project=\"default\"} 3",
                            "ashlar_queries_running 0");
        }
    }

    @Test
    void stoppingLetsARequestFinish() throws Exception {
        CountDownLatch entered = new CountDownLatch(1);
        CountDownLatch release = new CountDownLatch(1);
        AshlarServer server = AshlarServer.start(
                ServerOptions.local(folder.resolve("store").toString(), folder, "admin-password"),
                context -> context.routes()
                        .get("/slow", RequiredAccess.LOGIN, "Waits.")
                        .answers(String.class, call -> {
                            entered.countDown();
                            Uninterruptibles.awaitUninterruptibly(release);
                            return "done";
                        }));
        Future<Client.Reply> slow = threads.submit(() -> admin(server).get("/slow"));
        entered.await();
        Future<?> stopped = threads.submit(server::close);
        Thread.sleep(700);
        assertThat(stopped).isNotDone();
        release.countDown();
        assertThat(slow.get().ok().asText()).isEqualTo("done");
        stopped.get();
    }

    @Test
    void readingASourceIsInterruptedWhenItsClientGoes() throws Exception {
        CountDownLatch entered = new CountDownLatch(1);
        CountDownLatch interrupted = new CountDownLatch(1);
        FrontEnd slow = context -> context.routes()
                .get("/slow", RequiredAccess.LOGIN, "Waits.")
                .answers(
                        String.class,
                        call -> context.readWhileWanted(call.caller(), "default", Role.MODEL, manager -> {
                            entered.countDown();
                            try {
                                Thread.sleep(60_000);
                            } catch (InterruptedException e) {
                                interrupted.countDown();
                            }
                            return "done";
                        }));
        try (AshlarServer server = AshlarServer.start(
                ServerOptions.local(folder.resolve("store").toString(), folder, "admin-password"), slow)) {
            try (Socket socket = new Socket(server.uri().getHost(), server.uri().getPort())) {
                socket.getOutputStream()
                        .write(("GET /api/v1/slow HTTP/1.1\r\nHost: localhost\r\nAuthorization: "
                                        + admin(server).headers().get("Authorization") + "\r\n\r\n")
                                .getBytes(StandardCharsets.UTF_8));
                entered.await();
            }
            assertThat(interrupted.await(30, TimeUnit.SECONDS)).isTrue();
        }
    }

    @Test
    void valuesKeepTheirDigitsAndTextStaysText() {
        try (AshlarServer server = start("{}")) {
            Client admin = admin(server);
            String body = """
                    {"sql": "SELECT ?, ?, ?, ?", "numbersAsText": true,
                     "parameters": [9007199254740993, 1.50, {"type": "DATE", "value": "1500-01-01"}, "it's"]}""";
            assertThat(admin.post(QUERY, body).ok().get("rows").toString())
                    .isEqualTo("[[\"9007199254740993\",\"1.50\",\"1500-01-01\",\"it's\"]]");

            Map<String, String> formulas = Map.of(
                    "sql", "SELECT '=1+1' AS \"@a\", -1 AS b, '' AS c, CAST(NULL AS VARCHAR) AS d, 'x,\"y' AS e");
            assertThat(admin.post(QUERY + "/csv", formulas).text())
                    .isEqualTo("'@a,b,c,d,e\n'=1+1,-1,\"\",,\"x,\"\"y\"\n");
            assertThat(admin.post(QUERY + "/csv?verbatim=true", formulas).text())
                    .startsWith("@a,b,c,d,e\n=1+1,");

            JsonNode error = admin.post(QUERY + "/explain", Map.of("sql", "SELECT 1,\n  nope"))
                    .is(404)
                    .json();
            assertThat(error.get("line") + ":" + error.get("column")).isEqualTo("2:3");
        }
    }

    @Test
    void aResultThatIsClosedUnderItsReaderDoesNotPassForWhole() {
        try (AshlarServer server = start("{}")) {
            QuerySession session = server.context()
                    .queries()
                    .open(server.context().authenticator().login("admin", "admin-password", "test"), "default", "test");
            Cursor<Batch> rows = session.execute("SELECT 1", List.of(), "default", 0, session.control(Duration.ZERO))
                    .rows();
            rows.close();
            assertThatThrownBy(rows::next).hasMessageContaining("closed before its end");
        }
    }

    @Test
    void noQueryMakesOrLeavesTextWithoutBound() {
        try (AshlarServer server = start("{}")) {
            Client admin = admin(server);
            for (String sql : List.of(
                    DIGITS + "SELECT MAX(CHAR_LENGTH(REPEAT('x', 16000000 + n))) FROM d",
                    "SELECT CHAR_LENGTH(REPLACE(REPEAT('x', 100000), 'x', REPEAT('y', 100000)))")) {
                assertThat(admin.sql(sql).is(413).text()).contains("characters");
            }
            assertThat(admin.rows("SELECT CHAR_LENGTH(REPLACE(REPEAT('x', 100000) || 'z', 'z', REPEAT('y', 1000)))"))
                    .isEqualTo("[[101000]]");
            admin.post(QUERY, Map.of("sql", "SELECT " + "\"" + "x".repeat(100_000) + "\""));
            assertThat(server.context().queries().history("default").get(0).error())
                    .hasSizeLessThan(3000);
        }
    }
}
