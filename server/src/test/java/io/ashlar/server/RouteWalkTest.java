package io.ashlar.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.ashlar.manager.access.Grant;
import io.ashlar.manager.access.Role;
import io.ashlar.server.access.Holder;
import io.ashlar.server.base.ServerOptions;
import io.ashlar.server.frontend.RequiredAccess;
import io.ashlar.server.frontend.Route;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Every route that is served, called by everyone who must not get through. */
class RouteWalkTest {
    @TempDir
    static Path folder;

    private static AshlarServer server;
    private static Client nobody;
    private static Client user;

    @BeforeAll
    static void start() {
        server = AshlarServer.start(ServerOptions.local(folder.resolve("store").toString(), folder, "admin-password"));
        server.context().accounts().projects().create("ours");
        server.context().accounts().projects().create("theirs");
        server.context().accounts().users().create("ann", "ann-password");
        nobody = Client.anonymous(server);
        user = nobody.as("ann", "ann-password");
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    private static List<Route> routes(Predicate<RequiredAccess> need) {
        List<Route> routes = server.context().routes().all().stream()
                .filter(route -> need.test(route.need()))
                .toList();
        assertThat(routes).isNotEmpty();
        return routes;
    }

    private static Client.Reply call(Client client, Route route, String project) {
        return client.send(
                route.method(), route.path().replace("{project}", project).replaceAll("\\{\\w+}", "1"), "");
    }

    private static void grant(Grant grant) {
        server.context().accounts().grants().put("ours", Holder.USER, "ann", grant);
    }

    @Test
    void onlySigningInAndHealthNeedNoLogin() {
        assertThat(routes(RequiredAccess.NOBODY::equals)).map(Route::toString).containsExactly("POST /session");
        for (Route route : routes(need -> need != RequiredAccess.NOBODY)) {
            for (Client client : List.of(
                    nobody,
                    nobody.with("Authorization", "Bearer ashlar_0123456789abcdef_00"),
                    nobody.with("Cookie", "ashlar_session=x"))) {
                assertThat(call(client, route, "ours").status()).as("%s", route).isEqualTo(401);
            }
        }
        assertThat(nobody.get("/healthz").is(200).text()).isEqualTo("ok\n");
    }

    @Test
    void eachRoleReachesItsRoutesAndNoOthers() {
        for (Role role : Role.values()) {
            grant(Grant.of(role));
            for (Route route : routes(need -> need.role() != null || need == RequiredAccess.SERVER_ADMIN)) {
                int status = call(user, route, "ours").status();
                if (route.need().role() != null && role.includes(route.need().role())) {
                    assertThat(status)
                            .as("%s as %s", route, role)
                            .isNotIn(401, 403)
                            .isLessThan(500);
                } else {
                    assertThat(status).as("%s as %s", route, role).isEqualTo(403);
                }
            }
        }
    }

    /** The needs themselves are checked too, or a route could pass the walk by asking too little. */
    @Test
    void aQueryUserChangesNothingButTheirOwn() {
        assertThat(routes(need -> need == RequiredAccess.QUERY || need == RequiredAccess.QUERY_ALL))
                .filteredOn(route -> !route.method().equals("GET"))
                .allMatch(route -> route.path().matches(".*/(query|queries|saved-queries)(/.*)?"));
        assertThat(routes(RequiredAccess.LOGIN::equals))
                .allMatch(route ->
                        route.path().matches("/(session|password|tokens.*|limits|metrics|projects|openapi.json)"));
        user.get("/metrics").is(403);
    }

    @Test
    void anotherProjectIsClosedAndLooksLikeNone() {
        grant(Grant.of(Role.ADMIN));
        for (Route route : routes(need -> need.role() != null)) {
            assertThat(call(user, route, "theirs").is(403).text().replace("theirs", "absent"))
                    .isEqualTo(call(user, route, "absent").is(403).text());
            call(user, route, "OURS").is(403);
        }
        assertThat(user.get("/projects").ok().findValuesAsText("name")).containsExactly("ours");
    }

    @Test
    void rulesCloseWhatDescribesWholeModels() {
        grant(new Grant(Role.QUERY, List.of("secrets"), Map.of(), Map.of()));
        routes(need -> need.role() != null && need != RequiredAccess.QUERY)
                .forEach(route -> call(user, route, "ours").is(403));
    }

    @Test
    void theDocumentHasEveryRouteAndResolves() {
        JsonNode document = user.get("/openapi.json").ok();
        assertThat(document.findValuesAsText("operationId"))
                .doesNotHaveDuplicates()
                .hasSameSizeAs(routes(need -> true));
        routes(need -> true)
                .forEach(route -> assertThat(document.get("paths")
                                .get(route.path())
                                .has(route.method().toLowerCase(Locale.ROOT)))
                        .isTrue());
        assertThat(document.findValuesAsText("$ref"))
                .isNotEmpty()
                .noneMatch(ref -> document.at(ref.substring(1)).isMissingNode());
        assertThat(document.at("/components/schemas/Query/required").toString()).isEqualTo("[\"sql\"]");
        assertThat(document.at("/components/schemas/Grant/properties/role/enum").toString())
                .contains("operate");
        assertThat(document.at("/components/schemas").fieldNames())
                .toIterable()
                .contains("Limits", "Problem", "ScanNote", "SetAside", "Suggestions");
    }

    @Test
    void badRequestsNameTheirFault() {
        grant(Grant.of(Role.QUERY));
        Map.of(
                        "{\"sql\": ",
                        "malformed",
                        "{}",
                        "'sql' is missing",
                        "{\"sql\": \"x\", \"limit\": 1}",
                        "'limit' is unknown",
                        "{\"sql\": \"x\", \"maxRows\": 1.5}",
                        "'maxRows' is of the wrong kind",
                        "{\"sql\": \"x\", \"parameters\": " + "[".repeat(5000),
                        "nested too deeply")
                .forEach((body, fault) -> assertThat(
                                user.post("/projects/ours/query", body).is(400).text())
                        .contains(fault));
        assertThat(user.get("/projects?colour=red").is(400).text()).contains("colour");
        assertThat(user.delete("/projects").is(405).header("Allow")).isEqualTo("GET, POST");
        user.get("/nothing").is(404);
    }
}
