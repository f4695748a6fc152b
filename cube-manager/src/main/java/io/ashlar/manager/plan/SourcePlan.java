package io.ashlar.manager.plan;

import com.google.common.collect.RangeSet;
import io.ashlar.manager.apply.ModelChange;
import io.ashlar.manager.apply.ResolvedModel;
import io.ashlar.manager.project.BuildOptions;
import io.ashlar.manager.project.BuildScope;
import io.ashlar.manager.project.BuilderClient;
import io.ashlar.manager.project.DailyProvenance;
import io.ashlar.manager.project.Fingerprints;
import io.ashlar.manager.project.FrozenLookupHistory;
import io.ashlar.manager.project.LookupRefreshPlan;
import io.ashlar.manager.project.Ranges;
import io.ashlar.manager.project.Units;
import io.ashlar.manager.segments.RangePlan;
import io.ashlar.manager.segments.Retention;
import io.ashlar.manager.segments.StreamedSegments;
import io.ashlar.schema.AshlarException;
import io.ashlar.schema.star.Source;
import io.ashlar.schema.star.Star;
import io.ashlar.storage.block.StorageFormat;
import io.ashlar.storage.metadata.BuildHistory;
import io.ashlar.storage.metadata.LookupSnapshot;
import io.ashlar.storage.metadata.LostSegmentPlaceholders;
import io.ashlar.storage.metadata.ModelState;
import io.ashlar.storage.metadata.PartitionCoverage;
import io.ashlar.storage.metadata.PartitionRange;
import io.ashlar.storage.metadata.PartitionSet;
import io.ashlar.storage.metadata.Segment;
import io.ashlar.storage.metadata.SegmentSource;
import io.ashlar.storage.metadata.SourceFile;
import io.ashlar.storage.metadata.StreamBoundary;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Period;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Looks at a model's fact source, and decides what is to be read from it, or that the build must stop. */
public final class SourcePlan implements RangePlanner.Fitness {
    private final BuilderClient builder;

    /** Without its streamed segments. */
    private final ModelState before;

    private final ResolvedModel draft;
    private final Star star;
    private final List<LookupSnapshot> lookups;
    private final BuildOptions options;
    private final ModelChange change;

    private final DeletionGuard guard;
    private final DamageRecovery recovery;
    private final List<String> notes = new ArrayList<>();
    private List<SourceFile> files;
    private PartitionSet dropped;
    private @Nullable DailyProvenance surveyed;
    private DailyProvenance source = DailyProvenance.NONE;
    private DaySealing sealing = DaySealing.NONE;
    private SourceReadScope scope;
    private List<PartitionRange> expired = List.of();
    private SegmentSource wholeSource = SegmentSource.NONE;

    public final RangePlan plan;
    public final HistoryUpdate history;

    public SourcePlan(
            BuilderClient builder,
            ModelState whole,
            ResolvedModel draft,
            List<LookupSnapshot> lookups,
            BuildScope kind,
            BuildOptions options,
            DamageRecovery recovery,
            DeletionGuard guard) {
        this.recovery = recovery;
        this.builder = builder;
        this.draft = draft;
        this.star = draft.star();
        this.lookups = lookups;
        this.options = options;
        this.before = StreamedSegments.with(whole, List.of(), whole.distinctDictionaries());
        this.change = ModelChange.between(whole.star(), star);
        this.guard = guard;
        this.files = whole.history().files();
        this.dropped = isRepartitioned()
                ? PartitionSet.NONE
                : PartitionSet.of(whole.history().dropped());
        PartitionSet named = SourceReadScope.named(kind, options);
        StreamBoundaryChange boundary = StreamBoundaryChange.of(whole, star, kind, named, builder.store());
        this.scope = new SourceReadScope(
                kind,
                SourceReadScope.window(kind, options, draft.model().calendar(), Instant.now()),
                named,
                StreamBoundary.ofSource(star, boundary.sourceOwned()),
                whole.history().coverage().sealed(),
                boundary.surrendered());
        recovery.requireKeepsLostSegments(before, change);
        boolean sourceless = star.fact().source().kind().equals(Source.STREAM);
        if ((kind == BuildScope.STORED || sourceless)
                && before.segments().stream().noneMatch(this::mustRead)) {
            this.plan = RangePlan.keeping(before.segments());
        } else if (sourceless) {
            throw BuilderClient.missingSource(star.fact());
        } else {
            if (isRepartitioned()) {
                requireEveryRow();
            }
            this.plan = star.partitioning() == null ? planWhole() : planRanges(StreamedSegments.newest(whole));
        }
        guard.enforce();
        BuildHistory old = isRepartitioned()
                ? before.history().withSource(List.of(), PartitionSet.NONE, PartitionCoverage.NONE)
                : before.history();
        this.history = new HistoryUpdate(
                draft.history(old),
                before.segments().isEmpty(),
                scope,
                PartitionSet.of(plan.read()),
                dropped,
                boundary.sourceOwned(),
                files,
                surveyed == null ? null : new HistoryUpdate.Survey(source, sealing, !change.readsAnew()));
    }

