package io.ashlar.sandbox;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** Runs a real HBase on loopback until it is told to stop, or its parent process ends. */
public final class HBaseSandbox {
    private static final int NEWEST_JAVA_FOR_HADOOP = 22;

    private HBaseSandbox() {}

    public static void main(String[] args) {
        SandboxOptions options;
        try {
            options = SandboxOptions.parse(args);
        } catch (IllegalArgumentException e) {
            System.err.println(e.getMessage() + " Usage: " + SandboxOptions.USAGE);
            System.exit(2);
            return;
        }
        ProcessHandle.current().parent().ifPresent(parent -> {
            var unused = parent.onExit().thenRun(() -> System.exit(0));
        });
        try {
            run(options);
        } catch (IOException | InterruptedException | RuntimeException e) {
            System.err.println("The HBase sandbox in " + options.dir() + " failed: " + e.getMessage());
            System.exit(1);
        }
    }

    private static void run(SandboxOptions options) throws IOException, InterruptedException {
        if (Runtime.version().feature() > NEWEST_JAVA_FOR_HADOOP) {
            throw new IOException("Hadoop does not run on Java %s. Use Java 17 or 21."
                    .formatted(Runtime.version().feature()));
        }
        Path log = Files.createDirectories(options.dir()).resolve(options.join() ? "joined.log" : "hbase.log");
        // Read by log4j.properties, so it is set before any class of HBase's loads.
        System.setProperty("ashlar.sandbox.log", log.toString());
        if (options.join()) {
            LoopbackCluster.join(options, () -> System.out.println("ready"));
            throw new IOException("the region server stopped by itself. See " + log + ".");
        }
        try (FileChannel lock = FileChannel.open(
                options.dir().resolve("sandbox.lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            if (lock.tryLock() == null) {
                throw new IOException("another sandbox is using the folder. Stop it, or choose another --dir.");
            }
            LoopbackCluster cluster = new LoopbackCluster(options);
            Runtime.getRuntime().addShutdownHook(new Thread(cluster::stop, "stop-sandbox"));
            cluster.start();
            System.out.println("ready hbase://127.0.0.1:" + cluster.port() + "/ashlar");
            System.out.flush();
            if (!cluster.awaitStop()) {
                throw new IOException("HBase stopped by itself. See " + log + ".");
            }
        }
    }
}
