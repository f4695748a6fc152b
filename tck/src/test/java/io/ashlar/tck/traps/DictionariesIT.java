package io.ashlar.tck.traps;

import static org.assertj.core.api.Assertions.assertThat;

import io.ashlar.tck.Answer;
import io.ashlar.tck.Workbench;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DictionariesIT {
    @AutoClose
    static final Workbench bench = new Workbench();

    @BeforeAll
    static void build() throws Exception {
        bench.table(
                "things",
                "g VARCHAR, x INTEGER, n BIGINT, d DECIMAL(6,2), born DATE, code VARCHAR, seen TIMESTAMP",
                """
                ('a', 10, 9, 1.5, '2012-01-01', 'abcd1', '2024-01-01 00:00:00.001'),
                ('b', 20, 10, 1.50, '2001-09-08', 'abcd2', '2024-01-01 00:00:00.002'),
                ('b', 30, -1, 10, '1969-12-31', 'abcd', '2024-01-01 00:00:00'),
                (NULL, NULL, 4294967305, 9, NULL, NULL, NULL)""");
        bench.build("things", """
                {"cubes": [{"name": "thing_cube",
                  "dimensions": ["g", "x", {"column": "n", "encoding": "int"}, "d", "born",
                                 {"column": "code", "encoding": "fixed_length"}, "seen"],
                  "cuboids": [["g", "x", "n", "d", "born", "code", "seen"]]}]}""");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "g <> 'zz'",
                "g NOT IN ('y', 'zz')",
                "NOT (g = 'zz')",
                "g NOT LIKE 'z%'",
                "x NOT BETWEEN 11 AND 12"
            })
    void differingFromAnAbsentValueDoesNotLetNullsThrough(String condition) throws Exception {
        assertCount(condition, 3);
    }

    @Test
    void nothingIsOutsideAListThatHoldsNull() throws Exception {
        bench.rows("SELECT COUNT(*) FROM things WHERE g NOT IN ('zz', NULL)").containsExactly("0");
    }

    @ParameterizedTest
    @CsvSource({
        "x < 15, 1",
        "x > 15, 2",
        "x < 5, 0",
        "x > 35, 0",
        "x >= 10, 3",
        "x > 19.5, 2",
        "x <= 19.5, 1",
        "x <= 5, 0",
        "x >= 35, 0",
        "x > 5, 3",
        "x < 4294967297, 3",
        "x >= 20.5e0, 1",
        "g > 'aa', 2",
        "g < 'A', 0",
        "d > 1.499, 4",
        "d < 1.501, 2"
    })
    void anAbsentBoundIsRoundedTheRightWay(String condition, int count) throws Exception {
        assertCount(condition, count);
    }

    @Test
    void numbersAndDatesDoNotCompareAsText() throws Exception {
        assertCount("n > 9", 2);
        assertCount("born >= DATE '2001-09-09'", 1);
        assertCount("born < '2001-09-09'", 2);
        bench.fromCuboids("SELECT d, COUNT(*) FROM things GROUP BY d ORDER BY d")
                .containsExactly("1.5, 2", "9, 1", "10, 1");
    }

    @Test
    void noEncodingCutsOrWrapsAValue() throws Exception {
        bench.fromCuboids("SELECT code FROM things GROUP BY code ORDER BY code")
                .containsExactly("abcd", "abcd1", "abcd2", "null");
        bench.fromCuboids("SELECT n FROM things GROUP BY n ORDER BY n").containsExactly("-1", "9", "10", "4294967305");
        bench.fromCuboids(
                        "SELECT seen FROM things WHERE seen > TIMESTAMP '2024-01-01 00:00:00' GROUP BY seen ORDER BY seen")
                .containsExactly("2024-01-01T00:00:00.001", "2024-01-01T00:00:00.002");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "g = 'y' OR g = 'z' | 0",
                "g = 'a' OR 1 = 0 | 1",
                "(x = 20 AND g = 'a') OR x = 30 | 1",
                "15 < x | 2",
                "NOT (g = 'a' OR x = 99) | 2"
            })
    void simplifyingAConditionKeepsItsMeaning(String condition, int count) throws Exception {
        assertCount(condition, count);
    }

    @Test
    void aParameterOnTheLeftKeepsItsSide() throws Exception {
        try (PreparedStatement query =
                bench.connection().prepareStatement("SELECT x FROM things WHERE ? < x GROUP BY x ORDER BY x")) {
            query.setInt(1, 15);
            assertThat(Workbench.text(Answer.of(query.executeQuery()))).containsExactly("20", "30");
        }
    }

    private static void assertCount(String condition, int count) throws SQLException {
        bench.fromCuboids("SELECT COUNT(*) FROM things WHERE " + condition).containsExactly(String.valueOf(count));
    }
}
