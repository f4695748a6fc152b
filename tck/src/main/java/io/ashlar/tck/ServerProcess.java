package io.ashlar.tck;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** {@code ./ashlar serve} on free ports of the loopback address. It needs a checkout whose jars are built. */
public record ServerProcess(Process process, URI uri, URI postgres) implements AutoCloseable {
    private static final Pattern READY = Pattern.compile("^postgres (\\S+)\\Rready (\\S+)\\R", Pattern.MULTILINE);
    private static final long POLL_MILLIS = 50;

    /** Its own files and its output go in {@code folder}. */
    public static ServerProcess start(String store, Path folder, String adminPassword, List<String> jvmOptions) {
        Path launcher =
                Path.of(System.getProperty("ashlar.home", "")).toAbsolutePath().resolve("ashlar");
        ProcessBuilder command = new ProcessBuilder(
                launcher.toString(),
                "serve",
                "--store",
                store,
                "--port",
                "0",
                "--pg-port",
                "0",
                "--dir",
                folder.toString());
        command.environment()
                .putAll(Map.of(
                        "ASHLAR_QUICK",
                        "1",
                        "JAVA_HOME",
                        System.getProperty("java.home"),
                        "ASHLAR_ADMIN_PASSWORD",
                        adminPassword,
                        "ASHLAR_JAVA_OPTS",
                        String.join(" ", jvmOptions)));
        return start(command, folder);
    }

    /** Runs a command that serves with {@code --pg-port}. Its output goes in {@code folder}. */
    public static ServerProcess start(ProcessBuilder command, Path folder) {
        Path log = folder.resolve("output.log");
        try {
            Process process = command.redirectErrorStream(true)
                    .redirectOutput(log.toFile())
                    .start();
            while (!process.waitFor(POLL_MILLIS, TimeUnit.MILLISECONDS)) {
                Matcher ready = READY.matcher(Files.readString(log));
                if (ready.find()) {
                    return new ServerProcess(process, URI.create(ready.group(2)), URI.create(ready.group(1)));
                }
            }
            throw new IOException("The server did not start: " + Files.readString(log));
        } catch (IOException | InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void close() {
        process.destroy();
        process.onExit().completeOnTimeout(process, 1, TimeUnit.MINUTES).join().destroyForcibly();
    }
}
