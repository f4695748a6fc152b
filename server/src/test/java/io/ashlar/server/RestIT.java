package io.ashlar.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.ashlar.manager.CubeManager;
import io.ashlar.server.base.ServerOptions;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A model's life through the API alone, and what a user under rules sees of it. One builder serves all of it. */
class RestIT {
    private static final String P = "/projects/default";
    private static final String SALES = P + "/models/sales";
    private static final int ORDERS = 30_000;
    private static final String MODEL = """
            {"name": "sales",
             "tables": [{"name": "orders", "source": {"path": "orders.csv"}}, {"name": "stores", "source": {"path": "stores.csv"}}],
             "fact": "orders", "partitionBy": "orders.day",
             "joins": [{"table": "stores", "on": {"id": "orders.store"}, "freeze": {"boss_then": "boss"}}],
             "cubes": [{"name": "sales_cube", "budget": 0,
                        "dimensions": ["orders.day", "orders.owner", "orders.tag", "stores.country", {"column": "stores.boss", "derived": true},
                                       {"name": "dear", "expression": "orders.cost > 1"}],
                        "measures": ["SUM(orders.qty)", "SUM(orders.cost)"],
                        "cuboids": [["orders.owner", "orders.tag", "stores.boss", "stores.country"]]}]}""";

    @TempDir
    static Path folder;

    private static AshlarServer server;
    private static Client admin;
    private static Client ann;

