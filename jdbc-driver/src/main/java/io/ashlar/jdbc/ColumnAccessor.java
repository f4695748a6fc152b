package io.ashlar.jdbc;

import com.google.common.primitives.Primitives;
import io.ashlar.schema.AshlarException;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.schema.expr.Values;
import io.ashlar.storage.eval.Casts;
import io.ashlar.storage.vector.Vector;
import java.io.Reader;
import java.io.StringReader;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.Date;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Period;
import java.util.Calendar;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads one column of the current row. A value of another type than the getter's is converted as CAST would. */
final class ColumnAccessor extends AbstractColumnAccessor {
    private final BatchCursor cursor;
    private final int column;

    ColumnAccessor(BatchCursor cursor, int column) {
        this.cursor = cursor;
        this.column = column;
    }

    @Override
    public boolean wasNull() {
        return cursor.wasNull();
    }

    @Override
    public @Nullable Object getObject() throws SQLException {
        Vector vector = cursor.column(column);
        if (vector == null) {
            return null;
        }
        if (!vector.isLongs()) {
            return vector.objects()[cursor.row()];
        }
        long value = vector.longs()[cursor.row()];
        return switch (vector.type().kind()) {
            case TINYINT, SMALLINT, INTEGER -> (int) value;
            case REAL -> (float) Vector.decodeDouble(value);
            case DATE -> getDate(null);
            case TIME -> getTime(null);
            case TIMESTAMP -> getTimestamp(null);
            case INTERVAL_MONTHS -> Period.ofMonths(Math.toIntExact(value));
            case INTERVAL_MILLIS -> Duration.ofMillis(value);
            default -> Vector.box(value, vector.type());
        };
    }

    @Override
    public <T> @Nullable T getObject(Class<T> wanted) throws SQLException {
        Class<T> type = Primitives.wrap(wanted);
        if (cursor.column(column) == null) {
            return null;
        }
        Object value = switch (type.getName()) {
            case "java.lang.String" -> getString();
            case "java.lang.Boolean" -> getBoolean();
            case "java.lang.Byte" -> getByte();
            case "java.lang.Short" -> getShort();
            case "java.lang.Integer" -> getInt();
            case "java.lang.Long" -> getLong();
            case "java.lang.Float" -> getFloat();
            case "java.lang.Double" -> getDouble();
            case "java.math.BigDecimal" -> getBigDecimal();
            case "java.math.BigInteger" ->
                Objects.requireNonNull(getBigDecimal()).toBigInteger();
            case "java.sql.Date" -> getDate(null);
            case "java.sql.Time" -> getTime(null);
            case "java.sql.Timestamp" -> getTimestamp(null);
            case "java.time.LocalDate" -> LocalDate.ofEpochDay(as(SqlType.DATE));
            case "java.time.LocalTime" -> Values.time(as(SqlType.TIME));
            case "java.time.LocalDateTime" -> Values.timestamp(as(SqlType.TIMESTAMP));
            default -> getObject();
        };
        if (!type.isInstance(value)) {
            throw SqlExceptions.of(new AshlarException(
                    AshlarException.Code.BAD_VALUE,
                    "Column %s cannot be read as a %s.".formatted(column + 1, type.getName())));
        }
        return type.cast(value);
    }

    @Override
    public @Nullable String getString() throws SQLException {
        Vector vector = cursor.column(column);
        Object value = vector == null ? null : vector.get(cursor.row());
        if (vector == null || value == null) {
            return null;
        }
        return switch (vector.type().kind()) {
            case VARCHAR, BOOLEAN, INTERVAL_MONTHS, INTERVAL_MILLIS -> String.valueOf(getObject());
            default -> Values.format(value, vector.type());
        };
    }

    @Override
    public @Nullable Reader getCharacterStream() throws SQLException {
        String text = getString();
        return text == null ? null : new StringReader(text);
    }

    @Override
    public boolean getBoolean() throws SQLException {
        return as(SqlType.BOOLEAN) != 0;
    }

    @Override
    public byte getByte() throws SQLException {
        return (byte) as(SqlType.TINYINT);
    }

    @Override
    public short getShort() throws SQLException {
        return (short) as(SqlType.SMALLINT);
    }

    @Override
    public int getInt() throws SQLException {
        return (int) as(SqlType.INTEGER);
    }

    @Override
    public long getLong() throws SQLException {
        return as(SqlType.BIGINT);
    }

    @Override
    public float getFloat() throws SQLException {
        return (float) getDouble();
    }

    @Override
    public double getDouble() throws SQLException {
        return Vector.decodeDouble(as(SqlType.DOUBLE));
    }

    @Override
    public @Nullable BigDecimal getBigDecimal() throws SQLException {
        Vector vector = cursor.column(column);
        if (vector == null || vector.type().kind() == SqlType.Kind.DECIMAL) {
            return (BigDecimal) getObject();
        }
        if (vector.type().isInteger() || vector.type().kind() == SqlType.Kind.BOOLEAN) {
            return BigDecimal.valueOf(vector.longs()[cursor.row()]);
        }
        String text = String.valueOf(getString());
        try {
            return new BigDecimal(text.strip());
        } catch (NumberFormatException e) {
            throw SqlExceptions.of(
                    new AshlarException(AshlarException.Code.BAD_VALUE, "'" + text + "' is not a decimal.", e));
        }
    }

    @Override
    public @Nullable BigDecimal getBigDecimal(int scale) throws SQLException {
        BigDecimal value = getBigDecimal();
        return value == null ? null : value.setScale(scale, RoundingMode.HALF_UP);
    }

    @Override
    public @Nullable Date getDate(@Nullable Calendar calendar) throws SQLException {
        LocalDate date = LocalDate.ofEpochDay(as(SqlType.DATE));
        return wasNull() ? null : new Date(JdbcDateTimes.millis(date.atStartOfDay(), calendar));
    }

    @Override
    public @Nullable Time getTime(@Nullable Calendar calendar) throws SQLException {
        LocalDateTime time = Values.timestamp(as(SqlType.TIME));
        return wasNull() ? null : new Time(JdbcDateTimes.millis(time, calendar));
    }

    @Override
    public @Nullable Timestamp getTimestamp(@Nullable Calendar calendar) throws SQLException {
        LocalDateTime timestamp = Values.timestamp(as(SqlType.TIMESTAMP));
        return wasNull() ? null : JdbcDateTimes.timestamp(timestamp, calendar);
    }

    /** The value as a vector of another type would hold it; 0 for NULL. */
    private long as(SqlType type) throws SQLException {
        Vector vector = cursor.column(column);
        if (vector == null) {
            return 0;
        }
        int row = cursor.row();
        SqlType own = vector.type();
        if (vector.isLongs()) {
            long value = vector.longs()[row];
            int spare = Long.SIZE - Values.bits(type);
            if (own.kind() == type.kind()
                    || (type.isInteger() && own.isExact() && own.scale() == 0 && value << spare >> spare == value)) {
                return value;
            }
        }
        try {
            return Casts.cast(vector.slice(row, row + 1), type).longs()[0];
        } catch (AshlarException e) {
            throw SqlExceptions.of(e);
        }
    }
}
