package io.ashlar.tck.fuzz;

import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * A FROM clause, and what a query may ask of it.
 *
 * @param joinConditions those that belong in WHERE
 * @param dimensions what to filter and group by; every one is repeatable
 * @param measures what a cube stores
 */
record Source(Sql from, List<Sql> joinConditions, List<Term> dimensions, List<Term> columns, List<Measure> measures) {
    static Source of(Sql from, List<Term> columns) {
        List<Term> repeatable = columns.stream().filter(Term::repeatable).toList();
        return new Source(from, List.of(), repeatable, repeatable, List.of());
    }

    Source map(UnaryOperator<Sql> rewrite) {
        return new Source(
                rewrite.apply(from),
                joinConditions.stream().map(rewrite).toList(),
                dimensions.stream()
                        .map(term -> term.as(rewrite.apply(term.sql())))
                        .toList(),
                columns.stream().map(term -> term.as(rewrite.apply(term.sql()))).toList(),
                measures.stream().map(measure -> measure.map(rewrite)).toList());
    }

    /** With a WHERE clause of its own conditions and these. */
    Sql where(List<Sql> conditions) {
        List<Sql> all =
                Stream.concat(joinConditions.stream(), conditions.stream()).toList();
        return Sql.of("FROM $1$2", from, Sql.clause("WHERE", " AND ", all));
    }
}
