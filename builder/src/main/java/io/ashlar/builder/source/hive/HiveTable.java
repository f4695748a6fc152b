package io.ashlar.builder.source.hive;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import io.ashlar.builder.source.SourceKind;
import io.ashlar.builder.source.convert.DeclaredTypeColumns;
import io.ashlar.builder.source.file.DataFile;
import io.ashlar.builder.source.parquet.HiveParquetFormat;
import io.ashlar.builder.source.parquet.ParquetFormat;
import io.ashlar.builder.source.parquet.WriterCalendar;
import io.ashlar.builder.source.path.FileListing;
import io.ashlar.builder.source.path.LakeTableFormat;
import io.ashlar.schema.AshlarException;
import io.ashlar.storage.metadata.SourceFile;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.CatalystTypeConverters;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.catalog.CatalogStorageFormat;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.CatalogTableType;
import org.apache.spark.sql.catalyst.catalog.HiveTableRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.datasources.DataSource;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.jdk.javaapi.CollectionConverters;
import scala.jdk.javaapi.OptionConverters;

/** A table or view in a metastore. */
record HiveTable(HiveMetastore metastore, CatalogTable table) {
    static final String USE_SERVER =
            "To read it through HiveServer2 instead, give the source \"jdbc\": \"jdbc:hive2://host:10000\".";

    /** {@code values} are the partition columns', as Spark holds them. A table with no partitions has one such. */
    record Partition(String name, InternalRow values, CatalogStorageFormat storage) {
        /** As Spark's expressions take it. */
        @Nullable
        Object value(int index, StructField column) {
            return CatalystTypeConverters.convertToScala(values.get(index, column.dataType()), column.dataType());
        }
    }

    String name() {
        return table.database() + "." + table.identifier().table();
    }

    boolean isView() {
        return table.tableType().equals(CatalogTableType.VIEW());
    }

    boolean isPartitioned() {
        return !isView() && table.partitionColumnNames().nonEmpty();
    }

    DeclaredTypeColumns columns() {
        return new DeclaredTypeColumns(
                name(),
                Stream.of(rows(false).schema().fields())
                        .map(field -> new DeclaredTypeColumns.Column(
                                field.name(), field.dataType().simpleString(), SparkRowReader.type(field.dataType())))
                        .toList());
    }

    List<Partition> partitions() {
        List<Partition> partitions = listPartitions();
        // Partitions share their parents, and each one's own folder is looked at when its files are listed.
        List<Path> above = partitions.stream()
                .map(HiveTable::folder)
                .flatMap(folder -> Stream.ofNullable(isPartitioned() ? folder.getParent() : folder))
                .distinct()
                .toList();
        return metastore.call(() -> {
            LakeTableFormat.refuseAround(above, hadoop());
            return partitions;
        });
    }

    private List<Partition> listPartitions() {
        if (!isPartitioned()) {
            return List.of(new Partition(SourceKind.WHOLE, InternalRow.empty(), table.storage()));
        }
        StructType schema = table.partitionSchema();
        return metastore.call(() -> CollectionConverters.asJava(metastore
                        .catalog()
                        .listPartitions(table.database(), table.identifier().table(), Option.empty()))
                .stream()
                .map(partition -> {
                    InternalRow values = partition.toRow(schema, "UTC");
                    return new Partition(SparkRowReader.partitionName(schema, values, 0), values, partition.storage());
                })
                .toList());
    }

