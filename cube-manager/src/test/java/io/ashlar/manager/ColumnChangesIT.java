package io.ashlar.manager;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.ObjectArrays;
import io.ashlar.schema.star.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Columns come, go and change in the source, and sealed history stays. */
class ColumnChangesIT {
    private static final String[] SEALING = {"\"fact\"", "\"sourceKeeps\": \"5 days\", \"fact\""};
    private static final String FACTS = "{\"path\": \"orders\"}";
    private static final String STORES = "\"stores.csv\"";

    private Shop shop;
    private CubeManager manager;

    @BeforeEach
    void open(@TempDir Path folder) {
        shop = new Shop(folder);
        manager = shop.manager;
    }

    @Test
    void aKeyThatIsRenamedInTodaysJsonStopsTheBuildUntilTheModelSaysSo() throws IOException {
        shop.delete("orders/jan.csv", "orders/feb.csv");
        shop.write("orders/1.json", "{\"day\": \"2024-01-01\", \"store\": 1, \"buyer\": \"a\", \"qty\": 1}");
        manager.build(shop.model());
        shop.write("orders/2.json", "{\"day\": \"2024-01-02\", \"store\": 1, \"buyer\": \"b\", \"units\": 2}");
        assertThatThrownBy(() -> manager.build("sales"))
                .hasMessageContainingAll("2.json", "\"renamed\": {\"units\": \"qty\"}");
        assertThatThrownBy(() -> manager.build(shop.model())).hasMessageContaining("read by the cube 'sales_cube'");
        manager.build(shop.model(FACTS, FACTS + ", \"renamed\": {\"units\": \"qty\"}"));
        String sql = "SELECT SUM(units) FROM orders";
        assertThat(shop.query(sql)).isEqualTo("3");
        assertThat(shop.explain(sql)).contains("CuboidScan").doesNotContain("RawScan");
    }

    @Test
    void sealedRowsTakeANewAGoneARenamedAndAWiderColumn() throws IOException {
        manager.build(model());
        shop.delete("orders/jan.csv");
        shop.write("orders/feb.csv", "day,store,buyer,qty,note\n2024-02-10,1,ann,4,x\n");
        for (int build = 0; build < 2; build++) {
            assertThat(manager.build("sales").warnings())
                    .anyMatch(note -> note.contains("new columns of 'orders' (note)"));
        }
        manager.build(model());
        assertThat(shop.query("SELECT qty, note FROM orders ORDER BY 1")).isEqualTo("1 null; 2 null; 4 x");

        shop.write("orders/mar.csv", "day,store,buyer,qty\n2024-03-01,2,cy,8.5\n");
        assertThatThrownBy(() -> manager.build("sales"))
                .hasMessageContainingAll("'note'", "mar.csv", "apply the model file again");
        assertThat(manager.build(model()).warnings()).anyMatch(note -> note.contains("'note' of 'orders' is gone"));
        shop.delete("orders/feb.csv");
        shop.write("orders/apr.csv", "day,store,client,qty\n2024-04-01,2,ann,0.25\n");
        assertThatThrownBy(() -> manager.build("sales")).hasMessageContaining("'buyer'");
        String renamed = FACTS + ", \"renamed\": {\"client\": \"buyer\"}";
        manager.build(model(FACTS, renamed));
        assertThat(shop.query("SELECT COUNT(*), SUM(qty), COUNT(DISTINCT client), MAX(note) FROM orders"))
                .isEqualTo("5 15.75 3 x");

        manager.build(
                model(FACTS, renamed + ", \"exclude\": [\"note\", \"buyer\"]", ", \"COUNT(DISTINCT buyer)\"", ""));
        assertThat(manager.model("sales").star().fact().fields())
                .extracting(Table.Field::name)
                .containsExactly("day", "store", "qty");
        assertThat(manager.build("sales").changed()).isFalse();
    }

    @Test
    void aFileThatGainedAColumnMayNotLoseItAgain() {
        manager.build(shop.model());
        shop.write("orders/feb.csv", "day,store,buyer,qty,note\n2024-02-10,1,ann,4,x\n");
        manager.build(shop.model());
        shop.write("orders/jan.csv", "day,store,buyer,qty,note\n2024-01-05,1,ann,1,y\n2024-01-31,2,bob,2,z\n");
        manager.build("sales");
        shop.orders("jan", "2024-01-05,1,ann,1", "2024-01-31,2,bob,2");
        assertThatThrownBy(() -> manager.build("sales")).hasMessageContainingAll("'note'", "jan.csv");
        assertThat(shop.query("SELECT note FROM orders ORDER BY 1")).isEqualTo("x; y; z");
    }

