package io.ashlar.tck.fuzz;

import java.util.List;

/** Makes up one query. The same {@code dice} with other {@code constants} give the same shape with other literals. */
final class QueryGenerator {
    /** Ashlar keeps at least six decimals of a quotient. */
    private static final String QUOTIENT_RANGE =
            "(($1 - 1e-6 - abs($1) * 1e-12) || ' ' || ($1 + 1e-6 + abs($1) * 1e-12))";

    private final Dice dice;
    private final Dice constants;
    private final Sources sources;
    private final Selects selects;

    private QueryGenerator(Model model, Dice dice, Dice constants) {
        this.dice = dice;
        this.constants = constants;
        this.sources = new Sources(model, dice, constants);
        this.selects = new Selects(dice, constants);
    }

    static Query generate(Model model, Dice dice, Dice constants) {
        return new QueryGenerator(model, dice, constants).query();
    }

    private Query query() {
        int roll = dice.below(100);
        if (roll < 3) {
            return estimates();
        }
        if (roll < 6) {
            return risky();
        }
        if (roll < 28) {
            return finish(new Composites(dice, constants, sources, selects).any(), Query.Kind.COMPOSITE);
        }
        Source source = roll < 40 ? sources.any() : sources.facts();
        return roll < 40
                ? finish(
                        dice.percent(75)
                                ? selects.rows(source, selects.filters(source))
                                : selects.aggregate(source, selects.filters(source)),
                        Query.Kind.ROWS)
                : finish(selects.aggregate(source, selects.filters(source)), Query.Kind.AGGREGATE);
    }

    private Query finish(Relation relation, Query.Kind kind) {
        boolean mayBeLong = kind != Query.Kind.AGGREGATE && !sources.areFew();
        Relation finished =
                dice.percent(mayBeLong ? 85 : 40) ? selects.ordered(relation, mayBeLong || dice.percent(60)) : relation;
        return new Query(finished.sql(), kind, finished.sortColumns(), false);
    }

    private Query estimates() {
        Source source = sources.facts();
        Aggregates aggregates = new Aggregates(dice, source);
        Term estimate = aggregates.approximate().term(dice);
        Term dividend = aggregates.repeatable();
        Term divisor = aggregates.repeatable();
        if (isDecimal(dividend)
                && divisor.family() == Type.Family.EXACT
                && dividend.bound() < 1e18
                && dice.percent(70)) {
            Sql quotient = Sql.apart("$1 / NULLIF($2, 0)", "(CAST($1 AS DOUBLE) / NULLIF($2, 0))", dividend, divisor);
            estimate = dividend.as(Sql.apart("$1", QUOTIENT_RANGE, quotient));
        }
        Relation relation = selects.grouped(
                source, selects.keys(source, dice.below(3)), List.of(estimate), selects.filters(source));
        return new Query(relation.sql(), Query.Kind.AGGREGATE, List.of(), true);
    }

    private static boolean isDecimal(Term term) {
        return term.family() == Type.Family.EXACT && !term.type().isInteger();
    }

    /** Arithmetic that fails for some values, which the filter may or may not keep out. */
    private Query risky() {
        Source source = sources.facts();
        List<Term> integers = (dice.percent(75) ? source.dimensions() : source.columns())
                .stream()
                        .filter(term -> term.type().isInteger() && term.isColumn())
                        .toList();
        List<Sql> filters = selects.filters(source);
        if (integers.isEmpty()) {
            return finish(selects.aggregate(source, filters), Query.Kind.AGGREGATE);
        }
        Term column = dice.pick(integers);
        Term other = dice.percent(50) ? dice.pick(integers) : Term.integer(dice.pickInt(1, 2, 1_000_000_000));
        Type type = column.type().with(other.type());
        Sql risk = switch (dice.below(4)) {
            case 0 -> Sql.apart("100 / $1", "divided(100, $1)", column);
            case 1 -> Sql.apart("CAST($1 AS SMALLINT)", "checked($1, 15)", column);
            default ->
                Sql.apart(
                        "$1 $2 $3",
                        "checked(CAST($1 AS HUGEINT) $2 $3, $4)",
                        column,
                        dice.pick("+", "-", "*"),
                        other,
                        Math.round(Math.log(type.most()) / Math.log(2)));
        };
        if (dice.percent(60)) {
            filters.add(Sql.of(dice.pick("$1 <> 0", "$1 BETWEEN 1 AND 2", "$1 > 0 AND $1 < 100"), column));
        }
        Term term = Term.of(risk, Type.BIGINT, 0);
        Relation relation = switch (dice.below(3)) {
            case 0 -> selects.grouped(source, List.of(term), List.of(Measure.count(Sql.of("COUNT(*)"))), filters);
            case 1 -> Relation.select("SELECT", List.of(term), source.where(filters));
            default ->
                selects.grouped(
                        source,
                        selects.keys(source, dice.below(2)),
                        List.of(term.as(Sql.of("$1($2)", dice.pick("SUM", "MAX"), term))),
                        filters);
        };
        return new Query(relation.sql(), Query.Kind.RISKY, List.of(), false);
    }
}
