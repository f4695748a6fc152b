package io.ashlar.jdbc;

import java.sql.Timestamp;
import java.time.LocalDateTime;
import java.util.Calendar;
import java.util.Date;
import java.util.GregorianCalendar;
import java.util.Locale;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;

/**
 * Converts between zoneless dates and JDBC's instants. It goes field by field, as those classes print themselves,
 * because their calendar is Julian before 1582.
 */
@SuppressWarnings("JavaUtilDate")
final class JdbcDateTimes {
    private static final int NANOS_PER_MILLI = 1_000_000;

    private JdbcDateTimes() {}

    /** What a clock in the calendar's zone, or the JVM's, shows at an instant. */
    static LocalDateTime read(Date instant, @Nullable Calendar zone) {
        if (instant instanceof SkippedTimestamp skipped && isJvmZone(zone)) {
            return skipped.toLocalDateTime();
        }
        Calendar calendar = calendar(zone);
        calendar.setTimeInMillis(instant.getTime());
        int year = calendar.get(Calendar.YEAR);
        return LocalDateTime.of(
                calendar.get(Calendar.ERA) == GregorianCalendar.BC ? 1 - year : year,
                calendar.get(Calendar.MONTH) + 1,
                calendar.get(Calendar.DAY_OF_MONTH),
                calendar.get(Calendar.HOUR_OF_DAY),
                calendar.get(Calendar.MINUTE),
                calendar.get(Calendar.SECOND),
                instant instanceof Timestamp exact
                        ? exact.getNanos()
                        : calendar.get(Calendar.MILLISECOND) * NANOS_PER_MILLI);
    }

    /** The instant at which a clock in the calendar's zone, or the JVM's, shows a time. */
    static long millis(LocalDateTime time, @Nullable Calendar zone) {
        Calendar calendar = calendar(zone);
        calendar.clear();
        calendar.set(
                time.getYear(),
                time.getMonthValue() - 1,
                time.getDayOfMonth(),
                time.getHour(),
                time.getMinute(),
                time.getSecond());
        return calendar.getTimeInMillis() + time.getNano() / NANOS_PER_MILLI;
    }

    /** In the JVM's zone, it shows the time even if that zone skips it. */
    static Timestamp timestamp(LocalDateTime time, @Nullable Calendar zone) {
        long instant = millis(time, zone);
        Timestamp plain = new Timestamp(instant);
        return plain.toLocalDateTime().equals(time) || !isJvmZone(zone) ? plain : new SkippedTimestamp(instant, time);
    }

    private static boolean isJvmZone(@Nullable Calendar zone) {
        return zone == null
                || zone.getTimeZone().getID().equals(TimeZone.getDefault().getID());
    }

    private static Calendar calendar(@Nullable Calendar zone) {
        return new GregorianCalendar(zone == null ? TimeZone.getDefault() : zone.getTimeZone(), Locale.ROOT);
    }
}
