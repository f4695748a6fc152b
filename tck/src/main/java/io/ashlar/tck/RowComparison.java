package io.ashlar.tck;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Compares two answers of equal width. Only where the expected value is a double may the other be a little off. */
final class RowComparison {
    private static final double TOLERANCE = 1e-9;
    private static final int ROWS_SHOWN = 5;

    private final List<List<@Nullable Object>> expected;
    private final List<List<@Nullable Object>> actual;
    private final List<Integer> doubleColumns;

    RowComparison(Answer expected, Answer actual) {
        this.expected = expected.rows();
        this.actual = actual.rows();
        this.doubleColumns = IntStream.range(0, expected.columns().size())
                .filter(column -> expected.rows().stream().anyMatch(row -> row.get(column) instanceof Double))
                .boxed()
                .toList();
    }

    Optional<String> unmatchedRows() {
        Map<List<@Nullable Object>, List<List<@Nullable Object>>> waiting = new LinkedHashMap<>();
        for (List<@Nullable Object> row : byDoubles(expected)) {
            waiting.computeIfAbsent(exactPart(row), key -> new ArrayList<>()).add(row);
        }
        List<List<@Nullable Object>> unexpected = new ArrayList<>();
        for (List<@Nullable Object> row : byDoubles(actual)) {
            if (!removeMatch(waiting.getOrDefault(exactPart(row), List.of()), row)) {
                unexpected.add(row);
            }
        }
        List<List<@Nullable Object>> missing = new ArrayList<>();
        waiting.values().forEach(missing::addAll);
        if (missing.isEmpty() && unexpected.isEmpty()) {
            return Optional.empty();
        }
        return Optional.of("expected %d rows and got %d%n  missing: %s%n  unexpected: %s"
                .formatted(expected.size(), actual.size(), sample(missing), sample(unexpected)));
    }

    /** For answers that hold the same rows. */
    Optional<String> misplacedRow(List<Integer> sortColumns) {
        for (int i = 0; i < expected.size(); i++) {
            if (!agree(expected.get(i), actual.get(i), sortColumns)) {
                return Optional.of("the rows are right but their order is not: row %d is %s instead of %s"
                        .formatted(i + 1, actual.get(i), expected.get(i)));
            }
        }
        return Optional.empty();
    }

    private boolean removeMatch(List<List<@Nullable Object>> candidates, List<@Nullable Object> row) {
        for (int i = 0; i < candidates.size(); i++) {
            if (agree(candidates.get(i), row, doubleColumns)) {
                candidates.remove(i);
                return true;
            }
        }
        return false;
    }

    /** Sorting both sides pairs each double with its nearest, and finds it at once. */
    private List<List<@Nullable Object>> byDoubles(List<List<@Nullable Object>> rows) {
        List<List<@Nullable Object>> sorted = new ArrayList<>(rows);
        if (!doubleColumns.isEmpty()) {
            int column = doubleColumns.get(0);
            sorted.sort(Comparator.comparingDouble(
                    row -> row.get(column) instanceof Number number ? number.doubleValue() : Double.NaN));
        }
        return sorted;
    }

    private List<@Nullable Object> exactPart(List<@Nullable Object> row) {
        List<@Nullable Object> cells = new ArrayList<>();
        for (int column = 0; column < row.size(); column++) {
            if (!doubleColumns.contains(column)) {
                cells.add(exact(row.get(column)));
            }
        }
        return cells;
    }

    private static @Nullable Object exact(@Nullable Object cell) {
        return cell instanceof Double value && Double.isFinite(value)
                ? BigDecimal.valueOf(value).stripTrailingZeros()
                : cell;
    }

    private static boolean agree(List<@Nullable Object> wanted, List<@Nullable Object> got, List<Integer> columns) {
        return columns.stream()
                .allMatch(column -> (wanted.get(column) instanceof Double a && got.get(column) instanceof Number b)
                        ? near(a, b.doubleValue())
                        : Objects.equals(wanted.get(column), exact(got.get(column))));
    }

    private static boolean near(double wanted, double got) {
        return Double.isFinite(wanted)
                ? Math.abs(wanted - got) <= TOLERANCE * Math.max(1, Math.abs(wanted))
                : Double.compare(wanted, got) == 0;
    }

    private static String sample(List<List<@Nullable Object>> rows) {
        return rows.size() <= ROWS_SHOWN
                ? rows.toString()
                : rows.subList(0, ROWS_SHOWN) + " and " + (rows.size() - ROWS_SHOWN) + " more";
    }
}
