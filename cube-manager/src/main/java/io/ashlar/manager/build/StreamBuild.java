package io.ashlar.manager.build;

import com.google.common.collect.Maps;
import io.ashlar.builder.api.BuildResult;
import io.ashlar.builder.api.SegmentRewrite;
import io.ashlar.manager.apply.ModelChange;
import io.ashlar.manager.project.BuildOptions;
import io.ashlar.manager.project.BuilderClient;
import io.ashlar.manager.project.DailyProvenance;
import io.ashlar.manager.project.LookupRefreshPlan;
import io.ashlar.manager.project.Ranges;
import io.ashlar.manager.project.Units;
import io.ashlar.manager.segments.PartitionTimeScan;
import io.ashlar.manager.segments.StreamedSegments;
import io.ashlar.manager.segments.UncubedEvents;
import io.ashlar.schema.AshlarException;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Exprs;
import io.ashlar.schema.expr.Values;
import io.ashlar.schema.star.Star;
import io.ashlar.storage.StoreHandle;
import io.ashlar.storage.metadata.DistinctDictionary;
import io.ashlar.storage.metadata.EventRange;
import io.ashlar.storage.metadata.LookupSnapshot;
import io.ashlar.storage.metadata.ModelState;
import io.ashlar.storage.metadata.PartitionRange;
import io.ashlar.storage.metadata.PartitionSet;
import io.ashlar.storage.metadata.Segment;
import io.ashlar.storage.metadata.StreamBoundary;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Period;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Objects;
import java.util.ServiceLoader;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Makes a model's streamed segments: from a window, or anew when the model, a lookup or the boundary has changed. */
record StreamBuild(BuilderClient builder, ModelState before, List<LookupSnapshot> lookups) {
    /** A window's segment, and the model with it and without what has expired. */
    record Added(ModelState model, Segment segment) {}

    private record Made(Segment segment, List<DistinctDictionary> dictionaries) {}

