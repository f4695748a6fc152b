package io.ashlar.manager;

import com.google.common.collect.RangeSet;
import io.ashlar.manager.Provenance.Share;
import io.ashlar.storage.build.Blend;
import io.ashlar.storage.build.TableDays;
import io.ashlar.storage.catalog.Segment;
import io.ashlar.storage.catalog.SourceFile;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Compares the NULL partition with the source. Its rows have no days, so those of their files stand in for them. */
final class UndatedDrift {
    private UndatedDrift() {}

    static Drift find(Segment segment, Survey source) {
        Provenance before = Provenance.of(segment);
        Set<String> surviving = new HashSet<>();
        List<SourceFile> gone = new ArrayList<>();
        boolean edited = false;
        for (Share share : before.shares()) {
            SourceFile successor = source.file(share.file().path()).orElse(null);
            boolean same =
                    successor != null && successor.print().equals(share.file().print());
            if (successor == null && wereCorrected(share, source)) {
                edited = true;
            } else if (successor == null
                    || (!same
                            && (successor.rows() == 0
                                    || share.isApartFrom(successor)
                                    || share.hasRolledTo(successor)
                                    || !accountsFor(share, successor.nullRows(), source)))) {
                gone.add(share.file());
            } else {
                surviving.add(successor.path());
                edited |= !same;
            }
        }
        List<Share> added = source.provenance(segment.range()).shares().stream()
                .filter(share -> !surviving.contains(share.file().path()))
                .toList();
        RangeSet<LocalDateTime> goneDays = Ranges.days(gone);
        boolean goneUndated = gone.stream().anyMatch(file -> file.days().isEmpty());
        List<SourceFile> heirs = added.stream()
                .map(Share::file)
                .filter(file -> file.days().isEmpty()
                        ? goneUndated
                        : Ranges.days(List.of(file)).asRanges().stream().anyMatch(goneDays::intersects))
                .toList();
        boolean purged = nullRows(heirs) < nullRows(gone)
                || !source.days().enclosesAll(goneDays)
                || (nullRows(heirs) > nullRows(gone)
                        && before.shares().stream().anyMatch(share -> share.purged() && gone.contains(share.file())));
        Provenance noted = new Provenance(before.shares().stream()
                .map(share -> share.marked(purged && gone.contains(share.file())))
                .toList());
        // Rows from files that have nothing to do with those that are gone are simply more rows.
        boolean grows = !added.isEmpty()
                && !edited
                && heirs.isEmpty()
                && !before.shares().isEmpty();
        List<String> paths = added.stream().map(share -> share.file().path()).toList();
        return new Drift(
                Drift.Standing.of(edited || !added.isEmpty(), purged),
                grows
                        ? new Drift.Update(
                                new Blend(segment.range(), List.of(segment), List.of(), paths),
                                noted.plus(new Provenance(added)))
                        : null,
                purged && (edited || !heirs.isEmpty()),
                noted);
    }

    /** Whether the undated rows that a file no longer has were given dates or deleted, and not purged. */
    private static boolean accountsFor(Share share, long left, Survey source) {
        long missing = share.file().nullRows() - left;
        return missing == 0
                || (!share.purged()
                        && (!source.losses().isBeingPurged(share.file())
                                || missing <= source.departures().rowsGained()));
    }

    /** Whether a table's undated rows have all been corrected. No purge by age takes them and leaves the newest day. */
    private static boolean wereCorrected(Share share, Survey source) {
        LocalDate newest = share.last();
        return TableDays.isUndated(share.file())
                && newest != null
                && source.rowsByDay().floorKey(newest) != null
                && (source.rows(newest) > 0 || !source.losses().isBeingPurged(share.file()))
                && accountsFor(share, 0, source);
    }

    private static long nullRows(List<SourceFile> files) {
        return files.stream().mapToLong(SourceFile::nullRows).sum();
    }
}
