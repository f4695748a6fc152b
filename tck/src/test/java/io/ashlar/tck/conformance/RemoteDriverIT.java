package io.ashlar.tck.conformance;

import static io.ashlar.tck.conformance.Tool.read;
import static io.ashlar.tck.conformance.Tool.stateOf;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ashlar.manager.access.Grant;
import io.ashlar.manager.access.Role;
import io.ashlar.server.access.Caller;
import io.ashlar.server.base.ServerSettings;
import io.ashlar.tck.Answer;
import io.ashlar.tck.Launch;
import io.ashlar.tck.Stores;
import io.ashlar.tck.Workbench;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** What Ashlar's driver does about the network, against real servers. */
class RemoteDriverIT {
    /** Far more than a socket's buffers hold. */
    static final String LONG = "SELECT a.id, b.id AS other, a.weight FROM orders a, orders b";

    @AutoClose
    static final InnerServer SERVER = new InnerServer();

    @Test
    void aQueryTakesOneRoundTrip() throws Exception {
        try (Connection connection = SERVER.connect()) {
            double before = requests();
            assertThat(Answer.of(connection, "SELECT * FROM orders").rows()).hasSizeGreaterThan(30_000);
            try (Statement statement = connection.createStatement()) {
                assertThat(statement.executeQuery("SELECT * FROM stores").next())
                        .isTrue();
            }
            assertThat(requests() - before).isEqualTo(2);
        }
    }

    @Test
    void failuresToConnectHaveTheirSqlState() throws Exception {
        String url = "jdbc:ashlar:" + SERVER.uri();
        assertThat(stateOf(() -> DriverManager.getConnection(url))).isEqualTo("28000");
        assertThat(stateOf(() -> DriverManager.getConnection(url, "nobody", "wrong")))
                .isEqualTo("28000");
        assertThat(stateOf(() -> DriverManager.getConnection(url + ";token=wrong")))
                .isEqualTo("28000");
        assertThat(stateOf(() -> DriverManager.getConnection(SharedServer.url(SERVER.uri()) + ";project=absent")))
                .isEqualTo("42704");
        assertThat(stateOf(() -> DriverManager.getConnection(url + "/api/v1"))).isEqualTo("08001");
        assertThatThrownBy(() -> DriverManager.getConnection(url + ";pasword=secret"))
                .hasMessageContaining("password")
                .hasMessageNotContaining("secret");
        assertThatThrownBy(() -> DriverManager.getConnection(url.replace("//", "//me:secret@")))
                .hasMessageNotContaining("secret");
        try (Socket deaf = new Socket()) {
            deaf.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
            assertThat(stateOf(
                            () -> DriverManager.getConnection("jdbc:ashlar:http://127.0.0.1:" + deaf.getLocalPort())))
                    .isEqualTo("08001");
        }
    }

    @Test
    void aTokenLogsIn() throws SQLException {
        Caller admin = SERVER.context().authenticator().login(SharedServer.USER, SharedServer.PASSWORD, "127.0.0.1");
        String token = SERVER.context()
                .accounts()
                .tokens()
                .issue(admin, false, "jdbc", null)
                .secret();
        try (Connection connection = DriverManager.getConnection("jdbc:ashlar:" + SERVER.uri() + ";token=" + token)) {
            assertThat(connection.isValid(60)).isTrue();
            assertThat(connection.getMetaData().getURL()).doesNotContain(token);
        }
    }

    @Test
    void metadataShowsNothingThatRulesHide() throws SQLException {
        String user = SERVER.user(
                "keyhole", new Grant(Role.QUERY, List.of("products"), Map.of("orders", List.of("depot_id")), Map.of()));
        try (Connection connection =
                DriverManager.getConnection("jdbc:ashlar:" + SERVER.uri(), user, SharedServer.PASSWORD)) {
            DatabaseMetaData metaData = connection.getMetaData();
            assertThat(read(metaData.getImportedKeys(null, null, "orders"), "FKCOLUMN_NAME"))
                    .containsExactly("store_id");
            assertThat(read(metaData.getPrimaryKeys(null, null, "products"), "COLUMN_NAME"))
                    .isEmpty();
            assertThat(read(metaData.getColumns(null, "default", "%", "%"), "COLUMN_NAME"))
                    .contains("qty")
                    .doesNotContain("depot_id", "brand");
        }
    }

    @Test
    void cancellingStopsTheServersWork() throws Exception {
        try (Connection connection = SERVER.connect();
                Statement statement = connection.createStatement()) {
            FutureTask<String> state =
                    new FutureTask<>(() -> stateOf(() -> statement.executeQuery(DriverMode.ENDLESS)));
            new Thread(state).start();
            SERVER.awaitRunning(1);
            assertThat(connection.isValid(60)).isTrue();
            statement.cancel();
            assertThat(state.get()).isEqualTo("57014");
            SERVER.awaitRunning(0);
        }
    }

    @Test
    void aNetworkTimeoutStopsTheServersWork() throws Exception {
        try (Connection connection = SERVER.connect()) {
            connection.setNetworkTimeout(Runnable::run, 300);
            assertThat(stateOf(() -> Answer.of(connection, DriverMode.ENDLESS))).isEqualTo("08001");
            SERVER.awaitRunning(0);
        }
    }

    @Test
    void aClientMayLowerTheLimits() throws SQLException {
        try (Connection connection =
                DriverManager.getConnection(SharedServer.url(SERVER.uri()) + ";maxScannedRows=100")) {
            assertThat(stateOf(() -> Answer.of(connection, "SELECT MAX(id) FROM orders")))
                    .isEqualTo("54000");
        }
    }

