package io.ashlar.tck.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.ashlar.tck.Answer;
import io.ashlar.tck.DuckDb;
import io.ashlar.tck.Launch;
import io.ashlar.tck.Workbench;
import io.ashlar.tck.hbase.SandboxHBase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** One build with everything real: spark-submit, a standalone master and two workers, HBase on HDFS, and Kerberos. */
class ClusterIT {
    private static final int ROWS = 400_000;
    private static final List<String> QUERIES = List.of(
            "SELECT COUNT(*) AS a, SUM(qty) AS b, COUNT(DISTINCT buyer) AS c FROM sales",
            "SELECT city, note, COUNT(*) AS a, SUM(price) AS b, COUNT(DISTINCT buyer) AS c FROM sales JOIN stores ON store = stores.id GROUP BY 1, 2",
            "SELECT note, SUM(sales.id) AS a, MAX(buyer) AS b FROM sales WHERE qty > 2 GROUP BY 1");

    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    Path folder;

    private Path conf() {
        return folder.resolve("hbase/conf");
    }

    @Test
    void buildsExactlyThoughAnExecutorIsKilled() throws Exception {
        try (Workbench bench = new Workbench();
                ServiceProcess hbase = ServiceProcess.start(
                        folder.resolve("hbase.log"),
                        Map.of(),
                        ServiceProcess.classPath("sandbox/hbase"),
                        "io.ashlar.sandbox.HBaseSandbox",
                        "--port",
                        "0",
                        "--dir",
                        folder.resolve("hbase").toString(),
                        "--kerberos",
                        "--set",
                        "ashlar.sandbox.ticket.seconds=20");
                StandaloneSpark spark = new StandaloneSpark(Files.createDirectory(folder.resolve("spark")))) {
            bench.table("stores", "SELECT i::INT AS id, 'city ' || i % 9 AS city FROM range(50) t(i)");
            bench.table("sales", """
                    SELECT i AS id, (i %% 53)::INT AS store, (i %% 7)::INT AS qty, (i %% 1000 / 100)::DECIMAL(9,2) AS price,
                           'b' || i %% 30011 AS buyer, ['a,b', e'a\\tb', e'a\\nb', '', NULL][i %% 5 + 1] AS note
                    FROM range(%s) t(i)""".formatted(ROWS));
            Path model = bench.model("sales", """
                    {"joins": [{"table": "stores", "on": {"id": "sales.store"}}],
                     "cubes": [{"name": "c", "dimensions": ["stores.city", "note", "qty"],
                                "measures": ["SUM(qty)", "SUM(price)", "COUNT(DISTINCT buyer)"]}]}""");
            String store = hbase.await("ready (\\S+)").group(1);

            Path siteJar = folder.resolve("site.jar");
            new JarOutputStream(Files.newOutputStream(siteJar), new Manifest()).close();
            spark.defaults("spark.jars " + siteJar, "spark.driver.extraJavaOptions -Dsite.option=1");

            ProcessBuilder command = submitting(spark, "", "build", model.toString(), "--store", store);
            try (ServiceProcess build = ServiceProcess.start(command, folder.resolve("build.log"))) {
                // By now each executor holds facts that exist nowhere else.
                build.await("(?i)dictionar");
                List<ProcessHandle> executors = spark.executors();
                assertThat(executors).hasSize(2);
                assertThat(build.process()
                                .descendants()
                                .map(each -> each.info().commandLine().orElse("")))
                        .anyMatch(line -> line.contains("-Dsite.option=1"));
                executors.get(0).destroyForcibly();
                assertThat(build.process().waitFor(10, TimeUnit.MINUTES)).isTrue();
                assertThat(build.process().exitValue()).as(build.output()).isZero();
            }
            try (Stream<Path> fetched = Files.walk(folder.resolve("spark"))) {
                assertThat(fetched).anyMatch(file -> file.endsWith("site.jar"));
            }
            assertThat(spark.master().output()).containsPattern("Launching executor \\S+/2 ");

            try (ServiceProcess reader = ServiceProcess.start(
                    folder.resolve("reader.log"),
                    login(),
                    System.getProperty("java.class.path"),
                    "-Djava.security.krb5.conf=" + conf().resolve("krb5.conf"),
                    LongLivedReader.class.getName(),
                    store)) {
                // The reader's ticket runs out while the next commands run.
                // Each process has its own folder at this path, as each pod has its own disk.
                Launch.of(submitting(
                                spark,
                                "-Dspark.ashlar.staging=file:/proc/self/cwd/staging",
                                "segments",
                                "refresh",
                                "sales",
                                "--store",
                                store))
                        .assertFailsNaming("is not the same folder on every executor");

                StringBuilder expected = new StringBuilder();
                for (String query : QUERIES) {
                    Path file = bench.file("expected.csv");
                    bench.duckDb().execute("COPY (%s ORDER BY 1, 2) TO %s".formatted(query, DuckDb.literal(file)));
                    expected.append(Files.readString(file));
                }
                String script =
                        QUERIES.stream().map(query -> query + " ORDER BY 1, 2;").collect(Collectors.joining("\n"));
                String actual = Launch.of(ashlar(
                                "sql",
                                "-e",
                                script,
                                "--format",
                                "csv",
                                "--store",
                                store + SandboxHBase.ALWAYS_COPROCESSOR))
                        .output();
                assertThat(actual.lines().filter(line -> !line.isEmpty()).toList())
                        .isEqualTo(expected.toString().lines().toList());

                ProcessBuilder stranger = ashlar("models", "--store", store);
                stranger.environment().remove("ASHLAR_KERBEROS_KEYTAB");
                Launch.of(stranger).assertFailsNaming("Kerberos", "ASHLAR_KERBEROS_KEYTAB");

                reader.await("second: ");
                String count = "[[" + Answer.cell(ROWS) + "]]";
                assertThat(reader.output()).contains("first: " + count, "renewed unasked", "second: " + count);
            }
        }
    }

    private Map<String, String> login() {
        return Map.of(
                "HADOOP_CONF_DIR", conf().toString(),
                "HBASE_CONF_DIR", conf().toString(),
                "KRB5CCNAME", folder.resolve("no-ticket").toString(),
                "ASHLAR_KERBEROS_PRINCIPAL", "ashlar",
                "ASHLAR_KERBEROS_KEYTAB", conf().resolve("ashlar.keytab").toString());
    }

    private ProcessBuilder submitting(StandaloneSpark spark, String options, String... arguments) throws IOException {
        ProcessBuilder command = ashlar(arguments);
        command.environment().put("ASHLAR_BUILDER_HEAP", "1g");
        command.environment()
                .merge(
                        "ASHLAR_JAVA_OPTS",
                        " -Dspark.master=%s -Dspark.ashlar.submit=%s -Dspark.driver.host=127.0.0.1 -Dspark.executor.extraJavaOptions=-XX:TieredStopAtLevel=1 -Dspark.executor.defaultJavaOptions=-Djava.security.krb5.conf=%s %s"
                                .formatted(spark.url(), spark.submitScript(), conf().resolve("krb5.conf"), options),
                        String::concat);
        return command;
    }

    private ProcessBuilder ashlar(String... arguments) throws IOException {
        ProcessBuilder command = Launch.command(Launch.LAUNCHER, folder, arguments);
        command.environment().putAll(login());
        Path krb5 = conf().resolve("krb5.conf");
        command.environment().put("ASHLAR_JAVA_OPTS", "-Djava.security.krb5.conf=" + krb5);
        return command;
    }
}
