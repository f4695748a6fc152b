package io.ashlar.tck.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.ashlar.hbase.HBaseStore;
import io.ashlar.storage.StoreHandle;
import io.ashlar.tck.Answer;
import io.ashlar.tck.Launch;
import io.ashlar.tck.Stores;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Date;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.ServiceLoader;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** One model gives DuckDB's answers, by the expected plans, on every store and through every interface. */
abstract class Conformance {
    private static final String SETTINGS = ";caseSensitive=false;typeSystem=io.ashlar.planner.AshlarTypeSystem";

    private final Stores.Kind kind;

    Conformance(Stores.Kind kind) {
        this.kind = kind;
    }

    static List<Case> quoted() {
        return Case.in("quoted.sql");
    }

    static List<Case> standard() {
        return Case.in("quoted.sql", "standard.sql");
    }

    static List<Case> all() {
        return Case.in("quoted.sql", "standard.sql", "dialect.sql");
    }

    /** Each is executed once for each list of values, on one PreparedStatement. */
    static Stream<Arguments> parameters() {
        return Stream.of(
                arguments(
                        "SELECT gift, SUM(qty) FROM orders WHERE channel = ? GROUP BY gift",
                        List.of(
                                List.of("web"),
                                List.of(""),
                                List.of("absent"),
                                List.of("' OR 1 = 1 --"),
                                Collections.singletonList(null))),
                arguments(
                        "SELECT COUNT(*) FROM orders WHERE ? < store_id",
                        List.of(List.of(38), List.of(new BigDecimal("37.5")), List.of(4294967297L), List.of(-1))),
                arguments(
                        "SELECT country, SUM(qty * price) FROM orders JOIN stores ON store_id = stores.id WHERE day BETWEEN ? AND ? AND country IN (?, ?) GROUP BY country",
                        List.of(
                                List.of(Date.valueOf("2023-12-20"), Date.valueOf("2024-01-10"), "DE", "JP"),
                                List.of(Date.valueOf("2024-06-01"), Date.valueOf("2030-01-01"), "US", "US"))),
                arguments(
                        "SELECT id, price FROM orders WHERE price >= ? ORDER BY price, id LIMIT ?",
                        List.of(List.of(new BigDecimal("500.005"), 3), List.of(0, 20))));
    }

    @ParameterizedTest
    @MethodSource("all")
    void driver(Case query) throws SQLException {
        try (Connection connection = Stores.connect(Sales.in(kind))) {
            query.assertRowsAndPlan(connection);
            // By now the plan is cached, and so may be the blocks.
            query.assertRows(Answer.of(connection, query.sql()));
            try (PreparedStatement prepared = connection.prepareStatement(query.sql())) {
                query.assertRows(execute(prepared, List.of()));
            }
        }
    }

    @ParameterizedTest
    @MethodSource
    void parameters(String sql, List<List<Object>> executions) throws SQLException {
        try (Connection connection = Stores.connect(Sales.in(kind));
                PreparedStatement prepared = connection.prepareStatement(sql)) {
            for (List<Object> values : executions) {
                try (PreparedStatement oracle = Sales.oracle().connection().prepareStatement(sql)) {
                    assertThat(execute(prepared, values).differenceFrom(execute(oracle, values)))
                            .as("%s", values)
                            .isEmpty();
                }
            }
        }
    }

    @ParameterizedTest
    @MethodSource("standard")
    void calciteModel(Case query) throws SQLException, IOException {
        try (Connection connection = calcite(SETTINGS)) {
            query.assertRowsAndPlan(connection);
        }
    }

    @ParameterizedTest
    @MethodSource("quoted")
    void calciteModelWithoutSettings(Case query) throws SQLException, IOException {
        try (Connection connection = calcite("")) {
            query.assertRowsAndPlan(connection);
        }
    }

    @Test
    void calciteRefusesASumThatItsOwnTypesCannotHold() throws SQLException, IOException {
        try (Connection connection = calcite("")) {
            assertThatThrownBy(() -> Answer.of(connection, "SELECT SUM(\"views\") FROM \"orders\""))
                    .hasStackTraceContaining("INTEGER");
        }
    }

    @ParameterizedTest
    @MethodSource("quoted")
    void sqlline(Case query) throws SQLException, IOException {
        Answer like = Sales.oracle().query(query.sql());
        query.assertRows(Sqlline.query("jdbc:ashlar:" + Sales.in(kind), query.sql(), like));
    }

    @Test
    void theSqlCommandOpensSqlline() throws Exception {
        String sql = "SELECT SUM(views) FROM orders JOIN stores ON store_id = stores.id WHERE city = '東京';";
        Path folder = Stores.folder();
        Path typed = Files.writeString(folder.resolve("typed.sql"), sql + "\n!quit\n");
        ProcessBuilder command = Launch.command(Launch.LAUNCHER, folder, "sql", "--store", Sales.in(kind));
        BigDecimal sum = (BigDecimal) Sales.oracle().query(sql).rows().get(0).get(0);
        assertThat(Launch.of(command.redirectInput(typed.toFile())).output()).contains(sum.toPlainString());
    }

    @Test
    void theDriversJarNeedsNothingElse() throws Exception {
        assumeTrue(System.getProperty("quick") == null, "a quick build leaves the jar out");
        String url = "jdbc:ashlar:" + Sales.in(kind);
        URL[] jar = {
            Stores.HOME.resolve("jdbc-driver/target/ashlar-jdbc.jar").toUri().toURL()
        };
        // As in a SQL tool, the thread's own class loader is left as it is.
        try (URLClassLoader loader = new URLClassLoader(jar, ClassLoader.getPlatformClassLoader())) {
            Driver driver = null;
            for (Driver candidate : ServiceLoader.load(Driver.class, loader)) {
                driver = candidate.acceptsURL(url) ? candidate : driver;
            }
            assertThat(driver).isNotNull();
            try (Connection connection = driver.connect(url, new Properties())) {
                for (Case query : all()) {
                    query.assertRows(Answer.of(connection, query.sql()));
                }
            }
        }
    }

    /** For an HBase store: how many blocks its region servers aggregate to answer a query rightly. */
    long blocksAggregatedInHBase() throws SQLException {
        try (StoreHandle handle = StoreHandle.open(Sales.in(kind));
                Connection connection = Stores.connect(Sales.in(kind))) {
            var counters = ((HBaseStore) handle.store()).counters();
            long before = counters.coprocessorBlocks();
            new Case("cuboid", "sums", "SELECT gift, SUM(qty) FROM orders GROUP BY gift").assertRowsAndPlan(connection);
            return counters.coprocessorBlocks() - before;
        }
    }

    private Connection calcite(String settings) throws SQLException, IOException {
        Path model = Stores.folder().resolve("calcite.json");
        Map<String, Object> schema = Map.of(
                "name",
                "default",
                "type",
                "custom",
                "factory",
                "io.ashlar.planner.AshlarSchemaFactory",
                "operand",
                Map.of("store", Sales.in(kind)));
        new ObjectMapper()
                .writeValue(
                        model.toFile(),
                        Map.of("version", "1.0", "defaultSchema", "default", "schemas", List.of(schema)));
        return DriverManager.getConnection("jdbc:calcite:model=" + model + settings);
    }

    private static Answer execute(PreparedStatement prepared, List<Object> values) throws SQLException {
        for (int i = 0; i < values.size(); i++) {
            prepared.setObject(i + 1, values.get(i));
        }
        try (ResultSet results = prepared.executeQuery()) {
            return Answer.of(results);
        }
    }
}
