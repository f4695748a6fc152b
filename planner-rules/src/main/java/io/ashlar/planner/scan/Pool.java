package io.ashlar.planner.scan;

import io.ashlar.storage.catalog.Cuboid;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Segments that are read as one, and the routes through all of them. Where their cuboids have the same columns and the
 * same dictionaries, as those of lookup columns do, filters are worked out once and there are no partials to merge.
 *
 * @param segment the first of them
 */
record Pool(SegmentIndex segment, List<Route> routes) {
    /** A pool for each segment that has rows. */
    static List<Pool> apart(Question question, List<SegmentIndex> segments) {
        List<Pool> pools = new ArrayList<>(segments.size());
        for (SegmentIndex segment : segments) {
            if (segment.segment.rows() > 0) {
                pools.add(new Pool(segment, question.routes(segment)));
            }
        }
        return pools;
    }

    /** As few as there can be. Rows no longer come in the order of their segments. */
    static List<Pool> together(Question question, List<SegmentIndex> segments) {
        Map<Object, List<Pool>> alike = new LinkedHashMap<>();
        for (Pool pool : apart(question, segments)) {
            alike.computeIfAbsent(pool.likeness(), unused -> new ArrayList<>()).add(pool);
        }
        return alike.values().stream().map(Pool::join).toList();
    }

    /** All that its routes were derived from. A segment with none is ruled out, or refused, by itself. */
    private Object likeness() {
        if (routes.isEmpty()) {
            return segment;
        }
        return List.of(
                segment.assumptions(),
                routes.stream()
                        .map(Route::cuboid)
                        .map(cuboid -> List.of(
                                String.valueOf(cuboid.cube()),
                                cuboid.keyWidth(),
                                cuboid.columns().stream()
                                        .map(segment.segment.columns()::get)
                                        .toList()))
                        .toList());
    }

    private static Pool join(List<Pool> alike) {
        Pool first = alike.get(0);
        List<Route> routes = new ArrayList<>();
        for (Route route : first.routes) {
            int position = routes.size();
            Cuboid own = route.cuboid();
            Cuboid all = new Cuboid(
                    own.cube(),
                    own.columns(),
                    own.keyWidth(),
                    alike.stream()
                            .flatMap(pool -> pool.routes.get(position).cuboid().parts().stream())
                            .toList());
            routes.add(new Route(SegmentIndex.Layout.of(all), route.conditions(), route.columns(), route.gathers()));
        }
        return new Pool(first.segment, routes);
    }
}
