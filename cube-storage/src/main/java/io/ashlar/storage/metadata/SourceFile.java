package io.ashlar.storage.metadata;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One file of a partitioned model's facts, and where its rows that pass the model's filter fall.
 *
 * @param fingerprint changes when the file does
 * @param nullRows those with NULL for their partition value
 * @param days the others, as ascending runs
 * @param sums a checksum of each day's rows, where reading a day again would change its frozen columns
 */
@JsonIgnoreProperties("traces") // Of format 1.
public record SourceFile(
        String path,
        @JsonProperty("print") String fingerprint,
        long nullRows,
        List<Days> days,
        @Nullable Map<String, Long> sums) {
    private static final char VERSION_MARK = '#';

    /** The rows of each of some days that follow one another. */
    public record Days(LocalDate first, List<Long> rows) {
        public LocalDate last() {
            return first.plusDays(rows.size() - 1L);
        }
    }

    public static SourceFile of(String path, String fingerprint, long nullRows, Map<LocalDate, Long> rowsByDay) {
        List<Days> runs = new ArrayList<>();
        new TreeMap<>(rowsByDay).forEach((day, rows) -> {
            if (runs.isEmpty() || !runs.get(runs.size() - 1).last().plusDays(1).equals(day)) {
                runs.add(new Days(day, new ArrayList<>()));
            }
            runs.get(runs.size() - 1).rows().add(rows);
        });
        return new SourceFile(path, fingerprint, nullRows, runs, null);
    }

    /**
     * @param stamp changes with a file's size and time
     * @param version changes with every write, and perhaps with a new name or owner too
     */
    public static String fingerprint(String stamp, String version) {
        return version.isEmpty() ? stamp : stamp + VERSION_MARK + version;
    }

    /** A fingerprint without its version. */
    public static String stamp(String fingerprint) {
        int mark = fingerprint.indexOf(VERSION_MARK);
        return mark < 0 ? fingerprint : fingerprint.substring(0, mark);
    }

    /** Format 1 kept no versions. Its files are not taken to have changed for that, which would cost frozen columns their values. */
    public static boolean isUnchanged(@Nullable String before, @Nullable String now) {
        return now != null && (now.equals(before) || stamp(now).equals(before));
    }

    /** With the checksum of each of its days that has one. Rows with NULL count as the day {@link PartitionSet#UNDATED}. */
    public SourceFile summed(Function<LocalDate, @Nullable Long> sum) {
        Map<String, Long> all = new TreeMap<>();
        Stream.concat(
                        rowsByDay().keySet().stream(),
                        Stream.of(PartitionSet.UNDATED).filter(day -> nullRows != 0))
                .forEach(day -> all.compute(day.toString(), (key, none) -> sum.apply(day)));
        return new SourceFile(path, fingerprint, nullRows, days, all.isEmpty() ? null : all);
    }

    public long rows() {
        return nullRows
                + days.stream()
                        .flatMap(run -> run.rows().stream())
                        .mapToLong(Long::longValue)
                        .sum();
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
