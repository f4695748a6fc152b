package io.ashlar.tck.features;

import static org.assertj.core.api.Assertions.assertThat;

import io.ashlar.tck.Workbench;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A cube that holds only the day of a timestamp. The rows lie on and beside midnights, either side of 1970. */
class DayDimensionIT {
    @AutoClose
    static final Workbench bench = new Workbench();

    @BeforeAll
    static void build() throws Exception {
        bench.table("visits", """
                SELECT CASE WHEN i % 50 > 0 THEN TIMESTAMP '1969-11-20' + to_hours(i // 3 * 2) + to_milliseconds(i % 3 - 1) END AS seen,
                  i AS wait FROM range(3000) t(i)""");
        bench.build("visits", """
                {"partitionBy": "seen", "cubes": [{"name": "by_day", "measures": ["SUM(wait)"], "cuboids": [["day"]],
                  "dimensions": [{"name": "day", "expression": "CAST(seen AS DATE)"}]}]}""");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "seen >= '1969-12-31' AND seen < '1970-01-03'",
                "seen >= DATE '1970-01-02' OR seen IS NULL",
                "TIMESTAMP '1969-12-30 00:00:00' > seen",
                "seen BETWEEN '1969-12-01' AND '1969-12-31 23:59:59.999'",
                "NOT seen > '1970-01-05 23:59:59.999'",
                "YEAR(seen) = 1970 AND EXTRACT(ISODOW FROM seen) > 5"
            })
    void cuboidsAnswerWhatNeedsOnlyTheDay(String condition) throws Exception {
        bench.assertCuboidsAgree(
                "SELECT DATE_TRUNC('month', seen), DAYNAME(seen), SUM(wait) FROM visits WHERE %s GROUP BY 1, 2"
                        .formatted(condition));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "seen >= '1969-12-31 00:00:00.001' AND seen < '1970-01-03'",
                "seen > '1969-12-31'",
                "seen <= '1969-12-31'",
                "seen = '1970-01-02'",
                "seen < '1970-01-05 23:59:59.999'",
                "HOUR(seen) = 0"
            })
    void rawRowsAnswerWhatNeedsTheTime(String condition) throws Exception {
        String sql = "SELECT DATE_TRUNC('month', seen), DAYNAME(seen), SUM(wait) FROM visits WHERE %s GROUP BY 1, 2"
                .formatted(condition);
        assertThat(bench.plan(sql)).contains("RawScan");
        bench.assertAgrees(sql, sql);
    }
}
