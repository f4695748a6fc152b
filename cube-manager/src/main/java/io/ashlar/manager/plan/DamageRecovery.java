package io.ashlar.manager.plan;

import com.google.common.collect.RangeSet;
import io.ashlar.manager.apply.ModelChange;
import io.ashlar.manager.project.BuildOptions;
import io.ashlar.manager.project.BuildScope;
import io.ashlar.manager.project.DailyProvenance;
import io.ashlar.manager.project.Ranges;
import io.ashlar.manager.segments.StreamedSegments;
import io.ashlar.schema.AshlarException;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Measure;
import io.ashlar.schema.model.Model;
import io.ashlar.storage.StoreHandle;
import io.ashlar.storage.block.StorageFormat;
import io.ashlar.storage.catalog.ChecksumVerifier;
import io.ashlar.storage.metadata.LostSegmentPlaceholders;
import io.ashlar.storage.metadata.ModelState;
import io.ashlar.storage.metadata.PartitionRange;
import io.ashlar.storage.metadata.PartitionSet;
import io.ashlar.storage.metadata.Segment;
import io.ashlar.storage.metadata.StoredColumn;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** What a refresh does about a model's damage, beyond reading its days again. No other build looks for damage. */
public final class DamageRecovery {
    /** Whether the ledger is lost, and is to be worked out from the segments and the source. */
    public final boolean restoresLedger;

    /** Whether the values of exact distinct counts get new ids. No old bitmap may then stay. */
    public final boolean renumbers;

    /** The placeholders whose ranges are read again. */
    private final List<Segment> replaced;

    private final boolean acceptsDeletes;

    /** By {@link ResumedBuildRequest#identity}, as is {@link #unusable}. */
    private final Set<String> remade = new HashSet<>();

    private final Set<String> unusable = new HashSet<>();

    public DamageRecovery(String store, ModelState model, BuildScope scope, BuildOptions options) {
        boolean refresh = scope == BuildScope.REFRESH;
        PartitionSet named = options.hasRange() ? SourceReadScope.named(scope, options) : PartitionSet.ALL;
        List<Segment> lost = model.segments().stream()
                .filter(LostSegmentPlaceholders::isLost)
                .toList();
        this.acceptsDeletes = options.acceptDeletes();
        this.restoresLedger = model.history().coverage().isUnknown();
        this.replaced = lost.stream()
                .filter(segment -> refresh && named.overlaps(segment.range()))
                .toList();
        if ((restoresLedger && !refresh)
                || ((restoresLedger || !lost.isEmpty()) && StreamedSegments.hasStream(model))) {
            throw refusal(model, restoresLedger ? "its ledger is lost" : "the manifest of a segment is lost");
        }
        for (Segment segment : acceptsDeletes ? List.<Segment>of() : replaced) {
            if (model.history().coverage().sealed().overlaps(segment.range())) {
                throw new AshlarException(
                        AshlarException.Code.DAMAGED,
                        "Nothing was refreshed: the manifest of %s is lost, so nothing tells whether the source still has its sealed rows. Run `ashlar repair --backup`, or take what the source has with --accept-deletes."
                                .formatted(Ranges.text(segment.range())));
            }
        }
        if (!refresh) {
            this.renumbers = false;
            return;
        }
        try (StoreHandle handle = StoreHandle.open(store)) {
            ChecksumVerifier intact = new ChecksumVerifier(handle.store());
            this.renumbers =
                    restoresLedger || !model.distinctDictionaries().stream().allMatch(intact::test);
            for (Segment segment : model.segments()) {
                if (renumbers && segment.rows() > 0 && !counted(segment).isEmpty()) {
                    (intact.hasRawRows(segment) ? remade : unusable).add(ResumedBuildRequest.identity(segment));
                } else if (!options.hasRange()
                        && isOnlyCopy(model, segment)
                        && !intact.test(segment)
                        && intact.hasRawRows(segment)) {
                    remade.add(ResumedBuildRequest.identity(segment));
                }
            }
        }
        for (Segment segment : StreamedSegments.of(model)) {
            if (mustRead(segment)) {
                throw refusal(
                        model,
                        "its distinct values must be numbered anew, and %s has no raw rows to do that from"
                                .formatted(Ranges.text(segment.range())));
            }
        }
    }

