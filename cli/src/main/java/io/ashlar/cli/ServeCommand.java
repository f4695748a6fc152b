package io.ashlar.cli;

import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "serve",
        description = {
            "Serves the store over JDBC and REST, with the web console, until it is stopped.",
            "The first start creates the user admin, with $$ASHLAR_ADMIN_PASSWORD or a random password that is shown once."
        },
        footer = {"%nExamples:", "  ashlar serve", "  ashlar serve --bind 0.0.0.0 --settings server.json"})
final class ServeCommand extends Subcommand {
    @Mixin
    ServeOptions server = new ServeOptions();

    @Override
    void run() throws InterruptedException {
        server.start(this);
        Thread.currentThread().join();
    }
}
