package io.ashlar.tck.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.io.ByteStreams;
import com.google.common.io.Closer;
import io.ashlar.manager.access.Grant;
import io.ashlar.manager.access.Role;
import io.ashlar.schema.Json;
import io.ashlar.server.AshlarServer;
import io.ashlar.server.access.AccessRegistry;
import io.ashlar.server.access.Holder;
import io.ashlar.server.access.Token;
import io.ashlar.server.access.UserRegistry;
import io.ashlar.server.base.ServerOptions;
import io.ashlar.server.base.ServerSettings;
import io.ashlar.server.postgres.PostgresFrontEnd;
import io.ashlar.tck.Answer;
import io.ashlar.tck.Stores;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** On every protocol, a result counts as memory until it is read, and work ends with its client or its caller's rights. */
class ServerResourcesIT {
    private static final long QUERY_BYTES = 80 << 20;
    private static final long RESULT_BYTES = 20_000_000;
    private static final String DIGITS = "WITH d(n) AS (VALUES 0, 1, 2, 3, 4, 5, 6, 7, 8, 9) ";

    /** 10,000 rows of 2,000 characters: far more than a socket's buffers hold. */
    private static final String SORTED = DIGITS
            + "SELECT REPEAT(CAST(a.n AS VARCHAR) || CAST(b.n AS VARCHAR), 1000) AS t, c.n AS x, e.n AS y FROM d a, d b, d c, d e ORDER BY 2, 3, 1";

    private static final String ENDLESS = DIGITS
            + "SELECT MAX(MOD(a.n + b.n + c.n + e.n + f.n + g.n + h.n + i.n + j.n + k.n + l.n, 7)) FROM d a, d b, d c, d e, d f, d g, d h, d i, d j, d k, d l";

    private static final PostgresFrontEnd POSTGRES = new PostgresFrontEnd(0);

    @AutoClose
    private static final AshlarServer SERVER = AshlarServer.start(
            ServerOptions.local(Stores.folder().resolve("store").toString(), Stores.folder(), SharedServer.PASSWORD)
                    .with(ServerSettings.parse(
                            "{\"limits\": {\"shutdownSeconds\": 1, \"queryMemoryBytes\": " + QUERY_BYTES + "}}")),
            POSTGRES);

    private static final AccessRegistry ACCOUNTS = SERVER.context().accounts();

    @AutoClose("shutdownNow")
    private final ExecutorService threads = Executors.newCachedThreadPool();

    @AutoClose
    private final Closer closer = Closer.create();

    private enum Protocol {
        JSON,
        CSV,
        KYLIN,
        DRIVER,
        AVATICA,
        POSTGRES
    }

    /** What is left of a result that has begun to arrive. */
    private interface Rest {
        void read() throws Exception;
    }

    @BeforeAll
    static void addUser() {
        ACCOUNTS.users().create("ann", SharedServer.PASSWORD);
    }

    @BeforeEach
    void grant() throws Exception {
        await(() -> memory() == 0 && running() == 0);
        ACCOUNTS.grants().put("default", Holder.USER, "ann", Grant.of(Role.QUERY));
    }

