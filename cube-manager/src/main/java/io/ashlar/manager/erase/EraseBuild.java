package io.ashlar.manager.erase;

import io.ashlar.builder.api.BuildRequest;
import io.ashlar.builder.api.BuildResult;
import io.ashlar.builder.api.RowSearch;
import io.ashlar.builder.api.SegmentRewrite;
import io.ashlar.manager.build.UndoLog;
import io.ashlar.manager.project.BuilderClient;
import io.ashlar.manager.project.DailyProvenance;
import io.ashlar.manager.project.LookupRefreshPlan;
import io.ashlar.manager.project.Projects;
import io.ashlar.manager.project.SegmentCopies;
import io.ashlar.manager.segments.PartitionTimeScan;
import io.ashlar.manager.segments.StreamedSegments;
import io.ashlar.schema.expr.Values;
import io.ashlar.schema.star.Star;
import io.ashlar.storage.catalog.Catalog;
import io.ashlar.storage.metadata.DistinctDictionary;
import io.ashlar.storage.metadata.EventRange;
import io.ashlar.storage.metadata.LookupSnapshot;
import io.ashlar.storage.metadata.ModelState;
import io.ashlar.storage.metadata.Project;
import io.ashlar.storage.metadata.RetiredLookupSnapshots;
import io.ashlar.storage.metadata.Segment;
import io.ashlar.storage.metadata.SegmentSource;
import io.ashlar.storage.metadata.SourceFile;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Rewrites stored rows without the erased ones, in one commit. It reads no source. What it writes is marked as differing from the source, so the next build reads again whatever is not sealed.
 */
record EraseBuild(BuilderClient builder, EraseTarget target) {
    /** {@code found} has what each of the target's segments holds. */
    void run(Catalog catalog, List<RowSearch.Found> found) {
        List<LookupSnapshot> lookups = new ArrayList<>(target.project().lookups());
        List<ModelState> models;
        if (target.isFact()) {
            models = List.of(withoutFacts(found));
        } else {
            lookups.replaceAll(lookup -> isTarget(lookup) && found.stream().anyMatch(some -> some.rows() > 0)
                    ? withoutRows(lookup)
                    : lookup);
            models = target.models().stream()
                    .map(model -> following(model, lookups))
                    .toList();
        }
        if (models.equals(target.models()) && lookups.equals(target.project().lookups())) {
            return;
        }
        builder.progress().report("Committing", 0);
        catalog.commit(latest -> {
            requireUnchanged(latest);
            // The snapshot is swapped first, or the old one would be kept for a stream's frozen columns.
            List<LookupSnapshot> swapped = Stream.concat(
                            latest.lookups().stream().filter(lookup -> !isTarget(lookup)),
                            lookups.stream().filter(this::isTarget))
                    .toList();
            return Projects.with(
                    new Project(latest.name(), latest.version(), latest.models(), swapped, latest.disabled()),
                    models.stream().map(UndoLog::irreversible).toList(),
                    List.of());
        });
    }

    private ModelState withoutFacts(List<RowSearch.Found> found) {
        List<Segment> searched = target.segments();
        Set<String> hit = new HashSet<>();
        Map<LocalDate, Long> erased = new TreeMap<>();
        for (int i = 0; i < searched.size(); i++) {
            if (found.get(i).rows() > 0) {
                hit.add(searched.get(i).id());
            }
            if (!StreamedSegments.isStreamed(searched.get(i))) {
                found.get(i).rowsByDay().forEach((day, rows) -> erased.merge(day, rows, Long::sum));
            }
        }
        ModelState model = remake(target.model(), target.project().lookups(), segment -> hit.contains(segment.id()));
        return model.withSegments(
                model.segments().stream()
                        .map(segment -> counting(segment, erased))
                        .toList(),
                model.distinctDictionaries());
    }

    /** Each segment that has a part of a day lists all the day's rows, and so all that are erased from it. */
    private Segment counting(Segment segment, Map<LocalDate, Long> erased) {
        if (erased.isEmpty() || StreamedSegments.isStreamed(segment)) {
            return segment;
        }
        if (target.star().partitioning() == null) {
            return changed(segment);
        }
        DailyProvenance left = DailyProvenance.of(segment).erasing(erased);
        return left.equals(DailyProvenance.of(segment))
                ? segment
                : SegmentCopies.withSource(SegmentCopies.withRange(segment, segment.range()), left.stored());
    }

