package io.ashlar.storage.catalog;

import io.ashlar.schema.AshlarException;
import io.ashlar.schema.star.CuboidDemand;
import io.ashlar.storage.store.ChecksummedBlobs;
import io.ashlar.storage.store.Store;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Counts what queries have needed of each cube, and keeps the counts in the store for {@code optimize}. */
public final class QueryLog {
    /** More distinct demands than this are not kept: the rarest go. */
    private static final int CAPACITY = 2_000;

    private record Entry(String model, String cube, CuboidDemand demand) {
        Entry weighing(long weight) {
            return new Entry(
                    model, cube, new CuboidDemand(demand.equalities(), demand.ranges(), demand.grouped(), weight));
        }
    }

    private record Stored(List<Entry> entries) {}

    private final RootFile file;
    private final Map<Entry, Long> unsaved = new ConcurrentHashMap<>();

    public QueryLog(Store store, String project) {
        this.file = new RootFile(store, "queries-" + ChecksummedBlobs.label(project));
    }

    /** Counts one query, in memory. */
    public void record(String model, String cube, CuboidDemand demand) {
        Entry key = new Entry(model, cube, demand).weighing(0);
        if (unsaved.size() < CAPACITY || unsaved.containsKey(key)) {
            unsaved.merge(key, 1L, Long::sum);
        }
    }

    /** Adds the counts so far to the store. A store that cannot be written to keeps no log. */
    public synchronized void flush() {
        Map<Entry, Long> counts = Map.copyOf(unsaved);
        try {
            if (!counts.isEmpty()) {
                file.update(stored -> new RootFile.Edit<>(new Stored(merge(stored, counts)), counts));
            }
            counts.forEach(
                    (key, count) -> unsaved.computeIfPresent(key, (same, now) -> now > count ? now - count : null));
        } catch (AshlarException e) {
            // The log is only advice, and must not fail the reader who closes a connection.
        }
    }

    /** Each distinct demand that any process has logged, with its count as weight. */
    public synchronized List<CuboidDemand> demands(String model, String cube) {
        return merge(file.read(), unsaved).stream()
                .filter(entry ->
                        entry.model().equalsIgnoreCase(model) && entry.cube().equalsIgnoreCase(cube))
                .map(Entry::demand)
                .toList();
    }

    private List<Entry> merge(byte @Nullable [] stored, Map<Entry, Long> more) {
        Map<Entry, Long> counts = new LinkedHashMap<>();
        if (stored != null) {
            for (Entry entry : file.parse(stored, Stored.class).entries()) {
                counts.put(entry.weighing(0), entry.demand().weight());
            }
        }
        more.forEach((key, count) -> counts.merge(key, count, Long::sum));
        return counts.entrySet().stream()
                .sorted(Map.Entry.<Entry, Long>comparingByValue().reversed())
                .limit(CAPACITY)
                .map(count -> count.getKey().weighing(count.getValue()))
                .toList();
    }
}
