package io.ashlar.planner.sql;

import io.ashlar.schema.AshlarException;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Exprs;
import java.util.concurrent.atomic.AtomicInteger;

/** The limits on a statement's size. Each is far above what a BI tool sends. */
public enum SqlLimits {
    LENGTH(8_000_000, "characters"),
    BRACKETS(200, "levels of brackets and CASE"),
    RUN(10_000, "words and symbols in a row with no comma, OR or clause between them"),
    DEPTH(400, "levels of nested operators and queries"),
    OPERATORS(500_000, "operators once its shorthands and sub-queries are written out"),
    TABLES(1_000, "table reads, counting each use of a WITH query"),
    GROUPING_SETS(4_096, "grouping sets");

    private final int most;
    private final String unit;

    SqlLimits(int most, String unit) {
        this.most = most;
        this.unit = unit;
    }

    public void check(double amount) {
        if (amount > most) {
            throw exceeded();
        }
    }

    /** An expression that uses a part twice can double in size at each level. This stops counting at the limit. */
    public static Expr checkSize(Expr expr) {
        AtomicInteger calls = new AtomicInteger();
        if (Exprs.contains(expr, part -> !part.args().isEmpty() && calls.incrementAndGet() > OPERATORS.most)) {
            throw OPERATORS.exceeded();
        }
        return expr;
    }

    public AshlarException exceeded() {
        return new AshlarException(
                AshlarException.Code.LIMIT_EXCEEDED,
                "The statement has more than %s %s. Split or simplify it.".formatted(most, unit));
    }
}
