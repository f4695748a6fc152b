package io.ashlar.server.query;

import io.ashlar.server.base.SharedJsonDocument;
import io.ashlar.storage.control.ScanRecord;
import io.ashlar.storage.store.ChecksummedBlobs;
import io.ashlar.storage.store.Store;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** How often each cuboid has answered a query, over all servers. Counts reach the store when they are flushed. */
public final class CuboidUsage {
    private static final int MOST_CUBOIDS = 5000;

    /** A cuboid or, with no cube, the raw rows. */
    public record Key(String table, @Nullable String cube, List<String> dimensions) {}

    record Count(Key key, long queries) {}

    record Counts(List<Count> counts) {}

    private final SharedJsonDocument<Counts> stored;
    private final Map<Key, Long> unsaved = new ConcurrentHashMap<>();

    CuboidUsage(Store store, String project) {
        stored = new SharedJsonDocument<>(
                store, "use-" + ChecksummedBlobs.label(project), Counts.class, new Counts(List.of()));
    }

    public synchronized Map<Key, Long> counts() {
        return plus(stored.get(), unsaved);
    }

    void add(List<ScanRecord> scans) {
        scans.stream()
                .map(scan -> new Key(scan.table(), scan.cube(), scan.dimensions()))
                .distinct()
                .forEach(key -> unsaved.merge(key, 1L, Long::sum));
    }

    synchronized void flush() {
        Map<Key, Long> taken = Map.copyOf(unsaved);
        if (!taken.isEmpty()) {
            stored.update(before -> new Counts(plus(before, taken).entrySet().stream()
                    .map(entry -> new Count(entry.getKey(), entry.getValue()))
                    .sorted(Comparator.comparingLong(Count::queries).reversed())
                    .limit(MOST_CUBOIDS)
                    .toList()));
            taken.forEach(
                    (key, count) -> unsaved.computeIfPresent(key, (same, now) -> now > count ? now - count : null));
        }
    }

    private static Map<Key, Long> plus(Counts before, Map<Key, Long> more) {
        Map<Key, Long> sum = new HashMap<>(more);
        before.counts().forEach(count -> sum.merge(count.key(), count.queries(), Long::sum));
        return sum;
    }
}
