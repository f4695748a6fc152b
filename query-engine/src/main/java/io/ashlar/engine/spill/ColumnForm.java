package io.ashlar.engine.spill;

import io.ashlar.engine.expr.TypeCoercion;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.storage.vector.TextDictionary;
import io.ashlar.storage.vector.Vector;
import org.jspecify.annotations.Nullable;

/**
 * How a page holds a column.
 *
 * @param plainText whether it has text that is not codes
 */
record ColumnForm(SqlType type, @Nullable TextDictionary dictionary, boolean plainText) {
    static ColumnForm of(Vector column) {
        return new ColumnForm(
                column.type(),
                column.dictionary(),
                TypeCoercion.isText(column.type()) && column.dictionary() == null && !column.isAllNull());
    }

    /** Text of one such form and another can be joined only once it is decoded. NULLs alone suit any. */
    boolean holdsText() {
        return dictionary != null || plainText;
    }
}
