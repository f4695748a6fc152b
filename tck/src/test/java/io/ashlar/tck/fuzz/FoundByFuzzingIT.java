package io.ashlar.tck.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import io.ashlar.tck.Answer;
import io.ashlar.tck.Workbench;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The right answers to queries that the generator once caught out. */
class FoundByFuzzingIT {
    private static final Workbench BENCH = new Workbench();

    @BeforeAll
    static void build() throws Exception {
        BENCH.table(
                "facts",
                "g VARCHAR, x INTEGER, v INTEGER",
                "('ab', 1, 10), ('ac', 2, 20), ('😀b', 3, 30), (NULL, 3, 40)");
        BENCH.build("facts", """
                {"cubes": [{"name": "c", "dimensions": ["g", "x"], "measures": ["SUM(v)"], "cuboids": [["g", "x"]]}]}""");
    }

    @AfterAll
    static void close() throws SQLException {
        BENCH.close();
    }

    @Test
    void aCastToALengthCutsByCodePointAndNeverPads() throws SQLException {
        BENCH.fromCuboids("SELECT CAST(g AS VARCHAR(1)), SUM(v) FROM facts GROUP BY 1 ORDER BY 1")
                .containsExactly("a, 30", "😀, 30", "null, 40");
        BENCH.rows(
                        "SELECT CAST('abc' AS CHAR(2)), CAST('a' AS CHAR(3)) || '|', 'abc'::VARCHAR(2), CAST('abc' AS VARCHAR)")
                .containsExactly("ab, a|, ab, abc");
    }

    @Test
    void aLikeWithAParameterMayStandUnderAndOrOr() throws SQLException {
        String sql = "SELECT SUM(v) FROM facts WHERE (g LIKE ? OR x = 3) AND g NOT LIKE ?";
        try (PreparedStatement statement = BENCH.connection().prepareStatement(sql)) {
            statement.setString(1, "a%");
            statement.setString(2, "%c");
            assertThat(Workbench.text(Answer.of(statement.executeQuery()))).containsExactly("40");
        }
    }

    @Test
    void aDistinctResultIsOrderedByAnAggregateWithAFilter() throws SQLException {
        String select = "SELECT DISTINCT SUM(v) FILTER (WHERE x > 1) AS total FROM facts GROUP BY x ORDER BY ";
        for (String key : List.of("1", "total", "SUM(v) FILTER (WHERE x > 1)")) {
            BENCH.rows(select + key + " DESC NULLS LAST").containsExactly("70", "20", "null");
        }
        BENCH.refusal(select + "MAX(v)").hasMessageContaining("not in the select clause");
    }

    @Test
    void aMeasuresInputKeepsItsNameBesideADimensionThatHoldsIt() throws Exception {
        BENCH.table("renamed", "k INTEGER", "(1), (1), (2)");
        BENCH.build("renamed", """
                {"cubes": [{"name": "flat", "dimensions": [{"name": "whole", "expression": "CAST(k AS INTEGER)"}], "measures": ["SUM(k)"]}]}""");
        BENCH.fromCuboids("SELECT whole, SUM(k) FROM flat GROUP BY 1 ORDER BY 1")
                .containsExactly("1, 2", "2, 2");
    }
}
