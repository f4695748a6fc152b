package io.ashlar.tck.stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Joiner;
import io.ashlar.manager.CubeManager;
import io.ashlar.manager.jobs.JobService;
import io.ashlar.manager.jobs.model.Job;
import io.ashlar.manager.jobs.model.JobRequest;
import io.ashlar.manager.project.BuildOptions;
import io.ashlar.manager.settings.GlobalSettings;
import io.ashlar.server.AshlarServer;
import io.ashlar.server.base.ServerOptions;
import io.ashlar.server.base.ServerSettings;
import io.ashlar.storage.metadata.Project;
import io.ashlar.storage.store.EnvironmentVariables;
import io.ashlar.tck.DuckDb;
import io.ashlar.tck.Launch;
import io.ashlar.tck.Stores;
import io.ashlar.tck.cluster.SandboxHive;
import io.ashlar.tck.cluster.ServiceProcess;
import io.ashlar.tck.hbase.SandboxHBase;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** Streams beside the other real services. They take minutes to start, so this runs only when asked for. */
@EnabledIfSystemProperty(named = "ashlar.streams", matches = "true")
class StreamSetupsIT {
    private static final String RAW = "SELECT ts, buyer, price FROM %s WHERE qty = 3";

    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    Path folder;

    @Test
    void handsWindowsInThroughHdfsWithKerberos() throws Exception {
        Path conf = folder.resolve("hbase/conf");
        try (StreamedSales sales = new StreamedSales("secured");
                ServiceProcess hbase = ServiceProcess.start(
                        folder.resolve("hbase.log"),
                        Map.of(),
                        ServiceProcess.classPath("sandbox/hbase"),
                        "io.ashlar.sandbox.HBaseSandbox",
                        "--port",
                        "0",
                        "--dir",
                        folder.resolve("hbase").toString(),
                        "--region-servers",
                        "1",
                        "--kerberos")) {
            String store = hbase.await("ready (\\S+)").group(1);
            Map<String, String> environment = Map.of(
                    "HADOOP_CONF_DIR",
                    conf.toString(),
                    "HBASE_CONF_DIR",
                    conf.toString(),
                    "ASHLAR_KERBEROS_PRINCIPAL",
                    "ashlar",
                    "ASHLAR_KERBEROS_KEYTAB",
                    conf.resolve("ashlar.keytab").toString(),
                    "ASHLAR_JAVA_OPTS",
                    "-Djava.security.krb5.conf=" + conf.resolve("krb5.conf"),
                    "ASHLAR_ADMIN_PASSWORD",
                    StreamedSales.PASSWORD,
                    "ASHLAR_STREAM_FOLDER",
                    folder.resolve("fragments").toString(),
                    "ASHLAR_STREAM_SHARED",
                    "hdfs:///user/ashlar/streams");
            ProcessBuilder apply = Launch.command(
                    Launch.LAUNCHER, folder, "build", sales.model("", "", "").toString(), "--store", store);
            ProcessBuilder serve = Launch.command(
                    Launch.LAUNCHER, folder, "serve", "--port", "0", "--dir", folder.toString(), "--store", store);
            List.of(apply, serve).forEach(command -> command.environment().putAll(environment));
            Launch.of(apply).output();
            try (ServiceProcess server = ServiceProcess.start(serve, folder.resolve("server.log"))) {
                URI uri = URI.create(server.await("ready (\\S+)\n").group(1));
                sales.send(3000, StreamedSales.START);
                sales.sendText(0, "not JSON");
                sales.producer.flush();
                sales.assertAgrees(uri, RAW);
                sales.cube(uri);
                sales.send(300, StreamedSales.START);
                sales.assertAgrees(uri, RAW);
                assertThat(sales.status(uri).at("/cubed/rows").asLong()).isEqualTo(3000);
                assertThat(sales.status(uri).get("problems"))
                        .singleElement()
                        .asString()
                        .contains("could not be read");
                assertThat(folder.resolve("fragments/shared")).doesNotExist();
            }
        }
    }

