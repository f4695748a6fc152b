package io.ashlar.builder.source.parquet;

import io.ashlar.builder.source.SourceOptions;
import io.ashlar.builder.source.file.DataFile;
import io.ashlar.builder.source.file.FileFormat;
import io.ashlar.storage.vector.Cursor;
import java.io.IOException;
import java.time.DateTimeException;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.HadoopReadOptions;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.apache.parquet.schema.Type;

/** Parquet files, a row group at a time. */
public final class ParquetFormat implements FileFormat {
    public static final List<String> OPTIONS = List.of(WriterCalendar.ZONE_OPTION);

    private final boolean truncate;
    private final String hiveZone;
    private final Configuration hadoop;

    public ParquetFormat(SourceOptions options, Configuration hadoop) {
        this.truncate = options.flag(SourceOptions.TRUNCATE_TIMESTAMPS, false);
        this.hiveZone = WriterCalendar.declaredZone(options);
        this.hadoop = hadoop;
    }

    @Override
    public List<Column> columns(DataFile file) {
        return footer(file, hadoop).getFileMetaData().getSchema().getFields().stream()
                .map(field -> new Column(
                        field.getName(),
                        ParquetColumn.of(field, truncate)
                                .<Content>map(column -> new Typed(column.type()))
                                .orElseGet(() -> new Unsupported(describe(field)))))
                .toList();
    }

    @Override
    public List<Piece> pieces(DataFile file) {
        List<BlockMetaData> groups = footer(file, hadoop).getBlocks();
        return IntStream.range(0, groups.size())
                .mapToObj(group -> new Piece(file, group, groups.get(group).getRowCount()))
                .toList();
    }

    @Override
    public Cursor<Rows> open(DataFile file, int first, int last, List<Integer> columns) {
        ParquetMetadata footer = footer(file, hadoop);
        List<Type> fields = footer.getFileMetaData().getSchema().getFields();
        List<BlockMetaData> groups = footer.getBlocks();
        WriterCalendar calendar = new WriterCalendar(file, footer.getFileMetaData(), hiveZone);
        try {
            return new ParquetRowGroupReader(
                    file,
                    hadoop,
                    new ParquetMetadata(
                            footer.getFileMetaData(),
                            groups.stream()
                                    .limit(last + 1L)
                                    .skip(first)
                                    .filter(group -> group.getRowCount() > 0)
                                    .toList()),
                    groups.stream()
                            .limit(first)
                            .mapToLong(BlockMetaData::getRowCount)
                            .sum(),
                    columns.stream()
                            .map(position -> column(fields.get(position), calendar))
                            .toList());
        } catch (IOException | DateTimeException e) {
            throw file.unreadable("Parquet", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw file.unreadable("Parquet", e);
        }
    }

    private ParquetColumn column(Type field, WriterCalendar calendar) {
        ParquetColumn column = ParquetColumn.of(field, truncate).orElseThrow();
        return calendar.correction(field).map(column::corrected).orElse(column);
    }

    public static ParquetMetadata footer(DataFile file, Configuration hadoop) {
        try (ParquetFileReader reader = ParquetFileReader.open(
                HadoopInputFile.fromPath(file.path(), hadoop),
                HadoopReadOptions.builder(hadoop).build())) {
            return reader.getFooter();
        } catch (IOException | RuntimeException e) {
            throw file.unreadable("Parquet", e);
        }
    }

    private static String describe(Type field) {
        if (field.getLogicalTypeAnnotation() != null) {
            return "the type " + field.getLogicalTypeAnnotation();
        }
        return field.isPrimitive() && !field.isRepetition(Type.Repetition.REPEATED) ? "binary data" : "a nested value";
    }
}
