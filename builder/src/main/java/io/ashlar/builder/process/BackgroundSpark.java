package io.ashlar.builder.process;

import io.ashlar.schema.AshlarException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.SparkSession;

/** The process's one Spark session, which starts while the first calls are answered without it. */
final class BackgroundSpark {
    private final CompletableFuture<Void> login;
    private final CompletableFuture<SparkSession> session;

    BackgroundSpark(Path scratch) {
        Executor background = task -> new Thread(task, "spark-start").start();
        this.login = CompletableFuture.runAsync(ClusterSettings::adoptSite, background);
        this.session = login.thenApplyAsync(done -> start(scratch), background);
    }

    /** Waits until the cluster's settings are read, and any Kerberos login is made. */
    void awaitLogin() {
        login.join();
    }

    /** Waits until Spark is up. */
    SparkSession get() {
        try {
            return session.get();
        } catch (ExecutionException e) {
            throw new IllegalStateException("Spark did not start", e.getCause());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new AshlarException(AshlarException.Code.CANCELLED, "The build was cancelled.", e);
        }
    }

    void cancelJobs() {
        running().ifPresent(spark -> spark.sparkContext().cancelAllJobs());
    }

    /** Gives back a cluster's executors. Local ones end with the process. */
    void leaveCluster() {
        running().filter(spark -> !spark.sparkContext().isLocal()).ifPresent(SparkSession::stop);
    }

    private Optional<SparkSession> running() {
        return session.isDone() && !session.isCompletedExceptionally() ? Optional.of(session.join()) : Optional.empty();
    }

    /** System properties that start with {@code spark.} win over these defaults. */
    private static SparkSession start(Path scratch) {
        SparkConf conf = new SparkConf()
                .setIfMissing("spark.master", "local[*]")
                .setIfMissing("spark.app.name", "Ashlar")
                .setIfMissing("spark.ui.enabled", "false")
                .setIfMissing("spark.ui.showConsoleProgress", "false")
                .setIfMissing("spark.local.dir", scratch.toString())
                .setIfMissing(
                        "spark.sql.warehouse.dir",
                        scratch.resolve("warehouse").toUri().toString())
                .set("spark.sql.catalogImplementation", "hive")
                .setIfMissing(
                        "spark.hadoop.hive.exec.scratchdir",
                        scratch.resolve("hive").toUri().toString())
                .set("spark.sql.session.timeZone", "UTC");
        ClusterSettings.complete(conf);
        if (conf.get("spark.master").startsWith("local")) {
            conf.setIfMissing("spark.driver.host", "127.0.0.1")
                    .setIfMissing("spark.driver.bindAddress", "127.0.0.1")
                    // With no network to spare, compressing shuffles and waiting for a nearer core only cost time.
                    .setIfMissing("spark.shuffle.compress", "false")
                    .setIfMissing("spark.locality.wait", "0")
                    // Tasks share the driver's heap, so neither limit protects anything.
                    .setIfMissing("spark.driver.maxResultSize", "0")
                    .setIfMissing("spark.executor.heartbeat.maxFailures", String.valueOf(Integer.MAX_VALUE));
        }
        return SparkSession.builder().config(conf).getOrCreate();
    }
}
