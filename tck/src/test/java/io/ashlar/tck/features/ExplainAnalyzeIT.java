package io.ashlar.tck.features;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Collections2;
import io.ashlar.tck.Answer;
import io.ashlar.tck.Workbench;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.assertj.core.api.InstanceOfAssertFactories;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** What EXPLAIN ANALYZE tells, and what it shows of the choices that are made while a query runs. */
class ExplainAnalyzeIT {
    private static final String MEASURES = "\\[rows=%s, time=\\d+\\.\\d ms";

    static Workbench bench;

    @BeforeAll
    static void build() throws Exception {
        bench = TwoYearsOfSales.bench();
    }

    @Test
    void eachOperatorHasItsRowsAndTime() throws Exception {
        List<String> lines = analysis("SELECT sale FROM sales WHERE sale < 5000 ORDER BY price + tax LIMIT 7");
        assertThat(lines.get(0)).containsPattern(MEASURES.formatted(7));
        assertThat(lines.subList(0, lines.size() - 1))
                .allMatch(line -> line.matches(".* " + MEASURES.formatted("\\d+") + "]"));
        assertThat(lines)
                .filteredOn(line -> line.contains("RawScan("))
                .singleElement(InstanceOfAssertFactories.STRING)
                .containsPattern(MEASURES.formatted(5000));
        assertThat(lines.get(lines.size() - 1)).matches("Ran in \\d+\\.\\d ms\\.");
    }

    @Test
    void itRunsTheQueryAndPlainExplainDoesNot() throws Exception {
        String sql = "SELECT 1 / (sale - 77) FROM sales";
        assertThat(bench.plan(sql)).doesNotContain("time=");
        bench.refusal("EXPLAIN ANALYZE " + sql).hasMessageContaining("Division by zero");
    }

    @Test
    void aWithQueryThatIsReadTwiceRunsOnce() throws Exception {
        String sql = """
       WITH spent AS (SELECT product, SUM(qty * price) AS total FROM sales GROUP BY product)
       SELECT a.product, a.total - b.total FROM spent a JOIN spent b ON a.product = b.product + 1""";
        bench.assertAgrees(sql, sql);
        List<String> lines = analysis(sql);
        assertThat(lines).filteredOn(line -> line.contains("Shared(")).hasSize(2);
        assertThat(lines).filteredOn(line -> line.contains("Scan(")).hasSize(1);
    }

    @Test
    void theOrderOfJoinsDoesNotFollowFrom() throws Exception {
        Set<String> orders = new HashSet<>();
        for (List<String> tables : Collections2.permutations(List.of("sales a", "sales b", "sales c"))) {
            String sql = "SELECT a.sale, b.buyer, c.price FROM " + String.join(", ", tables)
                    + " WHERE a.sale < 7 AND a.product = b.product AND b.sale = c.sale";
            bench.assertAgrees(sql, sql);
            List<String> lines = analysis(sql);
            assertThat(lines).filteredOn(line -> line.contains("Join(")).hasSize(1);
            // Each scan is narrowed by the keys of those before it.
            List<Integer> rows = lines.stream()
                    .filter(line -> line.contains("Scan("))
                    .map(line -> Integer.valueOf(line.replaceAll(".*\\[rows=(\\d+).*", "$1")))
                    .toList();
            assertThat(rows).hasSize(3).startsWith(7).allMatch(count -> count < TwoYearsOfSales.SALES / 10);
            orders.add(rows
                    + lines.stream()
                            .filter(line -> line.contains("streams"))
                            .findFirst()
                            .orElseThrow()
                            .replaceAll(".*streams", ""));
        }
        assertThat(orders).hasSize(1);
    }

    private static List<String> analysis(String sql) throws SQLException {
        return Answer.of(bench.connection(), "EXPLAIN ANALYZE " + sql)
                .rows()
                .get(0)
                .get(0)
                .toString()
                .lines()
                .toList();
    }
}