    Added add(Star readWith, EventRange window, List<String> files) {
        Star star = before.star();
        EventRange cubed = EventRange.of(before.segments())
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
        Map<Integer, EventRange.Run> runs =
                new TreeMap<>(Maps.transformValues(cubed.runs(), run -> new EventRange.Run(run.to(), run.to())));
        runs.putAll(window.runs());
        EventRange events = new EventRange(window.stream(), runs, window.first(), window.last());
        Segment segment = StreamedSegments.empty(events);
        List<DistinctDictionary> dictionaries = before.distinctDictionaries();
        if (events.first() != null) {
            Expr filter = Exprs.and(reached(events, StreamBoundary.superseded(before)).millis().asRanges().stream()
                    .map(times -> StreamBoundary.outside(star, times.lowerEndpoint(), times.upperEndpoint()))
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
        List<Segment> streamed = Stream.concat(StreamedSegments.of(before).stream(), Stream.of(segment))
                .toList();
        return new Added(expire(StreamedSegments.with(before, streamed, dictionaries), segment), segment);
    }

    /** Adds the streamed segments to a model that has been built without them. {@code named} is what a refresh was given, and the {@code damaged} are made from their raw rows. */
    ModelState rejoin(
            ModelState built,
            List<DistinctDictionary> dictionaries,
            PartitionSet named,
            BuildOptions options,
            Predicate<Segment> damaged,
            Consumer<String> notes) {
        Star star = built.star();
        List<Segment> streamed = new ArrayList<>(StreamedSegments.of(before));
        if (streamed.isEmpty() && star.settings().stream() != null) {
            streamed.add(StreamedSegments.empty(new EventRange(UUID.randomUUID().toString(), Map.of(), null, null)));
        }
        ModelChange change = ModelChange.between(before.star(), star);
        // Offsets that segments own are never read again, even where none of their events was kept.
        if (StreamedSegments.hasCubed(before) && (change.refilters() || change.repartitions())) {
            throw cannotSupply(change.reason());
        }
        PartitionSet superseded = StreamBoundary.superseded(built);
        PartitionSet replaced = superseded.minus(StreamBoundary.superseded(before));
        noteWhatIsNotReadAgain(star, StreamBoundary.superseded(before).minus(superseded), notes);
        requireNamed(built, replaced, named, options);
        List<DistinctDictionary> grown = dictionaries;
        for (int i = 0; i < streamed.size(); i++) {
            Segment segment = streamed.get(i);
            PartitionSet removed = reached(StreamedSegments.events(segment), replaced);
            boolean outdated = change.outdates(
                            segment, segment.raw() == null ? star.rawRows() : StreamedSegments.keepsRawRows(star))
                    || LookupRefreshPlan.outdate(lookups, star, segment);
            boolean reuses = removed.isEmpty() && !damaged.test(segment);
            if (segment.rows() == 0 || (reuses && !outdated)) {
                continue;
            }
            if (change.need() == ModelChange.Need.REREAD || segment.raw() == null) {
                throw cannotSupply(change.reason(segment).orElse("they have no raw rows"));
            }
            if (!builder.dryRun()) {
                Made made = remake(star, segment, removed, reuses, grown);
                streamed.set(i, made.segment());
                grown = made.dictionaries();
            }
        }
        return StreamedSegments.with(built, streamed, grown);
    }

    /** With {@code reuses}, it keeps all its rows, and those of its cuboids that still fit. */
    private Made remake(
            Star star, Segment segment, PartitionSet removed, boolean reuses, List<DistinctDictionary> dictionaries) {
        BuildResult result = builder.build(builder.request(
                        StreamedSegments.star(star, star.filter(), List.of()),
                        lookups,
                        dictionaries,
                        List.of(),
                        reuses ? List.of(segment) : List.of())
                .withRewrites(
                        reuses
                                ? List.of()
                                : List.of(new SegmentRewrite(
                                        PartitionRange.ALL, List.of(segment), List.of(), removed.ranges()))));
        return new Made(
                StreamedSegments.owning(result.segments().get(0), StreamedSegments.events(segment)),
                result.distinctDictionaries());
    }

    /**
     * Without the rows that have passed the model's retention. A segment that also has younger ones is made anew, up to
     * the last midnight, so that this is done once a day.
     */
    private ModelState expire(ModelState model, Segment added) {
        Period period = model.star().settings().retention();
        if (period == null) {
            return model;
        }
        LongSummaryStatistics past = new LongSummaryStatistics();
        long now = System.currentTimeMillis();
        if (StreamedSegments.events(added).reaches(Values.timestamp(now), null)) {
            // An event that is dated in the future hides the window's newest.
            new PartitionTimeScan(builder.store(), model.star())
                    .forEach(added, millis -> past.accept(millis <= now ? millis : Long.MIN_VALUE));
        }
        LocalDateTime cutoff = Stream.concat(
                        StreamedSegments.newest(model).stream(),
                        LongStream.of(past.getMax())
                                .filter(millis -> millis > Long.MIN_VALUE)
                                .mapToObj(Values::timestamp))
                .max(Comparator.naturalOrder())
                .map(newest -> newest.minus(period))
                .orElse(null);
        if (cutoff == null) {
            return model;
        }
        LocalDateTime midnight = cutoff.truncatedTo(ChronoUnit.DAYS);
        List<Segment> streamed = new ArrayList<>();
        List<DistinctDictionary> dictionaries = model.distinctDictionaries();
        for (Segment segment : StreamedSegments.of(model)) {
            EventRange events = StreamedSegments.events(segment);
            if (segment.rows() > 0 && !events.reaches(cutoff, null)) {
                streamed.add(StreamedSegments.empty(events));
            } else if (segment.raw() != null && events.reaches(null, midnight)) {
                Made made = remake(model.star(), segment, PartitionSet.between(null, midnight), false, dictionaries);
                streamed.add(StreamedSegments.owning(
                        made.segment(), new EventRange(events.stream(), events.runs(), midnight, events.last())));
                dictionaries = made.dictionaries();
            } else {
                streamed.add(segment);
            }
        }
        return StreamedSegments.with(model, streamed, dictionaries);
    }

    /** Streamed rows give way only to a refresh that names them, and to fewer rows only where that is accepted. */
    private void requireNamed(ModelState built, PartitionSet replaced, PartitionSet named, BuildOptions options) {
        if (!streamedRows(replaced.minus(named)).isEmpty()) {
            Map<LocalDate, Long> removed = streamedRows(replaced);
            PartitionSet days = PartitionSet.ofDays(removed.keySet()).intersection(replaced);
            throw new AshlarException(
                    AshlarException.Code.BAD_SOURCE,
                    "Nothing was built: '%s' has %s from its stream in %s, which \"startsAt\" gives to the source. Set it earlier, or apply the model and run: ashlar segments refresh %s%s"
                            .formatted(
                                    before.name(),
                                    Units.count(sum(removed), "row"),
                                    Ranges.text(days.ranges()),
                                    before.name(),
                                    Ranges.options(
                                            PartitionRange.of(days.times().span()))));
        }
        if (options.acceptDeletes() || builder.dryRun()) {
            return;
        }
        Map<LocalDate, Long> had = DailyProvenance.heldRows(before);
        Map<LocalDate, Long> has = DailyProvenance.heldRows(built);
        Map<LocalDate, Long> lost = Maps.filterValues(
                Maps.transformEntries(
                        streamedRows(replaced),
                        (day, events) ->
                                Objects.requireNonNull(events) + had.getOrDefault(day, 0L) - has.getOrDefault(day, 0L)),
                rows -> rows > 0);
        if (!lost.isEmpty()) {
            throw new AshlarException(
                    AshlarException.Code.BAD_SOURCE,
                    "Nothing was refreshed: the source has %s fewer than the stream gave '%s' in %s. Complete the source, or give the events up with --accept-deletes."
                            .formatted(
                                    Units.count(sum(lost), "row"),
                                    before.name(),
                                    Ranges.text(
                                            PartitionSet.ofDays(lost.keySet()).ranges())));
        }
    }

    /** By day, the events that count at some times, cubed or not. */
    private Map<LocalDate, Long> streamedRows(PartitionSet times) {
        List<Segment> streamed = StreamedSegments.of(before);
        if (times.isEmpty() || streamed.isEmpty()) {
            return Map.of();
        }
        Map<LocalDate, Long> rows = new PartitionTimeScan(builder.store(), before.star())
                .count(
                        streamed.stream()
                                .filter(segment -> !reached(StreamedSegments.events(segment), times)
                                        .isEmpty())
                                .toList(),
                        times);
        if (before.star().settings().stream() != null) {
            try (StoreHandle store = StoreHandle.open(builder.store())) {
                for (UncubedEvents uncubed :
                        ServiceLoader.load(UncubedEvents.class, UncubedEvents.class.getClassLoader())) {
                    uncubed.count(store, builder.project(), before, times)
                            .forEach((day, events) -> rows.merge(day, events, Long::sum));
                }
            }
        }
        return rows;
    }

    private void noteWhatIsNotReadAgain(Star star, PartitionSet released, Consumer<String> notes) {
        if (star.settings().stream() == null || !StreamedSegments.hasCubed(before)) {
            return;
        }
        String again = " To read the topic again: ashlar segments drop " + star.name();
        if (!released.isEmpty()) {
            notes.accept("Events of %s that were passed over for the source's rows stay uncounted."
                            .formatted(Ranges.text(released.ranges()))
                    + again);
        }
        star.fact().fields().stream()
                .filter(field -> before.star().fact().field(field.name()).isEmpty())
                .forEach(field -> notes.accept(
                        "The column '%s' is NULL in the events that are already cubed.".formatted(field.name())
                                + again));
    }

    private AshlarException cannotSupply(String reason) {
        return new AshlarException(
                AshlarException.Code.BAD_SOURCE,
                "The streamed rows of '%s' cannot supply this change, since %s. To read again what Kafka still has, first run: ashlar segments drop %s"
                        .formatted(before.name(), reason, before.name()));
    }

    private static long sum(Map<LocalDate, Long> rows) {
        return rows.values().stream().mapToLong(Long::longValue).sum();
    }

    private static PartitionSet reached(EventRange events, PartitionSet times) {
        return PartitionSet.of(times.ranges().stream()
                .filter(some -> events.reaches(some.from(), some.to()))
                .toList());
    }
}