    @Test
    void joinsHiveHistoryInOneHBaseTable() throws Exception {
        String store = Stores.create(Stores.Kind.HBASE);
        try (StreamedSales sales = new StreamedSales("mixed");
                SandboxHive hive = SandboxHive.start(folder)) {
            Path table = folder.resolve("table");
            hive.sql("""
                    CREATE EXTERNAL TABLE mixed (ts TIMESTAMP, part INT, seq BIGINT, page STRING, shop INT, buyer STRING, qty INT,
                      price DECIMAL(12,2)) PARTITIONED BY (dt STRING) ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' LOCATION '%s'""".formatted(table));
            load(sales, hive, table, StreamedSales.START);
            Stores.manager(store)
                    .build(sales.model(
                            "\"source\": {\"hive\": \"default.mixed\", \"metastore\": \"%s\"}, \"exclude\": [\"dt\"],"
                                    .formatted(hive.metastore()),
                            "\"startsAt\": \"2024-03-01 10:01:00\",",
                            ""));
            try (AshlarServer server = serve(store, Map.of())) {
                for (int day = 0; day < 3; day++) {
                    sales.send(300, StreamedSales.START.plusSeconds(60).plus(Duration.ofDays(day)));
                    sales.assertAgrees(server.uri(), RAW);
                    sales.cube(server.uri());
                }
                sales.send(30, StreamedSales.START.plus(Duration.ofDays(1)));
                sales.assertAgrees(server.uri(), RAW);

                sales.forget(event -> event.contains("2024-03-02"));
                load(sales, hive, table, StreamedSales.START.plus(Duration.ofDays(1)));
                server.context()
                        .jobs()
                        .run(
                                JobRequest.of(
                                        Project.DEFAULT,
                                        "mixed",
                                        JobRequest.Kind.REFRESH,
                                        new BuildOptions(day(2), day(3), false, true),
                                        "test"),
                                (step, fraction) -> {});
                sales.assertAgrees(server.uri(), RAW);
                sales.cube(server.uri());
                sales.assertAgrees(server.uri(), RAW);
            }
            Configuration conf = HBaseConfiguration.create();
            conf.set(
                    "hbase.zookeeper.quorum",
                    "127.0.0.1:" + SandboxHBase.shared().port());
            try (Connection hbase = ConnectionFactory.createConnection(conf);
                    Admin admin = hbase.getAdmin()) {
                assertThat(admin.listTableNames())
                        .filteredOn(name -> name.getQualifierAsString().contains("mixed"))
                        .hasSize(1);
            }
        }
    }

