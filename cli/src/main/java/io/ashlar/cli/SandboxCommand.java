package io.ashlar.cli;

import io.ashlar.schema.AshlarException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "sandbox",
        description = "Runs a real service on this machine, to try Ashlar with.",
        synopsisSubcommandLabel = "SERVICE",
        footer = {"%nExample:", "  ashlar sandbox hbase --port 2181 --dir /tmp/hbase"},
        subcommands = SandboxCommand.HBase.class)
final class SandboxCommand {
    @Command(
            name = "hbase",
            description = {
                "Runs HBase on the loopback address until it is stopped.",
                "It prints a line that starts with 'ready', and gives its address."
            },
            footer = {
                "%nExample:",
                "  ashlar sandbox hbase --port 2181 --dir /tmp/hbase",
                "  ashlar demo --store hbase://127.0.0.1:2181/demo"
            })
    static final class HBase extends Subcommand {
        private static final int LAST_PORT = 65_535;

        @Option(names = "--port", paramLabel = "N", description = "ZooKeeper's port. Default: 2181.")
        int port = 2181;

        @Option(names = "--dir", paramLabel = "FOLDER", required = true, description = "Where its data and logs go.")
        Path folder = Path.of("");

        private volatile boolean stopping;

        @Override
        void run() throws IOException, InterruptedException {
            if (port < 0 || port > LAST_PORT) {
                throw wrongCall("--port is from 0 to " + LAST_PORT + ", not " + port + ".");
            }
            Path classPath = Main.home("sandbox-hbase/target/classpath.txt");
            if (!Files.exists(classPath)) {
                throw new AshlarException(
                        AshlarException.Code.NOT_FOUND,
                        classPath + " is missing. The sandbox runs only from a checkout, through ./ashlar.");
            }
            Process process = new ProcessBuilder(
                            Path.of(System.getProperty("java.home"), "bin", "java")
                                    .toString(),
                            "-Xmx2g",
                            "--add-opens=java.base/java.nio=ALL-UNNAMED",
                            "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
                            "-cp",
                            Files.readString(classPath).strip(),
                            "io.ashlar.sandbox.HBaseSandbox",
                            "--port",
                            Integer.toString(port),
                            "--dir",
                            folder.toAbsolutePath().toString())
                    .redirectOutput(ProcessBuilder.Redirect.INHERIT)
                    .redirectError(ProcessBuilder.Redirect.INHERIT)
                    .start();
            Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(process)));
            if (process.waitFor() != 0 && !stopping) {
                throw new AshlarException(AshlarException.Code.IO, "The sandbox has stopped.");
            }
        }

        private void stop(Process process) {
            stopping = true;
            process.destroy();
            process.onExit()
                    .completeOnTimeout(process, 1, TimeUnit.MINUTES)
                    .join()
                    .destroyForcibly();
        }
    }
}
