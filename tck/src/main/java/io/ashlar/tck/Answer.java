package io.ashlar.tck;

import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.duckdb.DuckDBResultSet;
import org.jspecify.annotations.Nullable;

/**
 * A query's whole result, in a form that does not depend on the driver that gave it. A cell is null, a
 * {@link BigDecimal} without trailing zeros (any exact number), a Double, a Boolean, a {@link LocalDate}, a
 * {@link LocalDateTime} or a String.
 */
public record Answer(List<String> columns, List<List<@Nullable Object>> rows) {
    public static Answer of(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet results = statement.executeQuery(sql)) {
            return of(results);
        }
    }

    /** Reads to the end, and leaves the result set open. */
    public static Answer of(ResultSet results) throws SQLException {
        ResultSetMetaData metaData = results.getMetaData();
        List<String> columns = new ArrayList<>();
        int[] types = new int[metaData.getColumnCount()];
        for (int i = 0; i < types.length; i++) {
            columns.add(metaData.getColumnLabel(i + 1));
            types[i] = metaData.getColumnType(i + 1);
        }
        List<List<@Nullable Object>> rows = new ArrayList<>();
        while (results.next()) {
            List<@Nullable Object> row = new ArrayList<>(types.length);
            for (int i = 0; i < types.length; i++) {
                row.add(cell(results, i + 1, types[i]));
            }
            rows.add(row);
        }
        return new Answer(columns, rows);
    }

    /** The text of {@code EXPLAIN PLAN FOR} the query. */
    public static String plan(Connection ashlar, String sql) throws SQLException {
        StringBuilder plan = new StringBuilder();
        of(ashlar, "EXPLAIN PLAN FOR " + sql)
                .rows()
                .forEach(row -> plan.append(row.get(0)).append('\n'));
        return plan.toString();
    }

    /** A cell that was printed as text, as the same kind of value as {@code like}. */
    public static Object parse(String text, Object like) {
        if (like instanceof BigDecimal) {
            return new BigDecimal(text).stripTrailingZeros();
        } else if (like instanceof Double) {
            return Double.valueOf(text);
        } else if (like instanceof Boolean) {
            return Boolean.valueOf(text);
        } else if (like instanceof LocalDate) {
            return LocalDate.parse(text);
        } else if (like instanceof LocalDateTime) {
            return LocalDateTime.parse(text.replace(' ', 'T'));
        }
        return text;
    }

    /** Says how the rows differ from those expected, whatever their order; empty if they do not. */
    public Optional<String> differenceFrom(Answer expected) {
        return differenceFrom(expected, List.of());
    }

    /** The same, for rows that must also come in exactly the expected order. */
    public Optional<String> orderedDifferenceFrom(Answer expected) {
        return differenceFrom(
                expected, IntStream.range(0, columns.size()).boxed().toList());
    }

    /** The same, for rows sorted by some columns (counted from 0): those that tie may come in any order. */
    public Optional<String> differenceFrom(Answer expected, List<Integer> sortColumns) {
        if (columns.size() != expected.columns.size()) {
            return Optional.of("expected the columns " + expected.columns + " but got " + columns);
        }
        RowComparison comparison = new RowComparison(expected, this);
        return comparison.unmatchedRows().or(() -> comparison.misplacedRow(sortColumns));
    }

    /** What a driver's {@code getObject} gave, as a cell. Dates and times are not converted. */
    public static @Nullable Object cell(@Nullable Object value) {
        if (value instanceof Double || value instanceof Float) {
            return ((Number) value).doubleValue();
        }
        return value instanceof Number ? parse(value.toString(), BigDecimal.ZERO) : value;
    }

    private static @Nullable Object cell(ResultSet results, int column, int type) throws SQLException {
        Object value = cell(results.getObject(column));
        if (value == null
                || value instanceof Boolean
                || value instanceof Number
                || value instanceof LocalDate
                || value instanceof LocalDateTime) {
            return value;
        }
        // DuckDB's text, too, would move the ten days that the calendar skipped in 1582.
        if (type == Types.TIMESTAMP && results instanceof DuckDBResultSet) {
            return results.getObject(column, LocalDateTime.class);
        }
        // Through text, since java.sql's dates and times pass through the JVM's zone and the Julian calendar.
        String text = results.getString(column);
        return switch (type) {
            case Types.DATE -> parse(text, LocalDate.MIN);
            case Types.TIMESTAMP -> parse(text, LocalDateTime.MIN);
            default -> text;
        };
    }
}
