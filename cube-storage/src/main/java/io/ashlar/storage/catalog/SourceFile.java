package io.ashlar.storage.catalog;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.TreeSet;

/**
 * One file of a partitioned model's facts, and where its rows fall.
 *
 * @param print changes when the file does
 * @param rows its rows that pass the model's filter
 * @param nulls whether one of them has NULL for its partition value
 * @param days the days of the others, as ascending runs
 */
public record SourceFile(String path, String print, long rows, boolean nulls, List<Days> days) {
    /** A run of days, both ends included. */
    public record Days(LocalDate first, LocalDate last) {}

    /** Gathers days, in any order, into runs. */
    public static List<Days> runs(Collection<LocalDate> days) {
        List<Days> runs = new ArrayList<>();
        for (LocalDate day : new TreeSet<>(days)) {
            int last = runs.size() - 1;
            if (last >= 0 && runs.get(last).last().plusDays(1).equals(day)) {
                runs.set(last, new Days(runs.get(last).first(), day));
            } else {
                runs.add(new Days(day, day));
            }
        }
        return runs;
    }
}
