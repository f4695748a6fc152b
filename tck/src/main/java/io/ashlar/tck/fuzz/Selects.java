package io.ashlar.tck.fuzz;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Makes up single SELECTs over a source. */
final class Selects {
    private final Dice dice;
    private final Dice constants;

    Selects(Dice dice, Dice constants) {
        this.dice = dice;
        this.constants = constants;
    }

    /** The terms of a WHERE clause; a list that may be added to. */
    List<Sql> filters(Source source) {
        Conditions conditions = new Conditions(dice, source.dimensions(), constants);
        return dice.repeat(dice.pickInt(0, 1, 1, 1, 1, 2), () -> conditions.any(2));
    }

    /** Different grouping expressions, each around its own dimension. */
    List<Term> keys(Source source, int count) {
        Scalars scalars = new Scalars(dice, source.dimensions());
        return dice.some(source.dimensions(), count).stream()
                .map(key -> scalars.around(key, 30))
                .distinct()
                .toList();
    }

    /** Its keys are its first columns. */
    Relation grouped(Source source, List<Term> keys, List<Term> aggregates, List<Sql> filters) {
        List<Term> columns = Stream.concat(keys.stream(), aggregates.stream()).toList();
        return Relation.select(
                "SELECT", columns, Sql.of("$1$2", source.where(filters), Sql.clause("GROUP BY", ", ", keys)));
    }

    Relation aggregate(Source source, List<Sql> filters) {
        Aggregates aggregates = new Aggregates(dice, source);
        List<Term> keys = keys(source, dice.pickInt(0, 1, 1, 1, 2, 2, 3));
        List<Term> columns = new ArrayList<>(keys);
        Sql groupBy;
        if (!keys.isEmpty() && dice.percent(14)) {
            groupBy = Sql.of(" GROUP BY $1", groupingSets(keys));
            if (dice.percent(60)) {
                columns.add(Term.of(
                        Sql.of("GROUPING($1)", Sql.join(", ", dice.some(keys, dice.between(1, 2)))), Type.BIGINT, 3));
            }
        } else {
            groupBy = groupBy(
                    columns,
                    source.columns().stream().noneMatch(Selects::isResultColumn)
                            && source.dimensions().stream().noneMatch(Selects::isResultColumn));
        }
        List<Term> results = dice.repeat(dice.pickInt(1, 1, 2, 2, 3), aggregates::exact);
        if (columns.isEmpty() && results.stream().noneMatch(Term::repeatable)) {
            results.add(aggregates.repeatable());
        }
        List<Term> repeatable = results.stream().filter(Term::repeatable).toList();
        results.forEach(
                result -> columns.add(result.repeatable() ? new Scalars(dice, repeatable).around(result, 12) : result));
        List<Sql> having = dice.percent(16) ? List.of(having(aggregates, keys)) : List.of();
        String select = dice.percent(3) && repeatable.size() == results.size() ? "SELECT DISTINCT" : "SELECT";
        return Relation.select(
                select,
                columns,
                Sql.of("$1$2$3", source.where(filters), groupBy, Sql.clause("HAVING", " AND ", having)));
    }

    /** Rows as they are, or without repeats. */
    Relation rows(Source source, List<Sql> filters) {
        boolean distinct = dice.percent(45);
        Scalars scalars = new Scalars(dice, distinct ? source.dimensions() : source.columns());
        List<Term> columns = dice.repeat(dice.between(1, 3), () -> scalars.any(30));
        return Relation.select(distinct ? "SELECT DISTINCT" : "SELECT", columns, source.where(filters));
    }

    /** With a limit, the order is by every column, so that just one set of rows is right. */
    Relation ordered(Relation relation, boolean limited) {
        List<Integer> sortable = IntStream.range(0, relation.columns().size())
                .filter(i -> relation.columns().get(i).repeatable())
                .boxed()
                .toList();
        boolean limit = limited && relation.isRepeatable();
        List<Integer> order = dice.some(sortable, limit ? sortable.size() : dice.between(1, 2));
        List<String> items = order.stream()
                .map(i -> (dice.percent(50) ? "o" + i : Integer.toString(i + 1))
                        + dice.pick("", "", " ASC", " DESC", " DESC")
                        + dice.pick("", "", "", " NULLS FIRST", " NULLS LAST"))
                .toList();
        Sql sql = Sql.of("$1 ORDER BY $2$3", relation.sql(), Sql.join(", ", items), limit ? limit() : Sql.NONE);
        return new Relation(sql, relation.columns(), order);
    }

