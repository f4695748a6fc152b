package io.ashlar.manager.build;

import com.google.common.collect.RangeSet;
import com.google.common.collect.Sets;
import io.ashlar.builder.api.BuildRequest;
import io.ashlar.builder.api.BuildResult;
import io.ashlar.builder.api.SegmentRewrite;
import io.ashlar.manager.apply.ColumnRenames;
import io.ashlar.manager.apply.ResolvedModel;
import io.ashlar.manager.plan.DamageRecovery;
import io.ashlar.manager.plan.DeletionGuard;
import io.ashlar.manager.plan.ResumedBuildRequest;
import io.ashlar.manager.plan.SourceDiscrepancies;
import io.ashlar.manager.plan.SourcePlan;
import io.ashlar.manager.plan.SourceReadScope;
import io.ashlar.manager.project.BuildOptions;
import io.ashlar.manager.project.BuildScope;
import io.ashlar.manager.project.BuilderClient;
import io.ashlar.manager.project.DailyProvenance;
import io.ashlar.manager.project.Projects;
import io.ashlar.manager.project.Ranges;
import io.ashlar.manager.project.SegmentCopies;
import io.ashlar.manager.segments.RangePlan;
import io.ashlar.manager.segments.StreamedSegments;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.star.Star;
import io.ashlar.storage.metadata.BuildHistory;
import io.ashlar.storage.metadata.DistinctDictionary;
import io.ashlar.storage.metadata.LookupSnapshot;
import io.ashlar.storage.metadata.LostSegmentPlaceholders;
import io.ashlar.storage.metadata.ModelState;
import io.ashlar.storage.metadata.PartitionRange;
import io.ashlar.storage.metadata.PartitionSet;
import io.ashlar.storage.metadata.Segment;
import io.ashlar.storage.metadata.SegmentPlan;
import io.ashlar.storage.metadata.SegmentSource;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Updates one model's segments to match its definition, its source and its lookups. It writes data and commits nothing. */
final class ModelBuild {
    /** {@code state} is the model as it is to be committed, and {@code lookups} those that it was built with. */
    record Outcome(
            ModelState state, List<LookupSnapshot> lookups, BuildReport.Work work, SourceDiscrepancies discrepancies) {}

    private final BuilderClient builder;
    private final ModelState whole;

    /** The stored model without its streamed segments, which are not read from the source. */
    private final ModelState before;

    private final ResolvedModel draft;
    private final BuildScope scope;
    private final BuildOptions options;
    private final Star star;
    private final List<LookupSnapshot> lookups;
    private final DamageRecovery recovery;
    private final SourcePlan source;
    private final RangePlan plan;
    private final List<PartitionRange> expired;
    private final List<Segment> kept;
    private final List<Segment> recube;
    private final List<Segment> remade;
    private final SegmentCommitOrder commitOrder;
    private final Map<PartitionRange, SegmentSource> origins = new HashMap<>();
    private final Map<PartitionRange, Segment> built = new HashMap<>();

    /** Maps each range that is read to its segment's range, which may have open ends. */
    private final Map<PartitionRange, PartitionRange> owners = new HashMap<>();

    ModelBuild(
            BuilderClient builder,
            ModelState stored,
            ResolvedModel draft,
            List<LookupSnapshot> lookups,
            BuildScope scope,
            BuildOptions options,
            DeletionGuard guard) {
        this.builder = builder;
        ModelState renamed = ColumnRenames.between(stored.star(), draft.star()).apply(stored);
        this.recovery = new DamageRecovery(builder.store(), renamed, scope, options);
        this.whole = recovery.restoresLedger ? renamed.withHistory(BuildHistory.NONE) : renamed;
        this.scope = scope;
        this.options = options;
        this.before = StreamedSegments.with(whole, List.of(), whole.distinctDictionaries());
        this.draft = draft;
        this.star = draft.star();
        this.lookups = lookups;
        this.source = new SourcePlan(builder, whole, draft, lookups, scope, options, recovery, guard);
        this.plan = source.plan;
        this.expired = source.expired();
        this.kept = plan.kept().stream()
                .filter(segment -> !source.isOutdated(segment) && !recovery.remakes(segment))
                .toList();
        this.recube = plan.kept().stream()
                .filter(segment -> source.isOutdated(segment) && !recovery.remakes(segment))
                .toList();
        this.remade = plan.kept().stream().filter(recovery::remakes).toList();
        this.commitOrder = new SegmentCommitOrder(
                source.isRepartitioned() ? List.of() : before.segments(), plan.read(), source::isSound);
        plan.read().forEach(range -> {
            origins.put(range, source.origin(range));
            owners.put(surveyed(range), range);
        });
        fromStoredRows().forEach(segment -> origins.put(segment.range(), segment.source()));
        plan.updated()
                .forEach(update -> origins.put(
                        update.rewrite().range(), update.provenance().stored()));
    }

