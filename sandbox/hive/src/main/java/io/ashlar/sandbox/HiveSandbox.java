package io.ashlar.sandbox;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.slf4j.LoggerFactory;

/** Runs a real Hive metastore and HiveServer2 on loopback until it is told to stop, or its parent process ends. */
public final class HiveSandbox {
    private static final int NEWEST_JAVA_FOR_HADOOP = 22;

    private HiveSandbox() {}

    public static void main(String[] args) {
        if (!String.join("\n", args).matches("--port\n\\d{1,5}\n--dir\n.+\n--metastore-port\n\\d{1,5}")) {
            System.err.println("Usage: --port N --dir D --metastore-port N");
            System.exit(2);
        }
        ProcessHandle.current().parent().ifPresent(parent -> {
            var unused = parent.onExit().thenRun(() -> System.exit(0));
        });
        Path dir = Path.of(args[3]).toAbsolutePath().normalize();
        PrintStream errors = System.err;
        try {
            run(dir, Integer.parseInt(args[1]), Integer.parseInt(args[5]));
        } catch (Throwable e) {
            if (!System.err.equals(errors)) {
                LoggerFactory.getLogger(HiveSandbox.class).error("Hive did not start", e);
            }
            errors.println("The Hive sandbox in " + dir + " failed: " + e.getMessage());
            System.exit(1);
        }
    }

    private static void run(Path dir, int port, int metastorePort) throws Exception {
        if (Runtime.version().feature() > NEWEST_JAVA_FOR_HADOOP) {
            throw new IOException("Hadoop does not run on Java %s. Use Java 17 or 21."
                    .formatted(Runtime.version().feature()));
        }
        Path log = Files.createDirectories(dir).resolve("hive.log");
        // Read by log4j2.properties, so it is set before any class of Hive's loads.
        System.setProperty("ashlar.sandbox.log", log.toString());
        try (FileChannel lock =
                FileChannel.open(dir.resolve("sandbox.lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            if (lock.tryLock() == null) {
                throw new IOException("another sandbox is using the folder. Stop it, or choose another --dir.");
            }
            // Hive prints the progress of each query.
            PrintStream output = System.out;
            System.setErr(
                    new PrintStream(Files.newOutputStream(dir.resolve("hive.out")), true, StandardCharsets.UTF_8));
            System.setOut(System.err);
            LoopbackHive hive = new LoopbackHive(dir, port, metastorePort);
            hive.start();
            output.println("ready " + hive.jdbcUrl() + " " + hive.metastoreUri());
            output.flush();
            Thread.currentThread().join();
        }
    }
}
