package io.ashlar.cli;

import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "completion",
        description = "Prints a script that completes commands and options in bash and zsh.",
        footer = {
            "%nExamples:",
            "  source <(ashlar completion)",
            "  ashlar completion bash > ~/.local/share/bash-completion/completions/ashlar"
        })
final class CompletionCommand extends Subcommand {
    @Parameters(paramLabel = "SHELL", arity = "0..1", description = "bash or zsh. One script serves both.")
    String shell = "bash";

    @Override
    void run() {
        if (!shell.matches("bash|zsh")) {
            throw wrongCall("There is no completion for '" + shell + "'. Give bash or zsh.");
        }
        String script = AutoComplete.bash(spec.root().name(), spec.root().commandLine());
        // Picocli would stop bash from offering files for a model or a store, which are text to it.
        streams().print(script.replaceAll("(?m)^.*compopt \\+o default\\R", ""));
    }
}
