package io.ashlar.benchmark;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;

/** The checkout that the benchmark runs from. */
final class Checkout {
    static final Path HOME = Path.of(System.getProperty("ashlar.home", "")).toAbsolutePath();
    static final String BUILD_HEAP = "4g";

    private Checkout() {}

    static String classPath(String module) throws IOException {
        return Files.readString(HOME.resolve(module).resolve("target/classpath.txt"))
                .strip();
    }

    static CommandLineQuery sql(String store) {
        return new CommandLineQuery(HOME.resolve("ashlar").toString(), store);
    }

    /** Runs {@code ./ashlar} as a user would, and returns all that it printed. */
    static String ashlar(String... arguments) throws IOException {
        ProcessBuilder command =
                new ProcessBuilder(Lists.asList(HOME.resolve("ashlar").toString(), arguments));
        command.environment().put("ASHLAR_BUILDER_HEAP", BUILD_HEAP);
        command.environment().put("ASHLAR_QUICK", "1");
        command.environment().remove("ASHLAR_JAVA_OPTS");
        return run(command);
    }

    static void maven(String... arguments) throws IOException {
        run(new ProcessBuilder(ImmutableList.<String>builder()
                        .add("mvn", "-B", "-ntp")
                        .add(arguments)
                        .build())
                .directory(HOME.toFile()));
    }

    static String run(ProcessBuilder command) throws IOException {
        Process process = command.redirectErrorStream(true).start();
        process.getOutputStream().close();
        String output = process.inputReader().lines().collect(Collectors.joining("\n"));
        if (process.onExit().join().exitValue() != 0) {
            throw new IOException(String.join(" ", command.command()) + " failed:\n" + output);
        }
        return output;
    }
}
