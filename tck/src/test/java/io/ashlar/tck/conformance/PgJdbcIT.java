package io.ashlar.tck.conformance;

import static io.ashlar.tck.conformance.Tool.read;
import static io.ashlar.tck.conformance.Tool.stateOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ashlar.manager.access.Grant;
import io.ashlar.manager.access.Role;
import io.ashlar.server.base.ServerSettings;
import io.ashlar.server.query.QueryRecord;
import io.ashlar.tck.Answer;
import io.ashlar.tck.Stores;
import io.ashlar.tck.Workbench;
import java.math.BigDecimal;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What PostgreSQL's JDBC driver does besides the suite. */
class PgJdbcIT {
    private static Connection connection;

    static Connection connect(String options) throws SQLException {
        return connect(SharedServer.postgres(), SharedServer.USER, options);
    }

    private static Connection connect(URI server, String user, String options) throws SQLException {
        return DriverManager.getConnection("jdbc:" + server + "/default?" + options, user, SharedServer.PASSWORD);
    }

    @BeforeAll
    static void open() throws SQLException {
        connection = connect("");
    }

    @AfterAll
    static void close() throws SQLException {
        connection.close();
    }

    @Test
    void binaryValuesGoBothWays() throws SQLException {
        List<Object> values = List.of(
                true,
                (short) -2,
                70_000,
                Long.MIN_VALUE,
                1.5f,
                0.1,
                new BigDecimal("-12345678901234567890.00010"),
                "東京",
                LocalDate.of(1969, 12, 31),
                LocalTime.parse("23:59:59.999"),
                LocalDateTime.parse("2024-03-10T02:30:00.123"));
        try (Connection binary = connect("prepareThreshold=-1");
                PreparedStatement prepared = binary.prepareStatement("SELECT ?" + ", ?".repeat(values.size() - 1))) {
            for (int i = 0; i < values.size(); i++) {
                prepared.setObject(i + 1, values.get(i));
            }
            ResultSet row = prepared.executeQuery();
            assertThat(row.next()).isTrue();
            for (int i = 0; i < values.size(); i++) {
                assertThat(row.getObject(i + 1, values.get(i).getClass())).isEqualTo(values.get(i));
            }
        }
    }

    @Test
    void aTypeThatTheDriverLooksUpIsFound() throws SQLException {
        assertThat(Workbench.text(Answer.of(connection, "SELECT TIMESTAMP '2024-01-02 03:00' - DATE '2024-01-01'")))
                .containsExactly("1 day 03:00:00");
    }

    @Test
    void anArrayIsAList() throws SQLException {
        try (PreparedStatement prepared =
                connection.prepareStatement("SELECT id FROM stores WHERE id = ANY(?) ORDER BY 1")) {
            prepared.setObject(1, new int[] {7, 3, 99});

            assertThat(read(prepared.executeQuery(), "id")).containsExactly("3", "7");
        }
    }

    @Test
    void aFetchSizeReadsThroughAPortal() throws SQLException {
        try (Connection own = connect("defaultRowFetchSize=999")) {
            own.setAutoCommit(false);
            own.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
            QueryCase every = new QueryCase("raw", "every row", "SELECT id, price FROM orders");

            every.assertRows(Answer.of(own, every.sql()));
            own.commit();
        }
    }

    @Test
    void eachDialectHasItsOwnPlan() throws SQLException {
        String sql = "SELECT EXTRACT(DOW FROM DATE '2024-03-10')";
        try (Connection ashlar = DriverMode.REMOTE.connect()) {
            assertThat(Workbench.text(Answer.of(ashlar, sql))).containsExactly("1");
            assertThat(Workbench.text(Answer.of(connection, sql))).containsExactly("0");
            assertThat(Workbench.text(Answer.of(ashlar, sql))).containsExactly("1");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "CAST(DATE_TRUNC('month', day) AS timestamp)",
                "DATE_TRUNC('quarter', CAST(day AS timestamp))",
                "CAST(DATE_TRUNC('week', day + INTERVAL '1 day') + INTERVAL '-1 day' AS date)",
                "CAST(extract(dow from day) AS integer) + 1",
                "CAST(extract(doy from day) AS integer)"
            })
    void timeGrainsReadCuboidsOfOneSegment(String grain) throws SQLException {
        String sql = "SELECT " + grain + ", SUM(qty) FROM orders WHERE day >= %s AND day < %s GROUP BY 1";
        String sent = sql.formatted(
                "TO_DATE('2023-02-01', 'YYYY-MM-DD')",
                "TO_TIMESTAMP('2023-02-20 00:00:00.000000', 'YYYY-MM-DD HH24:MI:SS.US')");
        QueryCase same = new QueryCase("cuboid", grain, sql.formatted("DATE '2023-02-01'", "DATE '2023-02-20'"));

        same.assertRows(Answer.of(connection, sent));
        same.assertPlan(Answer.plan(connection, sent));
        assertThat(Answer.plan(connection, sent)).containsPattern("segments=1 of ([2-9]|\\d\\d)");
    }