    @Test
    void unreadResultsOfAllProtocolsShareOneLimit() throws Exception {
        String token = token().secret();
        for (Protocol protocol : Protocol.values()) {
            Rest rest = start(protocol, port(protocol), token, SORTED);
            assertThat(memory()).as("%s", protocol).isBetween(RESULT_BYTES, 2 * RESULT_BYTES);
            rest.read();
            await(() -> memory() == 0);
        }
        List<Rest> open = new ArrayList<>();
        for (Protocol protocol : List.of(
                Protocol.JSON,
                Protocol.DRIVER,
                Protocol.AVATICA,
                Protocol.POSTGRES,
                Protocol.POSTGRES,
                Protocol.POSTGRES)) {
            open.add(start(protocol, port(protocol), token, SORTED));
        }
        // Once half of the memory is taken, sorts keep their rows on disk.
        assertThat(memory()).isBetween(3 * RESULT_BYTES, open.size() * RESULT_BYTES - 1);

        // A JSON reply cannot spill, and nor can one long text.
        assertThatThrownBy(() -> {
                    while (open.size() < 12) {
                        open.add(start(Protocol.JSON, port(Protocol.JSON), token, SORTED));
                    }
                })
                .hasMessageContaining("code: 429");
        assertThat(memory()).isBetween(5 * RESULT_BYTES, 2 * QUERY_BYTES);
        assertThatThrownBy(() -> start(
                        Protocol.POSTGRES,
                        port(Protocol.POSTGRES),
                        token,
                        DIGITS + "SELECT LISTAGG(REPEAT(CAST(a.n AS VARCHAR), 5000)) FROM d a, d b, d c, d e"))
                .isInstanceOfSatisfying(
                        SQLException.class, e -> assertThat(e.getSQLState()).isEqualTo("53300"));
        start(Protocol.DRIVER, port(Protocol.DRIVER), token, DIGITS + "SELECT a.n FROM d a, d b, d c, d e ORDER BY 1")
                .read();
        for (Rest rest : open) {
            rest.read();
        }
        await(() -> memory() == 0);
    }

    @Test
    void aQueryStopsWhenItsClientGoes() throws Exception {
        String token = token().secret();
        Closer cables = closer.register(Closer.create());
        for (Protocol protocol : Protocol.values()) {
            int port = relay(port(protocol), cables);
            var unused = threads.submit(() -> start(protocol, port, token, ENDLESS));
        }
        await(() -> running() == Protocol.values().length);
        cables.close();
        await(() -> running() == 0);
        assertThat(SERVER.context().queries().history("default").subList(0, Protocol.values().length))
                .allSatisfy(query -> assertThat(query.error()).isEqualTo("The client went away."));
    }