    /** Even orders are ann's, with texts that are numbers. Odd ones, and store 2, are secret. */
    @BeforeAll
    static void build() {
        server = AshlarServer.start(ServerOptions.local(folder.resolve("store").toString(), folder, "admin-password"));
        admin = Client.anonymous(server).as("admin", "admin-password");
        String orders = IntStream.range(0, ORDERS)
                .mapToObj(i -> "2024-01-0%s,%s,%s,%s,%s,1,%s\n"
                        .formatted(
                                1 + i % 3,
                                i % 2 == 0 ? "ann" : "secret",
                                1 + i / 2 % 2,
                                i % 2 == 0 ? "7" : "secret",
                                i % 2 == 0 ? "" + i : "secret" + i,
                                i % 2 == 0 ? 1 : 0))
                .collect(Collectors.joining("", "day,owner,store,tag,note,qty,cost\n", ""));
        admin.put(P + "/files/orders.csv", orders).is(201);
        admin.put(P + "/files/stores.csv", "id,country,boss,kind\n1,NO,5,shop\n2,secret,secret,shop\n")
                .is(201);
        admin.put(SALES + "/definition", MODEL).is(200);
        run("build", Map.of());
        admin.post("/users", Map.of("name", "ann", "password", "ann-password")).is(201);
        ann = admin.as("ann", "ann-password");
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    private static void run(String kind, Map<String, String> range) {
        follow(admin.post(SALES + "/" + kind, range).is(202).json());
    }

    private static void follow(JsonNode started) {
        JsonNode job = started;
        while (Set.of("PENDING", "RUNNING").contains(job.get("state").asText())) {
            job = admin.get("/projects/" + job.at("/request/project").asText() + "/jobs/" + job.get("id") + "?wait=30")
                    .ok();
        }
        assertThat(job.get("state").asText()).as("%s", job).isEqualTo("SUCCEEDED");
    }

    private static void restrict(String orders) {
        restrict(orders, "country = 'NO'");
    }

    private static void restrict(String orders, String stores) {
        admin.put(
                        P + "/grants/users/ann",
                        Map.of(
                                "role",
                                "query",
                                "hiddenColumns",
                                Map.of("orders", List.of("owner", "cost")),
                                "rowFilters",
                                Map.of("orders", orders, "stores", stores)))
                .is(204);
    }

    @Test
    void sourcesAreProfiled() {
        Map<String, String> stores = Map.of("path", "stores.csv");
        assertThat(admin.post(P + "/sources/tables", Map.of("source", Map.of("path", ".")))
                        .ok()
                        .findValuesAsText("path"))
                .containsExactly("orders.csv", "stores.csv");
        assertThat(admin.post(P + "/sources/profile", Map.of("source", stores))
                        .ok()
                        .findValuesAsText("distinct"))
                .containsExactly("2", "2", "2", "1");
        assertThat(admin.post(P + "/sources/repeated-keys", Map.of("source", stores, "key", List.of("kind")))
                        .text())
                .isEqualTo("{\"repeated\":1,\"examples\":[{\"key\":[\"shop\"],\"rows\":2}]}");
        assertThat(admin.post(P + "/sources/repeated-keys", Map.of("source", stores, "key", List.of("kind", "ID")))
                        .ok()
                        .get("repeated")
                        .asInt())
                .isZero();
        admin.put(P + "/files/stores.csv", "x").is(409);
        admin.put(P + "/files/.hidden", "x").is(400);
        admin.delete(P + "/files/stores.csv").is(409);
    }

    @Test
    void noEditIsOverwrittenAndDraftsStoreNothing() {
        String etag = admin.get(SALES + "/definition").header("ETag");
        String wider = MODEL.replace("\"cuboids\": [", "\"cuboids\": [[\"orders.day\"], ");
        JsonNode check = admin.post(P + "/drafts/check", wider).ok();
        assertThat(check.get("recube")).hasSize(1);
        assertThat(check.at("/cubes/0/possibleCuboids").asInt()).isEqualTo(64);
        JsonNode estimate = admin.post(P + "/drafts/estimate", wider).ok();
        assertThat(estimate.get("cuboids").findValuesAsText("built")).containsExactlyInAnyOrder("true", "false");
        assertThat(estimate.get("cuboidBytes").asLong()).isPositive();
        assertThat(admin.post(
                                P + "/drafts/check",
                                MODEL.replace("orders.tag\", \"stores.country", "orders.tga\", \"stores.country"))
                        .is(400)
                        .json()
                        .get("line")
                        .asInt())
                .isEqualTo(6);

        admin.put(SALES + "/definition", wider).is(409);
        String next = admin.with("If-Match", etag)
                .put(SALES + "/definition", wider)
                .is(200)
                .header("ETag");
        admin.with("If-Match", etag).put(SALES + "/definition", MODEL + " ").is(409);
        assertThat(admin.get(SALES + "/definition").text()).isEqualTo(wider);
        admin.with("If-Match", next).put(SALES + "/definition", MODEL).is(200);
    }

    @Test
    void historyAndCuboidsSayWhatAnswered() {
        JsonNode answer = admin.sql("SELECT tag, SUM(qty) FROM orders GROUP BY 1 ORDER BY 1")
                .ok();
        assertThat(answer.get("rows").toString()).isEqualTo("[[\"7\",15000],[\"secret\",15000]]");
        assertThat(admin.get(P + "/queries/history?limit=1")
                        .ok()
                        .at("/0/scans/0/cube")
                        .asText())
                .isEqualTo("sales_cube");
        assertThat(admin.get(SALES + "/cuboids").ok())
                .anyMatch(cuboid -> cuboid.has("cube") && cuboid.get("queries").asInt() > 0);
        assertThat(admin.get(SALES + "/tables").ok().findValuesAsText("rows")).containsExactly("30000", "2");

        admin.sql("SELECT day, SUM(qty) FROM orders GROUP BY 1").ok();
        assertThat(admin.get(SALES + "/recommendation").ok().get("cuboids"))
                .anyMatch(cuboid -> !cuboid.get("built").asBoolean()
                        && cuboid.get("dimensions").toString().contains("orders.day"));
        admin.put(SALES + "/enabled", Map.of("enabled", false)).is(204);
        assertThat(admin.get(SALES).ok().get("enabled").asBoolean()).isFalse();
        admin.put(SALES + "/enabled", Map.of("enabled", true)).is(204);
    }

    @Test
    void noCacheMixesUpLiteralsParametersOrData() {
        String count = "SELECT COUNT(*) FROM orders WHERE tag = ";
        assertThat(admin.rows(count + "'secret'") + admin.rows(count + "'sec ret'"))
                .isEqualTo("[[15000]][[0]]");
        assertThat(Stream.of("7", "8")
                        .map(tag -> admin.post(P + "/query", Map.of("sql", count + "?", "parameters", List.of(tag)))
                                .ok()
                                .at("/rows/0/0")
                                .asInt()))
                .containsExactly(15000, 0);

        admin.delete(SALES + "/segments").is(400);
        assertThat(admin.delete(SALES + "/segments?all=true").ok()).hasSize(1);
        admin.sql(count + "'7'").is(409);
        run("build", Map.of("from", "2024-01-01", "to", "2024-01-02"));
        assertThat(admin.rows(count + "'7'")).isEqualTo("[[5000]]");
        run("build", Map.of("from", "2024-01-03", "to", "2024-01-04"));
        assertThat(admin.get(SALES + "/segments").ok().at("/gaps/0/from").asText())
                .startsWith("2024-01-02");
        run("build", Map.of("from", "2024-01-01", "to", "2024-01-04"));
        assertThat(admin.rows(count + "'7'")).isEqualTo("[[15000]]");
    }

    @Test
    void rowRulesHoldInEveryFormOfSql() {
        restrict("owner = 'ann'");
        for (String sql : List.of(
                "SELECT SUM(qty) FROM orders",
                "SELECT COUNT(*) FROM \"default\".\"ORDERS\" WHERE tag = 'secret' OR TRUE",
                "SELECT SUM(qty) FROM sales_cube",
                "WITH orders AS (SELECT * FROM \"default\".orders) SELECT COUNT(*) FROM orders",
                "SELECT (SELECT COUNT(*) FROM orders)",
                "SELECT COUNT(*) FROM (TABLE orders)",
                "SELECT COUNT(*) FROM (SELECT note FROM orders UNION SELECT note FROM orders)",
                "SELECT COUNT(*) FROM stores s FULL JOIN orders o ON s.id = o.store",
                "SELECT COUNT(*) FROM orders o LEFT JOIN stores s ON s.id = o.store",
                "SELECT MAX(n) FROM (SELECT COUNT(*) OVER () AS n FROM orders)",
                "SELECT MAX(n) FROM (SELECT COUNT(*) AS n FROM orders GROUP BY ROLLUP (tag))",
                "SELECT n FROM (VALUES 1) v(x), LATERAL (SELECT COUNT(*) AS n FROM orders WHERE qty = v.x)",
                "SELECT a + COALESCE(b, 0) FROM (SELECT tag, qty FROM orders) PIVOT (SUM(qty) FOR tag IN ('7' AS a, 'secret' AS b))")) {
            assertThat(admin.rows(sql) + ann.rows(sql)).as(sql).isEqualTo("[[30000]][[15000]]");
        }
        assertThat(ann.rows("SELECT country, boss, COUNT(*) FROM sales_cube GROUP BY 1, 2 ORDER BY 1"))
                .isEqualTo("[['NO','5',7500],[null,null,7500]]");
        assertThat(ann.rows("SELECT COUNT(*) FROM sales_cube WHERE boss = 'secret'"))
                .isEqualTo("[[0]]");
    }

    /** Each of these fails on a hidden row, and on no other. */
    @Test
    void nothingIsEvaluatedOnHiddenRows() {
        for (String rule : List.of(
                "owner = 'ann'", "UPPER(owner || note) LIKE 'ANN%'", "NULLIF(cost, 0) + qty > 1 OR note = 'x'")) {
            // The last pair is NULL, not FALSE, on the rows that it hides.
            restrict(rule, rule.contains("NULLIF") ? "NULLIF(country, 'secret') = 'NO'" : "country = 'NO'");
            for (String sql : List.of(
                    "SELECT COUNT(*) FROM orders WHERE CAST(tag AS INT) >= 0",
                    "SELECT COUNT(*) FROM orders WHERE CAST(note AS INT) >= 0",
                    "SELECT COUNT(*) FROM orders WHERE qty / CASE WHEN note = 'secret7' THEN 0 ELSE 1 END = 1",
                    "SELECT SUM(CAST(note AS INT)), MAX(CAST(tag AS INT)) FROM orders",
                    "SELECT COUNT(*) FILTER (WHERE CAST(tag AS INT) > 0) FROM orders",
                    "SELECT CAST(tag AS INT), COUNT(*) FROM sales_cube GROUP BY 1",
                    "SELECT tag FROM orders GROUP BY tag HAVING CAST(tag AS INT) > 0",
                    "SELECT CAST(note AS INT) AS n FROM orders ORDER BY n DESC LIMIT 1",
                    "SELECT COUNT(DISTINCT CAST(note AS INT)) FROM orders",
                    "SELECT COUNT(*) FROM sales_cube WHERE CAST(boss AS INT) > 0",
                    "SELECT COUNT(*) FROM orders o JOIN stores s ON s.id = o.store WHERE CAST(boss AS INT) + CAST(note AS INT) > 0",
                    "SELECT COUNT(*) FROM stores s JOIN orders o ON s.id = o.store AND CAST(boss AS INT) > 0",
                    "SELECT SUM(CAST(boss AS INT)) FROM orders o LEFT JOIN stores s ON s.id = o.store AND CAST(boss AS INT) > 0",
                    "SELECT COUNT(*) FROM orders o LEFT JOIN stores s ON s.id = o.store WHERE COALESCE(CAST(boss AS INT), 1) > 0",
                    "SELECT COUNT(*) FROM orders o LEFT JOIN stores s ON s.id = o.store WHERE CAST(boss AS INT) = qty",
                    "SELECT COUNT(*) FROM orders o JOIN stores s ON CAST(o.tag AS INT) = CAST(s.boss AS INT)",
                    "SELECT SUM(s.id), COUNT(s.boss) FROM orders o LEFT JOIN stores s ON s.id = o.store AND CAST(boss AS INT) > 0",
                    "SELECT s.kind, COUNT(*) FROM orders o LEFT JOIN stores s ON s.id = o.store AND CAST(boss AS INT) > qty GROUP BY 1",
                    "SELECT COUNT(*) FROM orders o LEFT JOIN (SELECT id, CAST(boss AS INT) AS b FROM stores) s ON s.id = o.store WHERE b = qty OR note = '2'",
                    "SELECT COUNT(*) FROM orders WHERE store IN (SELECT id FROM stores WHERE CAST(boss AS INT) > 0)",
                    "SELECT id FROM stores s WHERE EXISTS (SELECT 1 FROM orders WHERE store = s.id AND CAST(note AS INT) > CAST(boss AS INT))")) {
                admin.sql(sql).is(400);
                assertThat(ann.sql(sql).text())
                        .as("%s under %s", sql, rule)
                        .contains("\"rows\"")
                        .doesNotContain("secret");
            }
        }
    }

    @Test
    void nothingDescribesWhatIsHidden() {
        restrict("owner = 'ann'");
        for (String column : List.of("cost", "owner", "boss_then")) {
            assertThat(ann.sql("SELECT " + column + " FROM orders").is(404).text())
                    .doesNotContain("Did you mean '" + column);
        }
        assertThat(ann.rows("SELECT * FROM system.cuboids") + ann.rows("SELECT * FROM system.segments"))
                .isEqualTo("[][]");
        assertThat(ann.get(P + "/tables").text()).contains("note").doesNotContain("cost", "owner", "dear", "boss_then");
        Function<String, String> plan = tag -> ann.post(
                        P + "/query/explain",
                        Map.of("sql", "SELECT boss, COUNT(*) FROM sales_cube WHERE tag = '" + tag + "' GROUP BY 1"))
                .ok()
                .get("plan")
                .toString();
        assertThat(plan.apply("secret")).isEqualTo(plan.apply("absent")).doesNotContain("owner", "ann", "NO", "rows");
        assertThat(ann.sql("SELECT COUNT(*) FROM orders").ok().get("scans")).isEmpty();
        assertThat(ann.get(P + "/queries/history").ok().findValues("scans"))
                .isNotEmpty()
                .allMatch(JsonNode::isEmpty);

        admin.post(SALES + "/clone", Map.of("name", "copy")).is(201);
        assertThat(ann.get(P + "/tables").text()).contains("copy_sales_cube").doesNotContain("cost", "owner");
        assertThat(admin.post(P + "/models/copy/cubes/copy_sales_cube/clone", Map.of("name", "twin"))
                        .ok()
                        .get("cubes"))
                .hasSize(2);
        admin.delete(P + "/models/copy").is(204);

        admin.put(P + "/grants/users/ann", Map.of("role", "query", "hiddenTables", List.of("sales_cube")))
                .is(204);
        assertThat(ann.rows("SELECT * FROM system.cuboids")).isEqualTo("[]");
    }

    @Test
    void rulesHoldWhenTheirColumnsAreRenamed() {
        String project = "/projects/renames";
        String pay = project + "/models/pay";
        admin.post("/projects", Map.of("name", "renames")).is(201);
        Function<String, Client.Reply> apply = table -> {
            String model = "{'name': 'pay', 'fact': 'pay', 'tables': [{'name': 'pay', 'source': 'pay.csv'%s}]}"
                    .formatted(table)
                    .replace('\'', '"');
            Client.Reply stored = admin.get(pay + "/definition");
            return (stored.status() == 200 ? admin.with("If-Match", stored.header("ETag")) : admin)
                    .put(pay + "/definition", model);
        };
        Supplier<String> seen = () -> ann.post(project + "/query", Map.of("sql", "SELECT * FROM pay"))
                .ok()
                .get("rows")
                .toString();
        admin.put(project + "/files/pay.csv", "id,land,wage\n1,NO,10\n2,SE,20\n")
                .is(201);
        apply.apply("").is(200);
        follow(admin.post(pay + "/build", Map.of()).is(202).json());
        admin.put(
                        project + "/grants/users/ann",
                        Map.of(
                                "role",
                                "query",
                                "hiddenColumns",
                                Map.of("pay", List.of("wage")),
                                "rowFilters",
                                Map.of("pay", "land = 'NO'")))
                .is(204);

        admin.put(project + "/files/pay.csv?replace=true", "id,country,salary,bonus\n1,NO,10,7\n2,SE,20,8\n3,NO,30,9\n")
                .is(201);
        assertThat(apply.apply(", 'renamed': {'country': 'land'}").is(400).text())
                .contains("'wage'", "access rule of the user 'ann'");
        assertThat(apply.apply(", 'renamed': {'salary': 'wage'}").is(400).text())
                .contains("'land'", "access rule");
        apply.apply(", 'renamed': {'country': 'land', 'salary': 'wage'}").is(200);
        follow(admin.post(pay + "/build", Map.of()).is(202).json());
        assertThat(seen.get()).isIn("[[1,\"NO\"],[3,\"NO\"]]", "[[3,\"NO\"],[1,\"NO\"]]");
        assertThat(admin.get(project + "/grants")
                        .ok()
                        .at("/users/ann/hiddenColumns/pay")
                        .toString())
                .isEqualTo("[\"wage\",\"bonus\"]");
        assertThat(apply.apply(", 'renamed': {'country': 'land'}").is(400).text())
                .contains("make the rule name 'salary'");

        admin.put(
                        project + "/grants/users/ann",
                        Map.of("role", "query", "hiddenColumns", Map.of("pay", List.of("salary"))))
                .is(204);
        assertThat(seen.get()).contains("[2,\"SE\",8]");
        CubeManager manager =
                new CubeManager(folder.resolve("store").toString(), "renames", null, (step, fraction) -> {});
        assertThatThrownBy(() -> manager.rollback("pay")).hasMessageContaining("make the rule name 'wage'");
        admin.put(
                        project + "/grants/users/ann",
                        Map.of("role", "query", "hiddenColumns", Map.of("pay", List.of("wage"))))
                .is(204);
        manager.rollback("pay");
        assertThat(seen.get()).contains("SE").doesNotContain("10", "20", "3");
    }

    @Test
    void aRuleThatWouldHideNothingIsRefused() {
        Map.of(
                        "{'role': 'query', 'hiddenTables': ['ordres']}", "orders",
                        "{'role': 'query', 'hiddenColumns': {'orders': ['cots']}}", "cost",
                        "{'role': 'query', 'rowFilters': {'sales_cube': 'qty > 0'}}", "Cubes follow",
                        "{'role': 'query', 'rowFilters': {'orders': 'nope > 0'}}", "nope",
                        "{'role': 'query', 'rowFilter': {}}", "unknown",
                        "{'role': 'model', 'hiddenTables': ['orders']}", "only")
                .forEach((grant, hint) -> assertThat(admin.put(P + "/grants/users/ann", grant.replace('\'', '"'))
                                .is(400)
                                .text())
                        .contains(hint));
    }

    @Test
    void anotherProjectReachesNeitherJobsNorFiles() {
        admin.post("/projects", Map.of("name", "other")).is(201);
        admin.put("/projects/other/grants/users/ann", Map.of("role", "admin")).is(204);
        ann.get("/projects/other/jobs/1/log").is(404);
        ann.post("/projects/other/jobs/1/cancel", "").is(404);
        assertThat(admin.get(P + "/jobs/1/log").ok().get("lines")).isNotEmpty();
        String theirs = server.context()
                .modelService()
                .uploads("default")
                .file("orders.csv")
                .toString();
        ann.post("/projects/other/sources/profile", Map.of("source", Map.of("path", theirs)))
                .is(403);
        ann.put("/projects/other/models/sales/definition", MODEL.replace("orders.csv", theirs))
                .is(403);
        ann.post("/projects/other/drafts/check", MODEL.replace("\"budget\": 0", "\"workload\": \"" + theirs + "\""))
                .is(403);
        assertThat(admin.get("/audit?user=ann&project=other").ok().findValuesAsText("outcome"))
                .contains("FORBIDDEN");
        admin.delete("/projects/other").is(204);
    }

    @Test
    void aFailureNamesAnUploadAsItsModelDoes() {
        String project = "/projects/faulty";
        admin.post("/projects", Map.of("name", "faulty")).is(201);
        admin.put(project + "/files/t.csv", "n\nmany\n").is(201);
        String model = """
                {"name": "m", "fact": "t", "tables": [{"name": "t", "source": "t.csv", "columns": {"n": "INTEGER"}}]}""";
        assertThat(admin.put(project + "/models/m/definition", model.replace("t.csv", "absent.csv"))
                        .text())
                .contains("absent.csv")
                .doesNotContain(folder.toString());

        admin.put(project + "/models/m/definition", model).is(200);
        admin.post(project + "/models/m/build", Map.of()).is(202);
        assertThatThrownBy(() -> follow(admin.get(project + "/jobs/1").ok()))
                .hasMessageContainingAll("t.csv", "many")
                .hasMessageNotContaining(folder.toString());
        assertThat(admin.get(project + "/jobs/1/log").text()).contains("t.csv").doesNotContain(folder.toString());
        admin.delete(project + "/models/m");
        admin.delete(project + "/files/t.csv").is(204);
        admin.delete(project).is(204);
    }

    @Test
    void aModelSetsNoCommandClassOrPassword() {
        for (String key : List.of(
                "\"properties\": {\"spark.driver.extraJavaOptions\": \"-Da=b; true\"}",
                "\"properties\": {\"spark.serializer\": \"a.B\"}",
                "\"notify\": {\"webhooks\": [\"http://hooks.test/\"]}")) {
            admin.post(P + "/drafts/check", MODEL.replaceFirst("\\{", "{" + key + ","))
                    .is(400);
        }
        assertThat(admin.post(
                                P + "/drafts/check",
                                MODEL.replace(
                                        "\"path\": \"stores.csv\"",
                                        "\"jdbc\": \"jdbc:x://db.test\", \"table\": \"t\", \"password\": \"hunter2\""))
                        .is(400)
                        .text())
                .doesNotContain("hunter2");
    }

    @Test
    void savedQueriesAreTheirOwnersUnlessShared() {
        restrict("owner = 'ann'");
        admin.post(P + "/saved-queries", Map.of("name", "private", "sql", "SELECT 1"))
                .is(201);
        String id = admin.post(
                        P + "/saved-queries",
                        Map.of("name", "chart", "sql", "SELECT 2", "shared", true, "view", Map.of("kind", "bar")))
                .ok()
                .get("id")
                .asText();
        assertThat(ann.get(P + "/saved-queries").ok())
                .singleElement()
                .matches(saved -> saved.at("/view/kind").asText().equals("bar"));
        ann.put(P + "/saved-queries/" + id, Map.of("name", "mine", "sql", "SELECT 3"))
                .is(404);
        ann.delete(P + "/saved-queries/" + id).is(404);
        admin.delete(P + "/saved-queries/" + id).is(204);
    }

    @Test
    void aHiddenValueCannotOverflowTheStack() {
        restrict("owner = 'ann'");
        String sql =
                "SELECT COUNT(*) FROM orders WHERE REGEXP_LIKE(REPEAT('ab', CASE WHEN tag LIKE 'sec%' THEN 500000 ELSE 1 END), '^(a|b)*$')";
        admin.sql(sql).is(413);
        assertThat(ann.rows(sql)).isEqualTo("[[15000]]");
    }

    @Test
    void explainAnalyzeMeasuresNothingHidden() {
        restrict("owner = 'ann'");
        String sql = "EXPLAIN ANALYZE SELECT note FROM orders WHERE tag = '%s' ORDER BY note";
        assertThat(admin.rows(sql.formatted("secret"))).contains("rows=", "time=");
        assertThat(ann.rows(sql.formatted("secret")))
                .isEqualTo(ann.rows(sql.formatted("absent")))
                .contains("details are withheld")
                .doesNotContain("owner", "ann")
                .doesNotContainPattern("\\d");
    }

    @Test
    void theLimitsThatAClientSetsMeasureNothingHidden() throws SQLException {
        restrict("owner = 'ann'");
        String url = "jdbc:ashlar:" + server.uri() + ";maxScannedRows=1;maxQueryMemory=1";
        try (Connection connection = DriverManager.getConnection(url, "ann", "ann-password");
                ResultSet rows = connection.createStatement().executeQuery("SELECT COUNT(DISTINCT note) FROM orders")) {
            assertThat(rows.next()).isTrue();
            assertThat(rows.getInt(1)).isEqualTo(ORDERS / 2);
        }
    }

    @Test
    void everyKindOfJobRunsAndOneCanBePausedAndResumed() {
        String path = P + "/models/parts";
        admin.put(P + "/files/parts.csv", "day,kind,n\n2024-01-01,a,1\n2024-01-02,b,2\n")
                .is(201);
        admin.put(path + "/definition", """
        {"name": "parts", "tables": [{"name": "parts", "source": "parts.csv"}], "fact": "parts", "partitionBy": "parts.day",
         "cubes": [{"name": "parts_cube", "dimensions": ["parts.day", "parts.kind"], "measures": ["SUM(parts.n)"]}]}""").is(200);
        follow(admin.post(path + "/build", Map.of("from", "2024-01-01", "to", "2024-01-02"))
                .ok());
        follow(admin.post(path + "/build", Map.of("from", "2024-01-02", "to", "2024-01-03"))
                .ok());
        int segments = admin.get(path).ok().get("segments").asInt();
        follow(admin.post(path + "/merge", "").ok());
        assertThat(admin.get(path).ok().get("segments").asInt()).isEqualTo(segments - 1);
        assertThat(admin.rows("SELECT SUM(n) FROM parts")).isEqualTo("[[3]]");

        admin.put(P + "/files/parts.csv?replace=true", "day,kind,n\n2024-01-01,a,10\n")
                .is(201);
        // The second waits for the first, since both are on one model.
        JsonNode first =
                admin.post(path + "/refresh", Map.of("acceptDeletes", true)).ok();
        String second = P + "/jobs/" + admin.post(path + "/optimize", "").ok().get("id");
        assertThat(admin.post(second + "/pause", "").ok().get("state").asText()).isEqualTo("PAUSED");
        follow(first);
        assertThat(admin.get(second).ok().get("state").asText()).isEqualTo("PAUSED");
        follow(admin.post(second + "/resume", "").ok());
        assertThat(admin.rows("SELECT kind, SUM(n) FROM parts GROUP BY 1")).isEqualTo("[['a',10]]");

        follow(admin.post(path + "/build", "").ok());
        assertThat(admin.post(
                                P + "/drafts/estimate",
                                admin.get(path + "/definition").text())
                        .ok()
                        .get("changes")
                        .asBoolean())
                .isFalse();
        admin.get(path + "/recommendation").ok();
        admin.delete(path).is(204);
        admin.delete(P + "/files/parts.csv").is(204);
    }

    @Test
    void aNewProjectInheritsNothingFromADeletedOne() {
        String brief = "/projects/brief";
        admin.post("/projects", Map.of("name", "brief")).is(201);
        admin.put(brief + "/files/t.csv", "n\n1\n").is(201);
        admin.put(brief + "/models/t/definition", """
        {"name": "t", "tables": [{"name": "t", "source": "t.csv"}], "fact": "t"}""").is(200);
        follow(admin.post(brief + "/models/t/build", "").ok());
        admin.post(brief + "/query", Map.of("sql", "SELECT * FROM t")).ok();
        admin.delete(brief + "/models/t").is(204);
        admin.delete(brief + "/files/t.csv").is(204);
        admin.delete(brief).is(204);

        admin.post("/projects", Map.of("name", "brief")).is(201);
        assertThat(admin.get(brief + "/jobs").ok()).isEmpty();
        assertThat(admin.get(brief + "/queries/history").ok()).isEmpty();
    }
}
