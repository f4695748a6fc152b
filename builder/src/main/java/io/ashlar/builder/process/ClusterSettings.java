package io.ashlar.builder.process;

import com.google.common.base.Joiner;
import com.google.common.base.Strings;
import io.ashlar.hbase.HadoopSite;
import io.ashlar.schema.AshlarException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.spark.SparkConf;

/** Fits Spark to a cluster: its site files, its Kerberos, and what its executors must be told. */
final class ClusterSettings {
    static final String STAGING = "spark.ashlar.staging";

    /** Ashlar's jars come under a key of their own, since spark-submit would let them replace the site's. */
    private static final String OWN_JARS = "spark.ashlar.jars";

    private static final Pattern LOOPBACK_MASTER = Pattern.compile("spark://(localhost|127(\\.\\d+){3}|\\[::1]):\\d+");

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
            prepend(conf, "spark.plugins", ExecutorSetup.class.getName());
            prepend(conf, "spark.jars", conf.get(OWN_JARS, ""));
            encryptConnections(conf);
            requireEncryptionOrConsent(conf);
        }
    }

    /**
     * On YARN and Kubernetes, Spark makes a secret for each application. A standalone master, or an external shuffle
     * service, must have been set up for one.
     */
    private static void encryptConnections(SparkConf conf) {
        String master = conf.get("spark.master");
        if ((master.equals("yarn") || master.startsWith("k8s:"))
                && !conf.getBoolean("spark.shuffle.service.enabled", false)) {
            conf.setIfMissing("spark.authenticate", "true");
            if (conf.getBoolean("spark.authenticate", false)
                    && !conf.getBoolean("spark.ssl.rpc.enabled", false)
                    && !conf.getBoolean("spark.authenticate.enableSaslEncryption", false)) {
                conf.setIfMissing("spark.network.crypto.enabled", "true");
            }
        }
    }

    /** Where Ashlar cannot turn encryption on, rows leave this machine in the clear only if a setting says so. */
    private static void requireEncryptionOrConsent(SparkConf conf) {
        boolean isDecided = conf.getBoolean("spark.ssl.rpc.enabled", false)
                || (conf.contains("spark.authenticate")
                        && (!conf.getBoolean("spark.authenticate", false)
                                || conf.contains("spark.network.crypto.enabled")
                                || conf.getBoolean("spark.authenticate.enableSaslEncryption", false)));
        if (!isDecided && !LOOPBACK_MASTER.matcher(conf.get("spark.master")).matches()) {
            throw new AshlarException(
                    AshlarException.Code.BAD_ARGUMENT,
                    "Spark would send rows unencrypted to the executors of %s. Set up the cluster for spark.authenticate and spark.network.crypto.enabled, and set both to true. On a network that you trust, set spark.authenticate to false."
                            .formatted(conf.get("spark.master")));
        }
    }

    private static void prepend(SparkConf conf, String key, String items) {
        conf.set(
                key,
                Joiner.on(',').skipNulls().join(Strings.emptyToNull(items), Strings.emptyToNull(conf.get(key, ""))));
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
