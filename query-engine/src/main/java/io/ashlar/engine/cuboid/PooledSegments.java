package io.ashlar.engine.cuboid;

import io.ashlar.storage.metadata.Cuboid;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Segments that are read as one, and the matches that cover all of them. Where their cuboids have the same columns and
 * the same dictionaries, as those of lookup columns do, filters are worked out once and there are no partials to merge.
 *
 * @param segment the first of them
 */
public record PooledSegments(SegmentColumnIndex segment, List<CuboidMatch> matches) {
    /** A pool for each segment that has rows. */
    public static List<PooledSegments> apart(CuboidMatcher matcher, List<SegmentColumnIndex> segments) {
        List<PooledSegments> pools = new ArrayList<>(segments.size());
        for (SegmentColumnIndex segment : segments) {
            if (segment.segment.rows() > 0) {
                pools.add(new PooledSegments(segment, matcher.matches(segment)));
            }
        }
        return pools;
    }

    /** As few as there can be. Rows no longer come in the order of their segments. */
    static List<PooledSegments> together(CuboidMatcher matcher, List<SegmentColumnIndex> segments) {
        Map<Object, List<PooledSegments>> alike = new LinkedHashMap<>();
        for (PooledSegments pool : apart(matcher, segments)) {
            alike.computeIfAbsent(pool.poolingKey(), unused -> new ArrayList<>())
                    .add(pool);
        }
        return alike.values().stream().map(PooledSegments::join).toList();
    }

    /** All that its matches were derived from. A segment with none is ruled out, or refused, by itself. */
    private Object poolingKey() {
        if (matches.isEmpty()) {
            return segment;
        }
        return List.of(
                segment.assumptions(),
                matches.stream()
                        .map(CuboidMatch::cuboid)
                        .map(cuboid -> List.of(
                                String.valueOf(cuboid.cube()),
                                cuboid.keyWidth(),
                                cuboid.columns().stream()
                                        .map(segment.segment.columns()::get)
                                        .toList()))
                        .toList());
    }

    private static PooledSegments join(List<PooledSegments> alike) {
        PooledSegments first = alike.get(0);
        List<CuboidMatch> matches = new ArrayList<>();
        for (CuboidMatch match : first.matches) {
            int position = matches.size();
            Cuboid own = match.cuboid();
            Cuboid all = new Cuboid(
                    own.cube(),
                    own.columns(),
                    own.keyWidth(),
                    alike.stream()
                            .flatMap(pool -> pool.matches.get(position).cuboid().parts().stream())
                            .toList());
            matches.add(new CuboidMatch(
                    SegmentColumnIndex.CuboidLayout.of(all),
                    match.conditions(),
                    match.columns(),
                    match.stateSources(),
                    alike.size() > 1 ? MergedCuboid.of(all, first.segment.segment) : null));
        }
        return new PooledSegments(first.segment, matches);
    }
}