    @Test
    void aClientThatSendsAheadIsNotTakenToHaveGone() throws Exception {
        String token = token().secret();
        Socket http = closer.register(new Socket(InetAddress.getLoopbackAddress(), port(Protocol.JSON)));
        String body = new String(Json.write(Map.of("sql", ENDLESS, "timeoutMillis", 2000)), StandardCharsets.UTF_8);
        http.getOutputStream()
                .write(("POST /api/v1/projects/default/query HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer "
                                + token + "\r\nContent-Length: " + body.length() + "\r\n\r\n" + body)
                        .getBytes(StandardCharsets.UTF_8));
        await(() -> running() == 1);
        http.getOutputStream()
                .write("GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n".getBytes(StandardCharsets.UTF_8));

        // pgjdbc sends its Sync behind the query.
        Statement statement =
                connect(Protocol.POSTGRES, port(Protocol.POSTGRES), token).createStatement();
        statement.execute("SET statement_timeout = 1500");
        assertThatThrownBy(() -> statement.executeQuery(ENDLESS)).hasMessageContaining("time limit");
        statement.getConnection().rollback();
        assertThat(statement.executeQuery("SELECT 1").next()).isTrue();
        assertThat(new String(http.getInputStream().readAllBytes(), StandardCharsets.UTF_8))
                .contains("TIMED_OUT");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void revokingATokenOrDisablingItsUserEndsItsQueriesExportsAndCursors(boolean disabling) throws Exception {
        Token.Issued token = token();
        List<Rest> open = new ArrayList<>();
        for (Protocol protocol : List.of(Protocol.JSON, Protocol.CSV, Protocol.DRIVER, Protocol.AVATICA)) {
            open.add(start(protocol, port(protocol), token.secret(), SORTED));
        }
        Future<Rest> working =
                threads.submit(() -> start(Protocol.POSTGRES, port(Protocol.POSTGRES), token.secret(), ENDLESS));
        await(() -> running() == 4);
        if (disabling) {
            closer.register(() -> setDisabled(false));
            setDisabled(true);
        } else {
            ACCOUNTS.tokens().revoke(token.token().id());
        }
        await(() -> running() == 0);
        assertThatThrownBy(working::get).hasMessageContaining("no longer valid");
        open.forEach(rest -> assertThatThrownBy(rest::read)
                .isInstanceOfAny(IOException.class, SQLException.class, RuntimeException.class));
    }

    @Test
    void aCursorEndsWithItsGrantOrWhenRulesArrive() throws Exception {
        Rest rest = start(Protocol.POSTGRES, port(Protocol.POSTGRES), token().secret(), SORTED);
        ACCOUNTS.grants()
                .put("default", Holder.USER, "ann", new Grant(Role.QUERY, List.of("secrets"), Map.of(), Map.of()));
        await(() -> memory() == 0);
        assertThatThrownBy(rest::read).hasMessageContaining("rules have changed");

        rest = start(Protocol.POSTGRES, port(Protocol.POSTGRES), token().secret(), SORTED);
        ACCOUNTS.grants().withdraw("default", Holder.USER, "ann");
        await(() -> memory() == 0);
        assertThatThrownBy(rest::read).hasMessageContaining("needs the role");
    }

    @Test
    void everyConnectionIsAudited() throws Exception {
        Token.Issued token = token();
        for (Protocol protocol : List.of(Protocol.DRIVER, Protocol.AVATICA, Protocol.POSTGRES)) {
            connect(protocol, port(protocol), token.secret());
            connect(protocol, port(protocol), token.secret());
        }
        assertThat(SERVER.context()
                        .audit()
                        .latest(
                                event -> event.action().equals("login")
                                        && event.target().contains(token.token().id()),
                                100))
                .hasSize(6);
    }

    @Test
    void aCorrelatedResultIsCountedOnceHoweverOftenItIsUsed() throws Exception {
        // 100,000 outer rows have ten keys, each with 100 rows. Counted for each use, they would take 80 MB.
        String sql = DIGITS + """
                SELECT COUNT(*), SUM(z.v) FROM (SELECT a.n FROM d a, d b, d c, d e, d f) o,
                LATERAL (SELECT p.n + q.n + o.n AS v FROM d p, d q ORDER BY p.n * o.n LIMIT 100) z""";
        try (Connection connection =
                DriverManager.getConnection(SharedServer.url(SERVER.uri()) + ";maxQueryMemory=1000000")) {
            assertThat(Answer.of(connection, "EXPLAIN PLAN FOR " + sql).rows().toString())
                    .contains("ForEach");
            ResultSet rows = connection.createStatement().executeQuery(sql);
            assertThat(rows.next()).isTrue();
            assertThat(List.of(rows.getLong(1), rows.getLong(2))).containsExactly(10_000_000L, 135_000_000L);
        }
    }

    @Test
    void explainAnalyzeTellsRowsTimeAndSpilledBytesOnEveryProtocol() throws Exception {
        // Three times the rows: more than the half of a query's memory that a sort may keep.
        String sql = "EXPLAIN ANALYZE " + SORTED.replace("d e ORDER", "d e, (VALUES 1, 2, 3) f(n) ORDER");
        String token = token().secret();
        for (Protocol protocol : List.of(Protocol.JSON, Protocol.DRIVER, Protocol.POSTGRES)) {
            assertThat(text(protocol, token, sql))
                    .as("%s", protocol)
                    .containsPattern("\\[rows=30000, time=[\\d.]+ ms, spilled=[1-9]\\d* bytes]")
                    .contains("Ran in");
            await(() -> memory() == 0);
        }
    }

    /** A whole result, with whatever its protocol puts around it. */
    private String text(Protocol protocol, String token, String sql) throws Exception {
        return protocol == Protocol.JSON
                ? new String(
                        post(port(protocol), "/api/v1/projects/default/query", token, sql)
                                .readAllBytes(),
                        StandardCharsets.UTF_8)
                : Answer.of(connect(protocol, port(protocol), token), sql)
                        .rows()
                        .toString();
    }

    /** Returns once the first of the result has come. */
    private Rest start(Protocol protocol, int port, String token, String sql) throws Exception {
        String path = switch (protocol) {
            case JSON -> "/api/v1/projects/default/query";
            case CSV -> "/api/v1/projects/default/query/csv";
            case KYLIN -> "/kylin/api/query";
            default -> null;
        };
        if (path == null) {
            Statement statement = connect(protocol, port, token).createStatement();
            statement.setFetchSize(500);
            ResultSet rows = statement.executeQuery(sql);
            assertThat(rows.next()).isTrue();
            return () -> {
                int count = 1;
                while (rows.next()) {
                    count++;
                }
                assertThat(count).isEqualTo(10_000);
            };
        }
        InputStream body = post(port, path, token, sql);
        return () -> assertThat(ByteStreams.exhaust(body)).isGreaterThan(RESULT_BYTES);
    }

    private InputStream post(int port, String path, String token, String sql) throws IOException {
        HttpURLConnection http = (HttpURLConnection)
                URI.create("http://127.0.0.1:" + port + path).toURL().openConnection();
        closer.register(http::disconnect);
        http.setRequestProperty("Authorization", "Bearer " + token);
        http.setDoOutput(true);
        http.getOutputStream().write(Json.write(Map.of("sql", sql)));
        return http.getInputStream();
    }

    private Connection connect(Protocol protocol, int port, String token) throws SQLException {
        String url = switch (protocol) {
            case DRIVER -> "jdbc:ashlar:http://127.0.0.1:%s";
            case AVATICA -> "jdbc:avatica:remote:url=http://127.0.0.1:%s/avatica;serialization=protobuf";
            default -> "jdbc:postgresql://127.0.0.1:%s/default?sslmode=disable";
        };
        Connection connection = DriverManager.getConnection(url.formatted(port), "token", token);
        closer.register(() -> {
            try {
                connection.close();
            } catch (SQLException | RuntimeException expected) {
                // Its server is out of reach, or its login has ended.
            }
        });
        connection.setAutoCommit(false);
        return connection;
    }

    /** A port that leads to another, until {@code cables} is closed. A client then has no way to say goodbye. */
    private int relay(int target, Closer cables) throws IOException {
        ServerSocket listener = cables.register(new ServerSocket(0, 8, InetAddress.getLoopbackAddress()));
        Queue<Socket> sockets = new ConcurrentLinkedQueue<>();
        cables.register(() -> {
            listener.close();
            for (Socket socket : sockets) {
                socket.close();
            }
        });
        var unused = threads.submit(() -> {
            while (true) {
                Socket near = listener.accept();
                Socket far = new Socket(InetAddress.getLoopbackAddress(), target);
                sockets.addAll(List.of(near, far));
                if (listener.isClosed()) {
                    // A client that tries again at once can get in while the listener closes.
                    near.close();
                    far.close();
                }
                var unusedUp = threads.submit(() -> near.getInputStream().transferTo(far.getOutputStream()));
                var unusedDown = threads.submit(() -> far.getInputStream().transferTo(near.getOutputStream()));
            }
        });
        return listener.getLocalPort();
    }

    private static int port(Protocol protocol) {
        return (protocol == Protocol.POSTGRES ? POSTGRES.uri() : SERVER.uri()).getPort();
    }

    private static Token.Issued token() {
        return ACCOUNTS.tokens()
                .issue(
                        SERVER.context().authenticator().login("ann", SharedServer.PASSWORD, "test"),
                        false,
                        "test",
                        null);
    }

    private static void setDisabled(boolean disabled) {
        ACCOUNTS.users()
                .change("ann", user -> new UserRegistry.User(user.password(), user.admin(), disabled, user.groups()));
    }

    private static int running() {
        return SERVER.context().queries().running("default").size();
    }

    private static long memory() throws IOException {
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        SERVER.context().metrics().write(text);
        Matcher gauge =
                Pattern.compile("(?m)^ashlar_query_memory_bytes (\\S+)").matcher(text.toString(StandardCharsets.UTF_8));
        assertThat(gauge.find()).isTrue();
        return (long) Double.parseDouble(gauge.group(1));
    }

    private static void await(Callable<Boolean> condition) throws Exception {
        for (int i = 0; !condition.call(); i++) {
            assertThat(i).as("%s queries hold %s bytes", running(), memory()).isLessThan(600);
            Thread.sleep(50);
        }
    }
}
