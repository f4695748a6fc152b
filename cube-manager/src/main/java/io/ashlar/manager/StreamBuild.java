package io.ashlar.manager;

import com.google.common.collect.Maps;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import io.ashlar.schema.AshlarException;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Exprs;
import io.ashlar.schema.expr.Values;
import io.ashlar.schema.star.Star;
import io.ashlar.storage.StoreHandle;
import io.ashlar.storage.build.Blend;
import io.ashlar.storage.build.BuildResult;
import io.ashlar.storage.catalog.DistinctDictionary;
import io.ashlar.storage.catalog.Events;
import io.ashlar.storage.catalog.Lookup;
import io.ashlar.storage.catalog.ModelState;
import io.ashlar.storage.catalog.PartitionRange;
import io.ashlar.storage.catalog.Segment;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Makes a model's streamed segments: from a window, or anew when the cubes, a lookup or the seam have changed. */
record StreamBuild(Builder builder, ModelState before, List<Lookup> lookups) {
    /** A window's segment, and the model with it. */
    record Added(ModelState model, Segment segment) {}

    Added add(Star readWith, Events window, List<String> files) {
        Star star = before.star();
        Events cubed = Events.of(before.segments())
                .filter(events -> events.stream().equals(window.stream()))
                .orElse(null);
        if (cubed == null
                || !readWith.factColumns().equals(star.factColumns())
                || !readWith.filter().equals(star.filter())
                || window.runs().entrySet().stream()
                        .anyMatch(run -> cubed.runs().containsKey(run.getKey())
                                && cubed.end(run.getKey()) != run.getValue().from())) {
            throw new AshlarException(
                    AshlarException.Code.CANCELLED,
                    "The offsets %s do not follow the segments of '%s' as it now is, so nothing was added."
                            .formatted(window.runs(), star.name()));
        }
        // Every partition is named, even with no events, so that segments can be put in order.
        Map<Integer, Events.Run> runs =
                new TreeMap<>(Maps.transformValues(cubed.runs(), run -> new Events.Run(run.to(), run.to())));
        runs.putAll(window.runs());
        Events events = new Events(window.stream(), runs, window.first(), window.last());
        Segment segment = StreamedSegments.empty(events);
        List<DistinctDictionary> dictionaries = before.distinctDictionaries();
        if (events.first() != null) {
            Expr filter = Exprs.and(reached(events, Seam.of(before)).stream()
                    .map(times -> Seam.outside(star, times.lowerEndpoint(), times.upperEndpoint()))
                    .toList());
            BuildResult result = builder.build(builder.request(
                            StreamedSegments.star(star, filter, files),
                            lookups,
                            dictionaries,
                            List.of(PartitionRange.ALL),
                            List.of())
                    .withParts(files));
            segment = StreamedSegments.owning(result.segments().get(0), events);
            dictionaries = result.distinctDictionaries();
        }
        return new Added(
                StreamedSegments.with(
                        before,
                        Stream.concat(StreamedSegments.of(before).stream(), Stream.of(segment))
                                .toList(),
                        dictionaries),
                segment);
    }