    /** From the files and not from Hive's statistics, which miss what was put there behind its back. */
    SortedMap<String, String> fingerprints() {
        if (isView()) {
            return new TreeMap<>(Map.of(SourceKind.WHOLE, checksum()));
        }
        return partitions().parallelStream()
                .map(partition -> Map.entry(partition.name(), fingerprint(partition)))
                .toList()
                .stream()
                .sorted(Map.Entry.comparingByValue())
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue, String::concat, TreeMap::new));
    }

    /** The rows, of which only these partitions' will be read. */
    Dataset<Row> rows(List<Partition> partitions) {
        Dataset<Row> rows = withSubfolders(partitions);
        for (LogicalPlan leaf : leaves(rows)) {
            if (leaf instanceof HiveTableRelation hive) {
                HiveTable base = new HiveTable(metastore, hive.tableMeta());
                base.requireUtcParquet(isView() ? base.partitions() : partitions);
            }
        }
        return metastore.call(() -> HiveParquetFormat.beneath(rows, metastore.hiveZone()));
    }

    /** Where Spark falls back on the readers of Hive 2, no file's zone can be applied. */
    private void requireUtcParquet(List<Partition> partitions) {
        if (Stream.of(table.dataSchema().fields())
                .noneMatch(field -> HiveParquetFormat.isTimestamp(field.dataType()))) {
            return;
        }
        partitions.stream()
                .filter(partition -> isParquet(partition.storage()))
                .flatMap(partition -> files(partition).stream())
                .filter(file -> file.length() > 0
                        && new WriterCalendar(
                                        file,
                                        ParquetFormat.footer(file, hadoop()).getFileMetaData(),
                                        metastore.hiveZone())
                                .isOffUtc())
                .findFirst()
                .ifPresent(file -> {
                    throw new AshlarException(
                            AshlarException.Code.BAD_SOURCE,
                            "Hive wrote %s in a zone other than UTC, which Spark does not heed in this table or view. %s"
                                    .formatted(file, USE_SERVER));
                });
    }

    private static boolean isParquet(CatalogStorageFormat storage) {
        return storage.serde().exists(serde -> serde.toLowerCase(Locale.ROOT).contains("parquet"));
    }

    /** Spark's own readers of Parquet and ORC pass over subfolders, such as those that Tez writes for a UNION. */
    private Dataset<Row> withSubfolders(List<Partition> partitions) {
        Dataset<Row> rows = rows(false);
        List<CatalogTable> converted = leaves(rows).stream()
                .flatMap(leaf -> leaf instanceof LogicalRelation files
                        ? OptionConverters.toJava(files.catalogTable()).stream()
                        : Stream.empty())
                .toList();
        if (isView()) {
            // Beneath a view there is no place to add them, so Hive's slower readers take over.
            boolean nested = converted.stream()
                    .map(base -> new HiveTable(metastore, base))
                    .anyMatch(base -> base.partitions().parallelStream()
                            .anyMatch(partition -> !base.nested(partition).isEmpty()));
            return nested ? rows(true) : rows;
        }
        if (converted.isEmpty() || !table.provider().contains("hive")) {
            return rows;
        }
        return metastore.call(() -> partitions.stream()
                .flatMap(partition -> nestedRows(partition, rows).stream())
                .reduce(rows, Dataset::unionByName));
    }

    private Optional<Dataset<Row>> nestedRows(Partition partition, Dataset<Row> whole) {
        List<DataFile> files = nested(partition);
        if (files.isEmpty()) {
            return Optional.empty();
        }
        StructField[] partitionedBy = table.partitionSchema().fields();
        Dataset<Row> rows = whole.sparkSession()
                .read()
                .schema(whole.drop(table.partitionSchema().fieldNames()).schema())
                .format(isParquet(table.storage()) ? "parquet" : "orc")
                .option(DataSource.GLOB_PATHS_KEY(), false)
                .load(files.stream().map(file -> file.path().toString()).toArray(String[]::new));
        for (int index = 0; index < partitionedBy.length; index++) {
            String name = partitionedBy[index].name();
            rows = rows.withColumn(
                    name,
                    functions
                            .lit(partition.value(index, partitionedBy[index]))
                            .cast(whole.schema().apply(name).dataType()));
        }
        return Optional.of(rows);
    }

    private static List<LogicalPlan> leaves(Dataset<Row> rows) {
        LogicalPlan plan = rows.queryExecution().analyzed();
        return Stream.concat(Stream.of(plan), CollectionConverters.asJava(plan.subqueriesAll()).stream())
                .flatMap(query -> CollectionConverters.asJava(query.collectLeaves()).stream())
                .toList();
    }

    private Dataset<Row> rows(boolean hiveReaders) {
        SparkSession session = metastore.spark().newSession();
        session.conf().set("spark.sql.hive.convertMetastoreParquet", !hiveReaders);
        session.conf().set("spark.sql.hive.convertMetastoreOrc", !hiveReaders);
        // Without this, a value that Hive's views would make NULL fails the build.
        session.conf().set("spark.sql.ansi.enabled", false);
        // Spark has no reader for some of these, and would fail without saying why.
        requireReadable(table);
        return metastore.call(() -> {
            session.catalog().refreshTable(table.identifier().quotedString());
            Dataset<Row> rows = session.table(table.identifier().quotedString());
            for (LogicalPlan leaf : leaves(rows)) {
                if (leaf instanceof HiveTableRelation hive) {
                    requireReadable(hive.tableMeta());
                } else if (leaf instanceof LogicalRelation files) {
                    OptionConverters.toJava(files.catalogTable()).ifPresent(HiveTable::requireReadable);
                }
            }
            return rows;
        });
    }

    /** Spark would read these without complaint, and get other rows than Hive does. */
    private static void requireReadable(CatalogTable table) {
        Map<String, String> properties =
                new HashMap<>(CollectionConverters.asJava(table.storage().properties()));
        properties.putAll(CollectionConverters.asJava(table.properties()));
        for (LakeTableFormat format : LakeTableFormat.values()) {
            if (format.isNamedBy(OptionConverters.toJava(table.provider()).orElse(""), properties)) {
                throw format.refusal("The Hive table " + table.database() + "."
                        + table.identifier().table());
            }
        }
        for (String property :
                List.of("skip.header.line.count", "skip.footer.line.count", "storage_handler", "table_type")) {
            String value = properties.getOrDefault(property, "0");
            if (!value.equals("0") && !value.equalsIgnoreCase("false")) {
                throw new AshlarException(
                        AshlarException.Code.BAD_SOURCE,
                        "The Hive table %s.%s has %s=%s, which Spark does not heed. %s"
                                .formatted(table.database(), table.identifier().table(), property, value, USE_SERVER));
            }
        }
    }

    private String fingerprint(Partition partition) {
        Hasher fingerprint = Hashing.murmur3_128().newHasher();
        fingerprint.putUnencodedChars(partition.storage().serde() + " "
                + new TreeMap<>(CollectionConverters.asJava(partition.storage().properties())));
        // A column that is added, or renamed, leaves the rows of a partition as they were built.
        fingerprint.putUnencodedChars(isPartitioned() ? "" : table.schema().catalogString());
        Hasher versions = Hashing.murmur3_128().newHasher();
        for (DataFile file : files(partition)) {
            fingerprint
                    .putUnencodedChars(file.toString())
                    .putLong(file.length())
                    .putLong(file.modified());
            versions.putUnencodedChars(file.version());
        }
        return SourceFile.fingerprint(
                fingerprint.hash().toString(), versions.hash().toString());
    }

    private List<DataFile> nested(Partition partition) {
        return files(partition).stream()
                .filter(file -> file.path().depth() > folder(partition).depth() + 1)
                .toList();
    }

    private List<DataFile> files(Partition partition) {
        return FileListing.beneath(folder(partition), hadoop());
    }

    private Configuration hadoop() {
        return metastore.spark().sparkContext().hadoopConfiguration();
    }

    private static Path folder(Partition partition) {
        return new Path(partition.storage().locationUri().get());
    }

    /** A view may depend on anything, the date included, so its rows must tell whether it has changed. */
    private String checksum() {
        Dataset<Row> rows = rows(List.of());
        return metastore.call(() -> rows.schema().catalogString()
                + rows.select(functions
                                .xxhash64(functions.to_json(functions.struct("*")))
                                .cast(DataTypes.createDecimalType(38, 0))
                                .as("hash"))
                        .agg(functions.count("*"), functions.sum("hash"))
                        .head());
    }
}
