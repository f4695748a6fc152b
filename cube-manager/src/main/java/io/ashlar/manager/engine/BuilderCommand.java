package io.ashlar.manager.engine;

import io.ashlar.schema.AshlarException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The command that starts the builder. Each setting is one argument, and no shell sees any. */
final class BuilderCommand {
    private static final List<String> OPENED_TO_SPARK = List.of(
            "java.lang",
            "java.lang.invoke",
            "java.lang.reflect",
            "java.io",
            "java.net",
            "java.nio",
            "java.util",
            "java.util.concurrent",
            "java.util.concurrent.atomic",
            "jdk.internal.misc",
            "jdk.internal.ref",
            "sun.nio.ch",
            "sun.nio.cs",
            "sun.security.action",
            "sun.util.calendar");

    private static final List<String> JVM_OPTIONS = List.of(
            "-XX:+UseParallelGC",
            // Starting large spares the full collections by which the heap and the class space would grow.
            "-XX:InitialRAMPercentage=10",
            "-XX:MetaspaceSize=256m",
            "-XX:+ExitOnOutOfMemoryError",
            // Standard output carries the replies, so the JVM's own messages go to the log.
            "-XX:+DisplayVMOutputToStderr",
            "-Xlog:disable",
            "-Xlog:all=warning:stderr",
            "-Duser.timezone=UTC",
            "-Duser.language=en",
            "-Dfile.encoding=UTF-8",
            "-Dlog4j2.configurationFile=classpath:builder-log4j2.properties");

    private BuilderCommand() {}

    static ProcessBuilder of(EngineSettings settings, Path scratch, Path log) throws IOException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.add(settings.heap().map(size -> "-Xmx" + size).orElse("-XX:MaxRAMPercentage=50"));
        command.addAll(JVM_OPTIONS);
        // Sorts and joins jump about in large arrays. Only a JVM for Linux knows this option.
        if (System.getProperty("os.name").equals("Linux")) {
            command.add("-XX:+UseTransparentHugePages");
        }
        OPENED_TO_SPARK.forEach(name -> command.add("--add-opens=java.base/" + name + "=ALL-UNNAMED"));
        command.add("-XX:ErrorFile=" + log + ".crash");
        command.add("-Djava.io.tmpdir=" + scratch);
        command.add("-Dashlar.home=" + settings.home());
        settings.spark().forEach((key, value) -> command.add("-D" + key + "=" + value));
        command.addAll(
                List.of("-cp", classPath(settings.home()), "io.ashlar.builder.process.Main", scratch.toString()));

        ProcessBuilder builder =
                new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.appendTo(log.toFile()));
        if (settings.spark().getOrDefault("spark.master", "local").startsWith("local")) {
            builder.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
            builder.environment().put("SPARK_LOCAL_HOSTNAME", "localhost");
        }
        // In the C locale a JVM cannot open a file whose name is not ASCII.
        if (System.getProperty("sun.jnu.encoding", "").startsWith("ANSI")) {
            builder.environment().put("LC_ALL", "C.UTF-8");
        }
        return builder;
    }

    private static String classPath(Path home) throws IOException {
        Path file = home.resolve("builder/target/classpath.txt");
        try {
            return Files.readString(file).strip();
        } catch (NoSuchFileException e) {
            throw new AshlarException(
                    AshlarException.Code.NOT_FOUND,
                    "The builder was not found: %s is missing. Run 'mvn package' in the checkout, and name the checkout in the system property ashlar.home."
                            .formatted(file),
                    e);
        }
    }
}
