package io.ashlar.hbase;

import com.google.common.base.Throwables;
import com.google.common.collect.ImmutableListMultimap;
import io.ashlar.schema.AshlarException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.SecurityUtil;
import org.apache.hadoop.security.UserGroupInformation;
import org.jspecify.annotations.Nullable;

/** What a cluster's {@code *-site.xml} files say, and the Kerberos login that they may call for. */
public final class HadoopSite {
    /** System properties with this prefix win over the files. Spark hands them on to its executors. */
    public static final String PREFIX = "spark.hadoop.";

    public static final String KEYTAB = "hbase.client.keytab.file";
    public static final String PRINCIPAL = "hbase.client.keytab.principal";

    private static final ImmutableListMultimap<String, String> FILES = ImmutableListMultimap.<String, String>builder()
            .putAll("HADOOP_CONF_DIR", "core", "hdfs", "yarn", "mapred")
            .putAll("HIVE_CONF_DIR", "core", "hdfs", "hive")
            .putAll("HBASE_CONF_DIR", "core", "hdfs", "hbase")
            .build();

    private HadoopSite() {}

    /** Each setting as it is written, with any references to others in it. */
    public static Map<String, String> settings() {
        Map<String, String> settings = new HashMap<>();
        FILES.forEach((variable, name) ->
                variable(variable).ifPresent(folder -> read(variable, Path.of(folder), name, settings)));
        for (String name : System.getProperties().stringPropertyNames()) {
            if (name.startsWith(PREFIX)) {
                settings.put(name.substring(PREFIX.length()), System.getProperty(name));
            }
        }
        variable("ASHLAR_KERBEROS_KEYTAB").ifPresent(file -> settings.put(KEYTAB, file));
        variable("ASHLAR_KERBEROS_PRINCIPAL").ifPresent(name -> settings.put(PRINCIPAL, name));
        return settings;
    }

    /**
     * Where the settings call for Kerberos, logs this process in from their keytab, and keeps its ticket fresh. With no
     * keytab it goes by a ticket from {@code kinit}, or by the delegation tokens that Spark gives an executor.
     */
    public static synchronized void logIn(Configuration settings) {
        String keytab = settings.getTrimmed(KEYTAB, "");
        String principal = settings.getTrimmed(PRINCIPAL, "");
        if (!settings.getTrimmed("hadoop.security.authentication", "").equalsIgnoreCase("kerberos")) {
            if (!keytab.isEmpty()) {
                throw refusal(
                        "A keytab is given, but hadoop.security.authentication is not kerberos. Set HADOOP_CONF_DIR to the folder of the cluster's core-site.xml.",
                        null);
            }
            return;
        }
        try {
            if (UserGroupInformation.isInitialized()
                    && UserGroupInformation.isSecurityEnabled()
                    && (keytab.isEmpty() ? hasCredentials() : UserGroupInformation.isLoginKeytabBased())) {
                return;
            }
            Configuration renewing = new Configuration(settings);
            renewing.setBoolean("hadoop.kerberos.keytab.login.autorenewal.enabled", true);
            UserGroupInformation.setConfiguration(renewing);
            if (keytab.isEmpty() ? !hasCredentials() : principal.isEmpty() || !Files.isReadable(Path.of(keytab))) {
                throw refusal(
                        "The cluster needs a Kerberos login. Set ASHLAR_KERBEROS_PRINCIPAL, and ASHLAR_KERBEROS_KEYTAB to a file that can be read, or run kinit.",
                        null);
            }
            if (!keytab.isEmpty()) {
                UserGroupInformation.loginUserFromKeytab(SecurityUtil.getServerPrincipal(principal, ""), keytab);
            }
        } catch (IOException | IllegalArgumentException e) {
            throw refusal(
                    "The Kerberos login as '%s' failed: %s. Check the principal, the keytab and krb5.conf."
                            .formatted(
                                    principal,
                                    String.valueOf(Throwables.getRootCause(e).getMessage())
                                            .strip()),
                    e);
        }
    }

    private static boolean hasCredentials() throws IOException {
        UserGroupInformation user = UserGroupInformation.getCurrentUser();
        return user.hasKerberosCredentials() || !user.getTokens().isEmpty();
    }

    private static void read(String variable, Path folder, String name, Map<String, String> settings) {
        if (!Files.isDirectory(folder)) {
            throw refusal(
                    "%s is %s, which is not a folder. Set it to that of the cluster's *-site.xml files."
                            .formatted(variable, folder),
                    null);
        }
        Path file = folder.resolve(name + "-site.xml");
        if (Files.exists(file)) {
            Configuration site = new Configuration(false);
            site.addResource(new org.apache.hadoop.fs.Path(file.toAbsolutePath().toUri()));
            try {
                site.forEach(setting -> settings.put(setting.getKey(), setting.getValue()));
            } catch (RuntimeException e) {
                throw refusal(
                        "%s cannot be read: %s"
                                .formatted(
                                        file,
                                        String.valueOf(Throwables.getRootCause(e)
                                                        .getMessage())
                                                .replace('\n', ' ')),
                        e);
            }
        }
    }

    private static Optional<String> variable(String name) {
        return Optional.ofNullable(System.getenv(name)).filter(value -> !value.isEmpty());
    }

    private static AshlarException refusal(String message, @Nullable Exception cause) {
        return new AshlarException(AshlarException.Code.BAD_ARGUMENT, message, cause);
    }
}