    @Test
    void aTimestampParameterKeepsItsMicroseconds() throws SQLException {
        try (PreparedStatement statement =
                connection.prepareStatement("SELECT TIMESTAMP '2024-01-01 23:59:59.999' < ?")) {
            statement.setObject(1, LocalDateTime.parse("2024-01-01T23:59:59.999999"));
            assertThat(Workbench.text(Answer.of(statement.executeQuery()))).containsExactly("true");
        }
    }

    @Test
    void metadataListsTablesColumnsAndKeys() throws SQLException {
        DatabaseMetaData metaData = connection.getMetaData();

        assertThat(read(metaData.getCatalogs(), "TABLE_CAT")).containsExactly("default");
        assertThat(read(metaData.getSchemas(), "TABLE_SCHEM")).contains("default", "geo");
        assertThat(read(metaData.getTables(null, "default", "%", new String[] {"TABLE"}), "TABLE_NAME"))
                .containsExactly("orders", "products", "sales_cube", "stores");
        assertThat(read(
                        metaData.getColumns(null, null, "orders", "pri%"),
                        "TYPE_NAME",
                        "COLUMN_SIZE",
                        "DECIMAL_DIGITS"))
                .containsExactly("numeric 12 2");
        assertThat(read(metaData.getPrimaryKeys(null, "geo", "regions"), "COLUMN_NAME", "KEY_SEQ"))
                .containsExactly("country 1", "code 2");
        assertThat(read(metaData.getImportedKeys(null, "default", "orders"), "FKCOLUMN_NAME", "PKTABLE_NAME"))
                .containsExactlyInAnyOrder("store_id stores", "depot_id stores", "sku products");
        assertThat(read(metaData.getTypeInfo(), "TYPE_NAME")).contains("numeric", "text");
    }

    @Test
    void errorsSayWhereAndWhy() {
        assertThatThrownBy(() -> Answer.of(connection, "SELECT '😀',\n\tqtty FROM orders"))
                .hasMessageContainingAll("Did you mean 'qty'?", "Position: 14");
        assertThat(stateOf(() -> Answer.of(connection, "DELETE FROM orders"))).isEqualTo("25006");
        assertThat(stateOf(() -> connect(SharedServer.postgres(), "nobody", "")))
                .isEqualTo("28P01");
        assertThat(stateOf(() -> DriverManager.getConnection(
                        "jdbc:" + SharedServer.postgres() + "/absent", SharedServer.USER, SharedServer.PASSWORD)))
                .isEqualTo("3D000");
    }

    @Test
    void aTimeLimitStopsAQuery() throws SQLException {
        try (Connection own = connect("options=-c%20statement_timeout=200")) {
            assertThat(stateOf(() -> Answer.of(own, DriverMode.ENDLESS))).isEqualTo("57014");
        }
    }

    @Test
    void overTlsAUserIsHeldToTheRulesAndCanCancel() throws Exception {
        Path keys = Stores.folder().resolve("keys.p12");
        Path certificate = keys.resolveSibling("server.pem");
        RemoteDriverIT.keytool(keys, "-genkeypair", "-keyalg", "EC", "-dname", "CN=ashlar", "-ext", "san=ip:127.0.0.1");
        Files.writeString(certificate, RemoteDriverIT.keytool(keys, "-exportcert", "-rfc"));
        try (InnerServer server =
                new InnerServer(SalesModel.in(Stores.Kind.LOCAL), new ServerSettings.Tls(keys.toString(), "KEYS"))) {
            String user = server.user(
                    "pg-reader", new Grant(Role.QUERY, List.of("products"), Map.of(), Map.of("stores", "id <= 30")));
            assertThat(stateOf(() -> connect(server.postgres(), user, "sslmode=disable")))
                    .isEqualTo("28000");
            try (Connection own = connect(server.postgres(), user, "sslmode=verify-full&sslrootcert=" + certificate);
                    Statement endless = own.createStatement()) {
                CompletableFuture<String> state =
                        CompletableFuture.supplyAsync(() -> stateOf(() -> endless.execute(DriverMode.ENDLESS)));
                server.awaitRunning(1);
                endless.cancel();

                assertThat(state.get()).isEqualTo("57014");
                assertThat(read(
                                endless.executeQuery("SELECT COUNT(*), current_user FROM stores"),
                                "count",
                                "current_user"))
                        .containsExactly("30 pg-reader");
                assertThat(read(own.getMetaData().getTables(null, null, "products", null), "TABLE_NAME"))
                        .isEmpty();
                assertThat(server.context().queries().history("default"))
                        .extracting(QueryRecord::via)
                        .containsOnly("postgres");
            }
        }
    }
}
