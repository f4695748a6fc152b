package io.ashlar.manager;

import com.google.common.collect.Maps;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.Sets;
import com.google.common.collect.TreeRangeSet;
import io.ashlar.manager.Provenance.Share;
import io.ashlar.storage.build.Blend;
import io.ashlar.storage.catalog.PartitionRange;
import io.ashlar.storage.catalog.Segment;
import io.ashlar.storage.catalog.SourceFile;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Compares a segment with the source, day by day. Rows that were purged are kept. */
final class DatedDrift {
    private record Version(String path, String print) {}

    private final Segment segment;
    private final Survey source;
    private final Provenance before;
    private final Provenance after;
    private final Map<LocalDate, Map<Version, Long>> then;
    private final Map<LocalDate, Map<Version, Long>> now;

    DatedDrift(Segment segment, Survey source) {
        this.segment = segment;
        this.source = source;
        this.before = Provenance.of(segment);
        this.after = source.provenance(segment.range());
        this.then = byDay(before);
        this.now = byDay(after);
    }

    Drift find() {
        Set<LocalDate> purged = new HashSet<>();
        Set<LocalDate> changed = new HashSet<>();
        Set<String> losers = new HashSet<>();
        List<Share> noted = new ArrayList<>();
        for (Share share : before.shares()) {
            Set<LocalDate> gone = gone(share);
            Set<LocalDate> lost = gone.isEmpty() || replaced(share, gone) ? Set.of() : gone;
            Set<LocalDate> rest = Sets.difference(share.file().rowsByDay().keySet(), lost);
            if (!isCurrent(share)) {
                changed.addAll(rest);
            }
            if (lost.isEmpty()) {
                noted.add(share.marked(false));
                continue;
            }
            purged.addAll(lost);
            losers.add(share.file().path());
            noted.add(share.on(lost::contains).marked(true));
            if (!rest.isEmpty()) {
                noted.add(share.on(rest::contains).marked(false));
            }
        }
        now.keySet().stream()
                .filter(day -> hasNewFile(day) && !(purged.contains(day) && hasOnlyShrunk(day, losers)))
                .forEach(changed::add);
        Set<LocalDate> same = Sets.intersection(before.daysSameAs(after), Sets.union(changed, purged))
                .immutableCopy();
        changed.removeAll(same);
        purged.removeAll(same);
        Set<LocalDate> stale = Sets.difference(changed, purged).immutableCopy();
        Provenance marked = same.isEmpty() ? new Provenance(noted) : new Provenance(noted).taking(same, after);
        return new Drift(
                Drift.Standing.of(!changed.isEmpty(), !purged.isEmpty()),
                stale.isEmpty() || stale.containsAll(then.keySet()) ? null : update(stale, marked),
                stale.size() < changed.size(),
                marked);
    }

    /** Reads the days that a range touches, whatever they have lost, and keeps the others. Empty if none has rows. */
    Optional<Drift.Update> refresh(Range<LocalDateTime> range) {
        Set<LocalDate> asked =
                Sets.filter(Sets.union(then.keySet(), now.keySet()), day -> Ranges.overlap(Ranges.day(day), range));
        return asked.isEmpty() ? Optional.empty() : Optional.of(update(asked, find().noted()));
    }

    private Drift.Update update(Set<LocalDate> stale, Provenance marked) {
        RangeSet<LocalDateTime> days =
                TreeRangeSet.create(stale.stream().map(Ranges::day).toList());
        List<PartitionRange> read = days.subRangeSet(Ranges.values(segment.range())).asRanges().stream()
                .map(Ranges::partition)
                .toList();
        return new Drift.Update(
                new Blend(segment.range(), List.of(segment), read, List.of()), marked.taking(stale, after));
    }

    private boolean isCurrent(Share share) {
        return source.file(share.file().path())
                .filter(file -> file.print().equals(share.file().print()))
                .isPresent();
    }

    /** The days on which some of a file's rows have left the source, and not by a correction or a move. */
    private Set<LocalDate> gone(Share share) {
        if (isCurrent(share)) {
            return Set.of();
        }
        String path = share.file().path();
        // Once a purge has been seen, only the same count says that it was undone. More may be late rows.
        return Set.copyOf(Maps.filterEntries(
                        share.file().rowsByDay(),
                        had -> share.purged()
                                ? source.rows(had.getKey(), path) != had.getValue()
                                : source.rows(had.getKey(), path) < had.getValue()
                                        && !source.losses().isCorrection(path, had.getKey())
                                        && !source.departures().moved().contains(had.getKey()))
                .keySet());
    }

    /** Whether each of a day's files is as it was, or is among those purged and has fewer rows. */
    private boolean hasOnlyShrunk(LocalDate day, Set<String> purgedFiles) {
        Map<Version, Long> had = then.getOrDefault(day, Map.of());
        return now.getOrDefault(day, Map.of()).entrySet().stream()
                .allMatch(has -> had.containsKey(has.getKey())
                        || had.entrySet().stream()
                                .anyMatch(old ->
                                        old.getKey().path().equals(has.getKey().path())
                                                && purgedFiles.contains(
                                                        has.getKey().path())
                                                && old.getValue() > has.getValue()));
    }

    /**
     * Whether other files took a file's place: each of its days has one, and as many rows as it had. Once a purge has
     * been seen, more rows than that may just as well be late ones.
     */
    private boolean replaced(Share share, Set<LocalDate> gone) {
        LocalDate first = share.first();
        return (first == null || source.days().contains(first.atStartOfDay()))
                && gone.stream().allMatch(day -> {
                    long surplus = rows(now, day) - rows(then, day);
                    return hasNewFile(day) && (share.purged() ? surplus == 0 : surplus >= 0);
                });
    }

    private boolean hasNewFile(LocalDate day) {
        return !then.getOrDefault(day, Map.of())
                .keySet()
                .containsAll(now.getOrDefault(day, Map.of()).keySet());
    }

    private static long rows(Map<LocalDate, Map<Version, Long>> files, LocalDate day) {
        return files.getOrDefault(day, Map.of()).values().stream()
                .mapToLong(Long::longValue)
                .sum();
    }

    private static Map<LocalDate, Map<Version, Long>> byDay(Provenance provenance) {
        Map<LocalDate, Map<Version, Long>> byDay = new HashMap<>();
        for (SourceFile file : provenance.files()) {
            Version version = new Version(file.path(), file.print());
            file.rowsByDay()
                    .forEach((day, rows) -> byDay.computeIfAbsent(day, unused -> new HashMap<>())
                            .put(version, rows));
        }
        return byDay;
    }
}
