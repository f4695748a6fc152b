package io.ashlar.jdbc;

import java.sql.Timestamp;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;

/** A time that the JVM's clock skips, as when daylight saving starts. Its fields and text are the stored ones, and its instant is that of a clock which had not been put forward. */
@SuppressWarnings({"deprecation", "JavaUtilDate"})
final class SkippedTimestamp extends Timestamp {
    private static final long serialVersionUID = 1;

    private final long instant;
    private final LocalDateTime stored;

    SkippedTimestamp(long instant, LocalDateTime stored) {
        super(instant);
        this.instant = instant;
        this.stored = stored;
    }

    @Override
    public LocalDateTime toLocalDateTime() {
        return getTime() == instant
                ? stored.withNano(getNanos())
                : LocalDateTime.of(
                        super.getYear() + 1900,
                        super.getMonth() + 1,
                        super.getDate(),
                        super.getHours(),
                        super.getMinutes(),
                        super.getSeconds(),
                        getNanos());
    }

    @Override
    public int getYear() {
        return toLocalDateTime().getYear() - 1900;
    }

    @Override
    public int getMonth() {
        return toLocalDateTime().getMonthValue() - 1;
    }

    @Override
    public int getDate() {
        return toLocalDateTime().getDayOfMonth();
    }

    @Override
    public int getHours() {
        return toLocalDateTime().getHour();
    }

    @Override
    public int getMinutes() {
        return toLocalDateTime().getMinute();
    }

    @Override
    public String toString() {
        String shifted = super.toString();
        return DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss").format(toLocalDateTime())
                + shifted.substring(shifted.indexOf('.'));
    }
}
