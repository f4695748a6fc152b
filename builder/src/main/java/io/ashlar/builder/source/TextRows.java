package io.ashlar.builder.source;

import io.ashlar.schema.expr.SqlType;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Vector;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gathers one batch of a text file's rows, with the line of each. */
final class TextRows {
    private final DataFile file;
    private final SourceOptions options;
    private final @Nullable Object[][] columns;
    private final long[] lines = new long[FileFormat.BATCH_ROWS];
    private int size;

    TextRows(DataFile file, int width, SourceOptions options) {
        this.file = file;
        this.options = options;
        this.columns = new Object[width][FileFormat.BATCH_ROWS];
    }

    boolean isFull() {
        return size == lines.length;
    }

    /** What is not set is NULL. */
    void set(int slot, String column, @Nullable String text, long line) {
        if (text != null && !TextFile.isDecoded(text)) {
            throw TextFile.notInEncoding(text, file.line(line), column, options);
        }
        columns[slot][size] = text;
    }

    void endRow(long line) {
        lines[size++] = line;
    }

    /** Null when there are none. */
    FileFormat.@Nullable Rows build() {
        List<Vector> vectors = Stream.of(columns)
                .map(column -> Vector.ofObjects(SqlType.VARCHAR, column, size))
                .toList();
        return size == 0 ? null : new FileFormat.Rows(new Batch(size, vectors), row -> file.line(lines[row]));
    }
}
