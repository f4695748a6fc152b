package io.ashlar.tck.fuzz;

import io.ashlar.tck.fuzz.Snowflake.Join;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** Makes up FROM clauses over a model's tables. */
final class Sources {
    /** A join outside the star may multiply the facts, so it is made only where they are few. */
    private static final int FEW_ROWS = 400;

    private final Model model;
    private final Snowflake snowflake;
    private final Dice dice;
    private final Dice constants;
    private final Cube cube;
    private int aliases;

    Sources(Model model, Dice dice, Dice constants) {
        this.model = model;
        this.snowflake = model.snowflake();
        this.dice = dice;
        this.constants = constants;
        this.cube = dice.pick(model.cubes());
    }

    /** A name that nothing else in the query has. */
    String alias() {
        return "t" + aliases++;
    }

    boolean areFew() {
        return snowflake.fact().rows() <= FEW_ROWS;
    }

    Source any() {
        return dice.percent(6) ? lookup() : facts();
    }

    Source facts() {
        Source source = dice.percent(12) ? flat() : star();
        return aliased(source);
    }

    /** A lookup, alone or with one that hangs from it. */
    Source lookup() {
        if (snowflake.joins().isEmpty()) {
            return facts();
        }
        Join join = dice.pick(snowflake.joins());
        Sql from = table(join);
        List<Term> columns = new ArrayList<>(snowflake.columnsOf(join.alias()));
        if (!join.parent().equals(Snowflake.FACT) && dice.percent(50)) {
            Join parent = snowflake.joins().stream()
                    .filter(other -> other.alias().equals(join.parent()))
                    .findFirst()
                    .orElseThrow();
            from = Sql.of(
                    "$1 $2 $3 ON $4", table(parent), dice.pick("JOIN", "LEFT JOIN", "RIGHT JOIN"), from, on(join));
            columns.addAll(snowflake.columnsOf(parent.alias()));
        }
        return aliased(Source.of(from, columns));
    }

    private Source aliased(Source source) {
        String name = alias();
        String prefix = aliases == 1 && dice.percent(70) ? "" : name + "_";
        return source.map(sql -> sql.aliased(prefix));
    }

    private Source flat() {
        Map<String, String> names = cube.flatNames();
        UnaryOperator<Sql> flatten = sql ->
                sql.map(text -> Cube.COLUMN.matcher(text).replaceAll(match -> "@flat." + names.get(match.group())));
        List<Term> dimensions = new ArrayList<>();
        cube.dimensions().stream()
                .filter(term -> !cube.named().containsValue(term))
                .forEach(term -> dimensions.add(term.as(flatten.apply(term.sql()))));
        cube.named().forEach((name, term) -> dimensions.add(term.as(Sql.of("@flat.$1", name))));
        List<Term> columns = new ArrayList<>(dimensions);
        snowflake.allColumns().stream()
                .filter(term -> names.containsKey(term.sql().ashlar()))
                .forEach(term -> columns.add(term.as(flatten.apply(term.sql()))));
        List<Measure> measures = cube.measures().stream()
                .map(measure -> measure.kind() == Measure.Kind.COUNT_PAIRS
                        ? measure
                        : new Measure(measure.kind(), measure.arg(), measure.arg(), measure.filter()))
                .map(measure -> measure.map(flatten))
                .toList();
        return new Source(Sql.of("$1 AS @flat", cube.name()), List.of(), dimensions, columns, measures);
    }

    private Source star() {
        Set<String> present = new LinkedHashSet<>(List.of(Snowflake.FACT));
        List<Join> joins = new ArrayList<>();
        int chance = dice.pickInt(0, 50, 50, 90);
        // Two passes over a shuffled list put the joins in any order that has each after its parent.
        for (int pass = 0; pass < 2; pass++) {
            for (Join join : dice.shuffled(snowflake.joins())) {
                if (present.contains(join.parent()) && dice.percent(chance - 15) && present.add(join.alias())) {
                    joins.add(join);
                }
            }
        }
        Predicate<Sql> inReach =
                sql -> Cube.COLUMN.matcher(sql.ashlar()).results().allMatch(match -> present.contains(match.group(1)));
        List<Term> columns = present.stream()
                .flatMap(alias -> snowflake.columnsOf(alias).stream())
                .toList();
        List<Term> dimensions = cube.dimensions().stream()
                .filter(term -> inReach.test(term.sql()))
                .collect(Collectors.toCollection(ArrayList::new));
        for (Join join : joins) {
            addOtherSides(join, columns, dimensions);
        }
        List<Measure> measures = cube.measures().stream()
                .filter(measure -> inReach.test(measure.term(new Dice()).sql())
                        && inReach.test(measure.second().sql()))
                .toList();
        List<Sql> inWhere = new ArrayList<>();
        Sql from = dice.percent(12) ? commas(joins, inWhere) : chain(joins, dimensions);
        return new Source(
                from, inWhere, dice.percent(model.rawRows() ? 88 : 98) ? dimensions : columns, columns, measures);
    }

