package io.ashlar.builder.source.path;

import com.google.common.collect.ImmutableList;
import io.ashlar.builder.source.SourceOptions;
import io.ashlar.builder.source.csv.CsvFormat;
import io.ashlar.builder.source.file.DataFile;
import io.ashlar.builder.source.file.FileFormat;
import io.ashlar.builder.source.json.JsonFormat;
import io.ashlar.builder.source.orc.OrcFormat;
import io.ashlar.builder.source.parquet.ParquetFormat;
import io.ashlar.schema.AshlarException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;

/** The file formats, and which one a source is in. */
public enum FileFormats {
    CSV("csv|tsv|tab|txt|psv", CsvFormat.OPTIONS, CsvFormat::new),
    PARQUET("parquet|parq|pq", ParquetFormat.OPTIONS, ParquetFormat::new),
    ORC("orc", List.of(), OrcFormat::new),
    JSON("json|jsonl|ndjson", JsonFormat.OPTIONS, JsonFormat::new);

    private static final Pattern WORKBOOK = Pattern.compile("\\.(xls[xmb]?|ods)$", Pattern.CASE_INSENSITIVE);

    @SuppressWarnings("ImmutableEnumChecker")
    private final BiFunction<SourceOptions, Configuration, FileFormat> factory;

    private final ImmutableList<String> options;
    private final Pattern fileName;

    FileFormats(String extensions, List<String> options, BiFunction<SourceOptions, Configuration, FileFormat> factory) {
        this.fileName = Pattern.compile("\\.(" + extensions + ")(\\.(gz|bz2))?$", Pattern.CASE_INSENSITIVE);
        this.options = ImmutableList.copyOf(options);
        this.factory = factory;
    }

    /** The one that the source declares, or else the one that all its files' names give. */
    static FileFormats of(SourceOptions options, List<DataFile> files) {
        Optional<String> declared = options.oneOf(SourceOptions.FORMAT, labels());
        if (declared.isPresent()) {
            return valueOf(declared.get().toUpperCase(Locale.ROOT));
        }
        FileFormats first = byName(files.get(0));
        for (DataFile file : files) {
            if (byName(file) != first) {
                throw new AshlarException(
                        AshlarException.Code.BAD_SOURCE,
                        "%s and %s are in different formats. Narrow the source's \"path\" with a pattern such as *.%s."
                                .formatted(files.get(0), file, first.label()));
            }
        }
        return first;
    }

    /** Whether a file's name tells its format. */
    static boolean isNamed(DataFile file) {
        return Stream.of(values())
                .anyMatch(
                        format -> format.fileName.matcher(file.uri().getPath()).find());
    }

    /** Whether {@link #of} finds a format. */
    public static boolean isOne(SourceOptions options, List<DataFile> files) {
        return options.text(SourceOptions.FORMAT).isPresent()
                || files.stream().allMatch(file -> isNamed(file) && byName(file) == byName(files.get(0)));
    }

    /** Whether an option is one of other formats only. */
    public boolean leavesToOthers(String option) {
        return !options.contains(option) && Stream.of(values()).anyMatch(other -> other.options.contains(option));
    }

    FileFormat open(SourceOptions given, Configuration hadoop) {
        given.requireKnown(label(), options);
        return factory.apply(given, hadoop);
    }

    private String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    private static List<String> labels() {
        return Stream.of(values()).map(FileFormats::label).toList();
    }

    private static FileFormats byName(DataFile file) {
        if (WORKBOOK.matcher(file.uri().getPath()).find()) {
            throw new AshlarException(
                    AshlarException.Code.BAD_SOURCE,
                    file
                            + " is a workbook, which cannot be read. Save each sheet as CSV in UTF-8, and give those files.");
        }
        return Stream.of(values())
                .filter(format -> format.fileName.matcher(file.uri().getPath()).find())
                .findFirst()
                .orElseThrow(() -> new AshlarException(
                        AshlarException.Code.BAD_SOURCE,
                        "The name of %s does not tell its format. Set the source's \"format\" to one of: %s; or leave the file out of its \"path\"."
                                .formatted(file, String.join(", ", labels()))));
    }
}
