package io.ashlar.cli;

import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.UnmatchedArgumentException;

/** Picocli's own goes only one level down. */
@Command(
        name = "help",
        description = "Shows a command's help, as --help does.",
        footer = {"%nExample:", "  ashlar help segments merge"})
final class HelpCommand extends Subcommand {
    @Parameters(paramLabel = "COMMAND", description = "The command, and any beneath it.")
    List<String> words = new ArrayList<>();

    @Override
    void run() {
        CommandLine command = spec.root().commandLine();
        for (String word : words) {
            CommandLine beneath = command.getSubcommands().get(word);
            if (beneath == null) {
                throw new UnmatchedArgumentException(command, List.of(word));
            }
            command = beneath;
        }
        streams().print(command.getUsageMessage().stripTrailing());
    }
}
