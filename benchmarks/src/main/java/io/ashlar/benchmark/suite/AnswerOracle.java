package io.ashlar.benchmark.suite;

import io.ashlar.benchmark.suite.StatementTask.Outcome;
import java.math.BigDecimal;
import java.sql.Date;
import java.sql.Timestamp;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Judges an answer by DuckDB's. Rows that tie may come in any order, and a LIMIT may keep any of them.
 *
 * <p>A sort key need not be a column of the answer, so ties are found by asking twice more: with every column as a further key,
 * ascending and then descending. A run of ties ends wherever those two answers have given the same rows so far.
 */
final class AnswerOracle {
    private static final double TOLERANCE = 1e-9;
    private static final int MOST_TIES = 5000;
    private static final Pattern LIMIT = Pattern.compile("(?i)\\s+LIMIT\\s+\\d+\\s*$");
    private static final Pattern OFFSET = Pattern.compile("(?i)\\sOFFSET\\s+\\d+\\s*$");
    private static final Pattern BRACKETS = Pattern.compile("\\([^()]*\\)");
    private static final Pattern ORDER_BY = Pattern.compile("(?i)\\bORDER\\s+BY\\b");

    private final SuiteEngine duckDb;
    private final Map<String, Outcome> known = new HashMap<>();

    AnswerOracle(SuiteEngine duckDb) {
        this.duckDb = duckDb;
    }

    void remember(String sql, Outcome outcome) {
        known.put(sql, outcome);
    }

    /** Says what is wrong with the rows, if anything. A query with an OFFSET must leave no ties. */
    Optional<String> fault(String sql, List<List<@Nullable Object>> actual) {
        Outcome outcome = ask(sql);
        if (outcome.failure() != null) {
            return Optional.of("DuckDB failed: " + outcome.failure());
        }
        List<List<@Nullable Object>> expected = outcome.rows();
        if (actual.size() != expected.size()) {
            return Optional.of("Wrong answer: %d rows instead of %d".formatted(actual.size(), expected.size()));
        }
        return IntStream.range(0, actual.size())
                .filter(row -> !sameRow(expected.get(row), actual.get(row)))
                .mapToObj(row -> "Wrong answer: row %d is %s instead of %s"
                        .formatted(row + 1, actual.get(row), expected.get(row)))
                .findFirst()
                .filter(fault -> OFFSET.matcher(sql).find() || !differsOnlyInTies(sql, actual));
    }

    private boolean differsOnlyInTies(String sql, List<List<@Nullable Object>> actual) {
        List<List<@Nullable Object>> ascending = withTiesBroken(sql, actual, "ASC");
        List<List<@Nullable Object>> descending = withTiesBroken(sql, actual, "DESC");
        int rows = Math.min(ascending.size(), descending.size());
        int start = 0;
        while (start < actual.size() && start < rows) {
            List<List<@Nullable Object>> onlyAscending = new ArrayList<>();
            List<List<@Nullable Object>> onlyDescending = new ArrayList<>();
            int end = start;
            do {
                pair(ascending.get(end), onlyAscending, onlyDescending);
                pair(descending.get(end), onlyDescending, onlyAscending);
                end++;
            } while (end < rows && !onlyAscending.isEmpty());
            List<List<@Nullable Object>> ties = new ArrayList<>(ascending.subList(start, end));
            if (!actual.subList(start, Math.min(end, actual.size())).stream().allMatch(row -> remove(ties, row))) {
                return false;
            }
            start = end;
        }
        return start >= actual.size();
    }

    private List<List<@Nullable Object>> withTiesBroken(
            String sql, List<List<@Nullable Object>> actual, String direction) {
        String keys = IntStream.rangeClosed(1, actual.get(0).size())
                .mapToObj(column -> column + " " + direction)
                .collect(Collectors.joining(", "));
        return ask("%s\n%s %s LIMIT %d"
                        .formatted(
                                LIMIT.matcher(sql).replaceFirst(""),
                                isOrdered(sql) ? "," : "ORDER BY",
                                keys,
                                actual.size() + MOST_TIES))
                .rows();
    }

    private Outcome ask(String sql) {
        return known.computeIfAbsent(sql, duckDb::run);
    }

    private static boolean isOrdered(String sql) {
        Matcher brackets = BRACKETS.matcher(sql);
        return brackets.find()
                ? isOrdered(brackets.replaceAll(" "))
                : ORDER_BY.matcher(sql).find();
    }

    private static void pair(
            List<@Nullable Object> row, List<List<@Nullable Object>> own, List<List<@Nullable Object>> other) {
        if (!remove(other, row)) {
            own.add(row);
        }
    }

    private static boolean remove(List<List<@Nullable Object>> expected, List<@Nullable Object> row) {
        for (int i = 0; i < expected.size(); i++) {
            if (sameRow(expected.get(i), row)) {
                expected.remove(i);
                return true;
            }
        }
        return false;
    }

    private static boolean sameRow(List<@Nullable Object> expected, List<@Nullable Object> actual) {
        return expected.size() == actual.size()
                && IntStream.range(0, expected.size()).allMatch(i -> sameCell(expected.get(i), actual.get(i)));
    }

    private static boolean sameCell(@Nullable Object expected, @Nullable Object actual) {
        if (!(expected instanceof Number wanted && actual instanceof Number got)) {
            return Objects.equals(local(expected), local(actual));
        }
        if (!(wanted instanceof Double || got instanceof Double)) {
            return new BigDecimal(wanted.toString()).compareTo(new BigDecimal(got.toString())) == 0;
        }
        // DuckDB divides and rounds decimals as doubles, so the last place of an exact quotient may differ.
        double lastPlace = got instanceof BigDecimal decimal && decimal.scale() > 0
                ? decimal.ulp().doubleValue()
                : 0;
        return wanted.equals(got)
                || Math.abs(wanted.doubleValue() - got.doubleValue())
                        <= lastPlace + TOLERANCE * Math.max(1, Math.abs(got.doubleValue()));
    }

    private static @Nullable Object local(@Nullable Object cell) {
        if (cell instanceof Date date) {
            return date.toLocalDate();
        }
        return cell instanceof Timestamp timestamp ? timestamp.toLocalDateTime() : cell;
    }
}
