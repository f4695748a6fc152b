package io.ashlar.builder.source;

import com.google.common.base.Throwables;
import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import de.siegmar.fastcsv.reader.RecordType;
import io.ashlar.schema.AshlarException;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Iterator;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** Steps through the records of a CSV file. An unquoted field that is empty, or is the source's null text, is null. */
final class CsvRecords implements AutoCloseable {
    private static final Pattern TAB_SEPARATED = Pattern.compile("(?i)\\.(tsv|tab)(\\.\\w+)?$");

    private final DataFile file;
    private final @Nullable String nullText;
    private final Reader text;
    private final Iterator<Boolean> records;
    private @Nullable String[] fields = new String[16];
    private int size;
    private long line;
    private boolean isEmpty;

    CsvRecords(DataFile file, SourceOptions options, Configuration hadoop) {
        this.file = file;
        this.nullText = options.text(CsvFormat.NULL_TEXT).orElse(null);
        char quote = options.character(CsvFormat.QUOTE).orElse('"');
        String delimiter = delimiter(file, options);
        if (!delimiter.matches("[^\\r\\n\\p{Alnum}]+") || delimiter.indexOf(quote) >= 0) {
            throw options.invalid(
                    CsvFormat.DELIMITER, "what stands between fields, such as \";\" or \"\\t\", and not the quote");
        }
        int skipLines = linesToSkip(options);
        try {
            this.text = TextFile.open(file, options, hadoop);
        } catch (IOException e) {
            throw file.unreadable("CSV", e);
        }
        CsvReader<Boolean> reader = CsvReader.builder()
                .fieldSeparator(delimiter)
                .quoteCharacter(quote)
                .skipEmptyLines(false)
                .allowUnclosedQuote(false)
                .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
                .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
                .build(new Handler(), text);
        try {
            reader.skipLines(skipLines);
        } catch (CsvParseException | UncheckedIOException | IllegalArgumentException e) {
            close();
            throw options.invalid(CsvFormat.SKIP_LINES, "less than the number of lines in " + file);
        }
        this.records = reader.iterator();
    }

    static String delimiter(DataFile file, SourceOptions options) {
        return options.text(CsvFormat.DELIMITER)
                .map(given -> given.equals("\\t") ? "\t" : given)
                .orElse(TAB_SEPARATED.matcher(file.uri().getPath()).find() ? "\t" : ",");
    }

    static int linesToSkip(SourceOptions options) {
        return options.read(CsvFormat.SKIP_LINES, "a number of lines", Integer::parseUnsignedInt)
                .orElse(0);
    }

    boolean advance() {
        try {
            return records.hasNext() && records.next();
        } catch (UncheckedIOException e) {
            throw file.unreadable("CSV", e.getCause() == null ? e : e.getCause());
        } catch (CsvParseException e) {
            // The parser wraps whatever is thrown beneath it.
            Throwable cause = Throwables.getRootCause(e);
            Throwables.throwIfInstanceOf(cause, Error.class);
            throw refuse(
                    "the quotes of field %s do not pair up (%s). A quote inside a quoted field is written twice. If the file has another \"delimiter\" or \"quote\", set it on the source."
                            .formatted(size + 1, BadValue.shorten(String.valueOf(cause.getMessage()), 100)));
        }
    }

    int size() {
        return size;
    }

    @Nullable
    String field(int index) {
        return fields[index];
    }

    /** Whether the record has nothing but delimiters. */
    boolean isEmpty() {
        return isEmpty;
    }

    /** The line on which the record starts. */
    long line() {
        return line;
    }

    DataFile file() {
        return file;
    }

    AshlarException refuse(String problem) {
        return refuse(line, problem);
    }

    AshlarException refuse(long atLine, String problem) {
        return new AshlarException(AshlarException.Code.BAD_SOURCE, file.line(atLine) + ": " + problem);
    }

    @Override
    public void close() {
        IOUtils.closeQuietly(text);
    }

    private final class Handler extends CsvCallbackHandler<Boolean> {
        @Override
        protected void beginRecord(long startingLine) {
            line = startingLine;
            size = 0;
            isEmpty = true;
        }

        @Override
        protected void addField(char[] buffer, int offset, int length, boolean quoted) {
            if (size == fields.length) {
                fields = Arrays.copyOf(fields, 2 * size);
            }
            String field = length == 0 && !quoted ? null : new String(buffer, offset, length);
            isEmpty &= field == null;
            fields[size++] = !quoted && nullText != null && nullText.equals(field) ? null : field;
        }

        @Override
        protected void setEmpty() {
            fields[size++] = null;
        }

        @Override
        protected void setComment(char[] buffer, int offset, int length) {}

        @Override
        protected RecordType getRecordType() {
            return RecordType.DATA;
        }

        @Override
        protected int getFieldCount() {
            return size;
        }

        @Override
        protected Boolean buildRecord() {
            return true;
        }
    }
}
