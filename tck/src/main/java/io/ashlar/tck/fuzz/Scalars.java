package io.ashlar.tck.fuzz;

import io.ashlar.tck.fuzz.Type.Family;
import java.util.List;

/** Makes up expressions over some columns. None can fail, whatever the row. */
final class Scalars {
    private final Dice dice;
    private final List<Term> columns;

    Scalars(Dice dice, List<Term> columns) {
        this.dice = dice;
        this.columns = columns;
    }

    /** A column, or with so great a chance an expression of one. */
    Term any(int chance) {
        return around(dice.pick(columns), chance);
    }

    Term around(Term term, int chance) {
        return dice.percent(chance) ? around(wrap(term), 25) : term;
    }

    /** Another column if one suits, or else a constant. */
    Term partner(Term term) {
        List<Term> suited = columns.stream().filter(term::goesWith).toList();
        return !suited.isEmpty() && dice.percent(55) ? dice.pick(suited) : constantLike(term);
    }

    Term constantLike(Term term) {
        Term constant =
                Term.literal(term.type(), dice.pick(dice.percent(60) ? term.samples() : Values.common(term.type())));
        return constant.goesWith(term) ? constant : Term.integer(0);
    }

    /** A CASE that gives the term, or something of its kind. */
    Term choice(Term term, Sql condition) {
        if (dice.percent(35)) {
            return term.as(Sql.of("CASE WHEN $1 THEN $2$3 END", condition, term, dice.pick("", " ELSE NULL")));
        }
        Term other = term.family() == Family.EXACT && dice.percent(40) ? Term.integer(0) : partner(term);
        Term either = term.or(other);
        return either.as(Sql.of(
                "CASE WHEN $1 THEN $2 ELSE $3 END",
                condition,
                term.heldAs(either.type()),
                other.heldAs(either.type())));
    }

    private Term wrap(Term term) {
        if (dice.percent(30)) {
            return ofAnyType(term);
        }
        return switch (term.family()) {
            case EXACT -> Numbers.ofExact(dice, term, partner(term));
            case FLOATING -> Numbers.ofFloating(dice, term, partner(term));
            case TEXT -> ofText(term);
            case DATE, TIMESTAMP -> Times.of(dice, term, partner(term));
            case BOOLEAN ->
                dice.percent(50)
                        ? term.as(Sql.of("(NOT $1)", term))
                        : Term.of(
                                Sql.apart("CAST($1 AS VARCHAR)", "upper(CAST($1 AS VARCHAR))", term), Type.VARCHAR, 0);
        };
    }

    private Term ofAnyType(Term term) {
        Conditions conditions = new Conditions(dice, columns);
        Term other = partner(term);
        Term either = term.or(other);
        String function = dice.pick("COALESCE", "COALESCE", "NVL", "GREATEST", "LEAST");
        return switch (dice.below(7)) {
            case 0, 1 ->
                either.as(Sql.apart(
                        function + "($1, $2)",
                        function.replace("NVL", "COALESCE") + "($1, $2)",
                        term.heldAs(either.type()),
                        other.heldAs(either.type())));
            case 2 -> term.as(Sql.of("NULLIF($1, $2)", term, other));
            case 3 -> choice(term, conditions.any(0));
            case 4 -> Term.of(Sql.of("($1)", conditions.on(term)), Type.BOOLEAN, 0);
            case 5 ->
                Term.of(
                        Sql.of("CASE $1 WHEN $2 THEN 1 WHEN $3 THEN 2 ELSE 3 END", term, constantLike(term), other),
                        Type.INTEGER,
                        3);
            default ->
                Term.of(
                        Sql.of(
                                "CASE WHEN $1 THEN 'a' WHEN $2 THEN 'abc'$3 END",
                                conditions.on(term),
                                conditions.any(0),
                                dice.pick("", " ELSE ''", " ELSE '😀'")),
                        Type.VARCHAR,
                        0);
        };
    }

    /** Whether it is a table's own column of dates kept as text. */
    private static boolean spellsDays(Term text) {
        return text.sql().ashlar().matches("@?\\w+\\.c\\d+")
                && text.samples().stream().allMatch(sample -> sample.matches("\\d{4}-..-.."));
    }

    private Term ofText(Term text) {
        if (spellsDays(text) && dice.percent(70)) {
            Term day = new Term(Sql.of("CAST($1 AS DATE)", text), Type.DATE, 0, true, text.samples());
            return dice.percent(60) ? day : Term.of(Sql.of("CAST($1 AS TIMESTAMP)", text), Type.TIMESTAMP, 0);
        }
        Term other = partner(text);
        int count = dice.between(1, 3);
        return switch (dice.below(11)) {
            case 0, 1 -> text.as(Sql.of("$1($2)", dice.pick("UPPER", "LOWER", "TRIM", "LTRIM", "RTRIM"), text));
            case 2 -> text.as(Sql.of("SUBSTRING($1 FROM $2 FOR $3)", text, count, dice.below(3)));
            case 3 -> text.as(Sql.of("SUBSTRING($1, $2)", text, count));
            case 4 -> text.as(Sql.of("($1 || $2)", text, other));
            case 5 -> text.as(Sql.of("CONCAT($1, $2)", text, other));
            case 6 -> text.as(Sql.of("REPLACE($1, $2, 'x')", text, dice.pick("'a'", "' '", "'😀'", "''")));
            case 7 -> text.as(Sql.of("$1($2, $3)", dice.pick("LEFT", "RIGHT"), text, count));
            case 8 -> text.as(Sql.apart("CAST($1 AS VARCHAR($2))", "left($1, $2)", text, count));
            case 9 ->
                Term.of(Sql.of("POSITION($1 IN $2)", dice.pick("'b'", "' '", "'😁'", "''"), text), Type.INTEGER, 1e4);
            default ->
                Term.of(Sql.apart(dice.pick("CHAR_LENGTH($1)", "LENGTH($1)"), "length($1)", text), Type.INTEGER, 1e4);
        };
    }
}
