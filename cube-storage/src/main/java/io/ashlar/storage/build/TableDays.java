package io.ashlar.storage.build;

import io.ashlar.schema.expr.Expr;
import io.ashlar.storage.catalog.SourceFile;
import java.time.LocalDate;
import java.util.Map;

/** The parts of a source that has none of its own, such as a database's table: one for each day, and one for NULL. */
public final class TableDays {
    private static final String UNDATED = "NULL";
    private static final char BEFORE_FILTER = '/';
    private static final char BEFORE_START = '@';

    private TableDays() {}

    /** Of the rows that pass a filter. {@code start} is the earliest partition value among them, in milliseconds. */
    public static SourceFile day(LocalDate day, long rows, long checksum, Expr filter, long start) {
        String print = print(rows, checksum) + BEFORE_FILTER + filter.toString().hashCode() + BEFORE_START + start;
        return SourceFile.of(day.toString(), print, 0, Map.of(day, rows));
    }

    public static SourceFile undated(long rows, long checksum) {
        return SourceFile.of(UNDATED, print(rows, checksum), rows, Map.of());
    }

    public static boolean isDay(SourceFile part) {
        return part.days().size() == 1
                && part.path().equals(part.days().get(0).first().toString());
    }

    public static boolean isUndated(SourceFile part) {
        return part.path().equals(UNDATED);
    }

    /** Whether a day has lost its earliest rows, and not to a change of the filter. */
    public static boolean startsLater(SourceFile now, SourceFile before) {
        return filter(now).equals(filter(before)) && start(now) > start(before);
    }

    private static String print(long rows, long checksum) {
        return rows + ":" + Long.toHexString(checksum);
    }

    private static String filter(SourceFile day) {
        return day.print()
                .substring(day.print().indexOf(BEFORE_FILTER), day.print().indexOf(BEFORE_START));
    }

    private static long start(SourceFile day) {
        return Long.parseLong(day.print().substring(day.print().indexOf(BEFORE_START) + 1));
    }
}
