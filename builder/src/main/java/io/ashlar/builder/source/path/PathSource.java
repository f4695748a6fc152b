package io.ashlar.builder.source.path;

import io.ashlar.builder.source.ColumnConstraint;
import io.ashlar.builder.source.ColumnOverrides;
import io.ashlar.builder.source.SourceKind;
import io.ashlar.builder.source.SourceOptions;
import io.ashlar.builder.source.TaskCursors;
import io.ashlar.builder.source.file.DataFile;
import io.ashlar.builder.source.file.FileFormat;
import io.ashlar.builder.source.file.FileSplit;
import io.ashlar.schema.AshlarException;
import io.ashlar.schema.Json;
import io.ashlar.schema.star.Source;
import io.ashlar.schema.star.Table;
import io.ashlar.storage.metadata.SourceFile;
import io.ashlar.storage.store.EnvironmentVariables;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Cursor;
import java.util.Iterator;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.SerializableConfiguration;
import scala.Tuple2;

/** A file, a folder or a pattern, on this machine or at any Hadoop URL. */
public final class PathSource implements SourceKind {
    private static final String HADOOP_SETTING = "spark.hadoop.";

    @Override
    public String kind() {
        return "path";
    }

    @Override
    public List<Source> tables(Source place) {
        return FileListing.tables(EnvironmentVariables.ofProcess().resolve(place.location()), withoutSpark()).stream()
                .map(location -> new Source(kind(), location, place.options()))
                .toList();
    }

    @Override
    public List<String> unstorable(Source source) {
        FileSet files = FileSet.of(source);
        FileFormat format = files.open();
        return files.files().stream()
                .flatMap(file -> format.columns(file).stream())
                .filter(column -> column.content() instanceof FileFormat.Unsupported)
                .map(column -> column.name().strip())
                .distinct()
                .toList();
    }

    @Override
    public List<Table.Field> describe(Source source, ColumnOverrides choice) {
        FileSet files = FileSet.of(source);
        return FileSchema.describe(files.files(), files.open(), files.options(), choice);
    }

    @Override
    public SortedMap<String, String> parts(Source source) {
        SortedMap<String, String> fingerprints = new TreeMap<>();
        FileListing.list(EnvironmentVariables.ofProcess().resolve(source.location()), withoutSpark())
                .forEach(file -> fingerprints.put(file.toString(), fingerprint(file)));
        return fingerprints;
    }

    @Override
    public JavaPairRDD<String, Batch> read(
            SparkSession spark, Table table, Predicate<String> parts, List<ColumnConstraint> constraints) {
        JavaSparkContext context = JavaSparkContext.fromSparkContext(spark.sparkContext());
        Configuration hadoop = withPlainLocalFiles(new Configuration(context.hadoopConfiguration()));
        List<DataFile> files = files(table.source(), hadoop);
        SourceOptions options = new SourceOptions(table.source());
        FileFormats format = FileFormats.of(options, files);
        List<FileSplit> splits = FileSplit.of(
                files.stream().filter(file -> parts.test(file.toString())).toList(), format.open(options, hadoop));
        Broadcast<SerializableConfiguration> shared = context.broadcast(new SerializableConfiguration(hadoop));
        byte[] json = Json.write(table);
        return context.parallelize(splits, splits.size())
                .flatMapToPair(split -> iterate(
                        split,
                        format,
                        Json.read(json, Table.class),
                        shared.value().value()));
    }

    private static Iterator<Tuple2<String, Batch>> iterate(
            FileSplit split, FileFormats format, Table table, Configuration hadoop) {
        SourceOptions options = new SourceOptions(table.source());
        FileTableReader reader = new FileTableReader(format.open(options, hadoop), options, table.fields());
        return TaskCursors.inTask(Cursor.concat(
                split.runs(),
                run -> reader.open(run).map(batch -> new Tuple2<>(run.file().toString(), batch))));
    }

    public static String fingerprint(DataFile file) {
        return SourceFile.fingerprint(file.length() + "@" + file.modified(), file.version());
    }

    static List<DataFile> files(Source source, Configuration hadoop) {
        List<DataFile> all = FileListing.list(EnvironmentVariables.ofProcess().resolve(source.location()), hadoop);
        List<DataFile> files = all.stream().filter(file -> file.length() > 0).toList();
        if (files.isEmpty()) {
            throw new AshlarException(
                    AshlarException.Code.BAD_SOURCE,
                    (all.isEmpty() ? "No file was found at %s." : "%s is empty, without even the names of its columns.")
                                    .formatted(source.location())
                            + " Check the table's \"path\", which is relative to the model file.");
        }
        return files;
    }

    /** The settings that Spark would give Hadoop, for work that need not wait for Spark to start. */
    static Configuration withoutSpark() {
        Configuration hadoop = new Configuration();
        for (String name : System.getProperties().stringPropertyNames()) {
            if (name.startsWith(HADOOP_SETTING)) {
                hadoop.set(name.substring(HADOOP_SETTING.length()), System.getProperty(name));
            }
        }
        return withPlainLocalFiles(hadoop);
    }

    /** Hadoop's usual local file system fails on a colon in a name, and on a stale {@code .crc} beside a file. */
    private static Configuration withPlainLocalFiles(Configuration hadoop) {
        hadoop.set("fs.file.impl", RawLocalFileSystem.class.getName());
        hadoop.setBoolean("fs.file.impl.disable.cache", true);
        return hadoop;
    }
}
