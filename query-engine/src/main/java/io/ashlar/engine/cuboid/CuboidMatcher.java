package io.ashlar.engine.cuboid;

import com.google.common.collect.MapMaker;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Exprs;
import io.ashlar.schema.star.Join;
import io.ashlar.storage.block.Block;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Finds the cuboids of each segment that can answer one scan, and remembers them. Thread-safe. */
public final class CuboidMatcher {
    /** Beyond so many cuboids, comparing their key ranges costs more than it saves. */
    private static final int MAX_MATCHES = 6;

    public final List<Expr> conjuncts;
    public final List<Expr> columns;
    public final List<MeasureStateSlot> slots;
    private final boolean aggregates;
    private final Set<String> innerJoins = new HashSet<>();
    private final Map<SegmentColumnIndex, List<CuboidMatch>> matches =
            new MapMaker().concurrencyLevel(1).weakKeys().makeMap();

    private final Map<List<SegmentColumnIndex>, List<PooledSegments>> pools =
            new MapMaker().concurrencyLevel(1).weakKeys().makeMap();

    /** The expressions are canonical. */
    public CuboidMatcher(List<Expr> conjuncts, List<Expr> columns, List<MeasureStateSlot> slots, boolean aggregates) {
        this.conjuncts = conjuncts;
        this.columns = columns;
        this.slots = slots;
        this.aggregates = aggregates;
        for (Expr conjunct : conjuncts) {
            if (conjunct instanceof Expr.Matched matched) {
                innerJoins.add(matched.alias());
            }
        }
    }

    public boolean aggregates() {
        return aggregates;
    }

    /** The cuboids that might be cheapest, smallest first; else the raw rows; else nothing. */
    public List<CuboidMatch> matches(SegmentColumnIndex segment) {
        List<CuboidMatch> known = matches.get(segment);
        if (known == null) {
            known = findMatches(segment);
            matches.put(segment, known);
        }
        return known;
    }

    /** For the segments of one version of a model. Only an aggregate may take its rows in any order. */
    public List<PooledSegments> pools(List<SegmentColumnIndex> segments) {
        return pools.computeIfAbsent(
                segments, all -> aggregates ? PooledSegments.together(this, all) : PooledSegments.apart(this, all));
    }

    private List<CuboidMatch> findMatches(SegmentColumnIndex segment) {
        List<CuboidMatch> found = aggregates ? cuboidMatches(segment) : List.of();
        if (!found.isEmpty()
                || segment.raw == null
                || slots.stream().anyMatch(slot -> slot.members() == MeasureStateSlot.Members.STORED)) {
            return found;
        }
        CuboidMatch raw = match(segment, segment.raw, MeasureMatcher::ofRawRows);
        return raw == null ? List.of() : List.of(raw);
    }

    // A larger cuboid can win only by its order, so it is tried only if its key starts in a way not yet seen.
    private List<CuboidMatch> cuboidMatches(SegmentColumnIndex segment) {
        List<CuboidMatch> found = new ArrayList<>();
        BitSet filtered = filteredColumns(segment);
        Set<List<Integer>> starts = new HashSet<>();
        for (SegmentColumnIndex.CuboidLayout layout : segment.cuboids) {
            List<Integer> key = layout.cuboid().columns();
            int length = 0;
            while (length < layout.cuboid().keyWidth() && filtered.get(key.get(length))) {
                length++;
            }
            CuboidMatch match =
                    starts.contains(key.subList(0, length)) ? null : match(segment, layout, MeasureMatcher::ofCuboid);
            if (match == null) {
                continue;
            }
            found.add(match);
            if (layout.rows() <= Block.MAX_ROWS || found.size() == MAX_MATCHES) {
                break;
            }
            for (int i = 0; i <= length; i++) {
                starts.add(key.subList(0, i));
            }
        }
        return found;
    }

    /** The segment's columns that the filter might narrow. */
    private BitSet filteredColumns(SegmentColumnIndex segment) {
        Set<Expr> read = new HashSet<>();
        for (Expr conjunct : conjuncts) {
            if (!(conjunct instanceof Expr.Matched)) {
                read.addAll(Exprs.references(conjunct));
            }
        }
        List<Expr> narrowed = new ArrayList<>(read);
        for (Expr reference : read) {
            narrowed.addAll(segment.joins.foreignKeysTo(reference));
            Join join = segment.joins.of(reference);
            narrowed.addAll(join == null ? List.of() : join.keys());
        }
        segment.computed.stream()
                .filter(expr -> read.containsAll(Exprs.references(expr)))
                .forEach(narrowed::add);
        BitSet filtered = new BitSet();
        narrowed.forEach(expr -> segment.columnsOf(expr).forEach(filtered::set));
        return filtered;
    }

    /** The match with a cuboid that would hold all of the segment's columns. */
    public @Nullable CuboidMatch idealMatch(SegmentColumnIndex segment) {
        return match(segment, segment.whole, MeasureMatcher::ofCuboid);
    }

    CuboidExprResolver resolver(SegmentColumnIndex segment, SegmentColumnIndex.CuboidLayout layout) {
        return new CuboidExprResolver(segment, layout, innerJoins);
    }

    private @Nullable CuboidMatch match(
            SegmentColumnIndex segment,
            SegmentColumnIndex.CuboidLayout layout,
            BiFunction<MeasureStateSlot, CuboidExprResolver, CuboidMatch.@Nullable StateSource> findSource) {
        CuboidExprResolver resolver = resolver(segment, layout);
        List<Expr> resolved = resolver.resolveAll(columns);
        if (resolved == null) {
            return null;
        }
        CuboidFilterRewriter conditions = new CuboidFilterRewriter(conjuncts, resolver);
        if (!conditions.unresolved.isEmpty()) {
            return null;
        }
        List<CuboidMatch.StateSource> stateSources = new ArrayList<>();
        for (MeasureStateSlot slot : slots) {
            CuboidMatch.StateSource stateSource = findSource.apply(slot, resolver);
            if (stateSource == null) {
                return null;
            }
            stateSources.add(stateSource);
        }
        return new CuboidMatch(
                layout,
                conditions.build(),
                resolved.stream().map(resolver::term).toList(),
                stateSources,
                null);
    }
}
