package io.ashlar.manager;

import io.ashlar.manager.ModelChange.Need;
import io.ashlar.schema.AshlarException;
import io.ashlar.schema.star.Source;
import io.ashlar.schema.star.Star;
import io.ashlar.storage.catalog.Lookup;
import io.ashlar.storage.catalog.ModelState;
import io.ashlar.storage.catalog.PartitionRange;
import io.ashlar.storage.catalog.Segment;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Looks at a model's fact source, and decides what is to be read from it. */
final class SourcePlan {
    private final Builder builder;
    private final ModelState before;
    private final Draft draft;
    private final Star star;
    private final List<Lookup> lookups;
    private final ModelChange change;
    private final SourceShare share;
    private Survey survey;
    private String wholePrint = "";

    SourcePlan(Builder builder, ModelState before, Draft draft, List<Lookup> lookups, SourceShare share) {
        this.share = share;
        this.builder = builder;
        this.before = before;
        this.draft = draft;
        this.star = draft.star();
        this.lookups = lookups;
        this.change = ModelChange.between(before.star(), star);
        this.survey =
                new Survey(change.readsAnew() ? List.of() : before.history().files(), before.segments());
    }

    RangePlan plan(Scope scope, BuildOptions options) {
        boolean sourceless = star.fact().source().kind().equals(Source.STREAM);
        if ((scope == Scope.STORED || sourceless) && before.segments().stream().noneMatch(this::mustRead)) {
            return new RangePlan(before.segments(), List.of(), List.of());
        }
        if (sourceless) {
            throw noSource();
        }
        if (star.partitioning() == null) {
            return planWhole(scope);
        }
        builder.progress().report("Looking for changes in " + star.fact().name(), 0);
        survey = Survey.take(builder.engine(), before, star, survey.files());
        if (survey.files().isEmpty()
                && (scope == Scope.RANGE
                        || scope == Scope.REFRESH
                        || before.segments().isEmpty())) {
            throw noSource();
        }
        RangePlanner planner =
                new RangePlanner(star.name(), draft.model().calendar(), survey, this::mustRead, builder::hasRefreshed);
        if (isRepartitioned()) {
            requireEveryFile(options, survey);
            return share.clip(planner.plan(Scope.CHANGES, options, List.of(), List.of(), Instant.now()), survey);
        }
        return share.clip(
                planner.plan(scope, options, before.segments(), before.history().dropped(), Instant.now()), survey);
    }

    /** As the plan found it. */
    Survey survey() {
        return survey;
    }

    /** The source print of a range that is read. */
    String print(PartitionRange range) {
        return star.partitioning() == null
                ? wholePrint
                : survey.provenance(range).print();
    }

    /** Whether a segment's cuboids do not fit the draft or the lookups. */
    boolean isOutdated(Segment segment) {
        return change.need() != Need.NOTHING || Snapshots.outdate(lookups, star, segment);
    }

    boolean isRepartitioned() {
        return !before.segments().isEmpty() && !Objects.equals(before.star().partitioning(), star.partitioning());
    }

    private RangePlan planWhole(Scope scope) {
        Source source = star.fact().source();
        Optional<String> print = builder.engine().fingerprint(source).map(text -> Prints.of(source, text));
        boolean needed = before.segments().isEmpty()
                || before.segments().stream()
                        .anyMatch(segment ->
                                mustRead(segment) || (scope == Scope.REFRESH && !builder.hasRefreshed(segment)));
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
            requireEveryFile(
                    BuildOptions.CHANGES,
                    new Survey(
                            builder.engine()
                                    .survey(before.star(), before.history().files()),
                            before.segments()));
        }
        return needed || !before.segments().get(0).sourcePrint().equals(wholePrint)
                ? new RangePlan(List.of(), List.of(PartitionRange.ALL), List.of())
                : new RangePlan(before.segments(), List.of(), List.of());
    }

    /** New ranges owe nothing to the old, so all are made at once, from a source that still has every row. */
    private void requireEveryFile(BuildOptions options, Survey source) {
        if (options.hasRange()) {
            throw new AshlarException(
                    AshlarException.Code.BAD_ARGUMENT,
                    "\"partitionBy\" changed, so all of '" + star.name()
                            + "' must be read again. Build with no range.");
        }
        for (Segment segment : before.segments()) {
            if (before.star().partitioning() != null
                    && Drift.of(segment, source).standing().hasOnlyCopy()) {
                throw RangePlanner.sourceGone(star.name(), segment.range());
            }
        }
    }

    private boolean mustRead(Segment segment) {
        if (change.need() == Need.REREAD
                || (!before.star().rawRows() && isOutdated(segment))
                || share.overreaches(segment)) {
            return true;
        }
        return change.need() == Need.REINTERPRET
                && star.partitioning() != null
                && !Drift.of(segment, survey).standing().hasOnlyCopy();
    }

    private AshlarException noSource() {
        return new AshlarException(
                AshlarException.Code.BAD_SOURCE,
                "The table '%s' must be read, and there is nothing at %s. Restore it, or correct its \"source\"."
                        .formatted(star.fact().name(), star.fact().source().location()));
    }
}
