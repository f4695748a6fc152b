package io.ashlar.tck.kylin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.ashlar.manager.CubeManager;
import io.ashlar.manager.access.Grant;
import io.ashlar.manager.access.Role;
import io.ashlar.manager.apply.ModelFile;
import io.ashlar.server.AshlarServer;
import io.ashlar.server.access.Holder;
import io.ashlar.server.base.ServerOptions;
import io.ashlar.server.frontend.Route;
import io.ashlar.server.kylin.KylinApi;
import io.ashlar.storage.catalog.RootFile;
import io.ashlar.storage.store.ChecksummedBlobs;
import io.ashlar.tck.Answer;
import io.ashlar.tck.DuckDb;
import io.ashlar.tck.Launch;
import io.ashlar.tck.Stores;
import java.math.BigDecimal;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Date;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A move from Kylin: its backup is imported, built by the calls that Airflow makes, and queried by Kylin's own driver. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class KylinIT {
    private static final String PASSWORD = "a long password";
    private static final long FEBRUARY = 1706745600000L;
    private static final long MARCH = 1709251200000L;
    private static final HttpClient HTTP = HttpClient.newHttpClient();

    private static Path folder;
    private static DuckDb duck;
    private static AshlarServer server;

    @BeforeAll
    static void importAndBuild() throws Exception {
        folder = Stores.folder();
        duck = DuckDb.oracle();
        duck.execute("""
                CREATE SCHEMA geo;
                CREATE TABLE geo.countries AS FROM (VALUES ('NO', 'Norway'), ('JP', '日本')) t(code, name);
                CREATE TABLE geo.stores AS SELECT i::INT id, 'city ' || i % 4 city, DATE '2001-09-08' + i::INT opened, 'm' || i % 3 manager,
                    ['NO', 'JP', 'XX'][1 + i % 3] country_code FROM range(8) t(i);
                CREATE TABLE source AS SELECT (DATE '2024-01-01' + (i % 60)::INT)::VARCHAR dt, TIMESTAMP '2024-01-01' + INTERVAL (i * 1250) MILLISECOND placed,
                    (i % 9)::INT store_id, nullif(i % 701, 3) buyer, ['ok', 'returned', 'can''t'][1 + i % 7 % 3] status, (i % 11)::INT qty,
                    (i % 997 / 4.0)::DECIMAL(12,2) price, (i % 8 / 4.0)::REAL weight, i % 5 = 0 gift, 'secret' card, 'x'::BLOB photo FROM range(6000) t(i);
                CREATE VIEW orders AS FROM source WHERE status <> 'can''t'""");
        Map.of("source", "default.orders", "geo.stores", "geo.stores", "geo.countries", "geo.countries")
                .forEach(KylinIT::export);
        String printed = Launch.ashlar(
                        folder,
                        "import-kylin",
                        Stores.HOME
                                .resolve("model-tools/src/test/resources/kylin-backup")
                                .toString(),
                        "--source",
                        "path=" + folder.resolve("{table}.parquet"))
                .output();
        assertThat(printed).contains("ashlar build models/shop/buyers_model.json --project shop");

        String store = Stores.create(Stores.Kind.LOCAL);
        CubeManager manager = new CubeManager(store, "shop", Stores.engine(), (step, fraction) -> {});
        for (String model : List.of("buyers_model", "returns_model")) {
            manager.apply(folder.resolve("models/shop/" + model + ".json"));
        }
        new CubeManager(store, "live", Stores.engine(), (step, fraction) -> {})
                .check(ModelFile.read(folder.resolve("models/shop/clicks_model.json")));
        server = AshlarServer.start(ServerOptions.local(store, Stores.folder(), PASSWORD));
        for (String user : List.of("reader", "stranger")) {
            server.context().accounts().users().create(user, PASSWORD);
        }
        server.context().accounts().grants().put("shop", Holder.USER, "reader", Grant.of(Role.QUERY));
        server.context().accounts().grants().put("default", Holder.USER, "stranger", Grant.of(Role.ADMIN));

        assertThat(build("orders_cube", "BUILD", 0, FEBRUARY)).isEqualTo("FINISHED");
        assertThat(build("orders_cube", "BUILD", 0, MARCH)).isEqualTo("FINISHED");
        // The sibling's own schedule asks for the same.
        assertThat(build("orders_cube_buyers", "BUILD", 0, MARCH)).isEqualTo("FINISHED");
    }

    @AfterAll
    static void stop() throws SQLException {
        server.close();
        duck.close();
    }

    @ParameterizedTest
    @Order(1)
    @ValueSource(
            strings = {
                "SELECT COUNT(*), SUM(QTY * PRICE) FROM ORDERS",
                "SELECT C.NAME, S.CITY, SUM(QTY) FROM ORDERS O JOIN GEO.STORES S ON STORE_ID = S.ID LEFT JOIN GEO.COUNTRIES C ON COUNTRY_CODE = CODE GROUP BY 1, 2",
                "SELECT MANAGER, OPENED, COUNT(DISTINCT BUYER), AVG(PRICE) FROM ORDERS JOIN GEO.STORES ON STORE_ID = ID GROUP BY MANAGER, OPENED",
                "SELECT BUYER, GIFT, WEIGHT, PRICE FROM ORDERS WHERE QTY = 3 AND STORE_ID = 3"
            })
    void kylinsDriverGetsDuckDbsAnswer(String sql) throws SQLException {
        kylinAgrees(sql);
    }

    @Test
    @Order(1)
    void listsFollowEveryParameter() throws Exception {
        assertThat(ok("GET", "/cubes?modelName=returns_model", "").findValuesAsText("model"))
                .doesNotContain("buyers_model");
        assertThat(ok("GET", "/cubes?modelName=nosuch", "")).isEmpty();
        assertThat(ok("GET", "/cubes?modelName=buyers", "")).isEmpty();
        assertThat(ok("GET", "/cubes?modelName=BUYERS_MODEL", "").findValuesAsText("model"))
                .containsExactly("buyers_model", "buyers_model");
        assertThat(ok("GET", "/models?modelName=returns_model", "").findValuesAsText("uuid"))
                .containsExactly("returns_model");
        assertThat(ok("GET", "/models?limit=1", "")).hasSize(1);
        assertThat(ok("GET", "/models?offset=2", "")).isEmpty();
        assertThat(ok("GET", "/projects?offset=1&limit=1", "").findValuesAsText("name"))
                .containsExactly("shop");

        for (String all :
                List.of("status=8&status=4", "status=8,4", "timeFilter=0", "timeFilter=4", "jobSearchMode=ALL")) {
            assertThat(ok("GET", "/jobs?" + all, "").findValuesAsText("uuid"))
                    .as(all)
                    .containsExactly("3-shop", "2-shop", "1-shop");
        }
        for (String none : List.of("status=0&status=8", "jobSearchMode=CHECKPOINT_ONLY", "cubeName=nosuch")) {
            assertThat(ok("GET", "/jobs?" + none, "")).as(none).isEmpty();
        }
        // The first job's times are put back by ten days: past a day and a week, and within a month.
        RootFile root = new RootFile(server.context().store().store(), "jobs-" + ChecksummedBlobs.label("shop"));
        root.update(bytes -> {
            JsonNode jobs = root.parse(Objects.requireNonNull(bytes), JsonNode.class);
            ObjectNode first = (ObjectNode) jobs.findParents("submitted").stream()
                    .filter(job -> job.get("id").asInt() == 1)
                    .findFirst()
                    .orElseThrow();
            for (String time : List.of("submitted", "started", "finished")) {
                first.put(time, Instant.now().minus(Duration.ofDays(10)).toString());
            }
            return new RootFile.Edit<>(jobs, true);
        });
        for (int filter = 0; filter <= 4; filter++) {
            assertThat(ok("GET", "/jobs?timeFilter=" + filter, "").findValuesAsText("uuid"))
                    .isEqualTo(List.of("3-shop", "2-shop", "1-shop").subList(0, filter < 2 ? 2 : 3));
        }
        for (String bad : List.of("status=3", "timeFilter=5", "jobSearchMode=some", "cubeName=a&cubeName=b")) {
            assertThat(send("admin", "GET", "/jobs?" + bad, "").body())
                    .contains("'" + bad.substring(0, bad.indexOf('=')) + "'");
        }
    }

    @Test
    @Order(1)
    void kylinsDriverListsColumnsAndBindsParameters() throws SQLException {
        assertThatThrownBy(() -> connect("wrong")).isInstanceOf(SQLException.class);
        try (Connection connection = connect(PASSWORD);
                ResultSet columns = connection.getMetaData().getColumns(null, "GEO", "COUNTRIES", null);
                PreparedStatement prepared = connection.prepareStatement(
                        "SELECT placed FROM orders WHERE CAST(dt AS DATE) = ? AND price > ? AND status <> ? AND qty < ? ORDER BY 1")) {
            List<String> names = new ArrayList<>();
            while (columns.next()) {
                names.add(columns.getString("COLUMN_NAME"));
            }
            assertThat(names).containsExactly("CODE", "NAME");
            prepared.setDate(1, Date.valueOf("2024-01-02"));
            prepared.setBigDecimal(2, new BigDecimal("0.245"));
            prepared.setString(3, "' OR 1 = 1 --");
            prepared.setInt(4, 2);
            prepared.setMaxRows(1);
            try (ResultSet rows = prepared.executeQuery()) {
                assertThat(rows.next()).isTrue();
                assertThat(rows.getObject("PLACED")).isEqualTo(java.sql.Timestamp.valueOf("2024-01-01 00:00:01.25"));
                assertThat(rows.next()).isFalse();
            }
            assertThatThrownBy(() -> Answer.of(connection, "SELECT card FROM orders"))
                    .hasStackTraceContaining("card");
        }
    }

    @Test
    @Order(1)
    void answersSuperset() throws Exception {
        String sql =
                "SELECT CAST(FLOOR(CAST(\\\"DT\\\" AS TIMESTAMP) TO MONTH) AS DATE) AS \\\"__timestamp\\\", COUNT(*) n FROM \\\"DEFAULT\\\".\\\"ORDERS\\\" GROUP BY 1 ORDER BY 1";
        JsonNode answer = ok(
                "POST",
                "/query",
                "{\"project\": \"SHOP\", \"acceptPartial\": false, \"limit\": 1, \"offset\": 1, \"sql\": \"" + sql
                        + "\"}");
        assertThat(answer.get("columnMetas").findValuesAsText("label")).containsExactly("__timestamp", "N");
        assertThat(answer.get("results").toString())
                .isEqualTo("[[\"2024-02-01\",\"%s\"]]"
                        .formatted(duck.query("SELECT COUNT(*)::VARCHAR FROM orders WHERE dt >= '2024-02'")
                                .rows()
                                .get(0)
                                .get(0)));
        assertThat(answer.get("cube").asText()).isEqualTo("CUBE[name=orders_cube]");
        assertThat(ok("POST", "/query", "{\"project\": \"shop\", \"limit\": 1, \"sql\": \"" + sql + " LIMIT 5\"}")
                        .get("results"))
                .hasSize(2);

        HttpResponse<String> failed = send(
                "admin",
                "POST",
                "/query",
                "{\"project\": \"shop\", \"sql\": \"SELECT ?\", \"params\": [{\"className\": \"java.io.File\", \"value\": \"x\"}]}");
        assertThat(failed.statusCode()).isEqualTo(500);
        assertThat(new ObjectMapper().readTree(failed.body()).get("exception").asText())
                .contains("java.io.File");
    }

    @Test
    @Order(1)
    void everyCallChecksItsCaller() throws Exception {
        Set<String> forAnyLogin = Set.of("/user/authentication", "/projects");
        for (Route route : KylinApi.routes(server.context()).all()) {
            String path = route.path()
                            .replace("{cube}", "orders_cube")
                            .replace("{id}", "1-shop")
                            .replace("{segment}", "FULL_BUILD")
                    + "?project=shop&projectName=shop&stray=1";
            String body = route.method().equals("GET") ? "" : "{\"project\": \"shop\", \"sql\": \"SELECT 1\"}";
            assertThat(send(null, route.method(), path, body).statusCode())
                    .as("%s", route)
                    .isEqualTo(401);
            if (!forAnyLogin.contains(route.path())) {
                assertThat(send("stranger", route.method(), path, body).statusCode())
                        .as("%s", route)
                        .isIn(403, 404);
                boolean reads = route.path().equals("/query")
                        || (route.method().equals("GET") && !route.path().startsWith("/jobs"));
                assertThat(send("reader", route.method(), path, body).statusCode())
                        .as("%s", route)
                        .isEqualTo(reads ? 200 : 403);
            }
        }
        assertThat(send("stranger", "GET", "/cubes", "").body()).isEqualTo("[]");
        assertThat(send("stranger", "GET", "/jobs", "").body()).isEqualTo("[]");
    }

    @Test
    @Order(2)
    void noCallOnACubeRemovesItsSiblingsData() throws Exception {
        assertThat(ok("GET", "/cubes?projectName=shop&cubeName=orders_cube", "")
                        .get(0)
                        .get("segments")
                        .findValuesAsText("name"))
                .endsWith("20240201000000_20240301000000")
                .hasSize(2);
        for (String call : List.of(
                "PUT /cubes/orders_cube/purge", "DELETE /cubes/orders_cube/segs/20240201000000_20240301000000")) {
            HttpResponse<String> refused =
                    send("admin", call.substring(0, call.indexOf(' ')), call.substring(call.indexOf(' ') + 1), "");
            assertThat(refused.statusCode()).isEqualTo(500);
            assertThat(refused.body()).contains("orders_cube_buyers");
        }
        // The source purges January, which a refresh would then empty.
        export("(FROM source WHERE dt >= '2024-02')", "default.orders");
        assertThat(build(
                        "orders_cube", "REFRESH", FEBRUARY - Duration.ofDays(31).toMillis(), FEBRUARY))
                .isEqualTo("ERROR");
        assertSiblingAnswers();
        export("source", "default.orders");
        assertThat(ok("PUT", "/cubes/orders_cube/disable", "").get("status").asText())
                .isEqualTo("DISABLED");
        ok("DELETE", "/cubes/orders_cube", "");
        assertThat(ok("GET", "/cubes", "").findValuesAsText("descriptor")).containsExactly("orders_cube_buyers");
        assertSiblingAnswers();
    }

    @Test
    @Order(3)
    void aCubeOnItsOwnIsMergedPurgedAndBuiltAgain() throws Exception {
        String cube = "orders_cube_buyers";
        assertThat(build(cube, "BUILD", FEBRUARY, MARCH)).isEqualTo("FINISHED");
        assertThat(build(cube, "MERGE", 0, MARCH)).isEqualTo("FINISHED");
        assertThat(ok("PUT", "/cubes/" + cube + "/disable", "").get("segments")).hasSize(1);
        assertThat(ok("PUT", "/cubes/" + cube + "/purge", "").get("segments")).isEmpty();
        assertThat(build(cube, "BUILD", 0, MARCH)).isEqualTo("FINISHED");
        assertThat(ok("GET", "/cubes/" + cube, "").get("status").asText()).isEqualTo("READY");
        assertSiblingAnswers();
        assertThat(ok("PUT", "/cubes/" + cube + "/clone", "{\"cubeName\": \"copy\", \"project\": \"shop\"}")
                        .get("name")
                        .asText())
                .isEqualTo("copy");
        assertThat(ok("GET", "/jobs?projectName=shop&status=4&limit=2", "")).hasSize(2);
    }

    private static void assertSiblingAnswers() throws SQLException {
        kylinAgrees(
                "SELECT CITY, COUNT(*), COUNT(DISTINCT BUYER) FROM ORDERS JOIN GEO.STORES ON STORE_ID = ID GROUP BY CITY");
    }

    private static void kylinAgrees(String sql) throws SQLException {
        try (Connection connection = connect(PASSWORD)) {
            assertThat(Answer.of(connection, sql).differenceFrom(duck.query(sql)))
                    .isEmpty();
        }
    }

    /** As Airflow does it. Returns the job's last status. */
    private static String build(String cube, String type, long start, long end) throws Exception {
        String model =
                ok("GET", "/cube_desc/" + cube + "/desc", "").get("model_name").asText();
        assertThat(ok("GET", "/models?projectName=shop&pageOffset=0&pageSize=1000", "")
                        .findValuesAsText("name"))
                .contains(model);
        ok("GET", "/tables_and_columns?project=shop", "");
        JsonNode job = ok(
                "PUT",
                "/cubes/" + cube + "/build",
                "{\"startTime\": %d, \"endTime\": %d, \"buildType\": \"%s\"}".formatted(start, end, type));
        while (Set.of("PENDING", "RUNNING").contains(job.get("job_status").asText())) {
            Thread.sleep(50);
            job = ok("GET", "/jobs/" + job.get("uuid").asText(), "");
        }
        return job.get("job_status").asText();
    }

    private static void export(String from, String table) {
        try {
            duck.execute("COPY %s TO %s".formatted(from, DuckDb.literal(folder.resolve(table + ".parquet"))));
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    private static Connection connect(String password) throws SQLException {
        return DriverManager.getConnection("jdbc:kylin://" + server.uri().getAuthority() + "/shop", "reader", password);
    }

    private static JsonNode ok(String method, String path, String body) throws Exception {
        HttpResponse<String> response = send("admin", method, path, body);
        assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
        return new ObjectMapper().readTree(response.body());
    }

    private static HttpResponse<String> send(String user, String method, String path, String body) throws Exception {
        HttpRequest.Builder request = HttpRequest.newBuilder(server.uri().resolve("/kylin/api" + path))
                .method(method, HttpRequest.BodyPublishers.ofString(body));
        if (user != null) {
            request.header(
                    "Authorization",
                    "Basic " + Base64.getEncoder().encodeToString((user + ":" + PASSWORD).getBytes(UTF_8)));
        }
        return HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString());
    }
}
