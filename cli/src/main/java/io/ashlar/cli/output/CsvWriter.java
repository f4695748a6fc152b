package io.ashlar.cli.output;

import java.io.IOException;
import java.io.Writer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** CSV as Ashlar reads it: NULL is an empty field, and the empty string is {@code ""}. */
final class CsvWriter implements RowWriter {
    private final Writer out;

    CsvWriter(List<Heading> headings, Writer out) throws IOException {
        this.out = out;
        row(headings.stream().map(Heading::label).toArray(String[]::new));
    }

    @Override
    public void row(@Nullable String[] cells) throws IOException {
        for (int i = 0; i < cells.length; i++) {
            if (i > 0) {
                out.write(',');
            }
            String cell = cells[i];
            if (cell != null) {
                out.write(needsQuotes(cell) ? '"' + cell.replace("\"", "\"\"") + '"' : cell);
            }
        }
        out.write('\n');
    }

    private static boolean needsQuotes(String cell) {
        return cell.isEmpty()
                || cell.indexOf(',') >= 0
                || cell.indexOf('"') >= 0
                || cell.indexOf('\n') >= 0
                || cell.indexOf('\r') >= 0;
    }

    @Override
    public void finish() throws IOException {
        out.flush();
    }
}