    /** {@code checkpoint} is given each state on the way that is fit to commit, and the lookups that go with it. */
    Outcome run(BiConsumer<ModelState, List<LookupSnapshot>> checkpoint) {
        List<SegmentRewrite> rewrites =
                plan.updated().stream().map(RangePlan.Update::rewrite).toList();
        BuildResult result = origins.isEmpty()
                ? new BuildResult(List.of(), lookups, dictionaries(), List.of())
                : make(request(rewrites), checkpoint);
        source.checkRead(result.plans().stream().mapToLong(SegmentPlan::rows).sum());
        ModelState state = state(Stream.empty(), result, expired);
        SourceDiscrepancies discrepancies = source.discrepancies(state, origins.isEmpty() || !builder.dryRun());
        if (isStreamed()) {
            List<String> notes = new ArrayList<>(discrepancies.notes());
            ModelState joined = new StreamBuild(builder, whole, result.lookups())
                    .rejoin(
                            state,
                            result.distinctDictionaries(),
                            SourceReadScope.named(scope, options),
                            options,
                            recovery::remakes,
                            notes::add);
            discrepancies = new SourceDiscrepancies(notes, discrepancies.isBehind());
            state = StreamedSegments.with(
                    joined, StreamedSegments.of(joined), used(joined.distinctDictionaries(), joined.segments()));
        }
        return new Outcome(
                state,
                result.lookups(),
                new BuildReport.Work(
                        star.name(),
                        plan.read(),
                        fromStoredRows().map(Segment::range).toList(),
                        rewrites,
                        expired,
                        result.plans().stream()
                                .map(each -> new SegmentPlan(
                                        owner(each.range()), each.rows(), each.rawBytes(), each.cuboids()))
                                .sorted(Comparator.comparing(SegmentPlan::range, Ranges.ORDER))
                                .toList(),
                        built.values().stream()
                                .sorted(Comparator.comparing(Segment::range, Ranges.ORDER))
                                .toList()),
                discrepancies);
    }

    /** Whether the ids of distinct values change, so that no earlier segment can come back beside later events. */
    boolean renumbers() {
        return recovery.renumbers;
    }

    private BuildResult make(BuildRequest request, BiConsumer<ModelState, List<LookupSnapshot>> checkpoint) {
        ResumedBuildRequest resumption = new ResumedBuildRequest(
                builder.checkpoints(), request, range -> Objects.requireNonNull(origins.get(owner(range))));
        BuildResult earlier = resumption.kept();
        take(earlier);
        if (!built.isEmpty()) {
            builder.progress()
                    .report(
                            "Keeping %s of %s segments of '%s' from an earlier attempt"
                                    .formatted(built.size(), origins.size(), star.name()),
                            1);
        }
        BuildRequest rest = resumption.rest().map(this::withParts).orElse(null);
        if (rest == null) {
            return earlier;
        }
        BuildResult result = builder.build(rest, some -> {
            take(some);
            resumption.add(some);
            // Segments that expire or are repartitioned are removed only by the last commit.
            if (!isStreamed()
                    && !recovery.commitsOnce()
                    && !source.isRepartitioned()
                    && leaving().noneMatch(source::isOutdated)) {
                commitOrder
                        .standIns(Sets.difference(origins.keySet(), built.keySet()))
                        .ifPresent(standIns -> checkpoint.accept(
                                state(Stream.concat(standIns.stream(), leaving()), some, List.of()), some.lookups()));
            }
            builder.checkpoints().saveIfDue();
        });
        take(result);
        resumption.add(result);
        return new BuildResult(
                Stream.concat(earlier.segments().stream(), result.segments().stream())
                        .toList(),
                result.lookups(),
                result.distinctDictionaries(),
                Stream.concat(earlier.plans().stream(), result.plans().stream()).toList());
    }

    /** A streamed model commits once, since days pass from the stream to the source only as a whole. */
    private boolean isStreamed() {
        return star.settings().stream() != null || !StreamedSegments.of(whole).isEmpty();
    }

    private BuildRequest request(List<SegmentRewrite> rewrites) {
        // When no old bitmap is ever seen beside a new one, the ids may start afresh.
        boolean afresh = !isStreamed() && plan.kept().isEmpty() && expired.isEmpty() && !commitOrder.hasStandIns();
        return builder.request(
                        star,
                        lookups,
                        afresh ? List.of() : dictionaries(),
                        commitOrder.order().stream().map(this::surveyed).toList(),
                        recube)
                .withRewrites(Stream.concat(
                                rewrites.stream(),
                                remade.stream().map(segment -> SegmentRewrite.merge(segment.range(), List.of(segment))))
                        .toList());
    }

