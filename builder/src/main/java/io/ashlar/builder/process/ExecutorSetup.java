package io.ashlar.builder.process;

import io.ashlar.hbase.HadoopSite;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TimeZone;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.apache.spark.api.plugin.DriverPlugin;
import org.apache.spark.api.plugin.ExecutorPlugin;
import org.apache.spark.api.plugin.PluginContext;
import org.apache.spark.api.plugin.SparkPlugin;
import org.apache.spark.deploy.SparkHadoopUtil;
import org.apache.spark.deploy.security.HadoopDelegationTokenManager;
import org.apache.spark.scheduler.cluster.StandaloneSchedulerBackend;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/** Makes each of a cluster's executors see what the driver does, so that they need no files or variables of their own. */
public final class ExecutorSetup implements SparkPlugin {
    /** Spark gets and renews delegation tokens on YARN and Kubernetes by itself, but must be made to when standalone. */
    private static final class Tokens implements DriverPlugin {
        private @Nullable SparkContext spark;

        @Override
        public synchronized Map<String, String> init(SparkContext starting, PluginContext context) {
            spark = starting;
            return Map.of();
        }

        @Override
        public synchronized Object receive(Object request) {
            SparkContext running = Objects.requireNonNull(spark);
            StandaloneSchedulerBackend backend = (StandaloneSchedulerBackend) running.schedulerBackend();
            if (backend.currentDelegationTokens() == null) {
                backend.updateDelegationTokens(new HadoopDelegationTokenManager(
                                running.getConf(), running.hadoopConfiguration(), backend.driverEndpoint())
                        .start());
            }
            return Objects.requireNonNull(backend.currentDelegationTokens(), "No delegation tokens were had");
        }
    }

    private static final class Setup implements ExecutorPlugin {
        @Override
        public void init(PluginContext context, Map<String, String> fromDriver) {
            TimeZone.setDefault(TimeZone.getTimeZone("UTC"));
            Locale.setDefault(Locale.ENGLISH);
            SparkConf conf = context.conf();
            // The keytab stays with the driver, which sends delegation tokens in its place.
            for (Tuple2<String, String> setting : conf.getAllWithPrefix(HadoopSite.PREFIX)) {
                if (!setting._1().equals(HadoopSite.KEYTAB)) {
                    System.setProperty(HadoopSite.PREFIX + setting._1(), setting._2());
                }
            }
            if (conf.get("spark.master", "").startsWith("spark:") && conf.contains("spark.kerberos.keytab")) {
                try {
                    SparkHadoopUtil.get().addDelegationTokens((byte[]) context.ask("tokens"), conf);
                } catch (Exception e) {
                    throw new IllegalStateException("The driver sent no delegation tokens", e);
                }
            }
        }
    }

    @Override
    public DriverPlugin driverPlugin() {
        return new Tokens();
    }

    @Override
    public ExecutorPlugin executorPlugin() {
        return new Setup();
    }
}
