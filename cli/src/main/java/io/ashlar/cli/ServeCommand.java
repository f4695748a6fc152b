package io.ashlar.cli;

import io.ashlar.manager.TextFiles;
import io.ashlar.server.AshlarServer;
import io.ashlar.server.ServerOptions;
import io.ashlar.server.ServerSettings;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "serve",
        description = {
            "Serves the store over JDBC and REST, until it is stopped.",
            "The first start creates the user admin, with $$ASHLAR_ADMIN_PASSWORD or a random password that is shown once."
        },
        footer = {"%nExamples:", "  ashlar serve", "  ashlar serve --bind 0.0.0.0 --settings server.json"})
final class ServeCommand extends Subcommand {
    private static final int MOST_SETTINGS_BYTES = 1 << 20;

    @Option(names = "--port", paramLabel = "N", description = "Default: 7070. With 0, any free port.")
    int port = 7070;

    @Option(
            names = "--bind",
            paramLabel = "ADDRESS",
            description = "Default: 127.0.0.1, which only this machine reaches.")
    String bind = "127.0.0.1";

    @Option(
            names = "--settings",
            paramLabel = "FILE",
            description = "Settings in JSON: limits, TLS, LDAP, and what clients' models may name.")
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

    @Override
    void run() throws InterruptedException {
        if (port < 0 || port > 65_535) {
            throw wrongCall("--port takes a number from 0 to 65535.");
        }
        String store = main().store();
        Path own =
                folder != null ? folder : store.contains("://") ? Path.of("ashlar-server") : Path.of(store, "server");
        ServerSettings settings = config == null
                ? ServerSettings.DEFAULT
                : ServerSettings.parse(TextFiles.read(config, "Settings file", MOST_SETTINGS_BYTES));
        AshlarServer server = AshlarServer.start(
                new ServerOptions(store, bind, port, own.toAbsolutePath(), settings, main().settings()));
        Runtime.getRuntime().addShutdownHook(new Thread(server::close, "ashlar-shutdown"));
        Optional<String> password = resetAdmin
                ? Optional.ofNullable(
                        server.context().accounts().resetAdmin(System.getenv(ServerOptions.ADMIN_PASSWORD)))
                : server.firstPassword();
        List<String> lines = new ArrayList<>();
        password.ifPresent(shown -> lines.add("The user admin has the password " + shown + " (shown only this once)."));
        lines.add("ready " + server.uri());
        boolean local = bind.equals("localhost") || bind.equals("::1") || bind.startsWith("127.");
        streams()
                .report(
                        lines,
                        local || settings.tls() != null
                                ? List.of()
                                : List.of(
                                        "Passwords and data cross the network unencrypted. Set 'tls' in --settings, or put a TLS proxy in front."));
        streams().flush();
        Thread.currentThread().join();
    }
}
