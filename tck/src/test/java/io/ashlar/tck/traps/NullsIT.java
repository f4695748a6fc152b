package io.ashlar.tck.traps;

import io.ashlar.tck.Workbench;
import java.nio.file.Files;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class NullsIT {
    @AutoClose
    static final Workbench bench = new Workbench();

    @BeforeAll
    static void build() throws Exception {
        bench.table("visits", "g VARCHAR, u INTEGER, v INTEGER, price DECIMAL(9,2), weight DOUBLE", """
                ('a', 1, 5, 5, 5), ('a', 1, 5, 5, 5), ('a', 2, NULL, NULL, NULL), ('b', 2, NULL, NULL, NULL),
                ('c', 1, -5, -5, -5), ('c', NULL, -7, -7, -7), ('c', NULL, NULL, NULL, NULL)""");
        bench.build("visits", """
                {"cubes": [{"name": "visit_cube", "dimensions": ["g"], "cuboids": [["g"]], "measures": [
                  "MIN(v)", "MAX(v)", "SUM(v)", "COUNT(v)", "MIN(price)", "MAX(price)", "SUM(price)",
                  "MIN(weight)", "MAX(weight)", "SUM(weight)", "SUM(u)",
                  "COUNT(DISTINCT u)", "APPROX_COUNT_DISTINCT(u)", "PERCENTILE_APPROX(v, 0.5)"]},
                 {"name": "visitors", "dimensions": ["g"], "measures": ["TOP_N(SUM(v), u, 1)"]}]}""");
    }

    @Test
    void aNullInputIsNotStoredAsZero() throws Exception {
        bench.fromCuboids("SELECT g, MIN(v), MAX(v), SUM(v) FROM visits GROUP BY g ORDER BY g")
                .containsExactly("a, 5, 5, 10", "b, null, null, null", "c, -7, -5, -12");
        bench.fromCuboids("SELECT g, MIN(price), MAX(price), SUM(price) FROM visits GROUP BY g ORDER BY g")
                .containsExactly("a, 5, 5, 10", "b, null, null, null", "c, -7, -5, -12");
        bench.fromCuboids("SELECT g, MIN(weight), MAX(weight), SUM(weight) FROM visits GROUP BY g ORDER BY g")
                .containsExactly("a, 5.0, 5.0, 10.0", "b, null, null, null", "c, -7.0, -5.0, -12.0");
    }

    @Test
    void aCountOfValuesIsNeitherTheRowCountNorTheCuboidsRowCount() throws Exception {
        bench.fromCuboids("SELECT COUNT(v), COUNT(*), COUNT(g) FROM visits WHERE g = 'a'")
                .containsExactly("2, 3, 3");
        bench.fromCuboids("SELECT COUNT(CASE WHEN g = 'a' THEN 1 END) FROM visits")
                .containsExactly("3");
    }

    @Test
    void countingNoRowsGivesZero() throws Exception {
        bench.fromCuboids("SELECT COUNT(*), COUNT(v), COUNT(DISTINCT u), SUM(v), SUM(1) FROM visits WHERE g = 'absent'")
                .containsExactly("0, 0, 0, null, null");
    }

    @Test
    void aSumOfTwoColumnsSkipsRowsWhereEitherIsNull() throws Exception {
        bench.rows("SELECT SUM(u + v) FROM visits").containsExactly("8");
    }

    @Test
    void sketchesAndBitmapsLeaveNullOut() throws Exception {
        bench.fromCuboids("SELECT COUNT(DISTINCT u), APPROX_COUNT_DISTINCT(u), SUM(v) FROM visits WHERE g = 'c'")
                .containsExactly("1, 1, -12");
        bench.fromCuboids("SELECT PERCENTILE_APPROX(v, 0.5) FROM visits WHERE g = 'b'")
                .containsExactly("null");
    }

    @Test
    void aNullTopNKeyKeepsItsRows() throws Exception {
        bench.fromCuboids("SELECT u, SUM(v) FROM visits GROUP BY u ORDER BY u")
                .containsExactly("1, 5", "2, null", "null, -7");
    }

    @Test
    void emptyTextNullAndTextThatSpellsNullStayApartInCsv() throws Exception {
        assertKeptApart("marks.csv", "id,g\n1,\"\"\n2,\n3,\\N\n4,null\n5,\n");
    }

    @Test
    void emptyTextNullAndAMissingFieldStayApartInJson() throws Exception {
        assertKeptApart("notes.jsonl", """
                {"id": 1, "g": ""}
                {"id": 2, "g": null}
                {"id": 3, "g": "\\\\N"}
                {"id": 4, "g": "null"}
                {"id": 5}
                """);
    }

    private static void assertKeptApart(String file, String content) throws Exception {
        String table = file.substring(0, file.indexOf('.'));
        Files.writeString(bench.file(file), content);
        bench.build(table, """
                {"tables": [{"name": "%1$s", "source": {"path": "%2$s"}}],
                 "cubes": [{"name": "%1$s_cube", "dimensions": ["g"], "cuboids": [["g"]]}]}""".formatted(table, file));

        bench.fromCuboids("SELECT g, g IS NULL, COUNT(*) FROM %s GROUP BY g ORDER BY g".formatted(table))
                .containsExactly(", false, 1", "\\N, false, 1", "null, false, 1", "null, true, 2");
        bench.fromRawRows("SELECT id FROM %s WHERE g IS NULL ORDER BY id".formatted(table))
                .containsExactly("2", "5");
    }
}
