package io.ashlar.tck.traps;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ashlar.schema.AshlarException;
import io.ashlar.tck.Workbench;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JoinsIT {
    private static final String MODEL = """
            {"joins": [{"table": "%2$s", "on": {"pk": "%1$s.fk"}}],
             "cubes": [{"name": "%1$s_cube", "measures": ["SUM(v)"], "cuboids": [["%2$s.name", "%2$s.kind"]],
                        "dimensions": ["%1$s.fk", "%2$s.kind", {"column": "%2$s.name", "derived": true}]}]}""";

    @AutoClose
    static final Workbench bench = new Workbench();

    @BeforeAll
    static void build() throws Exception {
        bench.table("facts", "fk INTEGER, v INTEGER", "(1, 10), (2, 100), (9, 5), (NULL, 1000)");
        bench.table(
                "d",
                "pk INTEGER, name VARCHAR, kind VARCHAR",
                "(1, 'x', 'x'), (2, NULL, NULL), (3, 'unused', 'unused')");
        bench.build("facts", MODEL.formatted("facts", "d"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"d.name", "d.kind"})
    void aFilterOnALookupColumnMeetsOrphansAndSurvivesNot(String column) throws Exception {
        String count = "SELECT COUNT(*) FROM facts LEFT JOIN d ON fk = pk WHERE ";
        bench.fromCuboids(count + column + " IS NULL").containsExactly("3");
        bench.fromCuboids(count + "NOT (" + column + " = 'x')").containsExactly("0");
        bench.fromCuboids(count + "COALESCE(" + column + ", 'none') <> 'x'").containsExactly("3");
    }

    @Test
    void leavingAJoinOutKeepsOrphans() throws Exception {
        bench.fromCuboids("SELECT SUM(v) FROM facts").containsExactly("1115");
        bench.fromCuboids("SELECT SUM(v) FROM facts LEFT JOIN d ON fk = pk").containsExactly("1115");
    }

    @Test
    void anInnerJoinDropsOrphansEvenIfNoColumnOfItIsRead() throws Exception {
        bench.fromCuboids("SELECT SUM(v) FROM facts JOIN d ON fk = pk").containsExactly("110");
        bench.fromCuboids("SELECT SUM(v) FROM d, facts WHERE pk = fk").containsExactly("110");
    }

    @Test
    void theTwoSidesOfAnOuterJoinsKeyDiffer() throws Exception {
        bench.fromCuboids("SELECT pk, SUM(v) FROM facts LEFT JOIN d ON fk = pk GROUP BY pk ORDER BY pk")
                .containsExactly("1, 10", "2, 100", "null, 1005");
        bench.fromCuboids("SELECT fk, SUM(v) FROM facts LEFT JOIN d ON fk = pk GROUP BY fk ORDER BY fk")
                .containsExactly("1, 10", "2, 100", "9, 5", "null, 1000");
    }

    @Test
    void anOuterJoinTheOtherWayKeepsLookupRowsWithoutFacts() throws Exception {
        bench.rows("SELECT pk, SUM(v), COUNT(*) FROM d LEFT JOIN facts ON fk = pk GROUP BY pk ORDER BY pk")
                .containsExactly("1, 10, 1", "2, 100, 1", "3, null, 1");
    }

    @Test
    void aRepeatedLookupKeyFailsTheBuild() throws Exception {
        bench.table("doubled", "fk INTEGER, v INTEGER", "(71, 10)");
        bench.table("twice", "pk INTEGER, name VARCHAR, kind VARCHAR", "(71, 'x', 'x'), (71, 'y', 'y')");

        assertThatThrownBy(() -> bench.build("doubled", MODEL.formatted("doubled", "twice")))
                .isInstanceOf(AshlarException.class)
                .hasMessageContainingAll("twice", "71");
        bench.refusal("SELECT SUM(v) FROM doubled");
    }

    @Test
    void aFilterOnALookupDropsTheFactsToo() throws Exception {
        bench.fromCuboids("SELECT fk, SUM(v) FROM facts JOIN d ON fk = pk WHERE d.name = 'unused' GROUP BY fk")
                .isEmpty();
    }

    @Test
    void aConditionInAnOuterJoinBlanksTheLabelAndKeepsTheFacts() throws Exception {
        bench.rows("SELECT d.name, SUM(v) FROM facts LEFT JOIN d ON fk = pk AND d.name = 'unused' GROUP BY d.name")
                .containsExactly("null, 1115");
    }
}