    @Test
    void withoutRawRowsSealedCuboidsFollowARename() throws IOException {
        String[] rawless = {"\"day\",\n", "{\"column\": \"day\", \"segmentSize\": \"day\"}, \"rawRows\": false,"};
        manager.build(model(rawless));
        shop.delete("orders/jan.csv");
        shop.write("orders/feb.csv", "day,store,client,qty,note\n2024-02-10,1,ann,4,x\n");
        shop.write("stores.csv", "id,town,boss,size\n1,Oslo,Ann,1\n2,Rome,Bob,2\n");
        manager.build(model(
                rawless[0],
                rawless[1],
                FACTS,
                FACTS + ", \"renamed\": {\"client\": \"buyer\"}",
                STORES,
                STORES + ", \"renamed\": {\"town\": \"city\"}"));
        assertThat(shop.query(Shop.TOTALS.replace("buyer", "client"))).isEqualTo("3 7 2");
        assertThat(shop.query(Shop.BY_CITY.replace("city", "town"))).isEqualTo("Oslo 5; Rome 2");
    }

    @Test
    void aColumnStopsBeingTextAndNeverBecomesIt() {
        String[] untyped = {"\"SUM(qty)\"", "\"MAX(qty)\""};
        String max = "SELECT MAX(qty) FROM orders";
        shop.orders("jan", "2024-01-05,1,ann,988.62", "2024-01-06,1,ann,2499.66");
        shop.orders("feb", "2024-02-10,1,ann,12.5O");
        manager.build(model(untyped));
        assertThat(shop.query(max)).isEqualTo("988.62");
        shop.orders("feb", "2024-02-10,1,ann,12.50");
        manager.build("sales");
        assertThat(shop.query(max)).isEqualTo("2499.66");
        for (String text : List.of("13.5O", "007")) {
            shop.orders("mar", "2024-03-01,1,ann," + text);
            assertThatThrownBy(() -> manager.build("sales"))
                    .hasMessageContainingAll("mar.csv, line 2", "'" + text + "'");
            assertThatThrownBy(() -> manager.build(model(untyped))).hasMessageContaining("'" + text + "'");
        }
    }

    @Test
    void sealedTextThatIsNoNumberStopsTheChange() throws IOException {
        shop.orders("feb", "2024-02-10,1,12,4");
        manager.build(model());
        shop.delete("orders/jan.csv");
        assertThatThrownBy(() -> manager.build("sales"))
                .hasMessageContainingAll("stored rows", "column 'buyer'", "'ann'");
        manager.build(model(FACTS, FACTS + ", \"columns\": {\"buyer\": \"VARCHAR\"}"));
        assertThat(shop.query(Shop.TOTALS)).isEqualTo("3 7 3");
    }

    @Test
    void aSharedLookupChangesForAllItsModelsInOneCommit() {
        manager.build(shop.model());
        Path returns = shop.returns();
        manager.build(returns);
        shop.write("stores.csv", "id,city\n1,Oslo\n2,Rome\n");
        assertThatThrownBy(() -> manager.build("returns")).hasMessageContaining("'boss' of 'stores' is missing");
        manager.build(shop.model());
        assertThat(manager.build("returns").changed()).isFalse();
        assertThat(shop.query("SELECT COUNT(*), COUNT(boss) FROM stores")).isEqualTo("2 0");

        shop.write("stores.csv", "id,town\n1,Oslo\n2,Rome\n3000000000,Bern\n");
        assertThatThrownBy(() -> manager.build(shop.model("\"city\"", "\"town\"")))
                .hasMessageContaining("of the model 'returns'");
        long version = shop.version();
        manager.build(shop.model(STORES, STORES + ", \"renamed\": {\"town\": \"city\"}, \"exclude\": [\"boss\"]"));
        assertThat(shop.version()).isEqualTo(version + 1);
        assertThat(manager.build(returns).changed()).isFalse();
        String sql = Shop.BY_CITY.replace("city", "town").replace("orders", "back");
        assertThat(shop.query(sql)).isEqualTo("Oslo 5; Rome 2");
        assertThat(shop.explain(sql)).contains("CuboidScan");
        assertThat(shop.query("SELECT * FROM stores WHERE id > 2")).isEqualTo("3000000000 Bern");
    }

    @Test
    void aKeyThatIsRenamedWithinAJsonFileStopsTheBuildAndAnOptionalOneDoesNot() throws IOException {
        shop.delete("orders/jan.csv", "orders/feb.csv");
        String first = order(1, "\"qty\": 1, \"coupon\": \"x\"") + order(1, "\"qty\": null");
        shop.write("orders/1.json", first);
        manager.build(shop.model());

        shop.write("orders/2.json", order(2, "\"qty\": 2, \"gift\": 1") + order(2, "\"qty\": 4, \"coupon\": \"y\""));
        manager.build("sales");
        assertThat(shop.query("SELECT SUM(qty) FROM orders")).isEqualTo("7");

        shop.write("orders/1.json", first + order(3, "\"qty\": 8, \"units\": 8") + order(3, "\"units\": 8"));
        assertThatThrownBy(() -> manager.build("sales")).hasMessageContainingAll("some records of", "1.json");
        shop.write("orders/1.json", first + order(3, "\"units\": 8"));
        assertThatThrownBy(() -> manager.build("sales"))
                .hasMessageContainingAll("some records of", "1.json", "\"renamed\": {\"units\": \"qty\"}");
        assertThatThrownBy(() -> manager.build(shop.model())).hasMessageContaining("read by the cube 'sales_cube'");
        manager.build(shop.model(FACTS, FACTS + ", \"renamed\": {\"units\": \"qty\"}"));
        assertThat(shop.query("SELECT SUM(units) FROM orders")).isEqualTo("15");

        shop.write("orders/1.json", first + order(3, "\"units\": 8") + order(4, "\"pieces\": 16"));
        assertThatThrownBy(() -> manager.build("sales")).hasMessageContaining("{\"pieces\": \"units\"}");
    }

