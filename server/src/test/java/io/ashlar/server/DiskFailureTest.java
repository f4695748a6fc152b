package io.ashlar.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.ashlar.server.base.ServerOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneOffset;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The server's own folder stops taking writes. */
class DiskFailureTest {
    @TempDir
    Path folder;

    private AshlarServer start() {
        return AshlarServer.start(ServerOptions.local(folder.resolve("store").toString(), folder, "admin-password"));
    }

    @Test
    void aFailingAuditLogShowsAndLosesNothing() throws IOException {
        try (AshlarServer server = start()) {
            Client admin = Client.anonymous(server).as("admin", "admin-password");
            admin.sql("SELECT 1").is(200);
            Path audit = folder.resolve("audit");
            Files.move(audit, folder.resolve("moved"));
            Files.createFile(audit);

            admin.sql("SELECT 2").is(200);
            admin.sql("SELECT 3").is(200);
            assertThat(admin.get("/healthz").is(503).text())
                    .contains("audit log")
                    .doesNotContain(folder.toString());
            assertThat(admin.get("/metrics").text())
                    .contains("ashlar_audit_waiting 2.0", "ashlar_audit_diverted_total 0.0");

            Files.delete(audit);
            // As a full disk leaves it.
            Files.writeString(
                    Files.createDirectory(audit).resolve(LocalDate.now(ZoneOffset.UTC) + ".jsonl"), "{\"time\":\"20");
            admin.get("/healthz").is(200);
            assertThat(admin.get("/audit").ok().findValuesAsText("target")).containsExactly("SELECT 3", "SELECT 2");
        }
    }

    @Test
    void anUploadThatCannotBeStoredNamesTheCause() throws IOException {
        try (AshlarServer server = start()) {
            Files.createFile(folder.resolve("uploads"));
            assertThat(Client.anonymous(server)
                            .as("admin", "admin-password")
                            .put("/projects/default/files/big.csv", "x".repeat(20 << 20))
                            .is(500)
                            .text())
                    .contains("'big.csv' could not be stored on the server's disk")
                    .doesNotContain(folder.toString());
        }
    }
}
