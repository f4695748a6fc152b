package io.ashlar.cli;

import io.ashlar.manager.settings.Setting;
import io.ashlar.manager.settings.TextFiles;
import io.ashlar.schema.AshlarException;
import io.ashlar.server.AshlarServer;
import io.ashlar.server.base.ServerOptions;
import io.ashlar.server.base.ServerSettings;
import io.ashlar.server.frontend.FrontEnd;
import io.ashlar.server.postgres.PostgresFrontEnd;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How a command runs a server. */
final class ServeOptions {
    private static final int MOST_SETTINGS_BYTES = 1 << 20;

    @Option(names = "--port", paramLabel = "N", description = "Default: 7070. With 0, any free port.")
    int port = 7070;

    @Option(
            names = "--pg-port",
            paramLabel = "N",
            description =
                    "Also speaks PostgreSQL's protocol on this port, for ODBC, psql and Python. With 0, any free port.")
    @Nullable
    Integer pgPort;

    @Option(
            names = "--bind",
            paramLabel = "ADDRESS",
            description = "Default: 127.0.0.1, which only this machine reaches.")
    String bind = "127.0.0.1";

    @Option(
            names = "--settings",
            paramLabel = "FILE",
            description =
                    "Limits, TLS, LDAP, and what clients' models may name. Default: the setting ashlar.server.settings, or else conf/server.json.")
    @Nullable
    Path config;

    @Option(
            names = "--dir",
            paramLabel = "FOLDER",
            description = "For uploads and the audit log. Default: 'server' in a local store, or else ./ashlar-server.")
    @Nullable
    Path folder;

    @Option(names = "--reset-admin", description = "Gives the user admin a new password, as on the first start.")
    boolean resetAdmin;

    /** Says where the server listens, and returns that. It runs until the process ends. */
    URI start(Subcommand command) {
        if (port < 0 || port > 65_535) {
            throw command.wrongCall("--port takes a number from 0 to 65535.");
        }
        if (pgPort != null && (pgPort < 0 || pgPort > 65_535)) {
            throw command.wrongCall("--pg-port takes a number from 0 to 65535.");
        }
        List<PostgresFrontEnd> postgres = pgPort == null ? List.of() : List.of(new PostgresFrontEnd(pgPort));
        String store = command.main().store();
        Path own =
                folder != null ? folder : store.contains("://") ? Path.of("ashlar-server") : Path.of(store, "server");
        ServerSettings settings =
                settingsFile(command.main()).map(ServeOptions::read).orElse(ServerSettings.DEFAULT);
        AshlarServer server = AshlarServer.start(
                new ServerOptions(
                        store,
                        bind,
                        port,
                        own.toAbsolutePath(),
                        settings,
                        command.main().settings()),
                postgres.toArray(FrontEnd[]::new));
        Runtime.getRuntime().addShutdownHook(new Thread(server::close, "ashlar-shutdown"));
        Optional<String> password = resetAdmin
                ? Optional.ofNullable(
                        server.context().accounts().users().resetAdmin(System.getenv(ServerOptions.ADMIN_PASSWORD)))
                : server.firstPassword();
        List<String> lines = new ArrayList<>();
        password.ifPresent(shown -> lines.add("The user admin has the password " + shown + " (shown only this once)."));
        postgres.forEach(frontEnd -> lines.add("postgres " + frontEnd.uri()));
        lines.add("ready " + server.uri());
        boolean local = bind.equals("localhost") || bind.equals("::1") || bind.startsWith("127.");
        command.streams()
                .report(
                        lines,
                        local || settings.tls() != null
                                ? List.of()
                                : List.of(
                                        "Passwords and data cross the network unencrypted. Set 'tls' in conf/server.json or --settings, or put a TLS proxy in front."));
        command.streams().flush();
        return server.uri();
    }

    private Optional<Path> settingsFile(Main main) {
        return Optional.ofNullable(config)
                .or(() -> Optional.of(main.settings().text(Setting.SERVER_SETTINGS))
                        .filter(file -> !file.isEmpty())
                        .map(Path::of))
                .or(() -> Optional.of(Main.home("conf/server.json")).filter(Files::exists));
    }

    private static ServerSettings read(Path file) {
        String text = TextFiles.read(file, "settings file", MOST_SETTINGS_BYTES);
        try {
            return ServerSettings.parse(text);
        } catch (AshlarException e) {
            throw new AshlarException(e.code(), file.toAbsolutePath() + ": " + e.getMessage(), e);
        }
    }
}
