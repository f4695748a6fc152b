package io.ashlar.manager;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.Sets;
import com.google.common.collect.TreeRangeSet;
import io.ashlar.manager.Provenance.Share;
import io.ashlar.storage.build.Blend;
import io.ashlar.storage.build.TableDays;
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
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;

/** Compares a segment with the source, day by day. Where a purge and a correction look alike, it keeps the rows. */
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
            boolean lost = !gone.isEmpty() && !replaced(share, gone);
            if (lost) {
                purged.addAll(gone);
                losers.add(share.file().path());
            }
            if (!isCurrent(share)) {
                changed.addAll(Sets.difference(share.file().rowsByDay().keySet(), lost ? gone : Set.of()));
            }
            noted.add(share.marked(lost));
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

    /** The days on which a file's rows have left the source: it was deleted or emptied, or has moved on in time. */
    private Set<LocalDate> gone(Share share) {
        if (isCurrent(share)) {
            return Set.of();
        }
        NavigableMap<LocalDate, Long> had = share.file().rowsByDay();
        SourceFile successor = source.file(share.file().path()).orElse(null);
        if (successor == null || successor.rows() == 0 || share.isApartFrom(successor)) {
            return had.keySet();
        }
        NavigableMap<LocalDate, Long> has = successor.rowsByDay();
        if (share.purged()) {
            return Sets.filter(had.keySet(), day -> has.getOrDefault(day, 0L) < had.getOrDefault(day, 0L));
        }
        if (isCut(share.file(), successor)) {
            return had.keySet();
        }
        if (has.isEmpty() || !(share.hasRolledTo(successor) || has.firstKey().isAfter(had.lastKey()))) {
            return Set.of();
        }
        // A rolling window may have cut into its first day, too.
        Map.Entry<LocalDate, Long> first = has.firstEntry();
        return had.headMap(first.getKey(), first.getValue() < had.getOrDefault(first.getKey(), 0L))
                .keySet();
    }

    /** Whether a purge by age has ended part of the way through a table's day. */
    private boolean isCut(SourceFile day, SourceFile successor) {
        return TableDays.isDay(day)
                && successor.rows() < day.rows()
                && source.beginsOn(day.days().get(0).first())
                && (TableDays.startsLater(successor, day) || source.hasLostOldestDays());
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
     * Whether other files took a file's place: each of its days has one, and those days have as many rows as they had.
     * Once a purge has been seen, more rows than that may just as well be late ones.
     */
    private boolean replaced(Share share, Set<LocalDate> gone) {
        LocalDate first = share.first();
        long surplus = rows(now, gone) - rows(then, gone);
        return gone.stream().allMatch(this::hasNewFile)
                && (first == null || source.days().contains(first.atStartOfDay()))
                && (share.purged() ? surplus == 0 : surplus >= 0);
    }

    private boolean hasNewFile(LocalDate day) {
        return !then.getOrDefault(day, Map.of())
                .keySet()
                .containsAll(now.getOrDefault(day, Map.of()).keySet());
    }

    private static long rows(Map<LocalDate, Map<Version, Long>> files, Set<LocalDate> days) {
        return days.stream()
                .flatMap(day -> files.getOrDefault(day, Map.of()).values().stream())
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
