package io.ashlar.tck.fuzz;

import java.util.List;
import java.util.Locale;

/** Functions of dates and timestamps, as people and their tools write them. */
final class Times {
    private Times() {}

    static Term of(Dice dice, Term time, Term other) {
        boolean date = time.type().equals(Type.DATE);
        String unit =
                date || dice.percent(60) ? dice.pick("YEAR", "QUARTER", "MONTH", "DAY") : dice.pick("HOUR", "MINUTE");
        return switch (dice.below(12)) {
            case 0, 1 -> part(Sql.of("EXTRACT($1 FROM $2)", unit, time), unit);
            case 2 -> {
                String name = dice.pick("YEAR", "QUARTER", "MONTH", "DAYOFMONTH", "DAYOFYEAR", "WEEK");
                yield part(Sql.of("$1($2)", name, time), name);
            }
            case 3 ->
                part(
                        dice.percent(50)
                                ? Sql.apart("DAYOFWEEK($1)", "(dayofweek($1) + 1)", time)
                                : Sql.of("EXTRACT($1 FROM $2)", dice.pick("DOY", "ISODOW", "WEEK"), time),
                        "");
            case 4 ->
                time.as(Sql.apart("FLOOR($1 TO $2)", "CAST(date_trunc('$2', $1) AS $3)", time, unit, time.type()));
            case 5 ->
                time.as(Sql.of("CAST(DATE_TRUNC('$2', $1) AS $3)", time, unit.toLowerCase(Locale.ROOT), time.type()));
            case 6 -> Term.of(Sql.of("(EXTRACT(YEAR FROM $1) * 100 + EXTRACT(MONTH FROM $1))", time), Type.BIGINT, 1e6);
            case 7, 8 -> Double.isFinite(time.bound()) ? shifted(dice, time) : cast(time);
            case 9 ->
                date
                        ? Term.of(
                                Sql.apart("TIMESTAMPDIFF(DAY, $1, $2)", "date_diff('day', $1, $2)", time, other),
                                Type.INTEGER,
                                4e6)
                        : cast(time);
            case 10 ->
                date
                        ? new Term(Sql.of("CAST($1 AS VARCHAR)", time), Type.VARCHAR, 0, true, time.samples())
                        : cast(time);
            default -> cast(time);
        };
    }

    private static Term part(Sql sql, String unit) {
        Term part = Term.of(sql, Type.BIGINT, 1e4);
        return unit.equals("YEAR")
                ? new Term(sql, Type.BIGINT, 1e4, true, List.of("1500", "1582", "1969", "1970", "2023", "2024"))
                : part;
    }

    private static Term cast(Term time) {
        boolean date = time.type().equals(Type.DATE);
        Type to = date ? Type.TIMESTAMP : Type.DATE;
        List<String> samples = time.samples().stream()
                .map(sample -> date ? sample + " 00:00:00" : sample.substring(0, sample.indexOf(' ')))
                .toList();
        return new Term(Sql.of("CAST($1 AS $2)", time, to), to, time.bound(), true, samples);
    }

    private static Term shifted(Dice dice, Term time) {
        String ashlar = dice.pick(
                "($1 + INTERVAL '$2' $3)",
                "($1 - INTERVAL '$4' $3)",
                "TIMESTAMPADD($3, $2, $1)",
                "{fn TIMESTAMPADD(SQL_TSI_$3, $2, $1)}");
        int count = dice.pickInt(1, 2, 11, 30, -1, -13);
        return time.as(Sql.apart(
                ashlar,
                "CAST($1 + INTERVAL ($2) $3 AS $5)",
                time,
                count,
                dice.pick("DAY", "MONTH", "YEAR"),
                -count,
                time.type()));
    }
}
