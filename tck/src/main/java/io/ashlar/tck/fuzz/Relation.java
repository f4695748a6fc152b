package io.ashlar.tck.fuzz;

import java.util.List;
import java.util.stream.IntStream;

/**
 * A whole SELECT, whose columns are named {@code o0}, {@code o1} and so on. At least one of them is repeatable.
 *
 * @param sortColumns those by which its rows are in order
 */
record Relation(Sql sql, List<Term> columns, List<Integer> sortColumns) {
    static Relation select(String select, List<Term> columns, Sql rest) {
        List<Sql> items = IntStream.range(0, columns.size())
                .mapToObj(i -> Sql.of("$1 AS o$2", columns.get(i), i))
                .toList();
        return new Relation(Sql.of("$1 $2 $3", select, Sql.join(", ", items), rest), columns, List.of());
    }

    /** Its columns, as seen from outside under an alias. */
    List<Term> columnsAs(String alias) {
        return IntStream.range(0, columns.size())
                .mapToObj(i -> columns.get(i).as(Sql.of("$1.o$2", alias, i)))
                .toList();
    }

    Sql as(String alias) {
        return Sql.of("($1) AS $2", sql, alias);
    }

    boolean isRepeatable() {
        return columns.stream().allMatch(Term::repeatable);
    }
}
