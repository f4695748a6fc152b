package io.ashlar.tck.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ashlar.server.AshlarServer;
import io.ashlar.server.base.ServerOptions;
import io.ashlar.tck.Stores;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.sql.Timestamp;
import java.util.List;
import java.util.Objects;
import java.util.TimeZone;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A result's position and times, and the warnings for what the driver cannot give, as JDBC's own documentation has them. */
class ResultPositionIT {
    @AutoClose
    private static final AshlarServer SERVER = AshlarServer.start(
            ServerOptions.local(Stores.folder().resolve("store").toString(), Stores.folder(), SharedServer.PASSWORD));

    static Stream<String> urls() {
        return Stream.of(
                SharedServer.url(SERVER.uri()),
                "jdbc:ashlar:" + SERVER.context().options().store());
    }

    @ParameterizedTest
    @MethodSource("urls")
    void positions(String url) throws SQLException {
        try (Connection connection = DriverManager.getConnection(url);
                Statement statement = connection.createStatement()) {
            assertThat(walk(statement.executeQuery("SELECT n FROM (VALUES 1) t(n) WHERE n = 2")))
                    .isEqualTo("0 0");
            assertThat(walk(connection.getMetaData().getProcedures(null, null, null)))
                    .isEqualTo("0 0");
            assertThat(walk(connection.getMetaData().getTables(null, null, "absent", null)))
                    .isEqualTo("0 0");
            assertThat(walk(statement.executeQuery("SELECT 7"))).isEqualTo("0before 1firstlast=7 0after");
            // Each branch is a batch, and the last one is empty.
            assertThat(
                            walk(
                                    statement.executeQuery(
                                            "SELECT * FROM (VALUES 7, 8) UNION ALL SELECT SUM(n) FROM (VALUES 4, 5) t(n) UNION ALL SELECT n FROM (VALUES 1) t(n) WHERE n > RAND() + 1")))
                    .isEqualTo("0before 1first=7 2=8 3last=9 0after");
        }
    }

    @ParameterizedTest
    @MethodSource("urls")
    void eachDowngradeIsWarnedOf(String url) throws SQLException {
        try (Connection connection = DriverManager.getConnection(url)) {
            connection.createStatement().close();
            connection.prepareStatement("SELECT 1").close();
            assertThat((Throwable) connection.getWarnings()).isNull();

            Statement statement =
                    connection.createStatement(ResultSet.TYPE_SCROLL_INSENSITIVE, ResultSet.CONCUR_READ_ONLY);
            assertThat(messages(connection.getWarnings()))
                    .singleElement()
                    .asString()
                    .contains("TYPE_FORWARD_ONLY");
            connection.clearWarnings();
            PreparedStatement prepared = connection.prepareStatement(
                    "SELECT 1",
                    ResultSet.TYPE_SCROLL_SENSITIVE,
                    ResultSet.CONCUR_UPDATABLE,
                    ResultSet.CLOSE_CURSORS_AT_COMMIT);
            connection.setTransactionIsolation(Connection.TRANSACTION_READ_UNCOMMITTED);
            connection.setHoldability(ResultSet.CLOSE_CURSORS_AT_COMMIT);
            assertThat(messages(connection.getWarnings())).hasSize(4);

            statement.setFetchDirection(ResultSet.FETCH_REVERSE);
            assertThat(messages(statement.getWarnings()))
                    .singleElement()
                    .asString()
                    .contains("forward");
            ResultSet rows = prepared.executeQuery();
            assertThat(List.of(rows.getType(), rows.getConcurrency(), rows.getHoldability(), rows.getFetchDirection()))
                    .containsExactly(
                            ResultSet.TYPE_FORWARD_ONLY,
                            ResultSet.CONCUR_READ_ONLY,
                            ResultSet.HOLD_CURSORS_OVER_COMMIT,
                            ResultSet.FETCH_FORWARD);
            assertThatThrownBy(() -> rows.setFetchDirection(ResultSet.FETCH_REVERSE))
                    .isInstanceOf(SQLException.class);
            assertThatThrownBy(
                            () -> connection.createStatement(ResultSet.CONCUR_READ_ONLY, ResultSet.TYPE_FORWARD_ONLY))
                    .hasMessageContaining("no result set type");
        }
    }

    private static List<String> messages(SQLWarning first) {
        return Stream.iterate(first, Objects::nonNull, SQLWarning::getNextWarning)
                .map(SQLWarning::getMessage)
                .toList();
    }

    private static String walk(ResultSet rows) throws SQLException {
        StringBuilder steps = new StringBuilder(position(rows));
        while (rows.next()) {
            steps.append(' ').append(position(rows)).append('=').append(rows.getString(1));
        }
        return steps + " " + position(rows);
    }

    private static String position(ResultSet rows) throws SQLException {
        return rows.getRow()
                + (rows.isBeforeFirst() ? "before" : "")
                + (rows.isFirst() ? "first" : "")
                + (rows.isLast() ? "last" : "")
                + (rows.isAfterLast() ? "after" : "");
    }

    @ParameterizedTest
    @MethodSource("urls")
    void aTimestampKeepsATimeThatTheClientsClockSkips(String url) throws SQLException {
        TimeZone usual = TimeZone.getDefault();
        TimeZone.setDefault(TimeZone.getTimeZone("America/New_York"));
        try (Connection connection = DriverManager.getConnection(url);
                PreparedStatement back = connection.prepareStatement("SELECT ? = TIMESTAMP '2024-03-10 02:30:00.5'")) {
            ResultSet rows = connection.createStatement().executeQuery("SELECT TIMESTAMP '2024-03-10 02:30:00.5'");
            assertThat(rows.next()).isTrue();
            Timestamp skipped = rows.getTimestamp(1);
            assertThat(skipped.toString()).isEqualTo("2024-03-10 02:30:00.5");
            assertThat(skipped.toLocalDateTime()).isEqualTo("2024-03-10T02:30:00.5");
            back.setTimestamp(1, skipped);
            ResultSet same = back.executeQuery();
            assertThat(same.next() && same.getBoolean(1)).isTrue();
        } finally {
            TimeZone.setDefault(usual);
        }
    }
}
