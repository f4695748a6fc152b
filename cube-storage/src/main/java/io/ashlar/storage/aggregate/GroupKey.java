package io.ashlar.storage.aggregate;

import io.ashlar.schema.expr.Expr;

/**
 * Something to group by.
 *
 * @param bound when positive, a promise that the values are codes in {@code [0, bound)}, never NULL
 */
public record GroupKey(Expr expr, int bound) {
    public static GroupKey ofValues(Expr expr) {
        return new GroupKey(expr, 0);
    }
}