    @Test
    void readsABrokerThatDemandsTls() throws Exception {
        Path keys = folder.resolve("keys.p12");
        Launch.of(new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "keytool")
                                .toString(),
                        "-genkeypair",
                        "-keyalg",
                        "EC",
                        "-dname",
                        "CN=kafka",
                        "-ext",
                        "san=ip:127.0.0.1",
                        "-keystore",
                        keys.toString(),
                        "-storepass",
                        "hidden"))
                .output();
        Map<String, Object> tls = new TreeMap<>();
        for (String kind : List.of("keystore", "truststore")) {
            tls.put("ssl." + kind + ".location", keys.toString());
            tls.put("ssl." + kind + ".password", "hidden");
        }
        String broker = Joiner.on('\n').withKeyValueSeparator('=').join(tls);
        tls.put("security.protocol", "SSL");
        String store = Stores.create(Stores.Kind.LOCAL);
        try (SandboxKafka kafka = new SandboxKafka(
                        folder.resolve("kafka"),
                        List.of(),
                        broker,
                        "ssl.client.auth=required",
                        "listener.security.protocol.map=CLIENT:SSL,CONTROLLER:PLAINTEXT");
                KafkaProducer<byte[], byte[]> producer = kafka.producer(tls);
                StreamedSales sales = new StreamedSales("tls")) {
            for (int i = 0; i < 100; i++) {
                String event = sales.event(0, StreamedSales.START);
                sales.expect(event);
                producer.send(sales.record(0, event)).get();
            }
            Path model = sales.model(
                    "",
                    tls.entrySet().stream()
                            .map(setting -> "\"%s\": \"%s\",".formatted(setting.getKey(), setting.getValue()))
                            .collect(Collectors.joining())
                            .replace("hidden", "${KEYS}"),
                    "");
            Stores.manager(store)
                    .build(Files.writeString(
                            model,
                            Files.readString(model)
                                    .replace(StreamedSales.kafka().address(), kafka.address())));
            try (AshlarServer server = serve(store, Map.of("KEYS", "hidden"))) {
                sales.assertAgrees(server.uri(), RAW);
            }
        }
    }

    @Test
    void outlivesACancelledJobAndMergesAndDropsByEventTime() throws Exception {
        String store = Stores.create(Stores.Kind.LOCAL);
        try (StreamedSales sales = new StreamedSales("kept")) {
            CubeManager manager = Stores.manager(store);
            manager.build(sales.model("", "", "\"autoMerge\": [\"month\"],"));
            try (AshlarServer server = serve(store, Map.of())) {
                JobService jobs = server.context().jobs();
                sales.send(300, StreamedSales.START);
                sales.assertAgrees(server.uri());
                sales.rest(server.uri(), "/cube", "");
                StreamedSales.await("the job", () -> !jobs.list(Project.DEFAULT).isEmpty());
                assertThat(jobs.cancel(
                                        Project.DEFAULT,
                                        jobs.list(Project.DEFAULT).get(0).id())
                                .state())
                        .isEqualTo(Job.State.CANCELLED);
                sales.assertAgrees(server.uri(), RAW);
                StreamedSales.await(
                        "another job",
                        () -> jobs.list(Project.DEFAULT).get(0).state() == Job.State.SUCCEEDED
                                && sales.status(server.uri()).get("problems").isEmpty());
                assertThat(sales.status(server.uri()).at("/cubed/rows").asLong())
                        .isEqualTo(300);

                for (int days : List.of(9, 45)) {
                    sales.send(300, StreamedSales.START.plus(Duration.ofDays(days)));
                    sales.assertAgrees(server.uri());
                    sales.cube(server.uri());
                }
                StreamedSales.await(
                        "March to be merged",
                        () -> manager.model("kept").segments().get(0).rows() == 600);
                sales.assertAgrees(server.uri(), RAW);

                assertThatThrownBy(() -> manager.dropSegments("kept", day(1), day(5)))
                        .hasMessageContaining("dropped whole");
                manager.dropSegments("kept", day(1), day(1).plusMonths(1));
                sales.forget(event -> event.contains("2024-03-"));
                sales.send(30, StreamedSales.START.plus(Duration.ofDays(45)));
                sales.assertAgrees(server.uri(), RAW);
                sales.cube(server.uri());
                sales.assertAgrees(server.uri(), RAW);
            }
        }
    }

    @Test
    void countsExactlyOnceTheDictionarysRunsAreMerged() throws Exception {
        String store = Stores.create(Stores.Kind.LOCAL);
        try (StreamedSales sales = new StreamedSales("runs")) {
            Stores.manager(store).build(sales.model("", "", ""));
            try (AshlarServer server = serve(store, Map.of())) {
                for (int window = 0; window < 9; window++) {
                    sales.send(300, StreamedSales.START);
                    sales.assertAgrees(server.uri());
                    sales.cube(server.uri());
                }
                assertThat(Stores.manager(store).model("runs").distinctDictionaries())
                        .isNotEmpty()
                        .allMatch(dictionary -> dictionary.runs().size() < 8);
                server.context().store().catalog(Project.DEFAULT).cleanUp(Duration.ZERO);
            }
            try (AshlarServer server = serve(store, Map.of())) {
                sales.send(300, StreamedSales.START);
                sales.assertAgrees(server.uri());
            }
        }
    }

    private AshlarServer serve(String store, Map<String, String> variables) {
        Map<String, String> all = new TreeMap<>(variables);
        all.put(ServerOptions.ADMIN_PASSWORD, StreamedSales.PASSWORD);
        GlobalSettings settings = new GlobalSettings(
                Map.of("ashlar.stream.folder", folder.resolve("fragments").toString()), new EnvironmentVariables(all));
        return AshlarServer.start(new ServerOptions(store, "127.0.0.1", 0, folder, ServerSettings.DEFAULT, settings));
    }

    /** Gives Hive a partition of events that are to be counted. */
    private static void load(StreamedSales sales, SandboxHive hive, Path table, Instant from) throws Exception {
        for (int i = 0; i < 200; i++) {
            sales.expect(sales.event(0, from.plusMillis(i)));
        }
        LocalDate day = LocalDate.ofInstant(from, ZoneOffset.UTC);
        Path file = Files.createDirectories(table.resolve("dt=" + day)).resolve("rows");
        try (DuckDb duckDb = sales.oracle()) {
            duckDb.execute("COPY (FROM mixed WHERE ts::DATE = '%s') TO %s (FORMAT csv, HEADER false)"
                    .formatted(day, DuckDb.literal(file)));
        }
        hive.sql("MSCK REPAIR TABLE mixed");
    }

    private static LocalDateTime day(int ofMarch) {
        return LocalDateTime.of(2024, 3, ofMarch, 0, 0);
    }
}
