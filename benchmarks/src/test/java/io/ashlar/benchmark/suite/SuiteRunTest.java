package io.ashlar.benchmark.suite;

import static org.assertj.core.api.Assertions.assertThat;

import io.ashlar.benchmark.engine.JdbcConnector;
import io.ashlar.benchmark.engine.QueryTemplate;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

/** DuckDB stands on both sides. The side that is judged gets other words, and so another answer. */
class SuiteRunTest {
    private static final SuiteRun.Schedule TWO_ROUNDS = new SuiteRun.Schedule(Duration.ZERO, 2, 2, Duration.ZERO);
    /** Its sort key is not in the answer, and its LIMIT cuts the second run of ties. */
    private static final String TIES = "SELECT i FROM range(12) t(i) ORDER BY i // 4 LIMIT 6";

    @Test
    void acceptsTiesInAnyOrderAndAnyOfThemAtTheLimit() {
        assertThat(failures(TIES, "VALUES (2), (0), (3), (1), (7), (5)")).isEmpty();
        assertThat(failures("SELECT i FROM (FROM range(3) t(i) ORDER BY i)", "VALUES (1), (2), (0)"))
                .isEmpty();
    }

    @Test
    void refusesRowsThatNoOrderOfTiesGives() {
        for (String wrong : List.of(
                "VALUES (0), (1), (2), (4), (3), (5)",
                "VALUES (0), (1), (2), (3), (4), (8)",
                "VALUES (0), (1), (2), (3), (4), (4)",
                "VALUES (0), (1), (2), (3), (4), (NULL)",
                "VALUES (0), (1), (2), (3), (4)")) {
            assertThat(failures(TIES, wrong).get("Q1")).as(wrong).startsWith("Wrong answer");
        }
    }

    @Test
    void letsOnlyADoubleBeOffAndOnlyInTheLastPlace() {
        assertThat(failures("SELECT 2 / 3", "SELECT 0.666667")).isEmpty();
        assertThat(failures("SELECT 2 / 3", "SELECT 0.666669")).isNotEmpty();
        assertThat(failures("SELECT 2 / 3", "SELECT 1")).isNotEmpty();
        assertThat(failures("SELECT 0.57", "SELECT 0.58")).isNotEmpty();
    }

    @Test
    void timesTheOtherQueriesAfterOneFails() {
        List<QueryTemplate> queries = List.of(
                new QueryTemplate("Q1", Map.of("n", "int 1..1000"), "SELECT ${n} AS broken"),
                new QueryTemplate("Q2", Map.of("n", "int 1..1000"), "SELECT ${n}"));
        SuiteRun run = SuiteRun.of(duckDb(sql -> sql.replace("AS broken", "FROM nowhere")), queries, TWO_ROUNDS);

        run.checkAgainst(SuiteRun.of(duckDb(sql -> sql), queries, TWO_ROUNDS));

        assertThat(run.failures()).containsOnlyKeys("Q1");
        assertThat(run.failures().get("Q1")).contains("nowhere");
        assertThat(run.milliseconds("Q2")).hasSize(2);
    }

    private static Map<String, String> failures(String sql, String judged) {
        List<QueryTemplate> queries = List.of(new QueryTemplate("Q1", Map.of(), sql));
        SuiteRun run = SuiteRun.of(duckDb(asked -> judged), queries, TWO_ROUNDS);
        run.checkAgainst(SuiteRun.of(duckDb(asked -> asked), queries, TWO_ROUNDS));
        return run.failures();
    }

    private static SuiteEngine duckDb(UnaryOperator<String> words) {
        JdbcConnector connector = new JdbcConnector("jdbc:duckdb:", List.of());
        return sql -> {
            try {
                return new StatementTask(connector, words.apply(sql), Duration.ofMinutes(1)).run();
            } catch (SQLException e) {
                throw new IllegalStateException(e);
            }
        };
    }
}
