package io.ashlar.cli;

import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** What every command can reach. */
abstract class Subcommand implements Callable<Integer> {
    @Spec
    CommandSpec spec = CommandSpec.create();

    /** Returns the exit status. */
    @Override
    public final Integer call() throws Exception {
        run();
        return CommandLine.ExitCode.OK;
    }

    abstract void run() throws Exception;

    final Main main() {
        return (Main) spec.root().userObject();
    }

    final Streams streams() {
        return main().streams();
    }

    final CommandLine.ParameterException wrongCall(String message) {
        return new CommandLine.ParameterException(spec.commandLine(), message);
    }
}
