package io.ashlar.builder.source;

import com.google.common.collect.Range;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.schema.expr.Values;
import java.sql.Date;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.LocalDateTime;
import java.time.temporal.ChronoField;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A column of a database's table.
 *
 * @param name as the database spells it
 * @param type null if it cannot be stored
 * @param asText whether its values are fetched as text, and then converted
 * @param comparable whether the database compares it with a parameter as Ashlar would
 * @param fixedWidth whether it is a CHAR
 */
record JdbcColumn(
        String name, String typeName, @Nullable SqlType type, boolean asText, boolean comparable, boolean fixedWidth) {
    /** For numbers with no declared size. A value that does not fit is refused, as it is for any type. */
    private static final SqlType ANY_NUMBER = SqlType.decimal(SqlType.MAX_PRECISION, 10);

    private static final Pattern PLAIN_TEXT = Pattern.compile("(?i)n?varchar2?|character varying|text|string");
    private static final Range<Long> YEARS_1_TO_9999 = Range.closedOpen(-62_135_769_600_000L, 253_402_300_800_000L);

    static JdbcColumn of(ResultSetMetaData columns, int index, boolean hive) throws SQLException {
        String label = columns.getColumnLabel(index);
        String typeName = columns.getColumnTypeName(index);
        int jdbcType = columns.getColumnType(index);
        int precision = jdbcType == Types.DECIMAL || jdbcType == Types.NUMERIC || jdbcType == Types.BIT
                ? columns.getPrecision(index)
                : 0;
        boolean unsigned = typeName.toUpperCase(Locale.ROOT).contains("UNSIGNED");
        SqlType type = switch (jdbcType) {
            case Types.BOOLEAN, Types.BIT -> precision <= 1 ? SqlType.BOOLEAN : null;
            // SQL Server's TINYINT runs to 255 without saying so.
            case Types.TINYINT -> hive ? SqlType.TINYINT : SqlType.SMALLINT;
            case Types.SMALLINT -> unsigned ? SqlType.INTEGER : SqlType.SMALLINT;
            case Types.INTEGER -> unsigned ? SqlType.BIGINT : SqlType.INTEGER;
            case Types.BIGINT -> unsigned ? SqlType.decimal(20, 0) : SqlType.BIGINT;
            case Types.DECIMAL, Types.NUMERIC -> decimal(precision, columns.getScale(index));
            case Types.REAL -> SqlType.REAL;
            case Types.FLOAT -> hive ? SqlType.REAL : SqlType.DOUBLE;
            case Types.DOUBLE -> SqlType.DOUBLE;
            case Types.CHAR,
                    Types.VARCHAR,
                    Types.LONGVARCHAR,
                    Types.NCHAR,
                    Types.NVARCHAR,
                    Types.LONGNVARCHAR,
                    Types.CLOB,
                    Types.NCLOB -> SqlType.VARCHAR;
            case Types.DATE -> SqlType.DATE;
            case Types.TIME -> SqlType.TIME;
            case Types.TIMESTAMP, Types.TIMESTAMP_WITH_TIMEZONE -> SqlType.TIMESTAMP;
            default -> typeName.matches("(?i)uuid|jsonb?") ? SqlType.VARCHAR : null;
        };
        // Numbers may be NaN, java.sql.Time drops microseconds, and Hive's driver shifts days that Java's old calendar
        // lacks.
        boolean asText = type != null
                && (type.kind() == SqlType.Kind.DECIMAL
                        || type.equals(SqlType.TIME)
                        || (hive && (type.equals(SqlType.DATE) || type.equals(SqlType.TIMESTAMP))));
        return new JdbcColumn(
                // Hive puts the table's alias in front.
                hive ? label.replaceFirst("^t\\.", "") : label,
                typeName,
                type,
                asText,
                !SqlType.VARCHAR.equals(type) || PLAIN_TEXT.matcher(typeName).matches(),
                jdbcType == Types.CHAR || jdbcType == Types.NCHAR);
    }

    /** The type in which it is fetched. */
    SqlType fetched() {
        return asText ? SqlType.VARCHAR : Objects.requireNonNull(type);
    }

    /** The value in the current row, boxed as {@link SqlType} describes. The JVM's zone must be UTC. */
    static @Nullable Object read(ResultSet rows, int index, SqlType type, boolean truncate, int row)
            throws SQLException {
        Object value = switch (type.kind()) {
            case BOOLEAN -> rows.getBoolean(index);
            case TINYINT, SMALLINT, INTEGER, BIGINT -> rows.getLong(index);
            case REAL -> (double) rows.getFloat(index);
            case DOUBLE -> rows.getDouble(index);
            case DATE -> rows.getDate(index);
            case TIMESTAMP -> rows.getTimestamp(index);
            default -> rows.getString(index);
        };
        if (rows.wasNull()) {
            return null;
        }
        if (value instanceof Date date) {
            requireCommonEra(date.getTime(), rows, index, row);
            return date.toLocalDate().toEpochDay();
        }
        if (value instanceof Timestamp timestamp) {
            requireCommonEra(timestamp.getTime(), rows, index, row);
            LocalDateTime time = timestamp.toLocalDateTime();
            return TimeSpelling.wholeMillis(
                    Values.millis(time), time.get(ChronoField.NANO_OF_SECOND) % 1_000_000, type, truncate, row);
        }
        return value;
    }

    private static void requireCommonEra(long millis, ResultSet rows, int index, int row) throws SQLException {
        if (!YEARS_1_TO_9999.contains(millis)) {
            throw new BadValue(
                    row, rows.getString(index), "is not in the years 1 to 9999. Correct it, or read a view that does.");
        }
    }

    private static SqlType decimal(int precision, int scale) {
        return precision < 1 || precision > SqlType.MAX_PRECISION || scale < 0 || scale > precision
                ? ANY_NUMBER
                : SqlType.decimal(precision, scale);
    }
}
