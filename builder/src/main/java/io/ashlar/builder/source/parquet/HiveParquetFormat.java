package io.ashlar.builder.source.parquet;

import io.ashlar.builder.source.file.DataFile;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongUnaryOperator;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.hadoop.metadata.FileMetaData;
import org.apache.parquet.schema.Type;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.util.SerializableConfiguration;
import scala.Function1;
import scala.PartialFunction;
import scala.collection.Iterator;
import scala.collection.immutable.Map;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;

/**
 * Spark's reader of Parquet, which takes no notice of what Hive writes in a footer, with each file's {@link WriterCalendar}
 * applied. It sits at the leaves of a plan, so that a view's expressions and filters see the right values too.
 */
public final class HiveParquetFormat extends ParquetFileFormat {
    private static final long serialVersionUID = 1;
    private static final int MICROS_PER_MILLI = 1000;

    /** The same rows, with this format wherever they come from Parquet files. */
    public static Dataset<Row> beneath(Dataset<Row> rows, String hiveZone) {
        return org.apache.spark.sql.classic.Dataset.ofRows(
                (org.apache.spark.sql.classic.SparkSession) rows.sparkSession(),
                rows.queryExecution()
                        .analyzed()
                        .transformUpWithSubqueries(PartialFunction.fromFunction(node -> replaceIn(node, hiveZone))));
    }

    public static boolean isTimestamp(DataType type) {
        return type instanceof TimestampType || type instanceof TimestampNTZType;
    }

    private static LogicalPlan replaceIn(LogicalPlan node, String hiveZone) {
        if (!(node instanceof LogicalRelation table
                && table.relation() instanceof HadoopFsRelation files
                && files.fileFormat() instanceof ParquetFileFormat
                && Stream.of(files.dataSchema().fields()).anyMatch(HiveParquetFormat::isDated))) {
            return node;
        }
        return table.copy(
                files.copy(
                        files.location(),
                        files.partitionSchema(),
                        files.dataSchema(),
                        files.bucketSpec(),
                        new HiveParquetFormat(),
                        withZone(files.options(), hiveZone),
                        files.sparkSession()),
                table.output(),
                table.catalogTable(),
                table.isStreaming(),
                table.stream());
    }

    /** It is set even if empty: Spark keeps a node that equals its replacement, and its format equals any subclass. */
    @SuppressWarnings("unchecked") // Scala's signature is raw in Java.
    private static Map<String, String> withZone(Map<String, String> options, String hiveZone) {
        return (Map<String, String>) options.updated(WriterCalendar.ZONE_OPTION, hiveZone);
    }

    @Override
    public boolean supportBatch(SparkSession spark, StructType schema) {
        return Stream.of(schema.fields()).noneMatch(HiveParquetFormat::isDated) && super.supportBatch(spark, schema);
    }

    @Override
    public Function1<PartitionedFile, Iterator<InternalRow>> buildReaderWithPartitionValues(
            SparkSession spark,
            StructType data,
            StructType partitions,
            StructType required,
            Seq<Filter> filters,
            Map<String, String> options,
            Configuration hadoop) {
        List<String> dated = Stream.of(required.fields())
                .filter(HiveParquetFormat::isDated)
                .map(StructField::name)
                .toList();
        // The files' statistics are of the stored values. Spark applies every filter to the rows again.
        List<Filter> safe = CollectionConverters.asJava(filters).stream()
                .filter(filter -> Stream.of(filter.v2references()).noneMatch(path -> dated.contains(path[0])))
                .toList();
        Function1<PartitionedFile, Iterator<InternalRow>> stored = super.buildReaderWithPartitionValues(
                spark,
                data,
                partitions,
                required,
                CollectionConverters.asScala(safe).toSeq(),
                options,
                hadoop);
        return dated.isEmpty()
                ? stored
                : new Reader(
                        stored,
                        required,
                        options.apply(WriterCalendar.ZONE_OPTION),
                        JavaSparkContext.fromSparkContext(spark.sparkContext())
                                .broadcast(new SerializableConfiguration(hadoop)));
    }

    private static boolean isDated(StructField column) {
        return column.dataType() instanceof DateType || isTimestamp(column.dataType());
    }

    private record Reader(
            Function1<PartitionedFile, Iterator<InternalRow>> stored,
            StructType required,
            String hiveZone,
            Broadcast<SerializableConfiguration> hadoop)
            implements Function1<PartitionedFile, Iterator<InternalRow>>, Serializable {
        @Override
        public Iterator<InternalRow> apply(PartitionedFile file) {
            DataFile data =
                    new DataFile(file.toPath().toUri(), file.fileSize(), file.modificationTime(), "", List.of());
            FileMetaData footer =
                    ParquetFormat.footer(data, hadoop.value().value()).getFileMetaData();
            WriterCalendar calendar = new WriterCalendar(data, footer, hiveZone);
            Iterator<InternalRow> rows = stored.apply(file);
            if (calendar.namesSparkVersion()) {
                return rows;
            }
            List<Correction> corrections = new ArrayList<>();
            for (int index = 0; index < required.size(); index++) {
                int position = index;
                StructField field = required.fields()[index];
                for (Type column : footer.getSchema().getFields()) {
                    if (isDated(field) && column.getName().equalsIgnoreCase(field.name())) {
                        boolean isDate = field.dataType() instanceof DateType;
                        calendar.correction(column)
                                .ifPresent(change -> corrections.add(new Correction(position, isDate, change)));
                    }
                }
            }
            return corrections.isEmpty() ? rows : rows.map(row -> corrected(row, corrections));
        }

        /** Spark's row is a view of a batch, which may be dictionary-coded, so a change is made to a copy. */
        private static InternalRow corrected(InternalRow stored, List<Correction> corrections) {
            InternalRow row = stored;
            boolean copied = false;
            for (Correction correction : corrections) {
                int index = correction.index();
                if (row.isNullAt(index)) {
                    continue;
                }
                long value = correction.isDate() ? row.getInt(index) : row.getLong(index);
                long shown = correction.apply(value);
                if (shown != value) {
                    row = copied ? row : row.copy();
                    copied = true;
                    if (correction.isDate()) {
                        row.setInt(index, (int) shown);
                    } else {
                        row.setLong(index, shown);
                    }
                }
            }
            return row;
        }
    }

    private record Correction(int index, boolean isDate, LongUnaryOperator change) {
        /** In days or microseconds, as Spark holds them. */
        long apply(long value) {
            return isDate
                    ? change.applyAsLong(value)
                    : change.applyAsLong(Math.floorDiv(value, MICROS_PER_MILLI)) * MICROS_PER_MILLI
                            + Math.floorMod(value, MICROS_PER_MILLI);
        }
    }
}
