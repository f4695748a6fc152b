package io.ashlar.tck.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.ashlar.cli.Main;
import io.ashlar.server.AshlarServer;
import io.ashlar.server.ServerOptions;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands with {@code --url}, each in a process of its own, since the login comes from the environment. */
class RemoteCommandsIT {
    @TempDir
    Path folder;

    private String run(AshlarServer server, int status, String... words) throws Exception {
        List<String> command = new ArrayList<>(List.of(
                System.getProperty("java.home") + "/bin/java",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName()));
        command.addAll(List.of(words));
        command.addAll(List.of("--url", server.uri().toString()));
        ProcessBuilder builder =
                new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true);
        builder.environment().putAll(Map.of("ASHLAR_USER", "admin", "ASHLAR_PASSWORD", "admin-password"));
        Process process = builder.start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isEqualTo(status);
        return output;
    }

    @Test
    void aModelIsUploadedBuiltListedAndDropped() throws Exception {
        Files.writeString(folder.resolve("my orders.csv"), "day,qty\n2024-01-01,1\n2024-01-02,2\n");
        Files.writeString(folder.resolve("sales.json"), """
                {"name": "sales", "tables": [{"name": "orders", "source": {"path": "my orders.csv"}}], "fact": "orders",
                 "partitionBy": "orders.day", "cubes": [{"name": "by_day", "dimensions": ["orders.day"]}]}""");
        try (AshlarServer server = AshlarServer.start(
                ServerOptions.local(folder.resolve("store").toString(), folder.resolve("server"), "admin-password"))) {
            run(server, 0, "upload", "my orders.csv");
            // The refusal comes while a large file is still being sent.
            Files.write(Files.createDirectory(folder.resolve("large")).resolve("my orders.csv"), new byte[64 << 20]);
            assertThat(run(server, 1, "upload", "large/my orders.csv")).contains("already a file");
            assertThat(run(server, 0, "build", "sales.json", "--from", "2024-01-01", "--to", "2024-02-01"))
                    .contains("2 rows");
            assertThat(run(server, 0, "models", "--format", "csv")).contains("sales,orders,by_day,1,2,");
            run(server, 0, "build", "sales", "--dry-run");
            assertThat(run(server, 0, "segments", "sales")).contains("2024-01-01");
            assertThat(run(server, 0, "jobs")).contains("SUCCEEDED");
            assertThat(run(server, 1, "jobs", "cancel", "1")).contains("succeeded");
            assertThat(run(server, 0, "segments", "drop", "sales", "--from", "2024-01-01"))
                    .contains("2 rows");
            run(server, 0, "models", "drop", "sales");
        }
        assertThat(folder.resolve("ashlar-data")).doesNotExist();
    }
}
