package io.ashlar.schema.star;

import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;

/** So many days, weeks or months. Cuts follow the calendar: weeks start on Monday, and 12 months in January. */
public record SegmentSize(int count, ChronoUnit unit) {
    private static final LocalDateTime A_MONDAY_NEW_YEAR = LocalDateTime.of(2001, 1, 1, 0, 0);

    /** The last cut that is not after a time. */
    public LocalDateTime floor(LocalDateTime time) {
        long units = unit.between(A_MONDAY_NEW_YEAR, time);
        LocalDateTime cut = A_MONDAY_NEW_YEAR.plus(Math.floorDiv(units, count) * count, unit);
        return cut.isAfter(time) ? cut.minus(count, unit) : cut;
    }

    /** The first cut that is after a time. */
    public LocalDateTime next(LocalDateTime time) {
        return floor(time).plus(count, unit);
    }
}