    /** The ranges that retention drops, or leaves unread. */
    public List<PartitionRange> expired() {
        return expired;
    }

    /** The days that the source supplies, as the plan found them. */
    public DailyProvenance source() {
        return source;
    }

    /** What a range is read from. */
    public SegmentSource origin(PartitionRange range) {
        return star.partitioning() == null ? wholeSource : source.within(range).stored();
    }

    /** Whether a segment's cuboids or raw rows do not fit the draft or the lookups. */
    public boolean isOutdated(Segment segment) {
        return !LostSegmentPlaceholders.isLost(segment)
                && (change.outdates(segment, star.rawRows()) || LookupRefreshPlan.outdate(lookups, star, segment));
    }

    /** Whether a segment is right as it is. */
    public boolean isSound(Segment segment) {
        return !isOutdated(segment)
                && !mustRead(segment)
                && DailyProvenance.of(segment).equals(source.within(segment.range()));
    }

    /** Whether a segment of a range holds all the rows of each of some days. */
    public boolean ownsWholeDays(PartitionRange range, DailyProvenance days) {
        PartitionSet read = scope.owned().intersection(PartitionSet.of(range));
        return days.days().keySet().stream().map(PartitionRange::ofDay).allMatch(read::encloses);
    }

    public boolean isRepartitioned() {
        return !before.segments().isEmpty() && change.repartitions();
    }

    @Override
    public boolean mustRead(Segment segment) {
        return change.readsAnew()
                || recovery.mustRead(segment)
                || (segment.raw() == null && segment.rows() > 0 && isOutdated(segment));
    }

    @Override
    public void requireKeepable(Segment segment, PartitionSet days, boolean beside) {
        if (recovery.mustRead(segment)) {
            throw new AshlarException(
                    AshlarException.Code.DAMAGED,
                    "Nothing was refreshed: the distinct values of '%s' must be numbered anew, and the sealed segment %s has no raw rows to do that from. Run `ashlar repair --backup`, or refresh or drop that segment too."
                            .formatted(star.name(), Ranges.text(segment.range())));
        }
        if (change.need() == ModelChange.Need.REREAD || (segment.raw() == null && isOutdated(segment))) {
            throw cannotSupply(change.reason(segment).orElse("a lookup changed, and they have no raw rows"));
        }
        if (segment.raw() == null && beside) {
            throw new AshlarException(
                    AshlarException.Code.BAD_SOURCE,
                    "Nothing was built: the segment %s has changed, and with no raw rows it can only be read whole, but %s is sealed. To read all of it: ashlar segments refresh %s%s"
                            .formatted(
                                    Ranges.text(segment.range()),
                                    Ranges.text(days.ranges()),
                                    star.name(),
                                    spanOf(List.of(segment))));
        }
    }

    @Override
    public boolean isRefreshed(Segment segment) {
        return builder.hasRefreshed(segment);
    }

