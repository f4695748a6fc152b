package io.ashlar.manager.plan;

import io.ashlar.manager.project.BuildScope;
import io.ashlar.manager.project.DailyProvenance;
import io.ashlar.storage.metadata.BuildHistory;
import io.ashlar.storage.metadata.PartitionCoverage;
import io.ashlar.storage.metadata.PartitionRange;
import io.ashlar.storage.metadata.PartitionSet;
import io.ashlar.storage.metadata.Segment;
import io.ashlar.storage.metadata.SourceFile;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Works out the {@link BuildHistory} that each commit of a build leaves for the next build to start from.
 *
 * @param isFirst whether the model had no segments
 * @param read the ranges that the build reads whole
 * @param survey null if the build did not look at the source's days
 */
public record HistoryUpdate(
        BuildHistory old,
        boolean isFirst,
        SourceReadScope scope,
        PartitionSet read,
        PartitionSet dropped,
        PartitionSet sourceOwned,
        List<SourceFile> files,
        @Nullable Survey survey) {
    /** @param comparable whether a changed fingerprint means changed rows */
    record Survey(DailyProvenance days, DaySealing sealing, boolean comparable) {}

    /** The history if these segments are committed, with some ranges still to be made and others expired. */
    public BuildHistory after(List<Segment> segments, PartitionSet unmade, List<PartitionRange> expired) {
        PartitionSet covered =
                PartitionSet.of(segments.stream().map(Segment::range).toList());
        PartitionSet done =
                unmade.isEmpty() && scope.scope() != BuildScope.REFRESH ? scope.window() : PartitionSet.NONE;
        PartitionSet left = dropped.minus(read.minus(unmade))
                .union(PartitionSet.of(expired.stream()
                        .map(range -> new PartitionRange(null, range.to(), true, false))
                        .toList()));
        PartitionSet sealed = scope.sealed().minus(left);
        Map<LocalDate, Long> lateRows = survey == null ? old.coverage().lateRows() : Map.of();
        // Only sealing needs the days of all the segments, which differ at each commit.
        if (survey != null && !(sealed.isEmpty() && survey.sealing().old().isEmpty())) {
            DailyProvenance built = DailyProvenance.of(segments);
            sealed = survey.sealing()
                    .after(sealed, covered.union(done).intersection(scope.owned()), built, survey.days())
                    .minus(left);
            lateRows = DaySealing.lateRows(old, sealed, built, survey.days(), survey.comparable());
        }
        PartitionSet unbuilt = scope.scope() == BuildScope.CHANGES && unmade.isEmpty()
                ? PartitionSet.NONE
                : old.coverage()
                        .unbuilt()
                        .union(isFirst ? unmade : PartitionSet.NONE)
                        .minus(covered)
                        .minus(done);
        return old.withSource(files, left, new PartitionCoverage(sealed, unbuilt, sourceOwned, lateRows));
    }
}
