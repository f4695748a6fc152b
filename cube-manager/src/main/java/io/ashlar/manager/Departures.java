package io.ashlar.manager;

import com.google.common.collect.Range;
import io.ashlar.storage.catalog.SourceFile;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Judges the built days that have lost rows since the last survey, while others have gained some. Purged rows must be
 * kept, and moved ones must not be, or they would count twice.
 */
final class Departures {
    private final Survey then;
    private final Survey now;
    private final Map<LocalDate, Long> gains;
    private final Losses losses;
    private final NavigableSet<LocalDate> unexplained = new TreeSet<>();
    private final boolean moved;

    Departures(Survey then, Survey now) {
        this.losses = now.losses();
        this.then = then;
        this.now = now;
        this.gains = surplus(now.rowsByDay(), then.rowsByDay());
        Set<LocalDate> lost = surplus(then.rowsByDay(), now.rowsByDay()).keySet();
        boolean mimicsPurge = false;
        if (!lost.isEmpty() && (!gains.isEmpty() || now.nullRows() > then.nullRows())) {
            for (LocalDate day : lost) {
                boolean byAge = isByAge(day);
                if (losses.lacksRows(day) && (!byAge || turnsUpElsewhere(day))) {
                    unexplained.add(day);
                    mimicsPurge |= byAge;
                }
            }
        }
        this.moved = !unexplained.isEmpty() && !mimicsPurge && (checksumsBalance() || filesBalance());
        if (!moved) {
            unexplained.removeIf(this::isSettled);
        }
    }

    /** The days whose loss is neither a correction nor a purge by age, or whose rows have moved. */
    Set<LocalDate> unexplained() {
        return unexplained;
    }

    /** Those of them whose rows are now on other days: all, or none. */
    Set<LocalDate> moved() {
        return moved ? unexplained : Set.of();
    }

    /** From the first unexplained day to the last. */
    Optional<Range<LocalDateTime>> span() {
        return unexplained.isEmpty()
                ? Optional.empty()
                : Optional.of(Ranges.day(unexplained.first()).span(Ranges.day(unexplained.last())));
    }

    long rowsUnexplained() {
        return unexplained.stream()
                .mapToLong(day -> then.rows(day) - now.rows(day))
                .sum();
    }

    /** How many more rows the days that have grown now have. */
    long rowsGained() {
        return sum(gains, day -> true);
    }

    private boolean isSettled(LocalDate day) {
        return losers(day)
                .allMatch(file -> losses.isCorrection(file.path(), day)
                        || (losses.hasRolledOut(file.path(), day) && !turnsUpElsewhere(day)));
    }

    /** Whether a day has left the old edge of the source or of a rolling file, or is where a purge left off. */
    private boolean isByAge(LocalDate day) {
        boolean deleted = losers(day).allMatch(file -> successor(file).isEmpty());
        if (now.rowsByDay().headMap(day).isEmpty() && (deleted || now.rows(day) == 0)) {
            return true;
        }
        return losers(day).allMatch(file -> hasRolledTo(file, day))
                || losses.builtDayBefore(day)
                        .filter(before -> losses.lacksRows(before)
                                && !unexplained.contains(before)
                                && (deleted || 2 * now.rows(before) < losses.held(before)))
                        .isPresent();
    }

    /** Whether a file has gained newer days, and lost its oldest up to this one. */
    private boolean hasRolledTo(SourceFile file, LocalDate day) {
        return successor(file)
                .filter(next -> Provenance.Share.of(file, file).hasRolledTo(next)
                        && !next.days().get(0).first().isBefore(day))
                .isPresent();
    }

    /** A date that was wrongly far in the past, and is put right, leaves the source just as purged rows do. */
    private boolean turnsUpElsewhere(LocalDate day) {
        LocalDate newest = then.rowsByDay().lastKey();
        // A table that is emptied and filled each night may well get the same rows again.
        boolean traced = !now.rowsByDay().headMap(newest, true).isEmpty()
                && gains.keySet().stream()
                        .flatMap(now::files)
                        .map(SourceFile::traces)
                        .anyMatch(
                                traces -> traces != null && traces.earliestOf().contains(day));
        return traced
                || losers(day)
                        .anyMatch(file -> successor(file)
                                .filter(next -> {
                                    long lost = sum(surplus(file.rowsByDay(), next.rowsByDay()), any -> true);
                                    Map<LocalDate, Long> gained = surplus(next.rowsByDay(), file.rowsByDay());
                                    return lost == sum(gained, newest::isAfter)
                                            || lost == sum(gained, other -> !other.isAfter(newest));
                                })
                                .isPresent());
    }

    /** Whether a table's days have gained the very rows that left, with or without the days that are new. */
    private boolean checksumsBalance() {
        if (Stream.concat(then.files().stream(), now.files().stream()).anyMatch(part -> part.traces() == null)) {
            return false;
        }
        Predicate<LocalDate> old = day -> !day.isAfter(then.rowsByDay().lastKey());
        return Stream.of(old, day -> true)
                .map(some -> some.and(gains::containsKey).or(unexplained::contains))
                .anyMatch(days -> checksum(then, days) == checksum(now, days));
    }

    /** Whether each file that lost rows has just as many as it had, and has not gone on to another time. */
    private boolean filesBalance() {
        return unexplained.stream()
                .flatMap(this::losers)
                .distinct()
                .allMatch(file -> successor(file)
                        .filter(next -> next.rows() == file.rows()
                                && !Provenance.Share.of(file, file).isApartFrom(next)
                                && next.rowsByDay()
                                        .tailMap(file.rowsByDay().lastKey(), false)
                                        .isEmpty())
                        .isPresent());
    }

    /** The files, as they were, that now have fewer rows on a day. */
    private Stream<SourceFile> losers(LocalDate day) {
        return then.files(day).filter(file -> now.rows(day, file.path()) < then.rows(day, file.path()));
    }

    private Optional<SourceFile> successor(SourceFile file) {
        return now.successor(file.path());
    }

    /** Of some of a table's days, and of its undated rows. */
    private static long checksum(Survey table, Predicate<LocalDate> days) {
        return table.files().stream()
                .filter(part -> part.rowsByDay().keySet().stream().allMatch(days))
                .mapToLong(part -> Objects.requireNonNull(part.traces()).sum())
                .sum();
    }

    /** By how much some counts exceed others, in order of day. */
    private static Map<LocalDate, Long> surplus(Map<LocalDate, Long> more, Map<LocalDate, Long> less) {
        Map<LocalDate, Long> surplus = new TreeMap<>();
        more.forEach((day, rows) -> surplus.put(day, rows - less.getOrDefault(day, 0L)));
        surplus.values().removeIf(rows -> rows <= 0);
        return surplus;
    }

    private static long sum(Map<LocalDate, Long> rows, Predicate<LocalDate> days) {
        return rows.entrySet().stream()
                .filter(day -> days.test(day.getKey()))
                .mapToLong(Map.Entry::getValue)
                .sum();
    }
}
