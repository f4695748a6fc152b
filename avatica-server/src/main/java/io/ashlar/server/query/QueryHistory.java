package io.ashlar.server.query;

import com.google.common.collect.EvictingQueue;
import com.google.common.collect.Sets;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The latest queries of each project. Slow and failed ones are kept apart too, so that quick ones do not push them out. */
final class QueryHistory {
    private static final int KEPT = 1000;
    private static final int SLOW_MILLIS = 1000;

    private record Kept(EvictingQueue<QueryRecord> latest, EvictingQueue<QueryRecord> notable) {}

    private final Map<String, Kept> projects = new HashMap<>();

    synchronized void add(QueryRecord query) {
        Kept kept = projects.computeIfAbsent(
                query.project(), unused -> new Kept(EvictingQueue.create(KEPT), EvictingQueue.create(KEPT)));
        kept.latest.add(query);
        if (query.millis() >= SLOW_MILLIS || query.state() == QueryRecord.State.FAILED) {
            kept.notable.add(query);
        }
    }

    synchronized void forget(String project) {
        projects.remove(project);
    }

    List<QueryRecord> of(String project) {
        Set<QueryRecord> all = Sets.newIdentityHashSet();
        synchronized (this) {
            Optional.ofNullable(projects.get(project)).ifPresent(kept -> {
                all.addAll(kept.latest);
                all.addAll(kept.notable);
            });
        }
        return all.stream()
                .sorted(Comparator.comparing(QueryRecord::started).reversed())
                .toList();
    }
}