    @Test
    void resultsStreamSideBySideAndEndWhenClosed() throws Exception {
        try (Connection connection = SERVER.connect()) {
            ResultSet first = connection.createStatement().executeQuery(LONG);
            ResultSet second = connection.createStatement().executeQuery(LONG);
            for (int row = 0; row < 50_000; row++) {
                assertThat(first.next() && second.next() && first.getLong(2) == second.getLong(2))
                        .isTrue();
            }
            first.close();
            SERVER.awaitRunning(1);
        }
        SERVER.awaitRunning(0);
    }

    @Test
    void aConnectionOutlivesARestartButAResultDoesNotPassForWhole() throws Exception {
        try (InnerServer server = new InnerServer();
                Connection connection = server.connect();
                Connection idle = server.connect()) {
            PreparedStatement prepared = connection.prepareStatement("SELECT COUNT(*) AS n FROM stores");
            ResultSet rows = connection.createStatement().executeQuery(LONG);
            server.stop();
            assertThat(stateOf(() -> read(rows))).isIn("08001", "57014");
            assertThat(connection.isValid(60)).isFalse();
            assertThat(stateOf(() -> connection.getMetaData().getSchemas())).isEqualTo("08001");
            server.start();
            assertThat(read(prepared.executeQuery(), "n")).containsExactly("40");
            assertThat(Answer.of(idle, "SELECT 1").rows()).hasSize(1);
        }
    }

    @Test
    void isValidGivesUpOnAServerThatHangs() throws Exception {
        InnerServer server = new InnerServer();
        try (Connection connection = server.connect()) {
            server.stop();
            try (ServerSocket silent = new ServerSocket(server.uri().getPort(), 1, InetAddress.getLoopbackAddress())) {
                assertThat(silent.isBound() && !connection.isValid(1)).isTrue();
            }
        }
    }

    @Test
    void aRepeatableTransactionReadsOneVersion() throws Exception {
        try (Workbench bench = new Workbench()) {
            String model = "{\"cubes\": [{\"name\": \"c\", \"dimensions\": [\"n\"]}]}";
            bench.table("t", "SELECT 1 AS n");
            bench.build("t", model);
            try (InnerServer server = new InnerServer(bench.store(), null);
                    Connection ours = server.connect();
                    Connection stock = DriverManager.getConnection(
                            "jdbc:avatica:remote:url=" + server.uri() + "/avatica",
                            SharedServer.USER,
                            SharedServer.PASSWORD)) {
                for (Connection connection : List.of(ours, stock)) {
                    connection.setAutoCommit(false);
                    connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
                    assertThat(Answer.of(connection, "SELECT n FROM t").rows()).hasToString("[[1]]");
                }
                bench.table("t", "SELECT 2 AS n");
                bench.build("t", model);
                for (Connection connection : List.of(ours, stock)) {
                    assertThat(Answer.of(connection, "SELECT n FROM t").rows()).hasToString("[[1]]");
                    connection.commit();
                    assertThat(Answer.of(connection, "SELECT n FROM t").rows()).hasToString("[[2]]");
                }
            }
        }
    }

    @Test
    void httpsChecksTheCertificateAndItsHost() throws Exception {
        Path keys = Stores.folder().resolve("keys.p12");
        Path certificate = keys.resolveSibling("server.pem");
        keytool(keys, "-genkeypair", "-keyalg", "EC", "-dname", "CN=ashlar", "-ext", "san=ip:127.0.0.1");
        Files.writeString(certificate, keytool(keys, "-exportcert", "-rfc"));
        try (InnerServer server =
                new InnerServer(SalesModel.in(Stores.Kind.LOCAL), new ServerSettings.Tls(keys.toString(), "KEYS"))) {
            String trusting = SharedServer.url(server.uri()) + ";certificate=" + certificate;
            try (Connection connection = DriverManager.getConnection(trusting)) {
                assertThat(Answer.of(connection, "SELECT * FROM orders").rows()).hasSizeGreaterThan(30_000);
            }
            assertThat(stateOf(server::connect)).isEqualTo("08001");
            assertThatThrownBy(() -> DriverManager.getConnection(trusting.replace("127.0.0.1", "localhost")))
                    .hasMessageContaining("matching localhost");
            assertThat(stateOf(() -> DriverManager.getConnection(
                            SharedServer.url(server.uri()).replace("https", "http"))))
                    .isEqualTo("08001");
        }
    }

    @Test
    void theSqlCommandTakesAServersUrl() throws Exception {
        String sql = "SELECT city FROM stores WHERE id = 1;";
        ProcessBuilder command = Launch.command(
                Launch.LAUNCHER, Stores.folder(), "sql", "--url", SERVER.uri().toString());
        command.environment()
                .putAll(Map.of("ASHLAR_USER", SharedServer.USER, "ASHLAR_PASSWORD", SharedServer.PASSWORD));
        command.redirectInput(
                Files.writeString(Stores.folder().resolve("typed.sql"), sql).toFile());
        assertThat(Launch.of(command).output()).contains("東京");
        Launch.ashlar(Stores.folder(), "sql", "--url", "jdbc:ashlar:" + SERVER.uri(), "-e", sql)
                .assertFailsNaming("Sign in");
    }

    static String keytool(Path keys, String... arguments) throws Exception {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString()));
        command.addAll(List.of(arguments));
        command.addAll(List.of("-keystore", keys.toString(), "-storepass", "secret"));
        return Launch.of(new ProcessBuilder(command)).output();
    }

    private static double requests() throws IOException {
        ByteArrayOutputStream metrics = new ByteArrayOutputStream();
        SERVER.context().metrics().write(metrics);
        return metrics.toString(UTF_8)
                .lines()
                .filter(line -> line.contains("POST /jdbc") && line.contains("_total"))
                .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
                .sum();
    }
}
