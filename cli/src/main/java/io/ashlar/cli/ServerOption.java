package io.ashlar.cli;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** Lets a command, and those beneath it, work on a server. */
final class ServerOption {
    @Option(
            names = "--url",
            paramLabel = "URL",
            scope = ScopeType.INHERIT,
            description =
                    "A server, such as http://host:7070, in place of --store. The login is $$ASHLAR_TOKEN, or $$ASHLAR_USER and $$ASHLAR_PASSWORD.")
    @Nullable
    String url;
}
