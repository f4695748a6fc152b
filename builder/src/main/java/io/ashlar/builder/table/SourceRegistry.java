package io.ashlar.builder.table;

import com.google.common.collect.Maps;
import com.google.common.hash.Hashing;
import io.ashlar.builder.source.ColumnConstraint;
import io.ashlar.builder.source.ColumnOverrides;
import io.ashlar.builder.source.SourceKinds;
import io.ashlar.builder.source.stream.StreamWindowSource;
import io.ashlar.schema.Json;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.schema.star.Source;
import io.ashlar.schema.star.Star;
import io.ashlar.schema.star.Table;
import io.ashlar.storage.metadata.PartitionRange;
import io.ashlar.storage.metadata.SourceFile;
import io.ashlar.storage.vector.Batch;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.SparkSession;

/** Reads a table from a source of any kind. */
public final class SourceRegistry {

    private SourceRegistry() {}

    /** Batches of a few thousand rows, none empty, with the columns in the order of the table's fields. */
    public static JavaRDD<Batch> read(SparkSession spark, Table table) {
        return read(spark, table, part -> true, List.of());
    }

    /** At least the facts that some parts have in some ranges. */
    public static JavaRDD<Batch> read(
            SparkSession spark, Star star, List<PartitionRange> ranges, Predicate<String> parts) {
        return star.fact().source().kind().equals(Source.STREAM)
                ? StreamWindowSource.read(spark, star)
                : read(spark, star.fact(), parts, ColumnConstraint.of(star, ranges));
    }

    /** At least the rows of some parts that are within some limits. */
    public static JavaRDD<Batch> read(
            SparkSession spark, Table table, Predicate<String> parts, List<ColumnConstraint> limits) {
        return ChangedColumnReader.read(spark, table, parts, limits).values();
    }

    /** Whether Spark must be running before anything is asked of a source. */
    public static boolean needsSpark(Source source) {
        return SourceKinds.of(source).needsSpark();
    }

    /** A source's columns in its own order, without the excluded ones. Types that are not pinned come from it. */
    public static List<Table.Field> describe(Source source, Map<String, SqlType> pinned, List<String> excluded) {
        return SourceKinds.of(source).describe(source, new ColumnOverrides(pinned, excluded));
    }

    /** The tables at a place, in order of name. */
    public static List<Source> tables(Source place) {
        return SourceKinds.of(place).tables(place);
    }

    /** Text that changes when the source does, with a {@link SourceFile#stamp} as a file's has. Empty when nothing is there. */
    public static Optional<String> fingerprint(Source source) {
        Map<String, String> parts = SourceKinds.of(source).parts(source);
        if (parts.isEmpty()) {
            return Optional.empty();
        }
        String stamp = hash(new TreeMap<>(Maps.transformValues(parts, SourceFile::stamp)));
        String version = hash(parts);
        return Optional.of(SourceFile.fingerprint(stamp, version.equals(stamp) ? "" : version));
    }

    private static String hash(Map<String, String> parts) {
        return Hashing.murmur3_128().hashBytes(Json.write(parts)).toString();
    }
}
