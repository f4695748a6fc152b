package io.ashlar.cli;

import io.ashlar.schema.AshlarException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "sandbox",
        description = "Runs a real service on this machine, to try Ashlar with. Only in a checkout.",
        synopsisSubcommandLabel = "SERVICE",
        footer = {"%nExample:", "  ashlar sandbox hbase --port 2181 --dir /tmp/hbase"},
        subcommands = {SandboxCommand.HBase.class, SandboxCommand.Hive.class, SandboxCommand.Kafka.class})
final class SandboxCommand {
    private static final String READY = "It prints a line that starts with 'ready', and gives its address.";

    @Command(
            name = "hbase",
            description = {"Runs HBase on the loopback address until it is stopped.", READY},
            footer = {
                "%nExample:",
                "  ashlar sandbox hbase --port 2181 --dir /tmp/hbase",
                "  ashlar demo --store hbase://127.0.0.1:2181/demo"
            })
    static final class HBase extends Service {
        @Option(names = "--port", paramLabel = "N", description = "ZooKeeper's port. Default: 2181.")
        int port = 2181;

        @Option(
                names = "--hdfs",
                description = "Keeps the data in HDFS, and writes the *-site.xml files to FOLDER/conf.")
        boolean hdfs;

        @Option(
                names = "--kerberos",
                description = "As --hdfs, with a Kerberos login. The keytab and krb5.conf go there too.")
        boolean kerberos;

        @Override
        void run() throws IOException, InterruptedException {
            launch(
                    "sandbox/hbase",
                    "HBaseSandbox",
                    port,
                    kerberos ? List.of("--kerberos") : hdfs ? List.of("--hdfs") : List.of());
        }
    }

    @Command(
            name = "hive",
            description = {"Runs HiveServer2 and a metastore on the loopback address until it is stopped.", READY},
            footer = {"%nExample:", "  ashlar sandbox hive --port 10000 --dir /tmp/hive"})
    static final class Hive extends Service {
        @Option(names = "--port", paramLabel = "N", description = "HiveServer2's port. Default: 10000.")
        int port = 10_000;

        @Option(
                names = "--metastore-port",
                paramLabel = "N",
                description = "The metastore's port. Default: any that is free.")
        int metastorePort;

        @Override
        void run() throws IOException, InterruptedException {
            launch(
                    "sandbox/hive",
                    "HiveSandbox",
                    port,
                    List.of("--metastore-port", checked("--metastore-port", metastorePort)));
        }
    }

    @Command(
            name = "kafka",
            description = {
                "Runs a Kafka broker on the loopback address until it is stopped. It creates topics on first use.",
                READY
            },
            footer = {"%nExample:", "  ashlar sandbox kafka --port 9092 --dir /tmp/kafka"})
    static final class Kafka extends Service {
        @Option(names = "--port", paramLabel = "N", description = "The broker's port. Default: 9092.")
        int port = 9092;

        @Override
        void run() throws IOException, InterruptedException {
            launch("sandbox/kafka", "KafkaSandbox", port, List.of());
        }
    }

    /** Each service is a module with a class path of its own, and runs as a child of this process. */
    abstract static class Service extends Subcommand {
        private static final int LAST_PORT = 65_535;
        private static final List<String> OPENED = List.of(
                "java.lang",
                "java.net",
                "java.nio",
                "java.util",
                "java.util.concurrent",
                "java.util.concurrent.atomic",
                "sun.nio.ch");

        @Option(names = "--dir", paramLabel = "FOLDER", required = true, description = "Where its data and logs go.")
        Path folder = Path.of("");

        private volatile boolean stopping;

        String checked(String option, int port) {
            if (port < 0 || port > LAST_PORT) {
                throw wrongCall(option + " is from 0 to " + LAST_PORT + ", not " + port + ".");
            }
            return Integer.toString(port);
        }

        void launch(String module, String main, int port, List<String> more) throws IOException, InterruptedException {
            List<String> arguments = List.of(
                    "--port",
                    checked("--port", port),
                    "--dir",
                    folder.toAbsolutePath().toString());
            Path classPath = Main.home(module + "/target/classpath.txt");
            if (!Files.exists(classPath)) {
                throw new AshlarException(
                        AshlarException.Code.NOT_FOUND,
                        "The sandbox is not built here. Run ./ashlar sandbox, with any options after it, in a checkout of Ashlar's source.");
            }
            List<String> command = new ArrayList<>();
            command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
            OPENED.forEach(name -> command.add("--add-opens=java.base/" + name + "=ALL-UNNAMED"));
            command.addAll(List.of("-Xmx2g", "-cp", Files.readString(classPath).strip(), "io.ashlar.sandbox." + main));
            command.addAll(arguments);
            command.addAll(more);
            Process process = new ProcessBuilder(command)
                    .redirectOutput(ProcessBuilder.Redirect.INHERIT)
                    .redirectError(ProcessBuilder.Redirect.INHERIT)
                    .start();
            Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(process)));
            if (process.waitFor() != 0 && !stopping) {
                throw new AshlarException(
                        AshlarException.Code.IO,
                        "The sandbox has stopped. Its logs are in " + folder.toAbsolutePath() + ".");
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