    private List<DistinctDictionary> dictionaries() {
        return recovery.renumbers ? List.of() : before.distinctDictionaries();
    }

    private Stream<Segment> fromStoredRows() {
        return Stream.concat(recube.stream(), remade.stream());
    }

    private BuildRequest withParts(BuildRequest request) {
        return star.partitioning() == null
                ? request
                : request.withParts(request.sourceRanges().stream()
                        .flatMap(range -> source.source().within(range).paths().stream())
                        .distinct()
                        .toList());
    }

    /** Closes open ends where the survey found the last rows. Rows that came since are left for the next build. */
    private PartitionRange surveyed(PartitionRange range) {
        RangeSet<LocalDateTime> days = source.source().within(range).times().subRangeSet(range.times());
        return star.partitioning() == null || days.isEmpty()
                ? range
                : PartitionRange.of(Ranges.between(
                        Objects.requireNonNullElse(range.from(), days.span().lowerEndpoint()),
                        Objects.requireNonNullElse(range.to(), days.span().upperEndpoint())));
    }

    private PartitionRange owner(PartitionRange read) {
        return owners.getOrDefault(read, read);
    }

    /** The old segments that have expired. */
    private Stream<Segment> leaving() {
        Set<PartitionRange> ranges = Set.copyOf(expired);
        return before.segments().stream().filter(segment -> ranges.contains(segment.range()));
    }

    private void take(BuildResult result) {
        for (Segment made : result.segments()) {
            PartitionRange range = owner(made.range());
            Segment segment = range.equals(made.range()) ? made : SegmentCopies.withRange(made, range);
            if (!built.containsKey(segment.range())) {
                Segment traced =
                        SegmentCopies.withSource(segment, Objects.requireNonNull(origins.get(segment.range())));
                boolean isRead = star.partitioning() != null
                        && fromStoredRows().noneMatch(old -> old.range().equals(segment.range()));
                built.put(segment.range(), isRead ? asSurveyed(traced) : traced);
            }
        }
    }

    /**
     * The source may change between its survey and its reading. Rows that left would have escaped the {@link DeletionGuard},
     * so the build starts again. Rows that came do no harm, as long as the next build reads their days again.
     */
    private Segment asSurveyed(Segment segment) {
        PartitionRange range = segment.range();
        Optional<SegmentRewrite> rewrite = plan.updated().stream()
                .map(RangePlan.Update::rewrite)
                .filter(each -> each.range().equals(range))
                .findFirst();
        DailyProvenance surveyed = DailyProvenance.of(segment);
        boolean countable = source.ownsWholeDays(range, surveyed)
                && rewrite.stream()
                        .flatMap(each -> each.stored().stream())
                        .allMatch(old -> old.rows() == DailyProvenance.of(old).rows());
        if (!countable || segment.rows() == surveyed.rows()) {
            return segment;
        }
        if (segment.rows() < surveyed.rows() || surveyed.days().isEmpty()) {
            throw Projects.conflict(star.name());
        }
        PartitionSet read = rewrite.map(SegmentRewrite::replaced).orElse(PartitionSet.ALL);
        return SegmentCopies.withSource(
                segment, surveyed.doubting(read::touches).stored());
    }

    private ModelState state(Stream<Segment> others, BuildResult result, List<PartitionRange> gone) {
        List<Segment> segments = Stream.of(kept.stream(), built.values().stream(), others)
                .flatMap(some -> some)
                .sorted(Comparator.comparing(Segment::range, Ranges.ORDER))
                .toList();
        PartitionSet unmade = PartitionSet.of(plan.read().stream()
                .filter(range -> !built.containsKey(range))
                .map(this::surveyed)
                .toList());
        return new ModelState(
                draft.version(),
                null,
                segments,
                used(result.distinctDictionaries(), segments),
                source.history.after(segments, unmade, gone));
    }

    /** The values of a column that is no longer counted, or is now excluded, do not stay in the store. */
    private static List<DistinctDictionary> used(List<DistinctDictionary> dictionaries, List<Segment> segments) {
        Set<List<Expr>> counted = segments.stream()
                .flatMap(segment -> DamageRecovery.counted(segment).stream())
                .collect(Collectors.toSet());
        boolean unknown = segments.stream().anyMatch(LostSegmentPlaceholders::isLost);
        return dictionaries.stream()
                .filter(dictionary -> unknown || counted.contains(dictionary.args()))
                .toList();
    }
}
