package io.ashlar.tck.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.ashlar.tck.Launch;
import io.ashlar.tck.Stores;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LauncherIT {
    @TempDir
    Path folder;

    @Test
    void runsThroughARelativeLinkWithoutBuildingAgain() throws Exception {
        Path bin = Files.createDirectory(folder.resolve("my bin")).toRealPath();
        Path link = Files.createSymbolicLink(bin.resolve("ashlar"), bin.relativize(Launch.LAUNCHER.toRealPath()));
        Launch launch = Launch.of(Launch.command(link, folder, "--help"));
        assertThat(launch.output()).contains("demo", "build", "sql");
        assertThat(launch.err()).isEmpty();
    }

    @Test
    void aWrongCallHasStatusTwo() throws Exception {
        assertThat(Launch.ashlar(folder, "biuld").status()).isEqualTo(2);
    }

    @Test
    void saysThatJavaIsMissing() throws Exception {
        ProcessBuilder command = withOnlyAShell(Launch.LAUNCHER);
        command.environment().remove("JAVA_HOME");
        Launch.of(command).assertFailsNaming("Java was not found", "JDK 17");
    }

    @Test
    void saysThatMavenIsMissing() throws Exception {
        Path unbuilt = Files.copy(Launch.LAUNCHER, folder.resolve("ashlar"), StandardCopyOption.COPY_ATTRIBUTES);
        Launch.of(withOnlyAShell(unbuilt)).assertFailsNaming("Maven was not found");
    }

    @Test
    void aBuildLeavesAnOpenJarAsItWas() throws Exception {
        Path unbuilt = Files.copy(Launch.LAUNCHER, folder.resolve("ashlar"), StandardCopyOption.COPY_ATTRIBUTES);
        Path jar = Files.writeString(
                Files.createDirectories(folder.resolve("cli/target")).resolve("cli.jar"), "old");
        // It writes in place, as Maven does, and then fails.
        Path mvn = Files.writeString(folder.resolve("mvn"), "#!/bin/sh\nprintf new >cli/target/cli.jar\nexit 1\n");
        assertThat(mvn.toFile().setExecutable(true)).isTrue();
        ProcessBuilder command = Launch.command(unbuilt, folder, "models");
        command.environment().put("PATH", folder + File.pathSeparator + System.getenv("PATH"));
        try (InputStream open = Files.newInputStream(jar)) {
            Launch.of(command).assertFailsNaming("could not be built");
            assertThat(open).hasContent("old");
        }
        assertThat(jar).hasContent("new");
    }

    @Test
    void theKafkaSandboxsClassPathIsWhereTheManualSays() {
        assertThat(Stores.HOME.resolve("sandbox-kafka/target/classpath.txt"))
                .hasSameBinaryContentAs(Stores.HOME.resolve("sandbox/kafka/target/classpath.txt"));
    }

    @Test
    void refusesAnOldJava() throws Exception {
        onJava("1.8.0_402", "demo").assertFailsNaming("Java 8", "17");
    }

    @Test
    void refusesANewJavaOnlyForHBase() throws Exception {
        onJava("25.0.1", "sandbox", "hbase").assertFailsNaming("Hadoop", "Java 25");
        onJava("25.0.1", "sql", "--store", "hbase://zk/cubes").assertFailsNaming("Hadoop", "Java 25");
        assertThat(onJava("25.0.1", "sql", "--store", "my cubes").output()).endsWith("Main\nsql\n--store\nmy cubes\n");
    }

    /** The launcher reads a JDK's version from its release file; this JDK's java only prints its arguments. */
    private Launch onJava(String version, String... arguments) throws IOException, InterruptedException {
        Path java = Files.createDirectories(folder.resolve("a jdk/bin")).resolve("java");
        Files.writeString(java, "#!/bin/sh\nprintf '%s\\n' \"$@\"\n");
        assertThat(java.toFile().setExecutable(true)).isTrue();
        Files.writeString(folder.resolve("a jdk/release"), "JAVA_VERSION=\"" + version + "\"\n");
        ProcessBuilder command = Launch.command(Launch.LAUNCHER, folder, arguments);
        command.environment().put("JAVA_HOME", folder.resolve("a jdk").toString());
        return Launch.of(command);
    }

    private ProcessBuilder withOnlyAShell(Path launcher) throws IOException {
        Path bin = Files.createDirectory(folder.resolve("bin"));
        for (String tool : List.of("bash", "readlink")) {
            Path found = Arrays.stream(System.getenv("PATH").split(File.pathSeparator))
                    .map(directory -> Path.of(directory, tool))
                    .filter(Files::isExecutable)
                    .findFirst()
                    .orElseThrow();
            Files.createSymbolicLink(bin.resolve(tool), found);
        }
        ProcessBuilder command = Launch.command(launcher, folder, "demo");
        command.environment().put("PATH", bin.toString());
        return command;
    }
}
