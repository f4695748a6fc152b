package io.ashlar.avatica;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.Closer;
import io.ashlar.jdbc.remote.Credentials;
import io.ashlar.manager.access.Grant;
import io.ashlar.manager.access.Role;
import io.ashlar.server.AshlarServer;
import io.ashlar.server.access.Holder;
import io.ashlar.server.base.ServerOptions;
import io.ashlar.server.base.ServerSettings;
import io.ashlar.server.query.QueryService;
import io.ashlar.storage.metadata.Project;
import java.net.Socket;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.calcite.avatica.Meta;
import org.apache.calcite.avatica.remote.JsonService;
import org.apache.calcite.avatica.remote.ProtobufTranslationImpl;
import org.apache.calcite.avatica.remote.Service;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Avatica's requests, written by hand, with queries that need no table. */
class AvaticaProtocolTest {
    private static final String ADMIN = "admin";
    private static final String PASSWORD = "a password, with: =signs";
    private static final HttpClient HTTP = HttpClient.newHttpClient();
    private static final AtomicBoolean CANARY_LOADED = new AtomicBoolean();

    @AutoClose
    private static AshlarServer server;

    static final class Canary {
        static {
            CANARY_LOADED.set(true);
        }
    }

    @BeforeAll
    static void start(@TempDir Path folder) {
        server = AshlarServer.start(ServerOptions.local(folder.resolve("store").toString(), folder, PASSWORD)
                .with(ServerSettings.parse("{\"limits\": {\"queries\": 4, \"shutdownSeconds\": 1}}")));
    }

    @Test
    void noRequestLoadsAClass() throws Exception {
        post(ADMIN, "{'request': 'openConnection', 'connectionId': 'canary'}");
        Meta.CursorFactory naming = Meta.CursorFactory.record(Canary.class, List.of(), List.of());
        Meta.Signature signature =
                Meta.Signature.create(List.of(), "SELECT 1", List.of(), naming, Meta.StatementType.SELECT);
        Service.Request request =
                new Service.ExecuteRequest(new Meta.StatementHandle("canary", 1, signature), List.of(), 10);
        for (byte[] body : List.of(
                JsonService.MAPPER.writeValueAsBytes(request),
                new ProtobufTranslationImpl().serializeRequest(request))) {
            assertThat(new String(body, UTF_8)).contains("Canary");
            assertThat(post(ADMIN, body).statusCode()).isEqualTo(200);
        }
        assertThat(CANARY_LOADED).isFalse();
    }

    @Test
    void aConnectionServesOnlyItsOwner() throws Exception {
        String other = "neighbour";
        server.context().accounts().users().create(other, PASSWORD);
        server.context().accounts().grants().put(Project.DEFAULT, Holder.USER, other, Grant.of(Role.QUERY));
        String open = "{'request': 'openConnection', 'connectionId': 'mine'}";
        String query =
                "{'request': 'prepareAndExecute', 'connectionId': 'mine', 'statementId': 1, 'sql': 'SELECT 6 * 7'}";
        post(ADMIN, open);
        assertThat(post(null, query).statusCode()).isEqualTo(401);
        assertThat(post(other, query).body()).contains("08003");
        assertThat(post(other, open).body()).contains("40001");
        post(other, "{'request': 'closeConnection', 'connectionId': 'mine'}");
        assertThat(post(ADMIN, query).body()).contains("[[42]]");
        // An id that stands for a login must not be one that could be guessed.
        assertThat(post(
                                null,
                                "{'request': 'openConnection', 'connectionId': '1', 'info': {'user': 'admin', 'password': '%s'}}"
                                        .formatted(PASSWORD))
                        .statusCode())
                .isEqualTo(401);
    }

    @Test
    void badRequestsGetAMessageAndNoStackTrace() throws Exception {
        post(ADMIN, "{'request': 'openConnection', 'connectionId': 'bad'}");
        for (String body : List.of(
                "",
                "junk",
                "{'request': 'fetch'}",
                "{'request': 'execute'}",
                "{'request': 'prepare', 'connectionId': 'bad', 'sql': 'SELECT ('}")) {
            HttpResponse<String> reply = post(ADMIN, body);
            assertThat(reply.statusCode()).isEqualTo(500);
            assertThat(reply.body()).as(body).containsAnyOf("22023", "42601").doesNotContain("Exception", ".java");
            assertThat(post(null, body).statusCode()).as(body).isEqualTo(401);
        }
    }

