package io.ashlar.tck.hbase;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ashlar.manager.CubeManager;
import io.ashlar.manager.Operations;
import io.ashlar.manager.engine.SparkBuildEngine;
import io.ashlar.storage.StoreHandle;
import io.ashlar.storage.block.BlockIndex;
import io.ashlar.storage.catalog.Part;
import io.ashlar.storage.catalog.Project;
import io.ashlar.tck.Answer;
import io.ashlar.tck.DuckDb;
import io.ashlar.tck.Stores;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A store that was written in format 1, which every later version must read. */
class StoredFormatIT {
    private static final Path SAMPLE = Stores.HOME.resolve("tck/src/test/resources/format-1");
    private static final String STAR = " FROM orders LEFT JOIN stores ON store = id ";
    private static final List<String> FROM_CUBOIDS = List.of(
            "SELECT city, COUNT(*), SUM(qty * price), SUM(huge), AVG(weight), MIN(buyer), MAX(\"at\")" + STAR
                    + "GROUP BY 1",
            "SELECT code, qty >= 5, buyer, COUNT(*) FROM orders GROUP BY 1, 2, 3",
            "SELECT \"day\", boss, VAR_POP(qty)" + STAR + "GROUP BY 1, 2",
            "SELECT COUNT(DISTINCT buyer), APPROX_COUNT_DISTINCT(buyer), PERCENTILE_APPROX(qty, 0.5) FROM orders");

    @TempDir
    Path folder;

    @Test
    void itAnswersAsItsSourcesDo() throws SQLException {
        String store = folder.resolve("store").toString();
        operations(store).restore(SAMPLE.resolve("store").toString(), null);
        assertWhole(store);
    }

    @Test
    void itMovesToHBaseAndBackAndLeavesNoTableBehind() throws SQLException {
        String hbase = SandboxHBase.shared().url("moved") + SandboxHBase.NO_CACHE;
        operations(hbase).restore(SAMPLE.resolve("store").toString(), null);
        assertWhole(hbase);
        operations(hbase).backUp(folder.toString(), null);
        assertWhole(folder.toString());

        try (SparkBuildEngine engine = new SparkBuildEngine();
                StoreHandle handle = StoreHandle.open(hbase)) {
            CubeManager manager = new CubeManager(hbase, Project.DEFAULT, engine, (step, fraction) -> {});
            Part part = manager.model("sample").segments().get(0).raw().parts().get(0);
            BlockIndex index = handle.index(part);
            manager.dropModel("sample");
            operations(hbase).cleanUp(Duration.ZERO);
            assertThatThrownBy(() -> handle.store()
                            .read(part, index, new int[] {0}, new BitSet())
                            .next())
                    .hasMessageMatching("HBase table \\S+ is damaged: it is missing.*");
        }
    }

    private static Operations operations(String store) {
        return new Operations(store, (step, fraction) -> {});
    }

    private static void assertWhole(String store) throws SQLException {
        Operations.Checked checked = operations(store).check(Project.DEFAULT, null);
        assertThat(checked.faults()).isEmpty();
        assertThat(checked.segments()).isEqualTo(3);
        try (DuckDb duckDb = DuckDb.stock();
                Connection ashlar = DriverManager.getConnection("jdbc:ashlar:" + store)) {
            duckDb.execute("CREATE TABLE stores AS FROM " + DuckDb.literal(SAMPLE.resolve("stores.csv")));
            duckDb.execute("""
                    CREATE TABLE orders AS SELECT o.*, city AS city_then
                    FROM read_csv(%s, types = {'price': 'DECIMAL(12,2)', 'huge': 'DECIMAL(38,0)', 'code': 'VARCHAR'}) o
                    LEFT JOIN stores ON store = id WHERE qty > 0
                    """.formatted(DuckDb.literal(SAMPLE.resolve("orders.csv"))));
            for (String sql : FROM_CUBOIDS) {
                assertThat(Answer.plan(ashlar, sql)).contains("CuboidScan").doesNotContain("RawScan");
                assertSame(ashlar, duckDb, sql);
            }
            assertSame(ashlar, duckDb, "SELECT * FROM orders");
            assertSame(ashlar, duckDb, "SELECT * FROM stores");
        }
    }

    private static void assertSame(Connection ashlar, DuckDb duckDb, String sql) throws SQLException {
        String exact =
                sql.replace("APPROX_COUNT_DISTINCT(", "COUNT(DISTINCT ").replace("PERCENTILE_APPROX", "quantile_disc");
        assertThat(Answer.of(ashlar, sql).differenceFrom(duckDb.query(exact)))
                .as(sql)
                .isEmpty();
    }
}
