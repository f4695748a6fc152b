package io.ashlar.builder.source.hive;

import com.google.common.base.Throwables;
import io.ashlar.builder.source.BadValueException;
import io.ashlar.builder.source.SourceOptions;
import io.ashlar.builder.source.parquet.WriterCalendar;
import io.ashlar.schema.AshlarException;
import io.ashlar.schema.star.Source;
import io.ashlar.storage.store.EnvironmentVariables;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalog;
import scala.jdk.javaapi.CollectionConverters;

/** A Hive metastore, through a Spark session of its own. Spark must have started. */
record HiveMetastore(String address, String hiveZone, SparkSession spark) {
    private static final String OPTION = "metastore";
    private static final String URIS = "hive.metastore.uris";
    private static final Pattern NAME = Pattern.compile("(?:(\\w+)\\.)?(\\w+)");

    /** A session's catalog cannot be closed, so each is kept for as long as the process. */
    private static final Map<String, SparkSession> SESSIONS = new ConcurrentHashMap<>();

    static HiveMetastore of(Source source) {
        SourceOptions options = new SourceOptions(source);
        options.requireAmong("a Hive source", List.of(OPTION, Source.JDBC, WriterCalendar.ZONE_OPTION), name -> false);
        Configuration site = SparkSession.active().sparkContext().hadoopConfiguration();
        String uris = options.text(OPTION)
                .map(EnvironmentVariables.ofProcess()::resolve)
                .orElse(site.getTrimmed(URIS, ""));
        if (!uris.startsWith("thrift://")) {
            throw new AshlarException(
                    AshlarException.Code.BAD_MODEL,
                    "The Hive source %s names no metastore. Give it \"metastore\": \"thrift://host:9083\", or set HIVE_CONF_DIR to the folder of hive-site.xml."
                            .formatted(source.location()));
        }
        return new HiveMetastore(
                options.text(OPTION).orElse(uris),
                WriterCalendar.declaredZone(options),
                SESSIONS.computeIfAbsent(
                        uris,
                        unused -> SparkSession.builder()
                                .config(URIS, uris)
                                // Files come and go between builds.
                                .config("spark.sql.hive.filesourcePartitionFileCacheSize", 0)
                                .config("mapreduce.input.fileinputformat.input.dir.recursive", true)
                                .config("spark.sql.hive.metastorePartitionPruningFallbackOnException", true)
                                .create()));
    }

    /** As {@code database.table}; of all databases for {@code *}. */
    List<String> tables(String database) {
        return call(() -> {
            List<String> databases = CollectionConverters.asJava(catalog().listDatabases());
            List<String> chosen = databases.stream()
                    .filter(name -> database.equals("*") || name.equalsIgnoreCase(database))
                    .toList();
            if (chosen.isEmpty()) {
                throw new AshlarException(
                        AshlarException.Code.BAD_SOURCE,
                        "Hive at %s has no database '%s'.".formatted(address, database));
            }
            return chosen.stream()
                    .flatMap(name -> CollectionConverters.asJava(catalog().listTables(name)).stream()
                            .map(table -> name + "." + table))
                    .sorted()
                    .toList();
        });
    }

    Optional<HiveTable> find(String name) {
        Matcher parts = NAME.matcher(name.toLowerCase(Locale.ROOT));
        if (!parts.matches()) {
            throw new AshlarException(
                    AshlarException.Code.BAD_MODEL,
                    "'%s' is not the name of a Hive table. Write database.table, in letters, digits and '_'."
                            .formatted(name));
        }
        String database = Objects.requireNonNullElse(parts.group(1), "default");
        String table = parts.group(2);
        return call(() -> catalog().tableExists(database, table)
                ? Optional.of(new HiveTable(this, catalog().getTable(database, table)))
                : Optional.empty());
    }

    /** It suggests no table, since a server's user may be allowed this name and no other. */
    HiveTable require(String name) {
        return find(name)
                .orElseThrow(() -> new AshlarException(
                        AshlarException.Code.BAD_SOURCE, "Hive at %s has no table '%s'.".formatted(address, name)));
    }

    ExternalCatalog catalog() {
        return spark.sharedState().externalCatalog();
    }

    <T> T call(Callable<T> work) {
        try {
            return work.call();
        } catch (AshlarException e) {
            throw e;
        } catch (Exception e) {
            String reason = BadValueException.shorten(
                    String.valueOf(Throwables.getRootCause(e).getMessage())
                            .lines()
                            .findFirst()
                            .orElse(""),
                    300);
            boolean unreachable = Throwables.getStackTraceAsString(e).contains("Could not connect to meta store");
            throw new AshlarException(
                    unreachable ? AshlarException.Code.UNREACHABLE : AshlarException.Code.BAD_SOURCE,
                    unreachable
                            ? "Cannot connect to the Hive metastore at %s. Check the address, that it is running, and any Kerberos login."
                                    .formatted(address)
                            : "Spark cannot read from Hive at %s: %s. %s"
                                    .formatted(address, reason.replaceFirst("\\.$", ""), HiveTable.USE_SERVER),
                    e);
        }
    }
}
