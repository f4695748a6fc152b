package io.ashlar.server.postgres;

import io.ashlar.jdbc.Arguments;
import io.ashlar.planner.postgres.PgIntervals;
import io.ashlar.planner.postgres.PgText;
import io.ashlar.planner.postgres.PgType;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.schema.expr.Values;
import java.math.BigDecimal;

/** Parameters in PostgreSQL's text format. */
final class TextValues {
    private static final int LONGEST_NUMBER = 100;

    private TextValues() {}

    static Expr.Literal read(String text, PgType type) {
        if (type.usual.isNumeric() && text.length() > LONGEST_NUMBER) {
            throw PgError.of("22003", "A number has more than " + LONGEST_NUMBER + " characters.");
        }
        return switch (type) {
            case NUMERIC -> {
                if (!Double.isFinite((Double) Values.parse(text, SqlType.DOUBLE))) {
                    throw PgError.of("22003", "A numeric must be finite.");
                }
                yield Arguments.of(new BigDecimal(text.strip()));
            }
            case DATE -> Arguments.of(PgText.timestamp(text, false).toLocalDate());
            case TIME -> Arguments.of(PgText.time(text));
            case TIMESTAMP, TIMESTAMPTZ -> Arguments.of(PgText.timestamp(text, type == PgType.TIMESTAMPTZ));
            case INTERVAL -> PgIntervals.parse(text);
            default -> new Expr.Literal(Values.parse(text, type.usual), type.usual);
        };
    }
}
