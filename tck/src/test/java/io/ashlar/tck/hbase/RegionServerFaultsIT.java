package io.ashlar.tck.hbase;

import static io.ashlar.tck.hbase.SandboxHBase.ALWAYS_COPROCESSOR;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.ashlar.hbase.HBaseStore;
import io.ashlar.manager.jobs.JobService;
import io.ashlar.manager.jobs.model.JobRequest;
import io.ashlar.manager.project.BuildOptions;
import io.ashlar.manager.settings.GlobalSettings;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.storage.StoreHandle;
import io.ashlar.storage.metadata.Part;
import io.ashlar.storage.metadata.Project;
import io.ashlar.storage.store.EnvironmentVariables;
import io.ashlar.storage.store.Store;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Vector;
import io.ashlar.tck.Answer;
import io.ashlar.tck.Stores;
import io.ashlar.tck.Workbench;
import io.ashlar.tck.cluster.ServiceProcess;
import io.ashlar.tck.conformance.ArithmeticPart;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What Ashlar must not do to HBase's servers, what it must survive of them, and what it must not leave on their disks. */
class RegionServerFaultsIT {
    private static final SandboxHBase HBASE = SandboxHBase.shared();
    private static Connection connection;
    private static Admin admin;

    @TempDir
    Path folder;

    @BeforeAll
    static void connect() throws IOException {
        Configuration conf = HBaseConfiguration.create();
        conf.set("hbase.zookeeper.quorum", "127.0.0.1:" + HBASE.port());
        connection = ConnectionFactory.createConnection(conf);
        admin = connection.getAdmin();
        // Other tests' regions must not be moved to the server that is killed.
        admin.balancerSwitch(false, true);
    }

    @AfterAll
    static void disconnect() throws IOException {
        admin.balancerSwitch(true, true);
        connection.close();
    }

    /** The third server is a process of its own, so it has loaded no jar yet, and can be killed. */
    @Test
    void aServerOutlivesALostJarAndABuildOutlivesTheServer() throws Exception {
        Set<ServerName> others = Set.copyOf(admin.getRegionServers());
        Path jars = folder.resolve("jars");
        Path broken = Files.writeString(folder.resolve("broken.jar"), "not a jar");
        String store = HBASE.url("crash") + ";ashlar.coprocessor.jar=" + broken;
        try (ServiceProcess third = ServiceProcess.start(
                        folder.resolve("third.log"),
                        Map.of(),
                        ServiceProcess.classPath("sandbox/hbase"),
                        "io.ashlar.sandbox.HBaseSandbox",
                        "--join",
                        "--port",
                        Integer.toString(HBASE.port()),
                        "--dir",
                        HBASE.dir().toString(),
                        "--set",
                        "zookeeper.session.timeout=15000");
                StoreHandle handle = StoreHandle.openOrCreate("hbase://127.0.0.1:%s/crash;ashlar.coprocessor.dir=%s%s"
                        .formatted(HBASE.port(), jars, ALWAYS_COPROCESSOR));
                JobService jobs = JobService.openOrCreate(
                        store,
                        new GlobalSettings(Map.of("ashlar.jobs.silence", "6s"), new EnvironmentVariables(Map.of())))) {
            ArithmeticPart facts = ArithmeticPart.write(handle, folder, 4);
            PathUtils.deleteDirectory(jars);
            Path rows = Files.createDirectory(folder.resolve("t"));
            Files.writeString(rows.resolve("1.csv"), "day,qty\n2024-01-01,1\n");
            JobRequest build = JobRequest.ofFile(
                    Project.DEFAULT, Files.writeString(folder.resolve("t.json"), """
                    {"name": "t", "fact": "t", "tables": [{"name": "t", "source": {"path": "t"}}],
                     "partitionBy": {"column": "t.day", "segmentSize": "day"}}"""), BuildOptions.CHANGES, "ann");
            assertThat(jobs.run(build, (step, fraction) -> {}).warnings())
                    .singleElement()
                    .asString()
                    .contains("the coprocessor", "ashlar.coprocessor.dir");

            assertThat(handle.store().warning(facts.part().space())).isEmpty();

            third.await("ready");
            ServerName victim = admin.getRegionServers().stream()
                    .filter(server -> !others.contains(server))
                    .findAny()
                    .orElseThrow();
            for (TableName table : admin.listTableNamesByNamespace("crash")) {
                for (RegionInfo region : admin.getRegions(table)) {
                    admin.move(region.getEncodedNameAsBytes(), victim);
                }
            }
            assertThat(admin.getRegions(victim))
                    .filteredOn(
                            region -> region.getTable().getNamespaceAsString().equals("crash"))
                    .hasSize(3);
            facts.scanAndCheck(handle, ArithmeticPart.allKeys(), true);
            assertThat(((HBaseStore) handle.store()).counters().lastRefusal()).contains("no coprocessor");
            assertThat(HBASE.dir().resolve("joined.log"))
                    .content()
                    .contains("Failed to load coprocessor")
                    .doesNotContain("ABORTING");

            Files.writeString(rows.resolve("2.csv"), "day,qty\n2024-01-02,20\n2024-01-02,300\n");
            List<CompletableFuture<Integer>> scans = new ArrayList<>();
            jobs.run(build, (step, fraction) -> {
                if (step.contains("Loading") && scans.isEmpty()) {
                    // A local file system does not sync the write-ahead log.
                    flush(TableName.valueOf("crash", "ashlar_catalog"));
                    third.process().destroyForcibly().onExit().join();
                    scans.add(CompletableFuture.supplyAsync(
                            () -> facts.scanAndCheck(handle, ArithmeticPart.allKeys(), false)));
                }
            });
            assertThat(scans.get(0).get()).isEqualTo(4);
            assertThat(admin.getRegionServers()).containsExactlyInAnyOrderElementsOf(others);
            try (java.sql.Connection sql = Stores.connect(store)) {
                assertThat(Workbench.text(Answer.of(sql, "SELECT COUNT(*), SUM(qty) FROM t")))
                        .containsExactly("3, 321");
            }
        }
    }

