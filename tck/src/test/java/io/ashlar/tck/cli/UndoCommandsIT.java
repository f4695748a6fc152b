package io.ashlar.tck.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.ashlar.manager.access.Grant;
import io.ashlar.manager.access.Role;
import io.ashlar.server.AshlarServer;
import io.ashlar.server.access.AccessRegistry;
import io.ashlar.server.access.Holder;
import io.ashlar.server.base.AuditLog;
import io.ashlar.server.base.ServerOptions;
import io.ashlar.storage.metadata.Project;
import io.ashlar.tck.Answer;
import io.ashlar.tck.Stores;
import io.ashlar.tck.Traces;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code rollback} and {@code erase}, on a store and through a server. */
class UndoCommandsIT {
    private static final String EMAIL = "ann@example.com";
    private static final String ANN = "email = '" + EMAIL + "'";

    @TempDir
    Path folder;

    private String store;

    @BeforeEach
    void buildTwice() throws IOException {
        store = folder.resolve("store").toString();
        Path model = Files.writeString(folder.resolve("sales.json"), """
                {"name": "sales", "tables": [{"name": "orders", "source": "orders.csv"}], "fact": "orders",
                 "cubes": [{"name": "by_buyer", "dimensions": ["orders.email"], "measures": ["SUM(qty)"]}]}""");
        for (String rows : List.of(EMAIL + ",1\nbob@example.com,2\n", "bob@example.com,400\n")) {
            Files.writeString(folder.resolve("orders.csv"), "email,qty\n" + rows);
            Stores.manager(store).build(model);
        }
    }

    @Test
    void onAStore() throws Exception {
        assertThat(run(0, "", "rollback", "sales", "--store", store)).contains("now has 2 rows");
        assertThat(run(1, "no\n", "erase", "sales", "--where", ANN, "--store", store))
                .contains("matches 1 row", "Go ahead?", "Nothing was erased");
        assertThat(sum()).isEqualTo(3);

        assertThat(run(0, "", "erase", "sales", "--where", ANN, "--yes", "--store", store))
                .contains("Erased 1 row", "backups")
                .doesNotContain(EMAIL);
        assertThat(sum()).isEqualTo(2);
        assertThat(Traces.inStore(store, EMAIL)).isEmpty();
    }

    @Test
    void throughAServerWithTheModelRole() throws Exception {
        Path home = folder.resolve("server");
        try (AshlarServer server = AshlarServer.start(ServerOptions.local(store, home, "admin-password"))) {
            String url = server.uri().toString();
            AccessRegistry accounts = server.context().accounts();
            accounts.users().create("uma", "uma-password");
            Consumer<Grant> grant = given -> accounts.grants().put(Project.DEFAULT, Holder.USER, "uma", given);
            for (Grant tooLittle : List.of(
                    Grant.of(Role.OPERATE),
                    new Grant(
                            Role.QUERY, List.of(), Map.of("orders", List.of("email")), Map.of("orders", "qty > 1")))) {
                grant.accept(tooLittle);
                assertThat(run(1, "", "rollback", "sales", "--url", url)).contains("role");
                assertThat(run(1, "yes\n", "erase", "sales", "--where", ANN, "--url", url))
                        .contains("role")
                        .doesNotContain("matches");
            }
            assertThat(sum()).isEqualTo(400);

            grant.accept(Grant.of(Role.MODEL));
            assertThat(run(0, "", "rollback", "sales", "--url", url)).contains("now has 2 rows");
            assertThat(run(1, "", "erase", "sales", "--where", "mail = '" + EMAIL + "'", "--url", url))
                    .contains("(email, qty)")
                    .doesNotContain(EMAIL);
            assertThat(run(0, "yes\n", "erase", "sales", "--where", ANN, "--url", url))
                    .contains("matches 1 row", "Erased 1 row");
            assertThat(sum()).isEqualTo(2);
            assertThat(server.context().audit().latest(event -> event.action().matches(".*(erase|rollback)"), 3))
                    .map(event -> event.user() + " " + event.outcome() + " "
                            + event.target().replaceFirst(".*/", ""))
                    .containsExactly(
                            "uma ok erase Erased 1 row from 'orders', in the model sales.",
                            "uma ok erase The condition matches 1 row of 'orders', in the model sales.",
                            "uma BAD_ARGUMENT erase");
            assertThat(server.context().audit().latest(event -> event.action().endsWith("rollback"), 3))
                    .map(AuditLog.Event::outcome)
                    .containsExactly("ok", "FORBIDDEN", "FORBIDDEN");
        }
        assertThat(Traces.inFiles(home, EMAIL)).isEmpty();
        assertThat(Traces.inStore(store, EMAIL)).isEmpty();
    }

    private long sum() throws SQLException {
        try (Connection connection = Stores.connect(store)) {
            return ((Number) Answer.of(connection, "SELECT SUM(qty) FROM orders")
                            .rows()
                            .get(0)
                            .get(0))
                    .longValue();
        }
    }

    private String run(int status, String input, String... words) throws Exception {
        return RemoteCommandsIT.run(folder, "uma", input, status, List.of(words));
    }
}
