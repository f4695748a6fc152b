package io.ashlar.manager;

import com.google.common.collect.Maps;
import com.google.common.collect.RangeSet;
import io.ashlar.schema.Json;
import io.ashlar.storage.catalog.Segment;
import io.ashlar.storage.catalog.SourceFile;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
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
            return new Share(
                    SourceFile.of(file.path(), file.print(), 0, Maps.filterKeys(file.rowsByDay(), days::test)),
                    first,
                    last,
                    purged);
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

    Provenance on(Predicate<LocalDate> days) {
        return new Provenance(shares.stream()
                .map(share -> share.on(days))
                .filter(share -> !share.file().days().isEmpty())
                .toList());
    }

    Provenance plus(Provenance other) {
        return new Provenance(
                Stream.concat(shares.stream(), other.shares().stream()).toList());
    }

    String print() {
        return new String(Json.write(this), StandardCharsets.UTF_8);
    }
}
