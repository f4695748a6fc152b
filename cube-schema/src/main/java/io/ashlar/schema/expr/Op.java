package io.ashlar.schema.expr;

/**
 * The operators that the evaluator runs itself. Logic is three-valued, and overflow is an error.
 *
 * <p>Comparisons and arithmetic take any two numeric types with no cast between them; comparisons also take a DATE
 * with a TIMESTAMP. Other operands have one type. The branches of CASE and COALESCE are cast to the call's type.
 */
public enum Op {
    /** Two or more operands. */
    AND("AND"),
    /** Two or more operands. */
    OR("OR"),
    NOT("NOT"),
    EQUAL("="),
    NOT_EQUAL("<>"),
    LESS("<"),
    LESS_OR_EQUAL("<="),
    GREATER(">"),
    GREATER_OR_EQUAL(">="),
    NOT_DISTINCT("IS NOT DISTINCT FROM"),
    IS_NULL("IS NULL"),
    IS_NOT_NULL("IS NOT NULL"),
    IS_TRUE("IS TRUE"),
    /** A value, then its candidates: literals or parameters. */
    IN("IN"),
    ADD("+"),
    SUBTRACT("-"),
    MULTIPLY("*"),
    /** Truncates when the call's type is an integer, and otherwise rounds half up to its scale. */
    DIVIDE("/"),
    MOD("%"),
    NEGATE("-"),
    /** Pairs of condition and value, then the value otherwise. A branch is evaluated only where it is taken. */
    CASE("CASE"),
    COALESCE("COALESCE"),
    /** To the call's type, from and to numbers, booleans, text, dates and times. */
    CAST("CAST");

    private final String symbol;

    Op(String symbol) {
        this.symbol = symbol;
    }

    public String symbol() {
        return symbol;
    }

    public boolean isComparison() {
        return compareTo(EQUAL) >= 0 && compareTo(GREATER_OR_EQUAL) <= 0;
    }

    /** The comparison that means the same with its operands swapped. */
    public Op swapped() {
        return switch (this) {
            case LESS -> GREATER;
            case LESS_OR_EQUAL -> GREATER_OR_EQUAL;
            case GREATER -> LESS;
            case GREATER_OR_EQUAL -> LESS_OR_EQUAL;
            default -> this;
        };
    }
}
