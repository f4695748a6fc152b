package io.ashlar.builder.process;

import com.google.common.base.Joiner;
import com.google.common.base.Strings;
import io.ashlar.hbase.HadoopSite;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.spark.SparkConf;

/** Fits Spark to a cluster: its site files, its Kerberos, and what its executors must be told. */
final class ClusterSettings {
    private static final String STAGING = "spark.ashlar.staging";

    private ClusterSettings() {}

    /** Makes the site's settings those of Spark, which passes them to its executors, and logs in. */
    static void adoptSite() {
        Map<String, String> site = HadoopSite.settings();
        if (!site.isEmpty()) {
            Configuration hadoop = new Configuration();
            site.forEach(hadoop::set);
            site.forEach((key, value) -> System.setProperty(HadoopSite.PREFIX + key, value));
            HadoopSite.logIn(hadoop);
            stageBesideHBase(hadoop);
        }
    }

    static void complete(SparkConf conf) {
        String keytab = conf.get(HadoopSite.PREFIX + HadoopSite.KEYTAB, "");
        if (!keytab.isEmpty()) {
            // With these, Spark gets new delegation tokens for its executors before the old ones run out.
            conf.setIfMissing("spark.kerberos.keytab", keytab)
                    .setIfMissing("spark.kerberos.principal", conf.get(HadoopSite.PREFIX + HadoopSite.PRINCIPAL));
        }
        if (!conf.get("spark.master").startsWith("local")) {
            conf.set(
                    "spark.plugins",
                    Joiner.on(',')
                            .skipNulls()
                            .join(ExecutorSetup.class.getName(), Strings.emptyToNull(conf.get("spark.plugins", ""))));
        }
    }

    /** Region servers take HFiles from their own file system by renaming them. */
    private static void stageBesideHBase(Configuration hadoop) {
        if (System.getProperty(STAGING) == null
                && !"file".equals(FileSystem.getDefaultUri(hadoop).getScheme())) {
            try {
                System.setProperty(STAGING, FileSystem.get(hadoop).getHomeDirectory() + "/.ashlar/staging");
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
