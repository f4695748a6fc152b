package io.ashlar.manager;

import com.google.common.collect.RangeSet;
import io.ashlar.manager.ModelChange.Need;
import io.ashlar.schema.AshlarException;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Measure;
import io.ashlar.schema.star.Source;
import io.ashlar.schema.star.Star;
import io.ashlar.storage.build.BuildResult;
import io.ashlar.storage.catalog.DistinctDictionary;
import io.ashlar.storage.catalog.Lookup;
import io.ashlar.storage.catalog.ModelState;
import io.ashlar.storage.catalog.PartitionRange;
import io.ashlar.storage.catalog.Segment;
import io.ashlar.storage.catalog.SourceFile;
import io.ashlar.storage.catalog.StoredColumn;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Brings one model's segments up to a draft, its source and some snapshots. It writes data and commits nothing. */
final class ModelBuild {
    /** {@code state} is the model as it is to be committed, and {@code lookups} those that it was built with. */
    record Outcome(ModelState state, List<Lookup> lookups, BuildReport.Work work, List<String> warnings) {}

    private final Builder builder;
    private final ModelState before;
    private final Draft draft;
    private final Star star;
    private final List<Lookup> lookups;
    private final ModelChange change;
    private List<SourceFile> files;
    private String wholePrint = "";

    ModelBuild(Builder builder, ModelState before, Draft draft, List<Lookup> lookups) {
        this.builder = builder;
        this.before = before;
        this.draft = draft;
        this.star = draft.star();
        this.lookups = lookups;
        this.change = ModelChange.between(before.star(), star);
        this.files = change.readsAnew() ? List.of() : before.history().files();
    }

    Outcome run(Scope scope, BuildOptions options) {
        RangePlan plan = plan(scope, options);
        List<Segment> recube = plan.kept().stream().filter(this::isOutdated).toList();
        List<Segment> segments = new ArrayList<>(plan.kept());
        segments.removeIf(this::isOutdated);
        List<DistinctDictionary> dictionaries = before.distinctDictionaries();
        List<BuildResult.SegmentPlan> plans = List.of();
        List<Lookup> snapshots = lookups;
        List<Segment> built = new ArrayList<>();
        if (!plan.read().isEmpty() || !recube.isEmpty()) {
            // When every segment is read anew, no bitmap needs the old ids.
            BuildResult result =
                    builder.build(star, lookups, plan.kept().isEmpty() ? List.of() : dictionaries, plan.read(), recube);
            for (Segment segment : result.segments()) {
                int recubed = built.size() - plan.read().size();
                built.add(Manifests.withPrint(
                        segment,
                        recubed < 0
                                ? print(segment.range())
                                : recube.get(recubed).sourcePrint()));
            }
            requireSteadySource(plan.read());
            dictionaries = result.distinctDictionaries();
            plans = result.plans();
            snapshots = result.lookups();
        }
        segments.addAll(built);
        segments.sort(Comparator.comparing(Segment::range, Ranges.ORDER));
        return new Outcome(
                new ModelState(
                        draft.version(),
                        null,
                        segments,
                        used(dictionaries, segments),
                        draft.history(files, dropped(plan))),
                snapshots,
                new BuildReport.Work(
                        star.name(),
                        plan.read(),
                        recube.stream().map(Segment::range).toList(),
                        plans,
                        built),
                plan.warnings());
    }

    /** The values of a column that is no longer counted, or is now excluded, do not stay in the store. */
    private static List<DistinctDictionary> used(List<DistinctDictionary> dictionaries, List<Segment> segments) {
        Set<List<Expr>> counted = new HashSet<>();
        for (Segment segment : segments) {
            for (StoredColumn column : segment.columns()) {
                if (column instanceof StoredColumn.State state
                        && state.measure().kind() == Measure.Kind.DISTINCT) {
                    counted.add(state.measure().args());
                }
            }
        }
        return dictionaries.stream()
                .filter(dictionary -> counted.contains(dictionary.args()))
                .toList();
    }

