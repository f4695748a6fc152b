package io.ashlar.storage.catalog;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One file of a partitioned model's facts, and where its rows that pass the model's filter fall.
 *
 * @param print changes when the file does
 * @param nullRows those with NULL for their partition value
 * @param days the others, as ascending runs
 * @param sums a checksum of each day's rows, where reading a day again would change its frozen columns
 * @param traces where it stands for one day of a table
 */
public record SourceFile(
        String path,
        String print,
        long nullRows,
        List<Days> days,
        @Nullable Map<String, Long> sums,
        @Nullable Traces traces) {
    /**
     * What lets rows be known on another day. The hashes leave out the partition column.
     *
     * @param sum of the hashes of all the rows
     * @param earliest the hash of the row that a purge by age would take first
     * @param earliestOf the days whose earliest row, as last surveyed, is now here and nowhere else
     */
    public record Traces(long sum, long earliest, List<LocalDate> earliestOf) {}

    public SourceFile(String path, String print, long nullRows, List<Days> days, @Nullable Map<String, Long> sums) {
        this(path, print, nullRows, days, sums, null);
    }

    /** The rows of each of some days that follow one another. */
    public record Days(LocalDate first, List<Long> rows) {
        public LocalDate last() {
            return first.plusDays(rows.size() - 1L);
        }
    }

    public static SourceFile of(String path, String print, long nullRows, Map<LocalDate, Long> rowsByDay) {
        List<Days> runs = new ArrayList<>();
        new TreeMap<>(rowsByDay).forEach((day, rows) -> {
            if (runs.isEmpty() || !runs.get(runs.size() - 1).last().plusDays(1).equals(day)) {
                runs.add(new Days(day, new ArrayList<>()));
            }
            runs.get(runs.size() - 1).rows().add(rows);
        });
        return new SourceFile(path, print, nullRows, runs, null);
    }

    /** With the checksum of each of its days. */
    public SourceFile summed(Function<LocalDate, Long> sum) {
        Map<String, Long> all = new TreeMap<>();
        rowsByDay().keySet().forEach(day -> all.put(day.toString(), sum.apply(day)));
        return new SourceFile(path, print, nullRows, days, all);
    }

    public SourceFile traced(Traces found) {
        return new SourceFile(path, print, nullRows, days, sums, found);
    }

    /** Only some of its days. */
    public SourceFile part(Map<LocalDate, Long> rowsByDay) {
        SourceFile part = of(path, print, 0, rowsByDay);
        Map<String, Long> all = sums;
        return all == null ? part : part.summed(day -> all.getOrDefault(day.toString(), 0L));
    }

    public long rows() {
        return nullRows
                + days.stream()
                        .flatMap(run -> run.rows().stream())
                        .mapToLong(Long::longValue)
                        .sum();
    }

    public boolean nulls() {
        return nullRows > 0;
    }

    public NavigableMap<LocalDate, Long> rowsByDay() {
        NavigableMap<LocalDate, Long> byDay = new TreeMap<>();
        for (Days run : days) {
            for (int i = 0; i < run.rows().size(); i++) {
                byDay.put(run.first().plusDays(i), run.rows().get(i));
            }
        }
        return byDay;
    }
}