    @Test
    void aPurgeLeavesNoDeletedValueInTheTablesFiles() throws IOException {
        List<String> values = List.of("blob@example.com", "root@example.com", "part@example.com");
        TableName catalog = TableName.valueOf("purge", "ashlar_catalog");
        try (StoreHandle handle = StoreHandle.openOrCreate(HBASE.url("purge"))) {
            Store store = handle.store();
            store.putBlob("gone", values.get(0).getBytes(ISO_8859_1));
            store.putBlob("kept", "kept@example.com".getBytes(ISO_8859_1));
            byte[] old = values.get(1).getBytes(ISO_8859_1);
            store.replaceRoot("root", null, old);
            Part part = ArithmeticPart.write(
                    handle, folder, 0, Batch.of(Vector.of(SqlType.VARCHAR, List.of(values.get(2)))));
            admin.flush(catalog);
            admin.snapshot("before_the_purge", catalog);
            store.replaceRoot("root", old, new byte[] {1});
            store.blobs().stream().filter(blob -> blob.name().equals("gone")).forEach(store::deleteBlob);
            store.deletePart(part.space(), part.id());
            assertThat(storeFiles("purge")).contains(values);

            List<String> left = store.purge(List.of(part.space(), "never_loaded"));

            assertThat(storeFiles("purge")).doesNotContain(values).contains("kept@example.com");
            assertThat(store.root("root")).contains(new byte[] {1});
            assertThat(String.join(" ", left)).contains("archive", "write-ahead logs", "'before_the_purge'");
        }
    }

    private static String storeFiles(String namespace) throws IOException {
        StringBuilder all = new StringBuilder();
        try (Stream<Path> files = Files.walk(HBASE.dir().resolve("hbase/data/" + namespace))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                all.append(Files.readString(file, ISO_8859_1));
            }
        }
        return all.toString();
    }

    private static void flush(TableName table) {
        try {
            admin.flush(table);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