    private LookupSnapshot withoutRows(LookupSnapshot snapshot) {
        Star star = target.model().star();
        List<LookupSnapshot> given = Stream.concat(
                        Stream.of(snapshot),
                        LookupRefreshPlan.serving(target.project().lookups(), star).stream()
                                .filter(lookup -> !isTarget(lookup)))
                .toList();
        LookupSnapshot made = builder
                .build(builder.request(star, given, List.of(), List.of(), List.of())
                        .erasing(target.erasure()))
                .lookups()
                .stream()
                .filter(this::isTarget)
                .findFirst()
                .orElseThrow();
        return new LookupSnapshot(made.table(), changed(made.rows()), made.fingerprints());
    }

    /** Cuboids hold a lookup's dictionaries, and a stream may hold its earlier snapshots. */
    private ModelState following(ModelState before, List<LookupSnapshot> lookups) {
        ModelState model =
                remake(before, lookups, segment -> LookupRefreshPlan.outdate(lookups, before.star(), segment));
        List<RetiredLookupSnapshots> freezes = model.history().freezes().stream()
                .map(freeze -> new RetiredLookupSnapshots(
                        freeze.id(),
                        freeze.lookups().stream()
                                .map(old -> !isTarget(old)
                                        ? old
                                        : LookupRefreshPlan.serves(old, before.star())
                                                ? withoutRows(old)
                                                : lookups.stream()
                                                        .filter(this::isTarget)
                                                        .findFirst()
                                                        .orElseThrow())
                                .toList()))
                .toList();
        return model.withHistory(model.history().withFreezes(freezes));
    }

    /** Facts are written again without the erased ones. For a lookup they stay, and only their cuboids are made. */
    private ModelState remake(ModelState model, List<LookupSnapshot> lookups, Predicate<Segment> due) {
        Star own = model.star();
        Map<String, Segment> made = new HashMap<>();
        List<DistinctDictionary> dictionaries = model.distinctDictionaries();
        for (boolean streamed : List.of(false, true)) {
            List<Segment> old = model.segments().stream()
                    .filter(due.and(segment -> StreamedSegments.isStreamed(segment) == streamed))
                    .toList();
            if (old.isEmpty()) {
                continue;
            }
            BuildRequest request = builder.request(
                    streamed ? StreamedSegments.star(own, own.filter(), List.of()) : own,
                    LookupRefreshPlan.serving(lookups, own),
                    dictionaries,
                    List.of(),
                    target.isFact() ? List.of() : old);
            BuildResult result = builder.build(
                    target.isFact()
                            ? request.withRewrites(old.stream()
                                            .map(segment -> SegmentRewrite.merge(segment.range(), List.of(segment)))
                                            .toList())
                                    .erasing(target.erasure())
                            : request);
            for (int i = 0; i < old.size(); i++) {
                Segment segment = result.segments().get(i);
                made.put(
                        old.get(i).id(),
                        streamed
                                ? StreamedSegments.owning(
                                        segment, narrowed(StreamedSegments.events(old.get(i)), segment, own))
                                : SegmentCopies.withSource(segment, old.get(i).source()));
            }
            dictionaries = result.distinctDictionaries();
        }
        ModelState remade = model.withSegments(
                model.segments().stream()
                        .map(segment -> made.getOrDefault(segment.id(), segment))
                        .toList(),
                dictionaries);
        return made.isEmpty() ? model : StreamedSegments.with(remade, StreamedSegments.of(remade), dictionaries);
    }

    /** The first or last time may have been an erased event's. */
    private EventRange narrowed(EventRange events, Segment left, Star star) {
        LongSummaryStatistics times = new LongSummaryStatistics();
        if (target.isFact()) {
            new PartitionTimeScan(builder.store(), star).forEach(left, times);
        }
        return times.getCount() == 0
                ? events
                : new EventRange(
                        events.stream(),
                        events.runs(),
                        Values.timestamp(times.getMin()),
                        Values.timestamp(times.getMax()));
    }

    /** With a fingerprint that no source has, and no checksum. */
    private static Segment changed(Segment segment) {
        return SegmentCopies.withSource(
                segment,
                SegmentSource.whole(
                        segment.source().definition(),
                        SourceFile.stamp(segment.source().fingerprint()) + "-"));
    }

    private boolean isTarget(LookupSnapshot lookup) {
        return !target.isFact() && lookup.table().equals(target.erasure().table());
    }

    private void requireUnchanged(Project latest) {
        boolean unchanged = target.isFact()
                || Projects.sharing(
                                        latest,
                                        target.model().star(),
                                        List.of(target.erasure().table()))
                                .size()
                        == target.models().size() - 1;
        for (ModelState model : target.models()) {
            unchanged &= latest.model(model.name()).equals(Optional.of(model))
                    && latest.lookups()
                            .containsAll(
                                    LookupRefreshPlan.serving(target.project().lookups(), model.star()));
        }
        if (!unchanged) {
            throw Projects.conflict(target.model().name());
        }
    }
}