    /** A top N by something that is not in the result. */
    Relation orderedByHiddenKey(Source source) {
        List<Term> keys = keys(source, dice.between(1, 2));
        boolean grouped = dice.percent(70);
        Term hidden = grouped ? new Aggregates(dice, source).repeatable() : dice.pick(source.columns());
        Relation plain = grouped
                ? grouped(source, keys, List.of(), filters(source))
                : Relation.select("SELECT", keys, source.where(filters(source)));
        Sql sql = Sql.of(
                "$1 ORDER BY $2$3, $4$5", plain.sql(), hidden, dice.pick("", " DESC"), Sql.join(", ", keys), limit());
        // It is wrapped, since its callers may add an ORDER BY of their own.
        return Relation.select("SELECT", plain.columnsAs("top_n"), Sql.of("FROM ($1) AS top_n", sql));
    }

    Sql limit() {
        String template = dice.pick(
                " LIMIT $1",
                " LIMIT $1",
                " LIMIT $1 OFFSET $2",
                " OFFSET $2 ROWS FETCH FIRST $1 ROWS ONLY",
                " OFFSET $2");
        return Sql.of(template, dice.pickInt(0, 1, 1, 2, 3, 5, 10, 50, 5000), dice.pickInt(0, 1, 2, 7));
    }

    /** Its name would hide an alias of this SELECT. */
    private static boolean isResultColumn(Term term) {
        return term.sql().ashlar().matches("\\w+\\.o\\d+");
    }

    private Sql having(Aggregates aggregates, List<Term> keys) {
        List<Term> tested = Stream.concat(
                        Stream.of(aggregates.repeatable()),
                        keys.stream().filter(Term::isColumn).limit(1))
                .toList();
        return dice.percent(20) ? Sql.of("COUNT(1) > 0") : new Conditions(dice, tested, constants).any(1);
    }

    /** By expression, ordinal or alias. It may add a constant to the columns, or leave a key out of them. */
    private Sql groupBy(List<Term> columns, boolean aliasesAreFree) {
        int style = dice.below(6);
        if (style == 0 && !columns.isEmpty() && dice.percent(30)) {
            columns.add(Term.literal(Type.VARCHAR, "all"));
        }
        List<Object> items = new ArrayList<>();
        for (int i = 0; i < columns.size(); i++) {
            items.add(style == 0 ? Integer.toString(i + 1) : style == 1 && aliasesAreFree ? "o" + i : columns.get(i));
        }
        if (style == 2 && columns.size() > 1 && dice.percent(50)) {
            columns.remove(0);
        }
        return Sql.clause("GROUP BY", ", ", dice.shuffled(items));
    }

    private Sql groupingSets(List<Term> keys) {
        if (dice.percent(60)) {
            int plain = dice.percent(25) ? keys.size() - 1 : 0;
            List<Object> items = new ArrayList<>(keys.subList(0, plain));
            items.add(Sql.of("$1 ($2)", dice.pick("ROLLUP", "CUBE"), Sql.join(", ", keys.subList(plain, keys.size()))));
            return Sql.join(", ", items);
        }
        List<List<Term>> sets = dice.repeat(dice.between(1, 3), () -> dice.some(keys, dice.below(3)));
        sets.add(keys.stream()
                .filter(key -> sets.stream().noneMatch(set -> set.contains(key)))
                .toList());
        return Sql.of(
                "GROUPING SETS ($1)",
                Sql.join(
                        ", ",
                        sets.stream()
                                .map(set -> Sql.of("($1)", Sql.join(", ", set)))
                                .toList()));
    }
}