    /** The notes for the user, given the model as it was built. */
    public SourceDiscrepancies discrepancies(ModelState built, boolean isFinal) {
        PartitionSet lost = PartitionSet.of(LostSegmentPlaceholders.ranges(built.segments()));
        SourceDiscrepancies found = surveyed == null || !isFinal
                ? SourceDiscrepancies.NONE
                : SourceDiscrepancies.of(built, surveyed.on(day -> !lost.touches(day)), nightlyWindow());
        List<String> all = new ArrayList<>(notes);
        all.addAll(found.notes());
        if (!lost.isEmpty()) {
            all.add("Not built: %s, whose manifest is lost.%s"
                    .formatted(Ranges.text(lost.ranges()), StorageFormat.REMEDY));
        }
        return new SourceDiscrepancies(all, found.isBehind() || !lost.isEmpty());
    }

    /** Only reading a table without partitions tells whether it has rows. */
    public void checkRead(long rows) {
        if (star.partitioning() == null && !plan.read().isEmpty()) {
            guard.checkTable(Units.rows(before.segments()), rows);
            guard.enforce();
        }
    }

    /** Where a build with no range makes segments. */
    private PartitionSet nightlyWindow() {
        return SourceReadScope.window(
                BuildScope.CHANGES, BuildOptions.CHANGES, draft.model().calendar(), Instant.now());
    }

    private RangePlan planWhole() {
        Source table = star.fact().source();
        String found = builder.engine().fingerprint(table).orElseThrow(() -> BuilderClient.missingSource(star.fact()));
        String fingerprint = Fingerprints.of(table, found);
        // A file's version also changes with its owner or mode, and reading it again would cost frozen columns their
        // values.
        boolean summed = !FrozenLookupHistory.joins(star).isEmpty()
                && !SourceFile.stamp(found).equals(found);
        String ofFormat1 = Fingerprints.of(table, SourceFile.stamp(found));
        if (keepsWhole(
                stored -> SourceFile.stamp(stored).equals(fingerprint) || (summed && stored.equals(ofFormat1)))) {
            return RangePlan.keeping(before.segments());
        }
        String sum = summed
                ? Fingerprints.of(Objects.requireNonNullElse(
                        DailyProvenance.ofFiles(builder.engine().survey(star, List.of()))
                                .sum(PartitionSet.UNDATED),
                        0L))
                : "";
        wholeSource = SegmentSource.whole("", SourceFile.fingerprint(fingerprint, sum));
        return summed && keepsWhole(stored -> stored.endsWith(sum))
                ? RangePlan.keeping(before.segments())
                : new RangePlan(List.of(), List.of(PartitionRange.ALL), List.of());
    }

    /** Whether a table without partitions need not be read, given a test of the fingerprint that it was read with. */
    private boolean keepsWhole(Predicate<String> unchanged) {
        return !before.segments().isEmpty()
                && before.segments().stream()
                        .allMatch(segment -> unchanged.test(segment.source().fingerprint())
                                && !mustRead(segment)
                                && (scope.scope() != BuildScope.REFRESH || isRefreshed(segment)));
    }

    private RangePlan planRanges(Optional<LocalDateTime> newestEvent) {
        builder.progress().report("Looking for changes in " + star.fact().name(), 0);
        files = builder.engine().survey(star, change.readsAnew() ? List.of() : files);
        // A Hive table that is there may have no partitions.
        if (files.isEmpty() && !star.fact().source().kind().equals(Source.HIVE)) {
            throw BuilderClient.missingSource(star.fact());
        }
        surveyed = DailyProvenance.ofFiles(files);
        source = surveyed.on(scope.owned()::touches);
        sealing = DaySealing.of(
                star, source, nightlyWindow().intersection(scope.owned()).minus(dropped));
        boolean afresh = isRepartitioned();
        PartitionSet sealed = afresh ? PartitionSet.NONE : sealing.before(before);
        if (recovery.restoresLedger && !afresh) {
            sealed = sealed.union(recovery.possiblySealed(before.segments(), source, sealed, notes::add));
            dropped = DamageRecovery.possiblyDropped(before.segments(), source);
        }
        scope = new SourceReadScope(
                afresh ? BuildScope.CHANGES : scope.scope(),
                afresh
                        ? SourceReadScope.window(
                                BuildScope.CHANGES, options, draft.model().calendar(), Instant.now())
                        : scope.window(),
                scope.named(),
                scope.owned(),
                sealed,
                scope.surrendered());
        RangePlan wanted = new RangePlanner(
                        draft.model().calendar().segmentSize(),
                        star.rawRows() || star.settings().sealsAfter() == null,
                        scope.reading(recovery.replacedRanges()),
                        this,
                        source)
                .plan(afresh ? List.of() : before.segments(), dropped);
        Period period = star.settings().retention();
        Retention retention = period == null || scope.scope() == BuildScope.STORED
                ? Retention.FOR_EVER
                : Retention.after(wanted, source, newestEvent, period);
        expired = retention.expired(wanted);
        if (!expired.isEmpty()) {
            // Streamed rows stay, and then it is they that age the source's.
            if (newestEvent.isEmpty()) {
                guard.checkRetention(DailyProvenance.of(before.segments()), source, PartitionSet.of(expired), sealed);
            }
            notes.add("Past the retention of %s, and not kept: %s.".formatted(star.name(), Ranges.text(expired)));
        }
        RangePlan trimmed = retention.trim(wanted);
        if (afresh) {
            guard.checkTable(Units.rows(before.segments()), source.rows());
        } else {
            checkDeletions(change.refilters() ? asBuilt().orElse(source) : source, trimmed.replaced(before.segments()));
        }
        return trimmed;
    }

