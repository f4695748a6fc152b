package io.ashlar.builder.source;

import com.google.common.base.CharMatcher;
import io.ashlar.storage.vector.Cursor;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/** Delimited text. */
final class CsvFormat implements FileFormat {
    static final String DELIMITER = "delimiter";
    static final String QUOTE = "quote";
    static final String HEADER = "header";
    static final String SKIP_LINES = "skipLines";
    static final String NULL_TEXT = "nullText";
    static final String EMPTY_ROWS = "emptyRows";
    static final String TOTAL_ROWS = "totalRows";
    static final String TRIM = "trim";
    static final List<String> OPTIONS =
            List.of(DELIMITER, QUOTE, TextFile.ENCODING, HEADER, SKIP_LINES, NULL_TEXT, EMPTY_ROWS, TOTAL_ROWS, TRIM);

    private final SourceOptions options;
    private final Configuration hadoop;

    CsvFormat(SourceOptions options, Configuration hadoop) {
        this.options = options;
        this.hadoop = hadoop;
    }

    @Override
    public List<Column> columns(DataFile file) {
        try (CsvRecords records = new CsvRecords(file, Stretch.ALL, options, hadoop)) {
            return new CsvRows(records, options, List.of())
                    .names().stream()
                            .map(name -> new Column(name, new Untyped(false)))
                            .toList();
        }
    }

    @Override
    public List<Piece> pieces(DataFile file) {
        return Stretch.pieces(file, hadoop);
    }

    @Override
    public Cursor<Rows> open(DataFile file, int first, int last, List<Integer> columns) {
        Stretch stretch = stretch(file, first, last);
        CsvRows rows = new CsvRows(
                new CsvRecords(file, first == 0 ? stretch : Stretch.ALL, options, hadoop), options, columns);
        if (first > 0) {
            rows.skipTo(new CsvRecords(file, stretch, options, hadoop));
        }
        return rows;
    }

    private Stretch stretch(DataFile file, int first, int last) {
        char quote = CsvRecords.quote(options);
        String delimiter = CsvRecords.delimiter(file, options);
        if (delimiter.length() != 1 || !CharMatcher.ascii().matchesAllOf(delimiter + quote)) {
            return Stretch.uncut(first);
        }
        Stretch.Breaks breaks = new Stretch.Breaks(quote, delimiter.charAt(0), CsvRecords.linesToSkip(options));
        return Stretch.of(file, first, last, breaks, options, hadoop);
    }
}