    @Test
    void aRepeatedFetchSkipsNoRows() throws Exception {
        post(ADMIN, "{'request': 'openConnection', 'connectionId': 'pages'}");
        post(
                ADMIN,
                "{'request': 'prepareAndExecute', 'connectionId': 'pages', 'statementId': 1, 'sql': 'SELECT id FROM (VALUES 1, 2, 3, 4, 5, 6, 7) v(id) ORDER BY id', 'maxRowsInFirstFrame': 2}");
        String fetch =
                "{'request': 'fetch', 'connectionId': 'pages', 'statementId': 1, 'offset': 2, 'fetchMaxRowCount': 2}";
        assertThat(post(ADMIN, fetch).body()).contains("[[3],[4]]");
        assertThat(post(ADMIN, fetch).body()).contains("at row 4, not 2");
        awaitRunning(1);
        post(ADMIN, "{'request': 'closeStatement', 'connectionId': 'pages', 'statementId': 1}");
        awaitRunning(0);
    }

    @Test
    void aFrameAndAConnectionHoldOnlySoMuchText() throws Exception {
        post(ADMIN, "{'request': 'openConnection', 'connectionId': 'wide'}");
        String frame = post(
                        ADMIN,
                        "{'request': 'prepareAndExecute', 'connectionId': 'wide', 'statementId': 1, 'sql': 'SELECT SPACE(3000000) FROM (VALUES 1, 2, 3, 4)'}")
                .body();
        assertThat(frame.length()).isBetween(3_000_000, 4_000_000);
        assertThat(frame.contains("\"done\":false")).isTrue();
        assertThat(post(
                                ADMIN,
                                "{'request': 'connectionSync', 'connectionId': 'wide', 'connProps': {'connProps': 'connPropsImpl', 'schema': '%s'}}"
                                        .formatted("x".repeat(2000)))
                        .body())
                .contains("at most 1024");
        post(ADMIN, "{'request': 'closeConnection', 'connectionId': 'wide'}");
        awaitRunning(0);
    }

    @Test
    void strangersWhoSendSlowlyHoldUpNobodyWhoLogsIn() throws Exception {
        try (Closer sockets = Closer.create()) {
            for (int i = 0; i < 150; i++) {
                sockets.register(new Socket(server.uri().getHost(), server.uri().getPort()))
                        .getOutputStream()
                        .write("POST /avatica HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n{"
                                .getBytes(UTF_8));
            }
            String reply = post("/api/v1/projects/default/query", ADMIN, "{\"sql\": \"SELECT 1\"}".getBytes(UTF_8))
                    .body();
            assertThat(JsonService.MAPPER.readTree(reply).get("rows")).hasToString("[[1]]");
        }
    }

    private static void awaitRunning(int queries) throws InterruptedException {
        QueryService service = server.context().queries();
        for (int waited = 0; waited < 3000 && service.running(Project.DEFAULT).size() != queries; waited++) {
            Thread.sleep(10);
        }
        assertThat(service.running(Project.DEFAULT)).hasSize(queries);
    }

    private static HttpResponse<String> post(String user, String json) throws Exception {
        return post(user, json.replace('\'', '"').getBytes(UTF_8));
    }

    private static HttpResponse<String> post(String user, byte[] body) throws Exception {
        return post("/avatica", user, body);
    }

    private static HttpResponse<String> post(String path, String user, byte[] body) throws Exception {
        HttpRequest.Builder request = HttpRequest.newBuilder(server.uri().resolve(path))
                .timeout(Duration.ofMinutes(1))
                .POST(HttpRequest.BodyPublishers.ofByteArray(body));
        if (user != null) {
            request.header("Authorization", new Credentials(user, PASSWORD, "").header());
        }
        return HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString());
    }
}
