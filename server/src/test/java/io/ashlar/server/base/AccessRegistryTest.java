package io.ashlar.server.base;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableMap;
import com.unboundid.ldap.listener.InMemoryDirectoryServer;
import com.unboundid.ldap.listener.InMemoryDirectoryServerConfig;
import com.unboundid.ldap.listener.InMemoryListenerConfig;
import com.unboundid.ldap.sdk.Entry;
import com.unboundid.ldap.sdk.Modification;
import com.unboundid.ldap.sdk.ModificationType;
import com.unboundid.ldap.sdk.schema.Schema;
import io.ashlar.server.AshlarServer;
import io.ashlar.server.Client;
import io.ashlar.server.access.AccessRegistry;
import io.ashlar.storage.StoreHandle;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a user keeps and loses, in the server's own accounts and in a directory. */
class AccessRegistryTest {
    private static final String PASSWORD = "a long password";
    private static final String P = "/projects/default";
    private static final Map<String, String> QUERY = Map.of("role", "query");

    @TempDir
    static Path folder;

    private static InMemoryDirectoryServer ldap;
    private static AshlarServer server;
    private static Client nobody;
    private static Client admin;

    @BeforeAll
    static void start() throws Exception {
        InMemoryDirectoryServerConfig config = new InMemoryDirectoryServerConfig("dc=test");
        config.setListenerConfigs(
                InMemoryListenerConfig.createLDAPConfig("ldap", InetAddress.getLoopbackAddress(), 0, null));
        // As in 389 DS, nsAccountLock is operational, and comes only when it is asked for.
        config.setSchema(
                Schema.mergeSchemas(
                        Schema.getDefaultStandardSchema(),
                        new Schema(
                                new Entry(
                                        "dn: cn=schema",
                                        "attributeTypes: ( 1.9.1 NAME 'nsAccountLock' SYNTAX 1.3.6.1.4.1.1466.115.121.1.15 USAGE directoryOperation )",
                                        "attributeTypes: ( 1.9.2 NAME 'userAccountControl' SYNTAX 1.3.6.1.4.1.1466.115.121.1.27 )",
                                        "attributeTypes: ( 1.9.3 NAME 'accountExpires' SYNTAX 1.3.6.1.4.1.1466.115.121.1.27 )",
                                        "attributeTypes: ( 1.9.4 NAME 'memberUid' EQUALITY caseExactIA5Match SYNTAX 1.3.6.1.4.1.1466.115.121.1.26 )"))));
        ldap = new InMemoryDirectoryServer(config);
        ldap.add("dn: dc=test", "objectClass: domain", "dc: test");
        ldap.startListening();
        server = AshlarServer.start(ServerOptions.local(folder.resolve("store").toString(), folder, PASSWORD)
                .with(ServerSettings.parse(
                        "{\"ldap\": {\"url\": \"ldap://127.0.0.1:%s\", \"base\": \"dc=test\", \"adminGroup\": \"ops\"}}"
                                .formatted(ldap.getListenPort()))));
        nobody = Client.anonymous(server);
        admin = nobody.as("admin", PASSWORD);
    }

    @AfterAll
    static void stop() {
        server.close();
        ldap.close();
    }

    @Test
    void aGrantThatCouldNeverApplyIsRefused() throws Exception {
        for (String group :
                List.of("norway%20", "%20norway", "nor%20%20way", "norway%C2%A0", "nor%E2%80%8Bway", "a%CC%8Alesund")) {
            assertThat(admin.put(P + "/grants/groups/" + group, QUERY).is(400).text())
                    .contains("group's name");
        }
        admin.post("/users", Map.of("name", "spaced", "password", PASSWORD, "groups", List.of("norway ")))
                .is(400);
        admin.put(P + "/grants/groups/R&D%20(%C3%85lesund)", QUERY).is(204);

        addEntry("boss");
        addGroup("ops", "boss");
        for (String holder : List.of("users/admin", "users/boss", "groups/OPS")) {
            assertThat(admin.put(P + "/grants/" + holder, QUERY).is(400).text()).contains("no effect");
        }
        addUser("ruled");
        assertThat(admin.put(
                                P + "/grants/users/ruled",
                                Map.of("role", "query", "hiddenColumns", Map.of("system.segments", List.of())))
                        .status())
                .isEqualTo(400);
        admin.put(P + "/grants/users/ruled", Map.of("role", "query", "hiddenTables", List.of("system.segments")))
                .is(204);
        nobody.as("ruled", PASSWORD).sql("SELECT * FROM system.segments").is(404);
        assertThat(admin.send("PATCH", "/users/ruled", Map.of("admin", true))
                        .is(409)
                        .text())
                .contains("has rules");

        admin.put(P + "/grants/groups/fenced", Map.of("role", "query", "hiddenTables", List.of("system.segments")))
                .is(204);
        Map<String, Object> member = Map.of("name", "member", "password", PASSWORD, "groups", List.of("fenced"));
        admin.post(
                        "/users",
                        ImmutableMap.builder().putAll(member).put("admin", true).buildOrThrow())
                .is(409);
        admin.post("/users", member).is(201);
        admin.put(P + "/grants/users/member", QUERY).is(204);
        assertThat(admin.put(P + "/grants/users/member", Map.of("role", "admin"))
                        .is(400)
                        .text())
                .contains("no effect", "group 'fenced'");
        nobody.as("member", PASSWORD).sql("SELECT * FROM system.segments").is(404);
        assertThat(admin.send("PATCH", "/users/member", Map.of("admin", true))
                        .is(409)
                        .text())
                .contains("group fenced");
        admin.send("PATCH", "/users/admin", Map.of("groups", List.of("fenced"))).is(409);
    }

