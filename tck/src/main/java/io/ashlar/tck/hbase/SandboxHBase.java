package io.ashlar.tck.hbase;

import com.google.common.base.Suppliers;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A real HBase with two region servers, in a process of its own. It needs a checkout whose jars are built. */
public final class SandboxHBase implements AutoCloseable {
    /** Added to a URL, it sends even the smallest scan to the coprocessor. */
    public static final String ALWAYS_COPROCESSOR = ";ashlar.coprocessor.rows=0";
    /** Added to a URL, it switches the client's cache of blocks off. */
    public static final String NO_CACHE = ";ashlar.cache.bytes=0";

    private static final Pattern READY = Pattern.compile("ready hbase://127\\.0\\.0\\.1:(\\d+)/.*");
    private static final Supplier<SandboxHBase> SHARED = Suppliers.memoize(() -> untilExit());
    private static final Supplier<SandboxHBase> SHARED_WITHOUT_COPROCESSORS =
            Suppliers.memoize(() -> untilExit("--no-coprocessors"));

    private final Path dir;
    private final Process process;
    private final int port;

    private SandboxHBase(Path dir, String... options) throws IOException {
        Path home = Path.of(System.getProperty("ashlar.home", ""));
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx2g",
                "--add-opens=java.base/java.nio=ALL-UNNAMED",
                "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
                "-cp",
                Files.readString(home.resolve("sandbox/hbase/target/classpath.txt"))
                        .strip(),
                "io.ashlar.sandbox.HBaseSandbox",
                "--port",
                "0",
                "--dir",
                dir.toString()));
        command.addAll(List.of(options));
        Path errors = Files.createDirectories(dir).resolve("stderr.log");
        this.dir = dir;
        this.process =
                new ProcessBuilder(command).redirectError(errors.toFile()).start();
        BufferedReader output = process.inputReader();
        Optional<Matcher> ready =
                output.lines().map(READY::matcher).filter(Matcher::matches).findFirst();
        if (ready.isEmpty()) {
            throw new IOException("The HBase sandbox did not start: " + Files.readString(errors));
        }
        this.port = Integer.parseInt(ready.get().group(1));
    }

    /** The one that a JVM's tests share. It stops when the JVM does. */
    public static SandboxHBase shared() {
        return SHARED.get();
    }

    /** As {@link #shared}, on a cluster that forbids tables to have coprocessors. */
    public static SandboxHBase sharedWithoutCoprocessors() {
        return SHARED_WITHOUT_COPROCESSORS.get();
    }

    /** Starts on a folder, new or used, with more of the sandbox's options. Closing leaves the folder. */
    public static SandboxHBase start(Path dir, String... options) {
        try {
            return new SandboxHBase(dir, options);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static SandboxHBase untilExit(String... options) {
        try {
            SandboxHBase sandbox = new SandboxHBase(Files.createTempDirectory("ashlar-hbase"), options);
            Runtime.getRuntime().addShutdownHook(new Thread(sandbox::discard));
            return sandbox;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Path dir() {
        return dir;
    }

    /** ZooKeeper's port. */
    public int port() {
        return port;
    }

    /** The location of a store. More {@code ;key=value} options can be added to it. */
    public String url(String namespace) {
        return "hbase://127.0.0.1:%s/%s;ashlar.coprocessor.dir=%s".formatted(port, namespace, dir.resolve("jars"));
    }

    /** Stops HBase in good order. */
    @Override
    public void close() {
        process.destroy();
        process.onExit().completeOnTimeout(process, 1, TimeUnit.MINUTES).join();
        process.destroyForcibly();
    }

    private void discard() {
        process.destroyForcibly().onExit().join();
        try {
            MoreFiles.deleteRecursively(dir, RecursiveDeleteOption.ALLOW_INSECURE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
