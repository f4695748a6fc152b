package io.ashlar.cli;

import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "optimize",
        description = "Plans cuboids for the queries that have been run, and builds the difference.",
        footer = {"%nExample:", "  ashlar optimize sales"})
final class OptimizeCommand extends Subcommand {
    @Parameters(paramLabel = "NAME", description = "The model.")
    String model = "";

    @Option(names = "--dry-run", description = "Shows the cuboids and their estimated bytes, and changes nothing.")
    boolean dryRun;

    @Override
    void run() {
        Managers.build(main(), manager -> manager.optimize(model, dryRun));
    }
}
