package io.ashlar.builder.source;

import io.ashlar.storage.vector.Cursor;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/** Delimited text. A file is read by one task, since a line break may lie inside quotes. */
final class CsvFormat implements FileFormat {
    static final String DELIMITER = "delimiter";
    static final String QUOTE = "quote";
    static final String HEADER = "header";
    static final String SKIP_LINES = "skipLines";
    static final String NULL_TEXT = "nullText";
    static final String EMPTY_ROWS = "emptyRows";
    static final String TOTAL_ROWS = "totalRows";
    static final List<String> OPTIONS =
            List.of(DELIMITER, QUOTE, TextFile.ENCODING, HEADER, SKIP_LINES, NULL_TEXT, EMPTY_ROWS, TOTAL_ROWS);

    private final SourceOptions options;
    private final Configuration hadoop;

    CsvFormat(SourceOptions options, Configuration hadoop) {
        this.options = options;
        this.hadoop = hadoop;
    }

    @Override
    public List<Column> columns(DataFile file) {
        try (CsvRecords records = new CsvRecords(file, options, hadoop)) {
            return new CsvRows(records, options, List.of())
                    .names().stream()
                            .map(name -> new Column(name, new Untyped(false)))
                            .toList();
        }
    }

    @Override
    public List<Piece> pieces(DataFile file) {
        return TextFile.pieces(file);
    }

    @Override
    public Cursor<Rows> open(DataFile file, int first, int last, List<Integer> columns) {
        return new CsvRows(new CsvRecords(file, options, hadoop), options, columns);
    }
}
