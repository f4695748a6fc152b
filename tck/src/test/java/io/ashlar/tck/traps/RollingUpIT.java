package io.ashlar.tck.traps;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ashlar.schema.AshlarException;
import io.ashlar.tck.Workbench;
import java.nio.file.Files;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** What must not be rolled up, limited early or wrapped. */
class RollingUpIT {
    @AutoClose
    static final Workbench bench = new Workbench();

    @BeforeAll
    static void build() throws Exception {
        bench.table(
                "readings",
                "day DATE, g VARCHAR, id VARCHAR, v INTEGER, big INTEGER, huge BIGINT, tiny DECIMAL(19,5), rate DECIMAL(4,2)",
                """
                ('2024-01-01', 'a', '9', 10, 2147483647, 9223372036854775807, 0.00004, 0.05),
                ('2024-01-01', 'a', '10', 20, 1, 9223372036854775807, 0.00004, 0.07),
                ('2024-02-01', 'b', '10', 60, 0, 2, 0.00004, 0.08),
                ('2024-02-01', 'c', '9', NULL, 0, 0, 0, 0.04)""");
        bench.build("readings", """
                {"partitionBy": {"column": "day", "segmentSize": "1 month"},
                 "cubes": [{"name": "reading_cube", "dimensions": ["day", "g", "id", "rate"],
                   "cuboids": [["day", "g"], ["id"], ["rate"]],
                   "measures": ["AVG(v)", "VAR_POP(v)", "SUM(big)", "SUM(huge)", "SUM(tiny)"]}]}""");
        assertThat(bench.manager().model("readings").segments())
                .filteredOn(segment -> segment.rows() > 0)
                .hasSize(2);
    }

    @Test
    void anAverageIsNotAnAverageOfAverages() throws Exception {
        bench.fromCuboids("SELECT AVG(v) FROM readings").containsExactly("30.0");
        bench.fromCuboids("SELECT AVG(a) FROM (SELECT AVG(v) AS a FROM readings GROUP BY day) AS t")
                .containsExactly("37.5");
        bench.assertCuboidsAgree("SELECT VAR_POP(v), STDDEV_SAMP(v) FROM readings");
    }

    @Test
    void sumsDoNotPassForSourceValues() throws Exception {
        bench.fromRawRows("SELECT g, v FROM readings WHERE g = 'a' ORDER BY v").containsExactly("a, 10", "a, 20");
        bench.rows("SELECT g FROM readings WHERE g = 'a'").containsExactly("a", "a");
        bench.rows("SELECT g, v FROM reading_cube WHERE g = 'a' ORDER BY v").containsExactly("a, 10", "a, 20");
        bench.rows("SELECT SUM(v) FROM readings WHERE v > 15").containsExactly("80");
    }

    @Test
    void havingIsNeitherDroppedNorRemembered() throws Exception {
        String sums = "SELECT g, SUM(v) FROM readings GROUP BY g";
        bench.fromCuboids(sums + " HAVING SUM(v) > 30").containsExactly("b, 60");
        bench.fromCuboids(sums + " HAVING SUM(v) > 10").containsExactlyInAnyOrder("a, 30", "b, 60");
        bench.fromCuboids(sums).containsExactlyInAnyOrder("a, 30", "b, 60", "c, null");
    }

    @Test
    void aLimitStaysAboveHavingAndOuterAggregates() throws Exception {
        bench.fromCuboids("SELECT COUNT(*) FROM (SELECT g FROM readings GROUP BY g) AS t LIMIT 1")
                .containsExactly("3");
        bench.fromCuboids("SELECT g FROM readings GROUP BY g HAVING SUM(v) > 30 LIMIT 1")
                .containsExactly("b");
        bench.fromCuboids("SELECT * FROM (SELECT g FROM readings GROUP BY g ORDER BY g LIMIT 1) AS t WHERE g = 'b'")
                .isEmpty();
    }

    @Test
    void aLimitAcrossSegmentsGivesWholeSums() throws Exception {
        bench.fromCuboids("SELECT id, SUM(v) FROM readings GROUP BY id LIMIT 1")
                .singleElement()
                .isIn("9, 10", "10, 80");
        bench.fromCuboids("SELECT id, SUM(v) FROM readings GROUP BY id ORDER BY id LIMIT 1")
                .containsExactly("10, 80");
    }

    @Test
    void sumsDoNotWrap() throws Exception {
        bench.fromCuboids("SELECT SUM(big), SUM(huge) FROM readings")
                .containsExactly("2147483648, 18446744073709551616");
        bench.refusal("SELECT CAST(SUM(big) AS INTEGER) FROM readings")
                .hasFieldOrPropertyWithValue("SQLState", "22003");
        bench.refusal("SELECT SUM(big + big) FROM readings WHERE v > 0")
                .hasFieldOrPropertyWithValue("SQLState", "22003");
    }

    @Test
    void decimalsAreNeitherRoundedWhenStoredNorComputedInexactly() throws Exception {
        bench.fromCuboids("SELECT SUM(tiny) FROM readings").containsExactly("0.00012");
        bench.fromCuboids(
                        "SELECT rate FROM readings WHERE rate BETWEEN 0.06 - 0.01 AND 0.06 + 0.01 GROUP BY rate ORDER BY rate")
                .containsExactly("0.05", "0.07");
    }

    @Test
    void aSourceWithMoreDigitsThanItsColumnIsRefused() throws Exception {
        Files.writeString(bench.file("crumbs.csv"), "g,tiny\na,0.00004\nb,0.00004\nc,0.00004\n");

        assertThatThrownBy(() -> bench.build("crumbs", """
                {"tables": [{"name": "crumbs", "source": {"path": "crumbs.csv"}, "columns": {"tiny": "DECIMAL(19,4)"}}],
                 "cubes": [{"name": "crumb_cube", "dimensions": ["g"], "measures": ["SUM(tiny)"]}]}"""))
                .isInstanceOf(AshlarException.class)
                .hasMessageContainingAll("tiny", "0.00004");
    }
}
