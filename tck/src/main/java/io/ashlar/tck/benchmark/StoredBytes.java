package io.ashlar.tck.benchmark;

import io.ashlar.storage.Store;
import io.ashlar.storage.StoreHandle;
import io.ashlar.storage.catalog.Cuboid;
import io.ashlar.storage.catalog.Lookup;
import io.ashlar.storage.catalog.Project;
import io.ashlar.storage.catalog.Segment;
import java.util.stream.Stream;

/** What a freshly built store holds: blocks, and the dictionaries, indexes and manifests beside them. */
final class StoredBytes {
    private StoredBytes() {}

    static long of(String location) {
        try (StoreHandle handle = StoreHandle.open(location)) {
            Project project = handle.catalog(Project.DEFAULT).current();
            Stream<Segment> segments = Stream.concat(
                    project.models().stream().flatMap(model -> model.segments().stream()),
                    project.lookups().stream().map(Lookup::rows));
            long blocks = segments.flatMap(
                            segment -> Stream.concat(Stream.ofNullable(segment.raw()), segment.cuboids().stream()))
                    .mapToLong(Cuboid::bytes)
                    .sum();
            Store store = handle.store();
            return blocks
                    + store.blobs().stream()
                            .mapToLong(blob -> store.blob(blob.name()).orElseThrow().length)
                            .sum();
        }
    }
}
