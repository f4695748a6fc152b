package io.ashlar.manager;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import io.ashlar.manager.Provenance.Share;
import io.ashlar.storage.build.TableDays;
import io.ashlar.storage.catalog.PartitionRange;
import io.ashlar.storage.catalog.Segment;
import io.ashlar.storage.catalog.SourceFile;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/** The fact table's files as they now are, found by path or by day. */
final class Survey {
    private final List<SourceFile> files;
    private final List<Segment> built;
    private final RangeSet<LocalDateTime> days;
    private final Map<String, SourceFile> byPath = new HashMap<>();
    private final NavigableMap<LocalDate, Map<String, Long>> byDay = new TreeMap<>();

    /** {@code built} are the model's segments, in order. */
    Survey(List<SourceFile> files, List<Segment> built) {
        this.files = files;
        this.built = built;
        this.days = Ranges.days(files);
        for (SourceFile file : files) {
            byPath.put(file.path(), file);
            file.rowsByDay()
                    .forEach((day, rows) -> byDay.computeIfAbsent(day, unused -> new HashMap<>())
                            .put(file.path(), rows));
        }
    }

    List<SourceFile> files() {
        return files;
    }

    /** The days that have rows. */
    RangeSet<LocalDateTime> days() {
        return days;
    }

    /** Whether this is the oldest day with rows, and later ones follow. A purge by age has got no further. */
    boolean beginsOn(LocalDate day) {
        return byDay.size() > 1 && byDay.firstKey().equals(day);
    }

    /** Whether the model holds rows that are older than any here. */
    boolean hasLostOldestDays() {
        return built.stream()
                .filter(segment -> segment.range().values())
                .map(Provenance::held)
                .filter(held -> !held.isEmpty())
                .findFirst()
                .filter(oldest -> days.isEmpty()
                        || oldest.span().lowerEndpoint().isBefore(days.span().lowerEndpoint()))
                .isPresent();
    }

    Optional<SourceFile> file(String path) {
        return Optional.ofNullable(byPath.get(path));
    }

    /** Of a segment that is read now. */
    Provenance provenance(PartitionRange range) {
        if (!range.values()) {
            return new Provenance(files.stream()
                    .filter(SourceFile::nulls)
                    .map(file -> TableDays.isUndated(file) && !byDay.isEmpty()
                            ? new Share(file, byDay.firstKey(), byDay.lastKey(), false)
                            : Share.of(file, file))
                    .toList());
        }
        Range<LocalDateTime> values = Ranges.values(range);
        LocalDate first = values.hasLowerBound() ? values.lowerEndpoint().toLocalDate() : LocalDate.MIN;
        LocalDate last =
                values.hasUpperBound() ? values.upperEndpoint().minusNanos(1).toLocalDate() : LocalDate.MAX;
        Map<String, Map<LocalDate, Long>> parts = new TreeMap<>();
        byDay.subMap(first, true, last, true)
                .forEach((day, given) -> given.forEach((path, rows) ->
                        parts.computeIfAbsent(path, unused -> new HashMap<>()).put(day, rows)));
        return new Provenance(parts.entrySet().stream()
                .map(part -> {
                    SourceFile whole = file(part.getKey()).orElseThrow();
                    return Share.of(whole, whole.part(part.getValue()));
                })
                .toList());
    }

    /** The files that have rows in some ranges. */
    List<String> paths(List<PartitionRange> ranges) {
        return ranges.stream()
                .flatMap(range -> provenance(range).files().stream())
                .map(SourceFile::path)
                .distinct()
                .toList();
    }
}