    @Test
    void aNewUserGetsNothingOfAnEarlierOneWithTheName() throws Throwable {
        addUser("ann");
        assertNothingPasses("ann", () -> {
            admin.delete("/users/ann").is(204);
            addUser("ann");
        });
        addEntry("bob");
        assertNothingPasses("bob", () -> {
            ldap.delete("uid=bob,dc=test");
            addEntry("bob");
            lookUp("bob");
        });
        assertNothingPasses("bob", () -> addUser("bob"));
        assertNothingPasses("bob", () -> admin.delete("/users/bob").is(204));
    }

    @Test
    void enablingAUserRevivesNoTokenOrSession() {
        addUser("cat");
        List<Client> logins = List.of(token("cat"), session("cat"));
        admin.send("PATCH", "/users/cat", Map.of("disabled", true)).is(200);
        admin.send("PATCH", "/users/cat", Map.of("disabled", false)).is(200);
        logins.forEach(login -> login.get("/session").is(401));
        nobody.as("cat", PASSWORD).get("/session").is(200);
    }

    @ParameterizedTest
    @CsvSource({
        "userAccountControl, 512, 514",
        "userAccountControl, 66048, 66050",
        "accountExpires, 9223372036854775807, 132000000000000000",
        "accountExpires, 0, 1",
        "nsAccountLock, false, TRUE"
    })
    void aUserWhomTheDirectoryDisablesLosesTokensAndSessions(String attribute, String active, String disabled)
            throws Exception {
        String name = "user" + active;
        addEntry(name);
        set(name, attribute, active);
        List<Client> logins = List.of(token(name), session(name));
        logins.forEach(login -> login.get("/session").is(200));

        set(name, attribute, disabled);
        lookUp(name);
        nobody.post("/session", Map.of("user", name, "password", PASSWORD)).is(401);
        logins.forEach(login -> login.get("/session").is(401));

        set(name, attribute, active);
        lookUp(name);
        session(name).get("/session").is(200);
        logins.forEach(login -> login.get("/session").is(401));
    }

    @Test
    void memberUidGroupsGiveTheirRoles() throws Exception {
        addEntry("Dan");
        addGroup("unix", "Dan");
        admin.put(P + "/grants/groups/unix", QUERY).is(204);
        assertThat(nobody.as("dan", PASSWORD).rows("SELECT 1")).isEqualTo("[[1]]");
    }

    @Test
    void everySignInIsAudited() {
        addUser("eve");
        for (int i = 0; i < 3; i++) {
            session("eve").get("/session").is(200);
        }
        nobody.as("eve", "wrong").get("/session").is(401);
        assertThat(admin.get("/audit?user=eve").ok().findValuesAsText("outcome"))
                .containsExactly("UNAUTHENTICATED", "ok", "ok", "ok");
    }

    @Test
    void accountsStoredWithoutOwnersStillOpen() {
        try (StoreHandle store = StoreHandle.openOrCreate(folder.resolve("old").toString())) {
            new SharedJsonDocument<>(store.store(), "accounts", Object.class, Map.of())
                    .update(none -> Map.of("users", Map.of(), "tokens", Map.of(), "projects", Map.of(), "salt", "00"));

            assertThat(AccessRegistry.of(store).users().id("ann").generation()).isZero();
        }
    }

    private static void assertNothingPasses(String name, Executable replace) throws Throwable {
        Client user = nobody.as(name, PASSWORD);
        admin.put(P + "/grants/users/" + name, QUERY).is(204);
        user.sql("SELECT 'private'").is(200);
        String saved = user.post(P + "/saved-queries", Map.of("name", "mine", "sql", "SELECT 'private'"))
                .ok()
                .get("id")
                .asText();
        Client token = token(name);
        assertThat(user.get(P + "/queries/history").ok()).hasSize(1);
        assertThat(user.get(P + "/saved-queries").ok()).hasSize(1);

        replace.execute();
        token.get("/session").is(401);
        user.sql("SELECT 1").is(403);
        admin.put(P + "/grants/users/" + name, QUERY).is(204);
        for (String path : List.of(P + "/queries/history", P + "/saved-queries", "/tokens")) {
            assertThat(user.get(path).ok()).as(path).isEmpty();
        }
        user.delete(P + "/saved-queries/" + saved).is(404);
    }

    private static void addUser(String name) {
        admin.post("/users", Map.of("name", name, "password", PASSWORD)).is(201);
    }

    private static void addEntry(String name) throws Exception {
        ldap.add(
                "dn: uid=" + name + ",dc=test",
                "objectClass: account",
                "objectClass: extensibleObject",
                "uid: " + name,
                "userPassword: " + PASSWORD);
    }

    private static void addGroup(String name, String member) throws Exception {
        ldap.add(
                "dn: cn=" + name + ",dc=test",
                "objectClass: device",
                "objectClass: extensibleObject",
                "cn: " + name,
                "memberUid: " + member);
    }

    private static void set(String name, String attribute, String value) throws Exception {
        ldap.modify("uid=" + name + ",dc=test", new Modification(ModificationType.REPLACE, attribute, value));
    }

    /** A password that has not been seen makes the server ask the directory at once, which spares the test a wait. */
    private static void lookUp(String name) {
        nobody.as(name, "not the password").get("/session").is(401);
    }

    private static Client token(String name) {
        return nobody.with(
                "Authorization",
                "Bearer "
                        + nobody.as(name, PASSWORD)
                                .post("/tokens", Map.of("name", "t"))
                                .ok()
                                .get("secret")
                                .asText());
    }

    private static Client session(String name) {
        return nobody.with(
                "Cookie",
                nobody.post("/session", Map.of("user", name, "password", PASSWORD))
                        .is(200)
                        .header("Set-Cookie")
                        .replaceFirst(";.*", ""));
    }
}