    @Test
    void aKeyThatIsRenamedWithinAJsonLookupStopsTheBuild() {
        String stores = "{\"id\": 1, \"city\": \"Oslo\"}\n{\"id\": 2, \"city\": \"Rome\", \"boss\": \"Bob\"}\n";
        shop.write("stores.json", stores);
        manager.build(shop.model("stores.csv", "stores.json"));
        shop.write("stores.json", stores.replace("}", ", \"size\": 5}"));
        assertThat(manager.build("sales").warnings())
                .singleElement()
                .asString()
                .contains("new columns of 'stores' (size)");
        shop.write("stores.json", stores + "{\"id\": 3, \"town\": \"Bern\"}");
        assertThatThrownBy(() -> manager.build("sales")).hasMessageContaining("{\"town\": \"city\"}");
    }

    @Test
    void aColumnThatWasGoneIsRequiredOnceACubeReadsIt() throws IOException {
        shop.delete("orders/feb.csv");
        shop.write("orders/jan.csv", "day,store,buyer,qty,tax\n2024-01-05,1,ann,1,3\n");
        manager.build(shop.model());
        shop.orders("feb", "2024-02-10,1,ann,4");
        manager.build(shop.model());

        shop.write("orders/mar.csv", "day,store,buyer,qty,tax\n2024-03-05,1,ann,1,4\n");
        manager.build(shop.model("SUM(qty)", "SUM(tax)"));
        assertThat(shop.query("SELECT SUM(tax) FROM orders")).isEqualTo("7");
        shop.orders("apr", "2024-04-10,1,ann,4");
        assertThatThrownBy(() -> manager.build("sales")).hasMessageContainingAll("'tax'", "apr.csv");
        assertThatThrownBy(() -> manager.build(shop.model("SUM(qty)", "SUM(tax)")))
                .hasMessageContaining("read by the cube 'sales_cube'");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aModelThatIsOnlyAppliedLeavesASharedLookupAsItIs(boolean wasBuilt) throws IOException {
        manager.build(shop.model());
        Path returns = shop.returns();
        if (wasBuilt) {
            manager.build(returns);
        }
        String text = Files.readString(returns);
        shop.write("stores.csv", "id,city,boss,size\n1,Oslo,Ann,5\n2,Rome,Bob,6\n");
        manager.apply(shop.write("returns.json", text.replace("\"day\", \"city\"", "\"day\", \"city\", \"size\"")));
        assertThat(shop.query("SELECT * FROM stores WHERE id = 1")).isEqualTo("1 Oslo Ann");
        shop.orders("mar", "2024-03-01,2,cy,8");
        manager.build("sales");
        assertThat(shop.query(Shop.BY_CITY)).isEqualTo("Oslo 5; Rome 10");

        manager.build("returns");
        assertThat(shop.query("SELECT * FROM stores WHERE id = 1")).isEqualTo("1 Oslo Ann 5");
    }

    @Test
    void aRenameInAModelThatIsOnlyAppliedReachesASharedLookupWithItsBuild() throws IOException {
        manager.build(shop.model());
        shop.write("stores.csv", "id,town,boss\n1,Oslo,Ann\n2,Rome,Bob\n");
        String text = Files.readString(shop.returns()).replace("\"city\"", "\"town\"");
        manager.apply(shop.write("returns.json", text.replace(STORES, STORES + ", \"renamed\": {\"town\": \"city\"}")));
        assertThat(shop.query(Shop.BY_CITY)).isEqualTo("Oslo 5; Rome 2");
        assertThatThrownBy(() -> shop.query("SELECT COUNT(*) FROM returns_cube"))
                .hasMessageContaining("not built");

        manager.build("returns");
        assertThat(shop.query(Shop.BY_CITY.replace("city", "town"))).isEqualTo("Oslo 5; Rome 2");
    }

    private static String order(int day, String members) {
        return "{\"day\": \"2024-01-0%s\", \"store\": 1, \"buyer\": \"a\", %s}\n".formatted(day, members);
    }

    private Path model(String... edits) {
        return shop.model(ObjectArrays.concat(SEALING, edits, String.class));
    }
}
