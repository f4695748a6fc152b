package io.ashlar.manager;

import io.ashlar.manager.Provenance.Share;
import io.ashlar.storage.build.TableDays;
import io.ashlar.storage.catalog.Segment;
import io.ashlar.storage.catalog.SourceFile;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Tells corrections from purges, among the built rows that the source no longer has. A purge goes by age, so a file or
 * table that is still there has been corrected, unless the loss is at its old edge.
 */
final class Losses {
    private static final String TABLE = "";
    /** A purge may spare a few old rows: fewer than one in so many. */
    private static final int SPARED = 10;

    private static final Pattern IN_PARTITION = Pattern.compile("(.*=[^/]*/)[^/=]+");

    private record Place(String path, LocalDate day) {}

    /** The rows that segments have from one file on one day. */
    private record Built(Share share, LocalDate day, long rows) {
        Place place() {
            return new Place(share.file().path(), day);
        }

        Built or(Built other) {
            return share.purged() || (!other.share.purged() && rows >= other.rows) ? this : other;
        }
    }

    private final Survey then;
    private final Survey now;
    private final NavigableMap<LocalDate, Long> held = new TreeMap<>();
    private final Set<Place> corrected = new HashSet<>();
    private final Set<Place> rolledOut = new HashSet<>();
    private final Set<String> beingPurged = new HashSet<>();

    /** {@code then} is the last build's survey. */
    Losses(Survey then, Survey now, List<Segment> segments) {
        this.then = then;
        this.now = now;
        Map<String, NavigableMap<LocalDate, Built>> wholes = new HashMap<>();
        for (Segment segment : segments) {
            if (segment.range().values()) {
                for (Share share : Provenance.of(segment).shares()) {
                    Map<LocalDate, Built> days = wholes.computeIfAbsent(whole(share.file()), unused -> new TreeMap<>());
                    share.file()
                            .rowsByDay()
                            .forEach((day, rows) -> days.merge(day, new Built(share, day, rows), Built::or));
                }
            }
        }
        wholes.values().forEach(days -> days.forEach((day, built) -> held.merge(day, built.rows, Long::sum)));
        wholes.forEach((whole, days) -> {
            if (whole.equals(TABLE) || now.successor(whole).isPresent()) {
                judge(whole, List.copyOf(days.values()));
            } else {
                days.values().stream().filter(this::isOverwritten).forEach(built -> corrected.add(built.place()));
            }
        });
    }

    /** Whether the rows that a file has lost on a day are to leave the segments too. */
    boolean isCorrection(String path, LocalDate day) {
        return corrected.contains(new Place(path, day));
    }

    /** Whether they left the old edge of a table, or of a file that has gone on to newer days. */
    boolean hasRolledOut(String path, LocalDate day) {
        return rolledOut.contains(new Place(path, day));
    }

    /** Whether a file, or the table that a part is of, has newly lost rows at its old edge. */
    boolean isBeingPurged(SourceFile file) {
        return beingPurged.contains(whole(file));
    }

    /** How many rows each corrected day has lost. */
    NavigableMap<LocalDate, Long> corrections() {
        NavigableMap<LocalDate, Long> rows = new TreeMap<>();
        corrected.stream()
                .map(Place::day)
                .filter(this::lacksRows)
                .forEach(day -> rows.put(day, held(day) - now.rows(day)));
        return rows;
    }

    boolean lacksRows(LocalDate day) {
        return now.rows(day) < held(day);
    }

    /** How many rows the segments have on a day. */
    long held(LocalDate day) {
        return held.getOrDefault(day, 0L);
    }

    Optional<LocalDate> builtDayBefore(LocalDate day) {
        return Optional.ofNullable(held.lowerKey(day));
    }

    private static String whole(SourceFile file) {
        return TableDays.isDay(file) || TableDays.isUndated(file) ? TABLE : file.path();
    }

    /** Days that lack rows and follow one another are judged together. */
    private void judge(String whole, List<Built> days) {
        long leftBefore = days.isEmpty() ? 0 : unbuiltBefore(whole, days.get(0).day);
        List<Built> run = new ArrayList<>();
        for (Built built : days) {
            if (built.share.purged() || left(built) < built.rows) {
                run.add(built);
            } else {
                judge(whole, run, leftBefore);
                leftBefore += left(built) + run.stream().mapToLong(this::left).sum();
                run.clear();
            }
        }
        judge(whole, run, leftBefore);
    }

    /** The rows that have stayed on days before the first that was built. */
    private long unbuiltBefore(String whole, LocalDate first) {
        boolean table = whole.equals(TABLE);
        Map<LocalDate, Long> older = table
                ? now.rowsByDay().headMap(first)
                : now.successor(whole).orElseThrow().rowsByDay().headMap(first);
        return older.entrySet().stream()
                .mapToLong(day ->
                        Math.min(day.getValue(), table ? then.rows(day.getKey()) : then.rows(day.getKey(), whole)))
                .sum();
    }

    private void judge(String whole, List<Built> run, long leftBefore) {
        List<Built> fresh = run.stream().filter(built -> !built.share.purged()).toList();
        if (fresh.isEmpty()) {
            return;
        }
        Built first = fresh.get(0);
        boolean grown = hasNewerDays(whole, first);
        long emptied = fresh.stream()
                .filter(built -> left(built) == 0)
                .mapToLong(Built::rows)
                .sum();
        boolean atEdge = fresh.size() < run.size()
                || emptied > SPARED * leftBefore
                || (leftBefore == 0 && (grown || hasLostOlderDays(first)));
        if (!atEdge) {
            fresh.forEach(built -> corrected.add(built.place()));
            return;
        }
        beingPurged.add(whole);
        if (grown || whole.equals(TABLE)) {
            fresh.forEach(built -> rolledOut.add(built.place()));
        }
    }

    private boolean hasNewerDays(String whole, Built built) {
        if (!whole.equals(TABLE)) {
            LocalDate last = built.share.last();
            return last != null
                    && now.successor(whole)
                            .filter(next -> next.rowsByDay().higherKey(last) != null)
                            .isPresent();
        }
        if (then.rowsByDay().isEmpty()) {
            return now.rowsByDay().higherKey(held.lastKey()) != null;
        }
        // A build of some other range has seen the loss already, and may have taken in the days that came with it.
        return then.rows(built.day) < built.rows
                || now.rowsByDay().higherKey(then.rowsByDay().lastKey()) != null;
    }

    /** Whether a day is now the oldest of the source or of its file, and was not always. */
    private boolean hasLostOlderDays(Built built) {
        LocalDate day = built.day;
        LocalDate first = built.share.first();
        return (now.rowsByDay().lowerKey(day) == null
                        && (held.lowerKey(day) != null || then.rowsByDay().lowerKey(day) != null))
                || (first != null
                        && first.isBefore(day)
                        && now.successor(built.place().path())
                                .filter(next -> next.rowsByDay().lowerKey(day) == null)
                                .isPresent());
    }

    /** Whether a partition's folder was written anew under other names, as Spark does, and the day before is whole. */
    private boolean isOverwritten(Built built) {
        Matcher folder = IN_PARTITION.matcher(built.place().path());
        return !built.share.purged()
                && folder.matches()
                && builtDayBefore(built.day).filter(day -> !lacksRows(day)).isPresent()
                && now.files(built.day)
                        .anyMatch(file -> file.path().startsWith(folder.group(1))
                                && then.file(file.path()).isEmpty());
    }

    private long left(Built built) {
        return now.rows(built.day, built.share.file().path());
    }
}
