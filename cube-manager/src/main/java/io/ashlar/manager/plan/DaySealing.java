package io.ashlar.manager.plan;

import com.google.common.collect.Sets;
import io.ashlar.manager.project.DailyProvenance;
import io.ashlar.manager.segments.Retention;
import io.ashlar.manager.segments.SegmentDrop;
import io.ashlar.schema.star.Star;
import io.ashlar.storage.metadata.BuildHistory;
import io.ashlar.storage.metadata.ModelState;
import io.ashlar.storage.metadata.PartitionRange;
import io.ashlar.storage.metadata.PartitionSet;
import io.ashlar.storage.metadata.SourceFile;
import io.ashlar.storage.metadata.StreamBoundary;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Period;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Stops following the days that are older than a model's {@code sourceKeeps}. Those that were built are sealed before a
 * build looks at them, and others once it has read them.
 *
 * @param old the times that are past the period, counted back from the source's newest day
 * @param wanted the times that a build with no range reads
 */
record DaySealing(PartitionSet old, PartitionSet wanted) {
    static final DaySealing NONE = new DaySealing(PartitionSet.NONE, PartitionSet.NONE);

    static DaySealing of(Star star, DailyProvenance source, PartitionSet wanted) {
        Period period = star.settings().sealsAfter();
        return new DaySealing(
                Retention.end(PartitionRange.ALL, source.times())
                        .filter(newest -> period != null)
                        .map(newest -> PartitionSet.between(null, newest.minus(Objects.requireNonNull(period))))
                        .orElse(PartitionSet.NONE),
                wanted);
    }

    /** A segment may span days whose rows have only just come. Those have not been built. */
    PartitionSet before(ModelState model) {
        PartitionSet covered = SegmentDrop.owned(model.segments());
        DailyProvenance built = DailyProvenance.of(model.segments());
        return model.history()
                .coverage()
                .sealed()
                .union(covered.intersection(PartitionSet.ofDays(built.days().keySet()))
                        .intersection(StreamBoundary.ofSource(model))
                        .intersection(old)
                        .minus(partlyBuilt(built, covered)));
    }

    /**
     * A build of one range may leave days unread within other segments. They wait for a build that reads them. So do the
     * empty days after the last old one with rows, which one row with a wrong date would otherwise seal in advance.
     */
    PartitionSet after(PartitionSet sealed, PartitionSet covered, DailyProvenance built, DailyProvenance source) {
        PartitionSet unread = PartitionSet.ofDays(
                Sets.difference(source.days().keySet(), built.days().keySet()));
        LocalDateTime end =
                PartitionSet.ofDays(built.days().keySet()).intersection(old).endWithin(PartitionRange.ALL);
        return end == null
                ? sealed
                : sealed.union(covered.intersection(PartitionSet.between(null, end))
                        .minus(unread)
                        .minus(partlyBuilt(built, covered)));
    }

    /** The days that a range has cut, and whose other part is still to be read. A day is sealed whole or not at all. */
    private PartitionSet partlyBuilt(DailyProvenance built, PartitionSet covered) {
        return PartitionSet.ofDays(
                built.on(wanted.minus(covered)::touches).days().keySet());
    }

    /**
     * The rows that each sealed day has gained in the source, added up from one survey to the next, since a purge may
     * take far more from the same day. A day that has changed, and has no more rows, counts 0.
     *
     * @param comparable whether a changed fingerprint means changed rows
     */
    static Map<LocalDate, Long> lateRows(
            BuildHistory history,
            PartitionSet sealed,
            DailyProvenance held,
            DailyProvenance source,
            boolean comparable) {
        // Rows that were erased here, and that the source still has, are not late.
        DailyProvenance built = held.asRead();
        DailyProvenance surveyed = DailyProvenance.ofFiles(history.files());
        // A file that also has younger days changes with those.
        Set<String> growing = Set.copyOf(source.on(day -> !sealed.touches(day)).paths());
        Map<LocalDate, Long> late = new TreeMap<>();
        for (LocalDate day : source.on(sealed::touches).days().keySet()) {
            DailyProvenance last = history.coverage().sealed().touches(day) ? surveyed : built;
            Long known = history.coverage().lateRows().get(day);
            long rows = source.rows(day);
            long gained = rows >= last.rows(day) ? rows - last.rows(day) : gainedByParts(day, last, source);
            boolean edited = comparable
                    && rows == last.rows(day)
                    && last.differs(day, source)
                    && !fingerprints(last, day).equals(fingerprints(source, day))
                    && Collections.disjoint(growing, source.shares(day).keySet());
            boolean restored = !built.differs(day, source) || (rows < last.rows(day) && rows == built.rows(day));
            if (!restored && (known != null || gained > 0 || edited)) {
                late.put(day, Math.min(rows, Objects.requireNonNullElse(known, 0L) + gained));
            }
        }
        return late;
    }

    private static long gainedByParts(LocalDate day, DailyProvenance before, DailyProvenance now) {
        return now.shares(day).entrySet().stream()
                .mapToLong(part -> part.getValue().rows()
                        - Optional.ofNullable(before.shares(day).get(part.getKey()))
                                .map(DailyProvenance.Share::rows)
                                .orElse(0L))
                .filter(gain -> gain > 0)
                .sum();
    }

    /** A file that is only renamed, or given to another owner, keeps its stamp. */
    private static Set<DailyProvenance.Share> fingerprints(DailyProvenance provenance, LocalDate day) {
        return provenance.shares(day).values().stream()
                .map(share ->
                        new DailyProvenance.Share(SourceFile.stamp(share.fingerprint()), share.rows(), share.sum()))
                .collect(Collectors.toSet());
    }
}
