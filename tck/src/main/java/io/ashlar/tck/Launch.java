package io.ashlar.tck;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.ashlar.manager.settings.Installation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/** A finished run of {@code ./ashlar}. */
public record Launch(int status, String out, String err) {
    public static final Path LAUNCHER = Installation.current().home().resolve("ashlar");

    /** Java's own line about the tests' options for it, without which a small build takes nearly twice the processor time. */
    private static final Pattern ANNOUNCEMENT = Pattern.compile("(?m)^NOTE: Picked up JDK_JAVA_OPTIONS: .*\\n");

    /** Runs the launcher from a folder, with nothing on its standard input. */
    public static Launch ashlar(Path folder, String... arguments) throws IOException, InterruptedException {
        return of(command(LAUNCHER, folder, arguments));
    }

    public static ProcessBuilder command(Path launcher, Path folder, String... arguments) {
        ProcessBuilder command =
                new ProcessBuilder(Lists.asList(launcher.toString(), arguments)).directory(folder.toFile());
        // The build that runs the tests may have left out the driver's jar, and must not be disturbed by another.
        command.environment().put("ASHLAR_QUICK", "1");
        command.environment().put("JAVA_HOME", System.getProperty("java.home"));
        command.environment().remove("ASHLAR_STORE");
        Installation.plugins().stream()
                .findFirst()
                .ifPresent(jar -> command.environment()
                        .put(
                                "ASHLAR_PLUGINS",
                                Path.of(jar).toAbsolutePath().resolveSibling("").toString()));
        return command;
    }

    public static Launch of(ProcessBuilder command) throws IOException, InterruptedException {
        Path out = Files.createTempFile("ashlar", ".out");
        Path err = Files.createTempFile("ashlar", ".err");

        Process process =
                command.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
        try {
            process.getOutputStream().close();
            assertThat(process.waitFor(10, TimeUnit.MINUTES))
                    .as("%s ends", command.command())
                    .isTrue();
            return new Launch(
                    process.exitValue(),
                    Files.readString(out),
                    ANNOUNCEMENT.matcher(Files.readString(err)).replaceAll(""));
        } finally {
            process.destroyForcibly();
            Files.delete(out);
            Files.delete(err);
        }
    }

    /** The standard output of a run that must have succeeded. */
    public String output() {
        assertThat(status).as("status of %s", this).isZero();
        return out;
    }

    /** Asserts a failure that is told in one message, with no stack trace, and that names these things. */
    public void assertFailsNaming(String... things) {
        assertThat(status).as("status of %s", this).isEqualTo(1);
        assertThat(out).isEmpty();
        assertThat(err).doesNotContain("Exception", "\tat ", "Caused by");
        assertThat(Iterables.getLast(err.lines().toList())).contains(things);
    }
}
