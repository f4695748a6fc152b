package io.ashlar.tck.stream;

import static org.assertj.core.api.Assertions.assertThat;

import io.ashlar.manager.build.BuildReport;
import io.ashlar.manager.jobs.model.JobRequest;
import io.ashlar.manager.project.BuildOptions;
import io.ashlar.manager.settings.GlobalSettings;
import io.ashlar.server.AshlarServer;
import io.ashlar.server.base.ServerOptions;
import io.ashlar.server.base.ServerSettings;
import io.ashlar.storage.metadata.Project;
import io.ashlar.storage.store.EnvironmentVariables;
import io.ashlar.tck.Stores;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.Map;

/** The one server of {@link StreamIT}, with no ZooKeeper, and the jobs that its tests run there. */
final class StreamServer {
    static final String RAW = "SELECT ts, buyer, price FROM %s WHERE qty = 3 AND shop = 2 AND buyer LIKE 'b1_'";
    static final String STORE = Stores.create(Stores.Kind.LOCAL);
    private static final Path FOLDER = Stores.folder();
    static AshlarServer server;

    private StreamServer() {}

    static void start() {
        GlobalSettings settings = new GlobalSettings(
                Map.of("ashlar.stream.flush", "1s", "ashlar.stream.grace", "1s", "ashlar.stream.megabytes", "2"),
                new EnvironmentVariables(Map.of(ServerOptions.ADMIN_PASSWORD, StreamedSales.PASSWORD)));
        server = AshlarServer.start(new ServerOptions(STORE, "127.0.0.1", 0, FOLDER, ServerSettings.DEFAULT, settings));
    }

    static void stop() {
        server.close();
    }

    static void cube(StreamedSales sales) throws Exception {
        sales.awaitRead(server.uri());
        sales.cube(server.uri());
    }

    static void assertCount(StreamedSales sales, long rows) throws Exception {
        sales.awaitRead(server.uri());
        assertThat(StreamedSales.number(server.uri(), "SELECT COUNT(*) FROM " + sales.name))
                .isEqualTo(rows);
    }

    static BuildReport build(Path model) {
        return server.context()
                .jobs()
                .run(JobRequest.ofFile(Project.DEFAULT, model, BuildOptions.CHANGES, "test"), (step, fraction) -> {});
    }

    static BuildReport run(StreamedSales sales, JobRequest.Kind kind, LocalDateTime from, LocalDateTime to) {
        return run(sales, kind, new BuildOptions(from, to, false));
    }

    static BuildReport run(StreamedSales sales, JobRequest.Kind kind, BuildOptions options) {
        return server.context()
                .jobs()
                .run(JobRequest.of(Project.DEFAULT, sales.name, kind, options, "test"), (step, fraction) -> {});
    }

    static void drop(String model) {
        server.context()
                .store()
                .catalog(Project.DEFAULT)
                .current()
                .model(model)
                .ifPresent(found -> Stores.manager(STORE).dropModel(model));
    }
}
