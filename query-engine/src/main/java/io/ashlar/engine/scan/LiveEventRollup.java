package io.ashlar.engine.scan;

import io.ashlar.engine.cuboid.CuboidMatcher;
import io.ashlar.engine.cuboid.MeasureStateSlot;
import io.ashlar.engine.expr.ExprCanonicalizer;
import io.ashlar.engine.plan.LiveEventSource;
import io.ashlar.engine.plan.QueryContext;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Exprs;
import io.ashlar.schema.expr.Measure;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.schema.star.Star;
import io.ashlar.storage.aggregate.AggregateSpec;
import io.ashlar.storage.aggregate.Aggregation;
import io.ashlar.storage.aggregate.GroupKey;
import io.ashlar.storage.dictionary.TupleAsText;
import io.ashlar.storage.distinct.DistinctIdLookup;
import io.ashlar.storage.metadata.DistinctDictionary;
import io.ashlar.storage.metadata.ModelState;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Cursor;
import io.ashlar.storage.vector.Vector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Adds live events to a rollup. Where segments supply stored bitmaps, receivers list the counted values instead. Each
 * takes its id in the model's dictionary, and one that is not there takes a spare id for this query alone.
 */
final class LiveEventRollup {
    private final CuboidMatcher matcher;
    private final QueryContext context;
    private final ModelState model;
    private final List<GroupKey> keys = new ArrayList<>();
    private final List<LiveEventSource.Scan> scans = new ArrayList<>();

    /** For each scan, the slots that it supplies. */
    private final List<List<Integer>> slotsOfScans = new ArrayList<>();

    private final Map<List<Expr>, Map<Object, Long>> spareIds = new HashMap<>();

    LiveEventRollup(CuboidMatcher matcher, Star star, QueryContext context) {
        this.matcher = matcher;
        this.context = context;
        this.model = context.project().model(star.name()).orElseThrow();
        matcher.columns.forEach(key -> keys.add(GroupKey.ofValues(new Expr.Input(keys.size(), key.type()))));
        Map<Boolean, List<Integer>> byStored = IntStream.range(0, matcher.slots.size())
                .boxed()
                .collect(Collectors.partitioningBy(
                        slot -> matcher.slots.get(slot).members() == MeasureStateSlot.Members.STORED));
        List<Integer> plain = byStored.getOrDefault(false, List.of());
        LiveEventSource.Scan main =
                LiveEventScans.scan(matcher, plain.stream().map(this::measure).toList(), context);
        scans.add(main);
        slotsOfScans.add(plain);
        for (int slot : byStored.getOrDefault(true, List.of())) {
            scans.add(new LiveEventSource.Scan(
                    Stream.concat(
                                    main.conjuncts().stream(),
                                    Exprs.conjuncts(measure(slot).filter()).stream())
                            .toList(),
                    Stream.concat(
                                    main.columns().stream(),
                                    measure(slot).args().stream().map(ExprCanonicalizer::of))
                            .toList(),
                    List.of()));
            slotsOfScans.add(List.of(slot));
        }
    }

    /** The events' partials. The receivers start at once, so they work while the segments are scanned. */
    Cursor<Batch> partials(LiveEventSource.Reader reader) {
        return reader.read(scans).map(answer -> {
            List<Integer> slots = slotsOfScans.get(answer.scan());
            return widened(
                    answer.scan() == 0
                            ? answer.batch()
                            : bitmaps(answer.batch(), measure(slots.get(0)).args()),
                    slots);
        });
    }

    /** The partial of the segments and the events. */
    Batch partial(LiveEventSource.Reader reader, Supplier<Batch> ofSegments) {
        try (Cursor<Batch> events = partials(reader)) {
            Batch stored = ofSegments.get();
            Aggregation merged =
                    new Aggregation(keys, MultiSegmentRollup.merging(matcher.slots), stored.size(), context.control());
            merged.merge(stored);
            for (Batch partial = events.next(); partial != null; partial = events.next()) {
                merged.merge(partial);
            }
            return merged.finish();
        }
    }

    private Measure measure(int slot) {
        return matcher.slots.get(slot).measure();
    }

    /** With an empty state for each slot that a partial lacks. */
    private Batch widened(Batch partial, List<Integer> slots) {
        List<Vector> columns = new ArrayList<>(partial.columns().subList(0, keys.size()));
        for (int slot = 0; slot < matcher.slots.size(); slot++) {
            int position = slots.indexOf(slot);
            Measure measure = measure(slot);
            columns.add(
                    position >= 0
                            ? partial.column(keys.size() + position)
                            : Vector.repeat(
                                    measure.type(),
                                    measure.kind() == Measure.Kind.COUNT ? Long.valueOf(0) : null,
                                    partial.size()));
        }
        return new Batch(partial.size(), columns);
    }

    /** Turns rows of keys and counted values into a bitmap for each key. */
    private Batch bitmaps(Batch listed, List<Expr> args) {
        Batch counted = new Batch(
                listed.size(),
                listed.columns().subList(keys.size(), listed.columns().size()));
        List<Vector> columns = new ArrayList<>(listed.columns().subList(0, keys.size()));
        columns.add(ids(args.size() == 1 ? counted.column(0) : TupleAsText.encode(counted), args));
        AggregateSpec spec = new AggregateSpec(
                Measure.of(Measure.Kind.DISTINCT, new Expr.Input(keys.size(), SqlType.INTEGER)),
                AggregateSpec.Mode.IDS,
                null);
        Aggregation bitmaps = new Aggregation(keys, List.of(spec), listed.size(), context.control());
        bitmaps.add(new Batch(listed.size(), columns));
        return bitmaps.finish();
    }

    private Vector ids(Vector values, List<Expr> args) {
        DistinctDictionary known = model.distinctDictionaries().stream()
                .filter(dictionary -> dictionary.args().equals(args))
                .findFirst()
                .orElseGet(() -> DistinctDictionary.empty(args));
        long taken = known.size();
        Map<Object, Long> spare = spareIds.computeIfAbsent(args, unused -> new HashMap<>());
        Vector ids = new DistinctIdLookup(context.store(), known).find(values);
        for (int row = 0; row < ids.size(); row++) {
            if (ids.longs()[row] < 0) {
                ids.longs()[row] = spare.computeIfAbsent(Objects.requireNonNull(values.get(row)), unused ->
                        (long) Math.toIntExact(taken + spare.size()));
            }
        }
        return ids;
    }
}