    /** The arguments of the exact distinct counts of which a segment has bitmaps. */
    public static List<List<Expr>> counted(Segment segment) {
        return segment.columns().stream()
                .filter(StoredColumn.State.class::isInstance)
                .map(column -> ((StoredColumn.State) column).measure())
                .filter(measure -> measure.kind() == Measure.Kind.DISTINCT)
                .map(Measure::args)
                .toList();
    }

    /** Whether a segment may have rows that the source no longer does. */
    public static boolean isOnlyCopy(ModelState model, Segment segment) {
        return StreamedSegments.isStreamed(segment)
                || model.history().coverage().sealed().overlaps(segment.range());
    }

    private static AshlarException refusal(ModelState model, String reason) {
        return new AshlarException(
                AshlarException.Code.DAMAGED,
                "Nothing was built for '%s': %s.%s".formatted(model.name(), reason, StorageFormat.REMEDY));
    }

    /** Whether a segment that is not read again is to be made from its raw rows, with nothing else of it reused. */
    public boolean remakes(Segment segment) {
        return remade.contains(ResumedBuildRequest.identity(segment));
    }

    /** Whether a segment can neither stay nor be made from its raw rows. */
    boolean mustRead(Segment segment) {
        return unusable.contains(ResumedBuildRequest.identity(segment));
    }

    /** An intermediate commit would mix two numberings, or show part of a lost range as if that were all. */
    public boolean commitsOnce() {
        return renumbers || !replaced.isEmpty();
    }

    /** A backup may yet bring a lost segment back, so what it was built with must stay. */
    void requireKeepsLostSegments(ModelState model, ModelChange change) {
        List<PartitionRange> lost = LostSegmentPlaceholders.ranges(model.segments().stream()
                .filter(segment -> !replaced.contains(segment))
                .toList());
        if (model.star().partitioning() != null
                && !lost.isEmpty()
                && (renumbers || change.need() != ModelChange.Need.NOTHING)) {
            throw refusal(
                    model,
                    "all its segments must be made again, and the manifest of %s is lost".formatted(Ranges.text(lost)));
        }
    }

    PartitionSet replacedRanges() {
        return PartitionSet.of(LostSegmentPlaceholders.ranges(replaced));
    }

    /** What to read in place of a lost segment; empty if its placeholder is to stay. */
    Optional<PartitionSet> replacement(Segment lost, Model model) {
        if (!replaced.contains(lost)) {
            return Optional.empty();
        }
        PartitionRange range = lost.range();
        return Optional.of(SourceReadScope.window(
                        BuildScope.CHANGES,
                        new BuildOptions(range.from(), range.to(), false),
                        model.calendar(),
                        Instant.now())
                .intersection(PartitionSet.of(range)));
    }

    /** With no ledger, a day of which the source lacks rows may have been sealed, whatever the model says now. */
    PartitionSet possiblySealed(
            List<Segment> segments, DailyProvenance source, PartitionSet sealed, Consumer<String> notes) {
        DailyProvenance built = DailyProvenance.of(segments);
        PartitionSet lacking = PartitionSet.ofDays(built.on(day -> source.rows(day) < built.rows(day))
                        .days()
                        .keySet())
                .minus(sealed);
        if (lacking.isEmpty() || acceptsDeletes) {
            return PartitionSet.NONE;
        }
        notes.accept(
                "Sealed %s: the source lacks rows there, and the ledger that told whether they are to stay was lost."
                        .formatted(Ranges.text(lacking.ranges())));
        return lacking;
    }

    /** With no ledger, rows that the source has before or between the segments are taken to have been dropped. */
    static PartitionSet possiblyDropped(List<Segment> segments, DailyProvenance source) {
        PartitionSet built =
                PartitionSet.of(segments.stream().map(Segment::range).toList());
        RangeSet<LocalDateTime> days = source.times();
        return PartitionSet.of(PartitionSet.ALL.minus(built).ranges().stream()
                .filter(gap -> gap.to() != null && days.intersects(gap.times()))
                .toList());
    }
}
