package io.ashlar.sandbox;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.StringReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import kafka.tools.StorageTool;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;

/** Runs a real Kafka broker on loopback until it is told to stop, or its parent process ends. */
public final class KafkaSandbox {
    private static final String HOST = "127.0.0.1";

    private KafkaSandbox() {}

    /** Takes {@code --port N --dir D}, and then any of the broker's own settings as {@code key=value}. */
    public static void main(String[] args) {
        if (args.length < 4 || !args[0].equals("--port") || !args[1].matches("\\d{1,5}") || !args[2].equals("--dir")) {
            System.err.println("Usage: --port N --dir D [key=value]...");
            System.exit(2);
        }
        ProcessHandle.current().parent().ifPresent(parent -> {
            var unused = parent.onExit().thenRun(() -> System.exit(0));
        });
        try {
            run(
                    Integer.parseInt(args[1]),
                    Path.of(args[3]).toAbsolutePath(),
                    List.of(args).subList(4, args.length));
        } catch (IOException | RuntimeException e) {
            System.err.println("The Kafka sandbox in " + args[3] + " failed: " + e.getMessage());
            System.exit(1);
        }
    }

    private static void run(int wantedPort, Path folder, List<String> overrides) throws IOException {
        System.setProperty(
                "org.slf4j.simpleLogger.logFile",
                Files.createDirectories(folder).resolve("kafka.log").toString());
        System.setProperty("org.slf4j.simpleLogger.defaultLogLevel", "warn");
        int port = free(wantedPort);
        Properties settings = settings(port, free(0), folder.resolve("data"));
        settings.load(new StringReader(String.join("\n", overrides)));
        Path file = folder.resolve("server.properties");
        try (OutputStream out = Files.newOutputStream(file)) {
            settings.store(out, null);
        }
        if (!Files.exists(folder.resolve("data/meta.properties"))) {
            StorageTool.execute(
                    new String[] {"format", "--cluster-id=" + Uuid.randomUuid(), "--config", file.toString()},
                    new PrintStream(OutputStream.nullOutputStream(), false, StandardCharsets.UTF_8));
        }
        KafkaRaftServer broker = new KafkaRaftServer(KafkaConfig.fromProps(settings), Time.SYSTEM);
        broker.startup();
        Runtime.getRuntime().addShutdownHook(new Thread(broker::shutdown, "stop-sandbox"));
        System.out.println("ready " + HOST + ":" + port);
        System.out.flush();
        broker.awaitShutdown();
    }

    private static Properties settings(int port, int controller, Path data) {
        Properties settings = new Properties();
        settings.setProperty("process.roles", "broker,controller");
        settings.setProperty("node.id", "1");
        settings.setProperty("controller.quorum.voters", "1@" + HOST + ":" + controller);
        settings.setProperty("listeners", "CLIENT://%s:%s,CONTROLLER://%s:%s".formatted(HOST, port, HOST, controller));
        settings.setProperty("controller.listener.names", "CONTROLLER");
        settings.setProperty("inter.broker.listener.name", "CLIENT");
        settings.setProperty("listener.security.protocol.map", "CLIENT:PLAINTEXT,CONTROLLER:PLAINTEXT");
        settings.setProperty("log.dirs", data.toString());
        settings.setProperty("log.cleaner.dedupe.buffer.size", Integer.toString(4 << 20));
        settings.setProperty("group.initial.rebalance.delay.ms", "0");
        // Events with old timestamps would otherwise be deleted within minutes.
        settings.setProperty("log.retention.ms", "-1");
        List.of(
                        "offsets.topic.replication.factor",
                        "offsets.topic.num.partitions",
                        "transaction.state.log.replication.factor",
                        "transaction.state.log.num.partitions",
                        "transaction.state.log.min.isr")
                .forEach(key -> settings.setProperty(key, "1"));
        return settings;
    }

    /** The port, or for 0 any, once it is seen to be free. */
    private static int free(int port) throws IOException {
        try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        } catch (IOException e) {
            throw new IOException("port " + port + " is taken. Choose another --port.", e);
        }
    }
}
