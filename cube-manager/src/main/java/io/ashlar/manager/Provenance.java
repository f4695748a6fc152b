package io.ashlar.manager;

import com.google.common.collect.Maps;
import com.google.common.collect.RangeSet;
import io.ashlar.schema.Json;
import io.ashlar.storage.catalog.Segment;
import io.ashlar.storage.catalog.SourceFile;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The files that a partitioned model's segment was read from. It is kept as the segment's source print. */
record Provenance(List<Share> shares) {
    /**
     * What one file gave.
     *
     * @param file with only the segment's days; for the NULL partition, whole
     * @param first of the whole file's days, and so is {@code last}
     * @param purged whether a build has found these rows gone, and nothing in their place
     */
    record Share(
            SourceFile file,
            @Nullable LocalDate first,
            @Nullable LocalDate last,
            boolean purged) {
        static Share of(SourceFile whole, SourceFile part) {
            List<SourceFile.Days> days = whole.days();
            return days.isEmpty()
                    ? new Share(part, null, null, false)
                    : new Share(
                            part, days.get(0).first(), days.get(days.size() - 1).last(), false);
        }

        Share on(Predicate<LocalDate> days) {
            return new Share(file.part(Maps.filterKeys(file.rowsByDay(), days::test)), first, last, purged);
        }

        /** Whether a file now holds a wholly different stretch of time. */
        boolean isApartFrom(SourceFile successor) {
            Share now = of(successor, successor);
            return first != null
                    && last != null
                    && now.first != null
                    && now.last != null
                    && (now.first.isAfter(last) || now.last.isBefore(first));
        }

        /** Whether a file has lost its oldest days and gained new ones. */
        boolean hasRolledTo(SourceFile successor) {
            Share now = of(successor, successor);
            return first != null
                    && last != null
                    && now.first != null
                    && now.last != null
                    && now.first.isAfter(first)
                    && now.last.isAfter(last);
        }

        Share marked(boolean isPurged) {
            return new Share(file, first, last, isPurged);
        }
    }

    static Provenance of(Segment segment) {
        return Json.read(segment.sourcePrint().getBytes(StandardCharsets.UTF_8), Provenance.class);
    }

    /** Of the segment that these are merged into. */
    static Provenance of(List<Segment> segments) {
        return new Provenance(segments.stream()
                .flatMap(segment -> of(segment).shares().stream())
                .toList());
    }

    /** The days of its range on which a segment has rows. */
    static RangeSet<LocalDateTime> held(Segment segment) {
        return Ranges.days(of(segment).files()).subRangeSet(Ranges.values(segment.range()));
    }

    List<SourceFile> files() {
        return shares.stream().map(Share::file).toList();
    }

    /** The days on which a build has found rows gone. */
    RangeSet<LocalDateTime> purgedDays() {
        return Ranges.days(
                shares.stream().filter(Share::purged).map(Share::file).toList());
    }

    Provenance on(Predicate<LocalDate> days) {
        return new Provenance(shares.stream()
                .map(share -> share.on(days))
                .filter(share -> !share.file().days().isEmpty())
                .toList());
    }

    /** With another's files for some days. */
    Provenance taking(Set<LocalDate> days, Provenance other) {
        return on(day -> !days.contains(day)).plus(other.on(days::contains));
    }

    /** The days whose rows are known to be the same, whichever files hold them. */
    Set<LocalDate> daysSameAs(Provenance other) {
        return Maps.difference(sums(), other.sums()).entriesInCommon().keySet();
    }

    /** The checksum of each day. Empty unless every file has them. */
    private Map<LocalDate, Long> sums() {
        Map<LocalDate, Long> sums = new HashMap<>();
        for (SourceFile file : files()) {
            if (file.sums() == null) {
                return Map.of();
            }
            file.sums().forEach((day, sum) -> sums.merge(LocalDate.parse(day), sum, Long::sum));
        }
        return sums;
    }

    Provenance plus(Provenance other) {
        return new Provenance(
                Stream.concat(shares.stream(), other.shares().stream()).toList());
    }

    String print() {
        return new String(Json.write(this), StandardCharsets.UTF_8);
    }
}
