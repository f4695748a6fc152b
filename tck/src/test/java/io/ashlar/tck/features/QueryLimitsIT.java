package io.ashlar.tck.features;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ashlar.tck.Answer;
import io.ashlar.tck.Stores;
import io.ashlar.tck.Workbench;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each limit fails one query with a clear error, and leaves its connection usable. */
class QueryLimitsIT {
    /** Some 10^10 pairs, none of which any test waits for. */
    private static final String ENDLESS_JOIN =
            "SELECT a.sale, b.price FROM sales a JOIN sales b ON a.price + b.price < a.tax - b.sale - 5";

    private static final String GROUPS = "SELECT sale, buyer, SUM(price) FROM sales GROUP BY sale, buyer";
    private static final String SORT = "SELECT * FROM sales ORDER BY buyer";
    private static final String JOIN = "SELECT a.buyer, b.buyer FROM sales a JOIN sales b ON a.sale = b.sale + 1";
    private static final String WINDOW =
            "SELECT buyer, SUM(price) OVER (PARTITION BY product ORDER BY sale) FROM sales";
    private static final String INTERSECTION =
            "SELECT sale, buyer FROM sales INTERSECT ALL SELECT sale + 1, buyer FROM sales";

    static Workbench bench;

    @BeforeAll
    static void build() throws Exception {
        bench = TwoYearsOfSales.bench();
    }

    @ParameterizedTest
    @ValueSource(strings = {GROUPS, SORT, JOIN, WINDOW, INTERSECTION})
    void whatPassesTheMemoryBoundSpills(String sql) throws Exception {
        try (Connection limited = connect("maxQueryMemory=1000000")) {
            assertThat(Answer.of(limited, sql)
                            .differenceFrom(bench.duckDb().query(sql), sql.equals(SORT) ? List.of(5) : List.of()))
                    .isEmpty();
            assertThat(analysis(limited, sql)).containsPattern("spilled=[1-9]\\d* bytes");
        }
    }

    @Test
    void whatCannotSpillIsHeldToTheMemoryBound() throws Exception {
        try (Connection limited = connect("maxQueryMemory=1000000")) {
            assertFailsAlone(
                    limited,
                    () -> Answer.of(limited, "SELECT LISTAGG(REPEAT(buyer, 40)) FROM sales"),
                    "53200",
                    "maxQueryMemory");
        }
    }

    @Test
    void theCapOnSpilledBytes() throws Exception {
        System.setProperty("ashlar.spill.maxBytes", "100000");
        try (Connection limited = connect("maxQueryMemory=1000000")) {
            assertFailsAlone(limited, () -> Answer.of(limited, SORT), "53200", "ashlar.spill.maxBytes");
        } finally {
            System.clearProperty("ashlar.spill.maxBytes");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                GROUPS,
                SORT + " LIMIT 10",
                JOIN,
                WINDOW,
                "SELECT * FROM sales",
                "SELECT * FROM sales WHERE sale * tax = 0.01 LIMIT 10"
            })
    void theCapOnRowsScanned(String sql) throws Exception {
        try (Connection limited = connect("maxScannedRows=1000")) {
            assertFailsAlone(limited, () -> Answer.of(limited, sql), "54000", "maxScannedRows");
        }
    }

    @Test
    void aLimitIsNotRefusedForRowsThatItWillNotRead() throws Exception {
        try (Connection limited = connect("maxScannedRows=1000");
                Statement statement = limited.createStatement()) {
            assertThat(Answer.of(limited, "SELECT * FROM sales LIMIT 10").rows())
                    .hasSize(10);
            assertThat(Answer.of(
                                    limited,
                                    "SELECT UPPER(buyer), city FROM sales JOIN stores ON store_id = id WHERE qty > 5 LIMIT 10 OFFSET 5")
                            .rows())
                    .hasSize(10);
            statement.setMaxRows(200);
            assertThat(Answer.of(statement.executeQuery("SELECT * FROM sales")).rows())
                    .hasSize(200);
        }
    }

    @Test
    void rowsAreStreamedThroughFarLessMemoryThanTheyTake() throws Exception {
        // Some 50 MB, where any query may hold 16 MiB.
        String wide = "SELECT sale, REPEAT(buyer || sale, 25) FROM sales";
        String top = wide + " ORDER BY price DESC LIMIT 3";
        try (Connection limited = connect("maxQueryMemory=1000000")) {
            assertThat(Answer.of(limited, wide).rows()).hasSize(TwoYearsOfSales.SALES);
            assertThat(Answer.of(limited, top).rows()).hasSize(3);
            assertThat(analysis(limited, wide) + analysis(limited, top)).doesNotContain("spilled=");
        }
    }

