package io.ashlar.tck.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.ashlar.manager.settings.Installation;
import io.ashlar.tck.Launch;
import io.ashlar.tck.ServerProcess;
import io.ashlar.tck.Stores;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

@DisabledIfSystemProperty(named = "quick", matches = ".*", disabledReason = "-Dquick makes no archive.")
class ArchiveIT {
    @TempDir
    static Path folder;

    private static Path home;
    private static Path work;
    private static Path link;

    @BeforeAll
    static void unpack() throws Exception {
        String name = "ashlar-" + Stores.version();
        Path parent = Files.createDirectory(folder.resolve("my apps")).toRealPath();
        Path archive = Stores.HOME.resolve("cli/target/" + name + ".tar.gz");
        Launch.of(new ProcessBuilder("tar", "xzf", archive.toString()).directory(parent.toFile()))
                .output();
        home = parent.resolve(name);
        assertThat(files(parent, 1)).containsExactly(parent, home);
        work = Files.createDirectory(folder.resolve("my work"));
        link = Files.createSymbolicLink(folder.resolve("ashlar"), home.resolve("bin/ashlar"));
    }

    @Test
    void buildsAnswersAndServesWithoutWritingToItself() throws Exception {
        List<Path> before = files(home, Integer.MAX_VALUE);
        Files.writeString(work.resolve("t.csv"), "g,v\né,1\né,2\nb,4\n");
        Files.writeString(work.resolve("m.json"), """
                {"name": "m", "tables": [{"name": "t", "source": "t.csv"}], "fact": "t",
                 "cubes": [{"name": "c", "dimensions": ["g"], "measures": ["SUM(v)"]}]}
                """);
        assertThat(run("build", "m.json").output()).contains("3 rows");
        // The first saves the archive of classes, and the second runs from it.
        for (int i = 0; i < 2; i++) {
            assertThat(run("sql", "--format", "csv", "-e", "SELECT g, SUM(v) AS v FROM t GROUP BY g ORDER BY g")
                            .output())
                    .isEqualTo("g,v\nb,4\né,3\n");
        }
        try (ServerProcess server = ServerProcess.start(command("serve", "--port", "0", "--pg-port", "0"), work)) {
            HttpResponse<String> page = HttpClient.newHttpClient()
                    .send(HttpRequest.newBuilder(server.uri()).build(), HttpResponse.BodyHandlers.ofString());
            assertThat(page.body()).contains("<title>Ashlar");
        }
        assertThat(files(home, Integer.MAX_VALUE)).containsExactlyElementsOf(before);
    }

    @Test
    void saysItsVersionAndWhatNeedsACheckout() throws Exception {
        assertThat(run("--version").output()).startsWith("ashlar " + Stores.version() + "\nHome: " + home + "\n");
        run("sandbox", "hbase").assertFailsNaming("sandbox", "checkout");
        run("benchmark").assertFailsNaming("benchmark", "checkout");
    }

    @Test
    void holdsTheProductWithItsNoticesAndNothingOfTheTests() throws IOException {
        Installation release = new Installation(home);
        assertThat(Stream.of(
                                "LICENSE",
                                "NOTICE",
                                "conf/ashlar.properties",
                                "conf/server.json",
                                "demo/flights-3m.parquet",
                                "docs/installing.md",
                                "lib/ashlar-coprocessor.jar",
                                "plugins")
                        .map(home::resolve))
                .allMatch(Files::exists);
        assertThat(release.driver()).hasSize(Files.size(new Installation(Stores.HOME).driver()));
        assertThat(names(release.classPath("cli"))).noneMatch(name -> name.matches("(spark|scala).*|builder\\.jar"));

        List<String> jars = names(files(home.resolve("lib"), 1)).stream()
                .filter(name -> name.endsWith(".jar"))
                .toList();
        assertThat(jars)
                .noneMatch(
                        name -> name.matches(
                                "(?i).*(test|junit|assertj|archunit|selenium|greenmail|duckdb|pinot|kylin|foodmart|tck|sandbox).*"));
        assertThat(home.resolve("THIRD-PARTY-NOTICES.txt"))
                .content()
                // Ashlar's own jars have no version in their names.
                .contains(jars.stream()
                        .filter(name -> name.matches(".*\\d.*"))
                        .map(name -> "\n" + name + " (")
                        .toList())
                .containsPattern("preact-.*\\.jar: .*/LICENSE")
                // Janino's jar holds no licence file.
                .containsPattern("janino-.*\\.jar: BSD-3-Clause, Copyright .*Arno Unkrig");
    }

    private static Launch run(String... arguments) throws IOException, InterruptedException {
        return Launch.of(command(arguments));
    }

    private static ProcessBuilder command(String... arguments) {
        ProcessBuilder command = Launch.command(link, work, arguments);
        command.environment().put("XDG_CACHE_HOME", work.toString());
        return command;
    }

    private static List<Path> files(Path start, int depth) throws IOException {
        try (Stream<Path> files = Files.walk(start, depth)) {
            return files.sorted().toList();
        }
    }

    private static List<String> names(List<Path> files) {
        return files.stream().map(file -> file.getFileName().toString()).toList();
    }
}