    private RangePlan plan(Scope scope, BuildOptions options) {
        if (scope == Scope.STORED && before.segments().stream().noneMatch(this::mustRead)) {
            return new RangePlan(before.segments(), List.of(), List.of());
        }
        if (star.partitioning() == null) {
            return planWhole(scope);
        }
        builder.progress().report("Looking for changes in " + star.fact().name(), 0);
        files = builder.engine().survey(star, files);
        if (files.isEmpty()
                && (scope == Scope.RANGE
                        || scope == Scope.REFRESH
                        || before.segments().isEmpty())) {
            throw noSource();
        }
        RangePlanner planner = new RangePlanner(star.name(), draft.model().calendar(), files, this::mustRead);
        if (isRepartitioned()) {
            requireEveryFile(options);
            return planner.plan(Scope.CHANGES, options, List.of(), List.of(), Instant.now());
        }
        return planner.plan(scope, options, before.segments(), before.history().dropped(), Instant.now());
    }

    private RangePlan planWhole(Scope scope) {
        Source source = star.fact().source();
        Optional<String> print = builder.engine().fingerprint(source).map(text -> Prints.of(source, text));
        boolean needed = scope == Scope.REFRESH
                || before.segments().isEmpty()
                || before.segments().stream().anyMatch(this::mustRead);
        if (print.isEmpty()) {
            if (needed) {
                throw noSource();
            }
            return new RangePlan(
                    before.segments(),
                    List.of(),
                    List.of("Kept the rows of '%s' as built: there is nothing at %s."
                            .formatted(star.fact().name(), source.location())));
        }
        wholePrint = print.get();
        if (isRepartitioned()) {
            files = builder.engine().survey(before.star(), before.history().files());
            requireEveryFile(BuildOptions.CHANGES);
            files = List.of();
        }
        return needed || !before.segments().get(0).sourcePrint().equals(wholePrint)
                ? new RangePlan(List.of(), List.of(PartitionRange.ALL), List.of())
                : new RangePlan(before.segments(), List.of(), List.of());
    }

    private boolean isRepartitioned() {
        return !before.segments().isEmpty() && !Objects.equals(before.star().partitioning(), star.partitioning());
    }

    /** New ranges owe nothing to the old, so all are made at once, from a source that still has every row. */
    private void requireEveryFile(BuildOptions options) {
        if (options.hasRange()) {
            throw new AshlarException(
                    AshlarException.Code.BAD_ARGUMENT,
                    "\"partitionBy\" changed, so all of '" + star.name()
                            + "' must be read again. Build with no range.");
        }
        for (Segment segment : before.segments()) {
            if (before.star().partitioning() != null
                    && Provenance.standing(segment, files).hasOnlyCopy()) {
                throw RangePlanner.sourceGone(star.name(), segment.range());
            }
        }
    }

    /** An open end is later closed where the survey says the rows end, so the survey must be of what was read. */
    private void requireSteadySource(List<PartitionRange> read) {
        if (star.partitioning() != null
                && read.stream().anyMatch(range -> range.values() && (range.from() == null || range.to() == null))
                && !builder.engine().survey(star, files).equals(files)) {
            throw Projects.conflict(star.name());
        }
    }

    private boolean isOutdated(Segment segment) {
        return change.need() != Need.NOTHING || Snapshots.outdate(lookups, star, segment);
    }

    private boolean mustRead(Segment segment) {
        if (change.need() == Need.REREAD || (!before.star().rawRows() && isOutdated(segment))) {
            return true;
        }
        return change.need() == Need.REINTERPRET
                && star.partitioning() != null
                && !Provenance.standing(segment, files).hasOnlyCopy();
    }

    private String print(PartitionRange range) {
        return star.partitioning() == null
                ? wholePrint
                : Provenance.of(range, files).print();
    }

    private List<PartitionRange> dropped(RangePlan plan) {
        if (isRepartitioned()) {
            return List.of();
        }
        RangeSet<LocalDateTime> dropped = Ranges.union(before.history().dropped());
        dropped.removeAll(Ranges.union(plan.read()));
        return dropped.asRanges().stream().map(Ranges::partition).toList();
    }

    private AshlarException noSource() {
        return new AshlarException(
                AshlarException.Code.BAD_SOURCE,
                "The table '%s' must be read, and there is nothing at %s. Restore the files, or correct its \"path\"."
                        .formatted(star.fact().name(), star.fact().source().location()));
    }
}