    /** A key may be named from either side of its join. */
    private void addOtherSides(Join join, List<Term> columns, List<Term> dimensions) {
        for (String equality : join.equalities()) {
            List<String> sides = List.of(equality.split(" = ", -1));
            if (dimensions.stream().anyMatch(term -> sides.contains(term.sql().ashlar())) || dice.percent(10)) {
                columns.stream()
                        .filter(term -> sides.contains(term.sql().ashlar()) && !dimensions.contains(term))
                        .forEach(dimensions::add);
            }
        }
    }

    private Sql commas(List<Join> joins, List<Sql> inWhere) {
        List<Sql> tables = new ArrayList<>(List.of(Sql.of("$1 AS @$1", Snowflake.FACT)));
        for (Join join : joins) {
            tables.add(table(join));
            inWhere.add(on(join));
        }
        return Sql.join(", ", dice.shuffled(tables));
    }

    private Sql chain(List<Join> joins, List<Term> dimensions) {
        Sql from = filtered(Snowflake.FACT, Snowflake.FACT, dimensions);
        for (int i = 0; i < joins.size(); i++) {
            Join join = joins.get(i);
            Sql table = filtered(join.table().name(), join.alias(), dimensions);
            Sql on = on(join);
            if (dice.percent(10)) {
                on = Sql.of("$1 AND $2", on, conditionOn(dice.percent(70) ? join.alias() : join.parent(), dimensions));
            }
            if (i + 1 < joins.size() && joins.get(i + 1).parent().equals(join.alias()) && dice.percent(25)) {
                Join child = joins.get(++i);
                table = Sql.of("($1 $2 $3 ON $4)", table, dice.pick("JOIN", "LEFT JOIN"), table(child), on(child));
            }
            if (i == 0 && dice.percent(20)) {
                from = Sql.of("$1 $2 $3 ON $4", table, dice.pick("JOIN", "JOIN", "RIGHT JOIN"), from, on);
            } else if (joins.size() == 1 && join.keys().equals(join.foreignKeys()) && dice.percent(40)) {
                from = Sql.of(
                        "$1 $2 $3 USING ($4)",
                        from,
                        dice.pick("JOIN", "LEFT JOIN"),
                        table,
                        Sql.join(", ", join.keys()));
            } else if (dice.percent(4)) {
                from = Sql.of("$1 $2 $3 ON $4", from, dice.pick("RIGHT JOIN", "FULL JOIN"), table, on);
            } else {
                boolean outside = i == 0 && areFew() && join.table().rows() <= 20 && dice.percent(4);
                from = Sql.of(
                        "$1 $2 $3 ON $4",
                        from,
                        dice.pick("JOIN", "INNER JOIN", "LEFT JOIN", "LEFT OUTER JOIN"),
                        table,
                        outside ? nearMiss(join) : on);
            }
        }
        return from;
    }

    /** A condition that only looks like the model's. */
    private Sql nearMiss(Join join) {
        return Sql.of(
                "$1",
                join.equalities().get(0).replace(" = ", dice.pick(" = ", " < ", " IS NOT DISTINCT FROM ", " <> ")));
    }

    /** A table, now and then behind a sub-query with a filter. */
    private Sql filtered(String table, String alias, List<Term> dimensions) {
        return dice.percent(6)
                ? Sql.of("(SELECT * FROM $1 AS @$2 WHERE $3) AS @$2", table, alias, conditionOn(alias, dimensions))
                : Sql.of("$1 AS @$2", table, alias);
    }

    private Sql conditionOn(String alias, List<Term> dimensions) {
        List<Term> own = snowflake.columnsOf(alias);
        List<Term> stored = own.stream().filter(dimensions::contains).toList();
        return new Conditions(dice, stored.isEmpty() ? own : stored, constants).any(1);
    }

    private static Sql table(Join join) {
        return Sql.of("$1 AS @$2", join.table().name(), join.alias());
    }

    private Sql on(Join join) {
        return Sql.join(
                " AND ",
                dice.shuffled(join.equalities()).stream()
                        .map(equality -> dice.percent(50) ? equality : equality.replaceAll("(.*) = (.*)", "$2 = $1"))
                        .toList());
    }
}
