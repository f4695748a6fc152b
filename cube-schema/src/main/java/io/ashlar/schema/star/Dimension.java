package io.ashlar.schema.star;

import io.ashlar.schema.expr.Expr;

/**
 * Something to group and filter by.
 *
 * @param derived whether cuboids hold its join's foreign key in its place
 */
public record Dimension(String name, Expr expr, boolean derived, Encoding encoding) {
    /** How codes turn into values. None ever changes a value: one that does not fit gives way to {@code DICT}. */
    public enum Encoding {
        AUTO,
        DICT,
        INT,
        FIXED_LENGTH
    }
}
