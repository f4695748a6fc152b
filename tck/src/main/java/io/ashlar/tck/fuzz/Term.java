package io.ashlar.tck.fuzz;

import java.math.BigDecimal;
import java.util.List;

/**
 * An expression, and what is known of its values.
 *
 * @param bound no number is larger in magnitude; for a time, infinite if it may be in the year 1 or 9999
 * @param repeatable false for a double whose last bits depend on the order of rows, so that nothing may turn on it
 * @param samples values that it is likely to have
 */
record Term(Sql sql, Type type, double bound, boolean repeatable, List<String> samples) {
    static Term of(Sql sql, Type type, double bound) {
        return new Term(sql, type, bound, true, Values.common(type));
    }

    static Term literal(Type type, String value) {
        Sql sql = Sql.of("$1", type.literal(value));
        if (type.family() != Type.Family.EXACT) {
            return new Term(sql, type, Values.bound(type, List.of(value)), true, List.of(value));
        }
        BigDecimal number = new BigDecimal(value);
        double bound = number.abs().doubleValue();
        int bits = number.unscaledValue().bitLength();
        Type own = number.scale() > 0 || bits >= Long.SIZE
                ? Type.widest(number.scale())
                : bits >= Integer.SIZE ? Type.BIGINT : Type.INTEGER;
        return new Term(sql, own, bound, true, List.of(value));
    }

    static Term integer(int value) {
        return literal(Type.INTEGER, Integer.toString(value));
    }

    /** Another expression with much the same values. */
    Term as(Sql other) {
        return new Term(other, type, bound, repeatable, samples);
    }

    Term typed(Type other, double otherBound) {
        return new Term(sql, other, otherBound, repeatable, samples);
    }

    Term unrepeatable() {
        return new Term(sql, type, bound, false, samples);
    }

    Term aliased(String prefix) {
        return as(sql.aliased(prefix));
    }

    boolean isColumn() {
        return sql.ashlar().matches("\\w+\\.[a-z]\\w*");
    }

    Type.Family family() {
        return type.family();
    }

    /** Whether one type holds the values of both, as a CASE, a UNION or a comparison needs. */
    boolean goesWith(Term other) {
        return family() == other.family()
                && (family() != Type.Family.EXACT
                        || Math.max(bound, other.bound)
                                < Type.widest(type.with(other.type).scale()).most());
    }

    /** What a choice between this and another may be. */
    Term or(Term other) {
        return new Term(
                sql, type.with(other.type), Math.max(bound, other.bound), repeatable && other.repeatable, samples);
    }

    /** With DuckDB made to use a type, since it drops decimals where it joins wide ones by itself. */
    Sql heldAs(Type common) {
        return family() == Type.Family.EXACT ? Sql.apart("$1", "CAST($1 AS $2)", sql, common) : sql;
    }
}
