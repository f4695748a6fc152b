package io.ashlar.manager;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import io.ashlar.manager.Provenance.Share;
import io.ashlar.storage.catalog.PartitionRange;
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
    private final RangeSet<LocalDateTime> days;
    private final Map<String, SourceFile> byPath = new HashMap<>();
    private final NavigableMap<LocalDate, Map<String, Long>> byDay = new TreeMap<>();

    Survey(List<SourceFile> files) {
        this.files = files;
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

    Optional<SourceFile> file(String path) {
        return Optional.ofNullable(byPath.get(path));
    }

    /** Of a segment that is read now. */
    Provenance provenance(PartitionRange range) {
        if (!range.values()) {
            return new Provenance(files.stream()
                    .filter(SourceFile::nulls)
                    .map(file -> Share.of(file, file))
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
                    return Share.of(whole, SourceFile.of(whole.path(), whole.print(), 0, part.getValue()));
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
