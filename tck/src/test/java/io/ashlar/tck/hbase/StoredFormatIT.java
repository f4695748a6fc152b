package io.ashlar.tck.hbase;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ashlar.manager.CubeManager;
import io.ashlar.manager.maintenance.StoreMaintenance;
import io.ashlar.storage.StoreHandle;
import io.ashlar.storage.metadata.Part;
import io.ashlar.storage.metadata.Project;
import io.ashlar.storage.store.BlockIndex;
import io.ashlar.tck.Answer;
import io.ashlar.tck.DuckDb;
import io.ashlar.tck.Stores;
import io.ashlar.testkit.StoredSamples;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A store that was written in format 1, which every later version must read. */
class StoredFormatIT {
    private static final Path SAMPLE = StoredSamples.FORMAT_1;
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

        try (StoreHandle handle = StoreHandle.open(hbase)) {
            CubeManager manager = Stores.manager(hbase);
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

    @Test
    void daysThatItKeptAsPurgedAreSealedAndItGoesOnBuilding() throws IOException, SQLException {
        String store = folder.resolve("store").toString();
        operations(store).restore(SAMPLE.resolve("purged/store").toString(), null);
        Path model = Files.copy(SAMPLE.resolve("purged/model.json"), folder.resolve("model.json"));
        Path february = Files.createDirectory(folder.resolve("orders")).resolve("feb.csv");
        String totals = "SELECT COUNT(*) || ' ' || SUM(qty) || ' ' || COUNT(DISTINCT buyer) FROM orders";
        try (Connection ashlar = DriverManager.getConnection("jdbc:ashlar:" + store)) {
            CubeManager manager = Stores.manager(store);
            assertThat(
                            text(
                                    ashlar,
                                    "SELECT STRING_AGG(CAST(CAST(sealed_until AS DATE) AS VARCHAR), ' ' ORDER BY sealed_until) FROM system.segments"))
                    .isEqualTo("2024-02-01 2024-02-02");
            Files.writeString(
                    february,
                    "day,buyer,qty\n2024-02-02,ann,8\n2024-02-03,di,16\n2024-02-04,bob,32\n2024-02-05,ed,64\n");
            manager.build(model);
            assertThat(text(ashlar, totals)).isEqualTo("7 127 5");

            Files.writeString(
                    february,
                    "day,buyer,qty\n2024-02-03,di,16\n2024-02-04,bob,32\n2024-02-05,ed,64\n2024-02-06,ed,128\n");
            assertThatThrownBy(() -> manager.build("sales")).hasMessageContainingAll("2024-02-02", "sourceKeeps");
            Files.writeString(
                    model, Files.readString(model).replace("\"fact\"", "\"sourceKeeps\": \"4 days\", \"fact\""));
            manager.build(model);
            assertThat(text(ashlar, totals)).isEqualTo("8 255 5");
            manager.rollback("sales");
            assertThat(text(ashlar, totals)).isEqualTo("7 127 5");
        }
        assertThat(operations(store).check(Project.DEFAULT, null).faults()).isEmpty();
    }

    private static String text(Connection ashlar, String sql) throws SQLException {
        try (Statement statement = ashlar.createStatement();
                ResultSet rows = statement.executeQuery(sql)) {
            assertThat(rows.next()).isTrue();
            return rows.getString(1);
        }
    }

    private static StoreMaintenance operations(String store) {
        return new StoreMaintenance(store, (step, fraction) -> {});
    }

    private static void assertWhole(String store) throws SQLException {
        StoreMaintenance.Checked checked = operations(store).check(Project.DEFAULT, null);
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
