package io.ashlar.manager;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import io.ashlar.schema.Json;
import io.ashlar.storage.catalog.PartitionRange;
import io.ashlar.storage.catalog.Segment;
import io.ashlar.storage.catalog.SourceFile;
import java.nio.charset.StandardCharsets;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The files that a partitioned model's segment was read from. It is kept as the segment's source print. */
record Provenance(List<SourceFile> files) {
    /** How a segment stands to the source as it is now. */
    enum Standing {
        FRESH,
        /** The source has changed, and still speaks for all of the segment. */
        STALE,
        /** Rows have left the source, and the segment is their only copy. */
        PURGED,
        /** Both: reading it again would bring in the changes, and lose the purged rows. */
        TORN;

        boolean hasOnlyCopy() {
            return this == PURGED || this == TORN;
        }
    }

    static Provenance of(PartitionRange range, List<SourceFile> source) {
        return new Provenance(
                source.stream().filter(file -> touches(file, range)).toList());
    }

    static Provenance of(Segment segment) {
        return Json.read(segment.sourcePrint().getBytes(StandardCharsets.UTF_8), Provenance.class);
    }

    String print() {
        return new String(Json.write(this), StandardCharsets.UTF_8);
    }

    /** The days of its range on which a segment has rows. */
    static RangeSet<LocalDateTime> held(Segment segment) {
        return Ranges.days(of(segment).files()).subRangeSet(Ranges.values(segment.range()));
    }

    static Standing standing(Segment segment, List<SourceFile> source) {
        PartitionRange range = segment.range();
        Map<String, SourceFile> now = source.stream().collect(Collectors.toMap(SourceFile::path, file -> file));
        Map<String, String> prints = new HashMap<>();
        List<SourceFile> gone = new ArrayList<>();
        boolean edited = false;
        for (SourceFile file : of(segment).files()) {
            prints.put(file.path(), file.print());
            SourceFile successor = now.get(file.path());
            if (successor == null || (!successor.print().equals(file.print()) && movedOn(file, successor, range))) {
                gone.add(file);
            } else {
                edited |= !successor.print().equals(file.print());
            }
        }
        List<SourceFile> unseen = source.stream()
                .filter(file -> !file.print().equals(prints.get(file.path())))
                .toList();
        boolean changed = edited || unseen.stream().anyMatch(file -> touches(file, range));
        if (gone.isEmpty()) {
            return changed ? Standing.STALE : Standing.FRESH;
        }
        if (replaced(gone, unseen, range)) {
            return Standing.STALE;
        }
        return changed ? Standing.TORN : Standing.PURGED;
    }

    /** Whether a file was rewritten with a later or a wholly different stretch of time, and not merely corrected. */
    private static boolean movedOn(SourceFile before, SourceFile after, PartitionRange range) {
        if (after.rows() == 0) {
            return true;
        }
        if (before.days().isEmpty() || after.days().isEmpty() || (range.values() && touches(after, range))) {
            return false;
        }
        Range<LocalDateTime> span = Ranges.days(List.of(after)).span();
        return !Ranges.overlap(Ranges.days(List.of(before)).span(), span)
                || (range.to() != null && !range.to().isAfter(span.lowerEndpoint()));
    }

    /** Whether other files took the place of those that are gone: they have their days, and as many rows. */
    private static boolean replaced(List<SourceFile> gone, List<SourceFile> unseen, PartitionRange range) {
        RangeSet<LocalDateTime> days = Ranges.days(gone);
        List<SourceFile> heirs = unseen.stream()
                .filter(file -> days.isEmpty()
                        ? file.nulls()
                        : Ranges.days(List.of(file)).asRanges().stream().anyMatch(days::intersects))
                .toList();
        return rows(heirs) >= rows(gone)
                && Ranges.days(heirs).enclosesAll(range.values() ? days.subRangeSet(Ranges.values(range)) : days);
    }

    private static long rows(List<SourceFile> files) {
        return files.stream().mapToLong(SourceFile::rows).sum();
    }

    private static boolean touches(SourceFile file, PartitionRange range) {
        return (range.nulls() && file.nulls()) || Ranges.days(List.of(file)).intersects(Ranges.values(range));
    }
}
