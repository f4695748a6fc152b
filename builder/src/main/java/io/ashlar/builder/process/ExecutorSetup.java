package io.ashlar.builder.process;

import io.ashlar.hbase.HadoopSite;
import java.util.Locale;
import java.util.Map;
import java.util.TimeZone;
import org.apache.spark.api.plugin.DriverPlugin;
import org.apache.spark.api.plugin.ExecutorPlugin;
import org.apache.spark.api.plugin.PluginContext;
import org.apache.spark.api.plugin.SparkPlugin;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/** Makes each of a cluster's executors see what the driver does, so that they need no files or variables of their own. */
public final class ExecutorSetup implements SparkPlugin {
    @Override
    public @Nullable DriverPlugin driverPlugin() {
        return null;
    }

    @Override
    public ExecutorPlugin executorPlugin() {
        return new ExecutorPlugin() {
            @Override
            public void init(PluginContext context, Map<String, String> fromDriver) {
                TimeZone.setDefault(TimeZone.getTimeZone("UTC"));
                Locale.setDefault(Locale.ENGLISH);
                // The keytab stays with the driver, which sends delegation tokens in its place.
                for (Tuple2<String, String> setting : context.conf().getAllWithPrefix(HadoopSite.PREFIX)) {
                    System.setProperty(
                            HadoopSite.PREFIX + setting._1(),
                            setting._1().equals(HadoopSite.KEYTAB) ? "" : setting._2());
                }
            }
        };
    }
}
