package io.ashlar.tck.stream;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import io.ashlar.tck.Stores;
import io.ashlar.tck.cluster.ServiceProcess;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** A real ZooKeeper, two servers that do not receive, and two replica sets of two, each in a process of its own. */
final class ReceiverCluster implements AutoCloseable {
    private static final String JAVA =
            Path.of(System.getProperty("java.home"), "bin", "java").toString();
    private static final List<String> LIGHT = List.of("-Xmx256m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC");
    private static final Pattern READY = Pattern.compile("^ready (.*)\\R", Pattern.MULTILINE);

    final List<Node> servers = new ArrayList<>();
    final List<Node> receivers = new ArrayList<>();
    private final Path folder = Stores.folder();
    private final String store;
    private final Process zooKeeper;
    private final int port;

    /** {@code set} is null for a server. */
    final class Node {
        final String set;
        private final Path home;
        private volatile Process process;

        Node(String name, String set) throws IOException {
            this.set = set;
            this.home = Files.createDirectories(folder.resolve(name));
            start();
        }

        void start() throws IOException {
            List<String> command = new ArrayList<>(
                    List.of(JAVA, "-Dashlar.home=" + Stores.HOME, "-cp", ServiceProcess.classPath("cli")));
            command.addAll(LIGHT);
            command.addAll(List.of("io.ashlar.cli.Main", set == null ? "serve" : "receive", "--store", store));
            command.addAll(set == null ? List.of("--port", "0", "--dir", home.toString()) : List.of());
            ProcessBuilder builder = new ProcessBuilder(command)
                    .redirectErrorStream(true)
                    .redirectOutput(home.resolve("output.log").toFile());
            builder.environment()
                    .putAll(Map.of(
                            "ASHLAR_ADMIN_PASSWORD", StreamedSales.PASSWORD,
                            "ASHLAR_BUILDER_HEAP", "768m",
                            "JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1",
                            "ASHLAR_JOBS_SILENCE", "8s",
                            "ASHLAR_STREAM_ZOOKEEPER", zooKeeperAddress(),
                            "ASHLAR_STREAM_SESSION", "4s",
                            "ASHLAR_STREAM_SET", set == null ? "none" : set,
                            "ASHLAR_STREAM_RECEIVER", "false",
                            "ASHLAR_STREAM_FLUSH", "1s",
                            "ASHLAR_STREAM_FOLDER", home.toString()));
            process = builder.start();
        }

        /** As {@code kill -9}. A server's builder ends by itself when it finds its parent gone. */
        void kill() {
            process.destroyForcibly().onExit().join();
        }

        /** What follows "ready", once it has been printed. */
        Optional<String> ready() throws IOException {
            return READY.matcher(Files.readString(home.resolve("output.log")))
                    .results()
                    .findFirst()
                    .map(found -> found.group(1));
        }

        URI uri() throws IOException {
            return URI.create(ready().orElseThrow(() -> new IOException("It is starting.")));
        }

        void awaitReady() throws Exception {
            StreamedSales.await(home + " to start", () -> {
                assertThat(process.isAlive())
                        .as(Files.readString(home.resolve("output.log")))
                        .isTrue();
                return ready().isPresent();
            });
        }

        String id() throws IOException {
            return Files.readString(home.resolve("receiver-1/id"));
        }
    }

    ReceiverCluster(String store) throws Exception {
        this.store = store;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        Path settings = Files.writeString(folder.resolve("zoo.cfg"), """
                tickTime=500
                dataDir=%s
                clientPortAddress=127.0.0.1
                clientPort=%s
                admin.enableServer=false
                """.formatted(folder.resolve("zookeeper"), port));
        List<String> command = new ArrayList<>(List.of(
                JAVA,
                "-Dashlar.sandbox.log=" + folder.resolve("zookeeper.log"),
                "-cp",
                ServiceProcess.classPath("sandbox/hbase")));
        command.addAll(LIGHT);
        command.addAll(List.of("org.apache.zookeeper.server.ZooKeeperServerMain", settings.toString()));
        zooKeeper = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("zookeeper.out").toFile())
                .start();
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
        for (String name : List.of("a1", "a2", "b1", "b2")) {
            receivers.add(new Node(name, name.substring(0, 1)));
        }
        servers.add(new Node("first", null));
        servers.add(new Node("second", null));
        awaitReady();
    }

    String zooKeeperAddress() {
        return "127.0.0.1:" + port;
    }

    void awaitReady() throws Exception {
        for (Node node : Iterables.concat(receivers, servers)) {
            node.awaitReady();
        }
    }

    @Override
    public void close() {
        Iterables.concat(receivers, servers).forEach(Node::kill);
        zooKeeper.destroyForcibly().onExit().join();
    }
}