    @Override
    public Optional<PartitionSet> replacement(Segment lost) {
        return recovery.replacement(lost, draft.model());
    }

    private void checkDeletions(DailyProvenance now, PartitionSet replaced) {
        PartitionSet gone = PartitionSet.of(expired);
        // The last survey is all that tells what a lost segment had.
        DailyProvenance lost = DailyProvenance.ofFiles(before.history().files()).on(recovery.replacedRanges()::touches);
        DailyProvenance built = DailyProvenance.of(before.segments())
                .taking(lost.days().keySet(), lost)
                .on(day -> !gone.touches(day));
        Map<LocalDate, Long> late = DaySealing.lateRows(before.history(), scope.sealed(), built, now, false);
        notes.addAll(guard.check(built, now, replaced, scope, late));
    }

    /** Counted as the segments were, so that rows which a new filter leaves out do not pass for deleted ones. */
    private Optional<DailyProvenance> asBuilt() {
        Star old = before.star();
        return before.segments().isEmpty()
                        || old.partitioning() == null
                        || !star.factColumns().containsAll(old.factColumns())
                ? Optional.empty()
                : Optional.of(DailyProvenance.ofFiles(builder.engine().survey(old.withTables(star.tables()), List.of()))
                        .on(scope.owned()::touches));
    }

    /** With new partitions no stored row is of use, so the source must still have them all. */
    private void requireEveryRow() {
        if (options.hasRange()) {
            throw new AshlarException(
                    AshlarException.Code.BAD_ARGUMENT,
                    "\"partitionBy\" changed, so all of '" + star.name()
                            + "' must be read again. Build with no range.");
        }
        if (!sealedSegments().isEmpty()) {
            throw cannotSupply(change.reason());
        }
        asBuilt().ifPresent(now -> checkDeletions(now, PartitionSet.ALL));
        guard.enforce();
    }

    private List<Segment> sealedSegments() {
        return before.segments().stream()
                .filter(segment -> scope.sealed().overlaps(segment.range())
                        && DailyProvenance.of(segment).days().keySet().stream().anyMatch(scope.sealed()::touches))
                .toList();
    }

    private AshlarException cannotSupply(String reason) {
        String range = star.name() + spanOf(sealedSegments());
        return new AshlarException(
                AshlarException.Code.BAD_SOURCE,
                "Nothing was built: the sealed rows of '%s' cannot supply this change, since %s. Take it back, or give those rows up with 'ashlar segments drop %s'%s."
                        .formatted(
                                star.name(),
                                reason,
                                range,
                                isRepartitioned()
                                        ? ""
                                        : ". If the source still has them, apply the model and run 'ashlar segments refresh "
                                                + range + "'"));
    }

    /** The options that name all the days of some segments. */
    private static String spanOf(List<Segment> segments) {
        RangeSet<LocalDateTime> days = DailyProvenance.of(segments).times();
        return days.isEmpty() ? "" : Ranges.options(PartitionRange.of(days.span()));
    }
}
