package io.ashlar.builder.source.parquet;

import com.google.common.base.Preconditions;
import io.ashlar.builder.source.SourceOptions;
import io.ashlar.builder.source.file.DataFile;
import io.ashlar.schema.AshlarException;
import io.ashlar.schema.expr.Values;
import java.time.Instant;
import java.time.ZoneId;
import java.time.zone.ZoneRules;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TimeZone;
import java.util.function.LongUnaryOperator;
import org.apache.parquet.hadoop.metadata.FileMetaData;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;
import org.apache.spark.sql.catalyst.util.RebaseDateTime;

/**
 * The zone and calendar in which Hive or Spark wrote a Parquet file, as its footer tells. Both have used the Julian
 * calendar before October 1582, and Hive stores the time on its own clock as an instant.
 */
public final class WriterCalendar {
    /** The option that gives the zone of a Hive which recorded none. */
    public static final String ZONE_OPTION = "hiveTimeZone";

    private static final String HIVE_ZONE = "writer.time.zone";
    private static final String SPARK_VERSION = "org.apache.spark.version";
    private static final int MICROS_PER_MILLI = 1000;

    private final DataFile file;
    private final String declaredZone;
    private final boolean hasInt96;
    private final Map<String, String> keys;
    private final boolean byHive;
    private final boolean byOldSpark;

    public WriterCalendar(DataFile file, FileMetaData footer, String declaredZone) {
        this.file = file;
        this.declaredZone = declaredZone;
        this.hasInt96 = footer.getSchema().getFields().stream().anyMatch(WriterCalendar::isInt96);
        this.keys = footer.getKeyValueMetaData();
        this.byHive = footer.getSchema().getName().equals("hive_schema");
        // Spark gives its version since 2.4.6. Arrow keeps the keys of a file that it has rewritten.
        this.byOldSpark = !namesSparkVersion()
                && keys.containsKey("org.apache.spark.sql.parquet.row.metadata")
                && Objects.requireNonNullElse(footer.getCreatedBy(), "").startsWith("parquet-mr");
    }

    /** The value of {@link #ZONE_OPTION}, or empty text. */
    public static String declaredZone(SourceOptions options) {
        return options.read(ZONE_OPTION, "a time zone, such as Asia/Shanghai or UTC", zone -> {
                    Preconditions.checkArgument(ZoneId.getAvailableZoneIds().contains(zone));
                    return zone;
                })
                .orElse("");
    }

    /** Then Spark's own reader corrects the values. */
    boolean namesSparkVersion() {
        return keys.containsKey(SPARK_VERSION);
    }

    /** Whether its timestamps are stored at another time than they show. */
    public boolean isOffUtc() {
        return (keys.containsKey(HIVE_ZONE) || (byHive && hasInt96))
                && !hiveZone().normalized().getId().equals("Z");
    }

    /** From a column's stored days or milliseconds to those that its writer showed. Empty if they are the same. */
    Optional<LongUnaryOperator> correction(Type column) {
        LogicalTypeAnnotation meaning = column.getLogicalTypeAnnotation();
        boolean julianSpark = sparkIsJulian("3.0.0", "org.apache.spark.legacyDateTime");
        if (meaning instanceof LogicalTypeAnnotation.DateLogicalTypeAnnotation) {
            // Hive 3.1 names its zone and not its calendar, which is the proleptic one.
            boolean julianHive = keys.getOrDefault(
                            "writer.date.proleptic", String.valueOf(!byHive || keys.containsKey(HIVE_ZONE)))
                    .equals("false");
            return julianSpark || julianHive ? Optional.of(WriterCalendar::fromJulianDay) : Optional.empty();
        }
        if (meaning instanceof LogicalTypeAnnotation.TimestampLogicalTypeAnnotation timestamp) {
            return julianSpark && timestamp.isAdjustedToUTC() ? Optional.of(julianInstants()) : Optional.empty();
        }
        if (!isInt96(column)) {
            return Optional.empty();
        }
        if (byHive || keys.containsKey(HIVE_ZONE)) {
            return Optional.of(onHiveClock());
        }
        return sparkIsJulian("3.1.0", "org.apache.spark.legacyINT96")
                ? Optional.of(julianInstants())
                : Optional.empty();
    }

    private static boolean isInt96(Type column) {
        return column.isPrimitive() && column.asPrimitiveType().getPrimitiveTypeName() == PrimitiveTypeName.INT96;
    }

    private boolean sparkIsJulian(String until, String legacyKey) {
        return byOldSpark
                || keys.containsKey(legacyKey)
                || keys.getOrDefault(SPARK_VERSION, until).compareTo(until) < 0;
    }

    /** Java's old zones also differ from today's before 1900. */
    private LongUnaryOperator julianInstants() {
        String zone = keys.getOrDefault("org.apache.spark.timeZone", "UTC");
        long alikeFrom = RebaseDateTime.lastSwitchJulianTs() / MICROS_PER_MILLI;
        return millis -> millis >= alikeFrom
                ? millis
                : Math.floorDiv(
                        RebaseDateTime.rebaseJulianToGregorianMicros(zone, millis * MICROS_PER_MILLI),
                        MICROS_PER_MILLI);
    }

    /** Trino names its zone as Hive does, and has never used the Julian calendar. */
    private LongUnaryOperator onHiveClock() {
        if (!keys.containsKey(HIVE_ZONE) || Boolean.parseBoolean(keys.get("writer.zone.conversion.legacy"))) {
            TimeZone zone = TimeZone.getTimeZone(hiveZone());
            return millis -> fromJulianTime(millis + zone.getOffset(millis));
        }
        ZoneRules zone = hiveZone().getRules();
        return stored -> {
            long millis = byHive ? fromJulianTime(stored) : stored;
            return millis + zone.getOffset(Instant.ofEpochMilli(millis)).getTotalSeconds() * 1000L;
        };
    }

    private ZoneId hiveZone() {
        String zone = keys.getOrDefault(HIVE_ZONE, declaredZone);
        if (zone.isEmpty()) {
            throw new AshlarException(
                    AshlarException.Code.BAD_SOURCE,
                    "A Hive older than 3.1.2 wrote %s, and did not record the time zone of its timestamps. Give the source that Hive's zone, as in \"%s\": \"Asia/Shanghai\", or \"UTC\" to read them as they are stored."
                            .formatted(file, ZONE_OPTION));
        }
        return ZoneId.of(zone, ZoneId.SHORT_IDS);
    }

    private static long fromJulianDay(long day) {
        return RebaseDateTime.rebaseJulianToGregorianDays((int) day);
    }

    private static long fromJulianTime(long millis) {
        return fromJulianDay(Math.floorDiv(millis, Values.MILLIS_PER_DAY)) * Values.MILLIS_PER_DAY
                + Math.floorMod(millis, Values.MILLIS_PER_DAY);
    }
}
