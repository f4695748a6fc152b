package io.ashlar.builder.source;

import io.ashlar.schema.expr.SqlType;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Cursor;
import java.io.Serializable;
import java.util.List;
import java.util.function.IntFunction;

/** Reads files of one format, giving each column in the type that the file has for it. */
interface FileFormat {
    int BATCH_ROWS = 4096;

    /** What a file holds in a column. */
    sealed interface Content {}

    record Typed(SqlType type) implements Content {}

    /** Text whose type shows only in the values. */
    record Untyped() implements Content {}

    record Unsupported(String description) implements Content {}

    record Column(String name, Content content) {}

    /**
     * The least of a file that one task can read.
     *
     * @param part which, such as the number of a row group
     * @param rows exact or estimated, for sharing out the work
     */
    record Piece(DataFile file, int part, long rows) implements Serializable {}

    /** Rows, and where each lies, such as "orders.csv, line 7". */
    record Rows(Batch batch, IntFunction<String> places) {}

    List<Column> columns(DataFile file);

    List<Piece> pieces(DataFile file);

    /** Reads the columns at these positions, from the parts {@code first} to {@code last}. */
    Cursor<Rows> open(DataFile file, int first, int last, List<Integer> columns);
}