    /** Adds the streamed segments to a model that has been built without them. */
    ModelState rejoin(ModelState history, List<DistinctDictionary> dictionaries, BuildOptions options) {
        ModelState built = builder.dryRun() ? history : withSeam(history, options);
        Star star = built.star();
        List<Segment> streamed = new ArrayList<>(StreamedSegments.of(before));
        if (streamed.isEmpty() && star.settings().stream() != null) {
            streamed.add(StreamedSegments.empty(new Events(UUID.randomUUID().toString(), Map.of(), null, null)));
        }
        requireSameEvents(star);
        if (streamed.stream().allMatch(segment -> segment.rows() == 0)) {
            return StreamedSegments.with(built, streamed, dictionaries);
        }
        Star own = StreamedSegments.star(star, star.filter(), List.of());
        ModelChange change = ModelChange.between(
                StreamedSegments.star(before.star(), before.star().filter(), List.of()), own);
        RangeSet<Long> replaced = TreeRangeSet.create(
                builder.dryRun() ? List.of() : Seam.of(built).asRanges());
        replaced.removeAll(Seam.of(before));
        List<DistinctDictionary> grown = dictionaries;
        for (int i = 0; i < streamed.size(); i++) {
            Segment segment = streamed.get(i);
            Events events = StreamedSegments.events(segment);
            List<PartitionRange> gone = reached(events, replaced).stream()
                    .map(times -> new PartitionRange(
                            Values.timestamp(times.lowerEndpoint()),
                            Values.timestamp(times.upperEndpoint()),
                            true,
                            false))
                    .toList();
            if (gone.size() == 1
                    && !events.reaches(null, gone.get(0).from())
                    && !events.reaches(gone.get(0).to(), null)) {
                streamed.set(i, StreamedSegments.empty(events));
            } else if (segment.rows() > 0
                    && (!gone.isEmpty()
                            || change.need() != ModelChange.Need.NOTHING
                            || Snapshots.outdate(lookups, star, segment))) {
                requireRows(segment, change, !gone.isEmpty());
                if (!builder.dryRun()) {
                    BuildResult result = builder.build(builder.request(
                                    own, lookups, grown, List.of(), gone.isEmpty() ? List.of(segment) : List.of())
                            .withBlends(
                                    gone.isEmpty()
                                            ? List.of()
                                            : List.of(new Blend(PartitionRange.ALL, List.of(segment), gone, List.of())))
                            .withParts(List.of()));
                    streamed.set(i, StreamedSegments.owning(result.segments().get(0), events));
                    grown = result.distinctDictionaries();
                }
            }
        }
        requireNoLoss(built, replaced, Units.rows(StreamedSegments.of(before)) - Units.rows(streamed), options);
        return StreamedSegments.with(built, streamed, grown);
    }

    /** Offsets that segments own are never read again, even where none of their events was kept. */
    private void requireSameEvents(Star star) {
        boolean read = Events.of(before.segments()).stream()
                .flatMap(events -> events.runs().values().stream())
                .anyMatch(run -> run.to() > run.from());
        if (read && !before.star().filter().equals(star.filter())) {
            throw cannotSupply("\"filter\" changed");
        }
        if (read && !Objects.equals(before.star().partitioning(), star.partitioning())) {
            throw cannotSupply("\"partitionBy\" changed");
        }
    }

    /** Only a range that is named may have streamed rows give way to fewer of the source's. */
    private void requireNoLoss(ModelState built, RangeSet<Long> replaced, long removed, BuildOptions options) {
        if (removed == 0) {
            return;
        }
        TreeSet<LocalDate> days = replaced.asRanges().stream()
                .flatMap(times -> day(times.lowerEndpoint())
                        .datesUntil(day(times.upperEndpoint() - 1).plusDays(1)))
                .collect(Collectors.toCollection(TreeSet::new));
        long added = days.stream()
                .mapToLong(day -> Seam.rowsOn(built, day) - Seam.rowsOn(before, day))
                .sum();
        Range<LocalDateTime> span = Ranges.day(days.first()).span(Ranges.day(days.last()));
        if (added < removed
                && !(options.hasRange()
                        && Ranges.between(options.from(), options.to()).encloses(span))) {
            throw new AshlarException(
                    AshlarException.Code.BAD_SOURCE,
                    "Nothing was built: %s new in the source would replace %s from the stream. Correct the source, or give the events up with: ashlar segments refresh %s%s"
                            .formatted(
                                    Units.count(Math.max(0, added), "row"),
                                    Units.count(removed, "event"),
                                    before.name(),
                                    Ranges.options(Ranges.partition(span))));
        }
    }

    private static LocalDate day(long millis) {
        return Values.timestamp(millis).toLocalDate();
    }

    private void requireRows(Segment segment, ModelChange change, boolean replaced) {
        if (change.need() == ModelChange.Need.REREAD || (replaced && segment.raw() == null)) {
            throw cannotSupply(change.reason().isEmpty() ? "they have no raw rows" : change.reason());
        }
    }

    private AshlarException cannotSupply(String reason) {
        return new AshlarException(
                AshlarException.Code.BAD_SOURCE,
                "The streamed rows of '%s' cannot supply this change, since %s. To read again what Kafka still has, first run: ashlar segments drop %s"
                        .formatted(before.name(), reason, before.name()));
    }

    private ModelState withSeam(ModelState built, BuildOptions options) {
        try (StoreHandle store = StoreHandle.open(builder.store())) {
            return Seam.moved(before, built, options, store);
        }
    }

    private static List<Range<Long>> reached(Events events, RangeSet<Long> times) {
        return times.asRanges().stream()
                .filter(some ->
                        events.reaches(Values.timestamp(some.lowerEndpoint()), Values.timestamp(some.upperEndpoint())))
                .toList();
    }
}
