package io.ashlar.tck.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import io.ashlar.manager.access.Grant;
import io.ashlar.manager.settings.GlobalSettings;
import io.ashlar.server.AshlarServer;
import io.ashlar.server.access.Holder;
import io.ashlar.server.base.ServerOptions;
import io.ashlar.server.base.ServerSettings;
import io.ashlar.server.frontend.ServerContext;
import io.ashlar.server.postgres.PostgresFrontEnd;
import io.ashlar.server.query.QueryRecord;
import io.ashlar.storage.metadata.Project;
import io.ashlar.storage.store.EnvironmentVariables;
import io.ashlar.tck.Stores;
import java.net.URI;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;

/** A server in the test's own JVM, which can be looked into and restarted. */
final class InnerServer implements AutoCloseable {
    private static final ServerSettings HASTY = ServerSettings.parse("{\"limits\": {\"shutdownSeconds\": 1}}");

    private final ServerOptions options;
    private final PostgresFrontEnd postgres = new PostgresFrontEnd(0);
    private AshlarServer server;

    InnerServer() {
        this(SalesModel.in(Stores.Kind.LOCAL), null);
    }

    InnerServer(String store, ServerSettings.Tls tls) {
        server = AshlarServer.start(options(store, 0, tls), postgres);
        options = options(store, server.uri().getPort(), tls);
    }

    URI uri() {
        return server.uri();
    }

    /** Until it is first stopped. */
    URI postgres() {
        return postgres.uri();
    }

    ServerContext context() {
        return server.context();
    }

    Connection connect() throws SQLException {
        return DriverManager.getConnection(SharedServer.url(uri()));
    }

    void stop() {
        server.close();
    }

    /** On the same port. */
    void start() {
        server = AshlarServer.start(options);
    }

    void awaitRunning(int queries) throws InterruptedException {
        for (int waited = 0; waited < 3000 && running().size() != queries; waited++) {
            Thread.sleep(10);
        }
        assertThat(running()).hasSize(queries);
    }

    List<QueryRecord> running() {
        return context().queries().running(Project.DEFAULT);
    }

    /** A user of the default project, with the suite's password. */
    String user(String name, Grant grant) {
        context().accounts().users().create(name, SharedServer.PASSWORD);
        context().accounts().grants().put(Project.DEFAULT, Holder.USER, name, grant);
        return name;
    }

    @Override
    public void close() {
        stop();
    }

    private static ServerOptions options(String store, int port, ServerSettings.Tls tls) {
        return new ServerOptions(
                store,
                "127.0.0.1",
                port,
                Stores.folder(),
                new ServerSettings(HASTY.limits(), tls, null, List.of()),
                new GlobalSettings(
                        Map.of(),
                        new EnvironmentVariables(
                                Map.of(ServerOptions.ADMIN_PASSWORD, SharedServer.PASSWORD, "KEYS", "secret"))));
    }
}