    @Test
    void aFilterOnSingleRowsIsPushedIntoTheScan() throws Exception {
        String sql =
                "SELECT sale, buyer, city FROM sales LEFT JOIN stores ON store_id = id WHERE day = DATE '2023-05-05' AND price > 900";
        bench.assertAgrees(sql, sql);
        assertThat(bench.plan(sql))
                .contains("RawScan(", "segments=1 of")
                .containsPattern("rowsToScan=\\d{1,4}, filters=.*price > 900");
    }

    @ParameterizedTest
    @ValueSource(strings = {ENDLESS_JOIN, "SELECT SUM(price) OVER (ORDER BY sale) FROM (" + ENDLESS_JOIN + ") t"})
    void theTimeout(String sql) throws Exception {
        try (Connection limited = connect("queryTimeout=1")) {
            assertFailsAlone(limited, () -> Answer.of(limited, sql), "57014", "queryTimeout");
        }
    }

    @Test
    void cancellingFromAnotherThread() throws Exception {
        try (Statement statement = bench.connection().createStatement()) {
            FutureTask<Void> query = new FutureTask<>(() -> {
                assertFailsAlone(
                        bench.connection(),
                        () -> Answer.of(statement.executeQuery(ENDLESS_JOIN)),
                        "57014",
                        "cancelled");
                return null;
            });
            new Thread(query).start();
            while (!query.isDone()) {
                bench.fromCuboids("SELECT COUNT(*) FROM sales").containsExactly(String.valueOf(TwoYearsOfSales.SALES));
                Thread.sleep(100);
                statement.cancel();
            }
            query.get();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"SELECT * FROM sales", JOIN, WINDOW})
    void cancellingWhileRowsAreRead(String sql) throws Exception {
        try (Statement statement = bench.connection().createStatement()) {
            ResultSet rows = statement.executeQuery(sql);
            assertThat(rows.next()).isTrue();
            statement.cancel();
            assertFailsAlone(bench.connection(), () -> Answer.of(rows), "57014", "cancelled");
        }
    }

    @Test
    void anInListOfFiftyThousandValues() throws Exception {
        List<Integer> products =
                IntStream.range(0, 50_000).map(i -> 3 * i).boxed().toList();
        String sum = "SELECT SUM(price) FROM sales WHERE ";
        bench.assertCuboidsAgree(sum + "product IN (" + list(products, String::valueOf) + ")", sum + "product % 3 = 0");
        bench.assertAgrees(
                sum + "buyer NOT IN (" + list(products, i -> "'buyer " + i + "'") + ")",
                sum + "buyer[7:]::INTEGER % 3 > 0");

        try (PreparedStatement query =
                bench.connection().prepareStatement(sum + "product IN (" + list(products, i -> "?") + ")")) {
            for (int i = 0; i < products.size(); i++) {
                query.setInt(i + 1, products.get(i));
            }
            assertThat(Answer.of(query.executeQuery())
                            .differenceFrom(bench.duckDb().query(sum + "product % 3 = 0")))
                    .isEmpty();
        }
    }

    @Test
    void longAndDeepStatementsWorkUpToTheStatedLimits() throws Exception {
        String count = "SELECT COUNT(*) FROM sales WHERE ";
        bench.assertCuboidsAgree(count + "(".repeat(150) + "store_id = 1" + ")".repeat(150));
        bench.assertCuboidsAgree("SELECT * FROM (".repeat(100) + count + "store_id = 1" + ") t".repeat(100));
        bench.assertCuboidsAgree(
                count
                        + IntStream.range(5, 2000)
                                .mapToObj(i -> "store_id = " + i)
                                .collect(Collectors.joining(" OR ")),
                count + "store_id >= 5");

        assertPastLimit(count + "(".repeat(5000) + "store_id = 1" + ")".repeat(5000), "levels");
        assertPastLimit("SELECT 1" + " - store_id".repeat(1000) + " FROM sales", "levels");
        assertPastLimit(count + "channel = '" + "x".repeat(8_000_000) + "'", "characters");
    }

    private static void assertPastLimit(String sql, String words) throws SQLException {
        assertFailsAlone(bench.connection(), () -> Answer.of(bench.connection(), sql), "54000", words);
    }

    private static String analysis(Connection connection, String sql) throws SQLException {
        return Answer.of(connection, "EXPLAIN ANALYZE " + sql).rows().toString();
    }

    private static String list(List<Integer> values, Function<Integer, String> spelling) {
        return values.stream().map(spelling).collect(Collectors.joining(", "));
    }

    private static Connection connect(String property) throws SQLException {
        return Stores.connect(bench.store() + ";" + property);
    }

    private static void assertFailsAlone(Connection connection, ThrowingCallable query, String sqlState, String words)
            throws SQLException {
        assertThatThrownBy(query).hasMessageContaining(words).hasFieldOrPropertyWithValue("SQLState", sqlState);
        assertThat(Workbench.text(Answer.of(connection, "SELECT COUNT(*) FROM sales")))
                .containsExactly(String.valueOf(TwoYearsOfSales.SALES));
    }
}
