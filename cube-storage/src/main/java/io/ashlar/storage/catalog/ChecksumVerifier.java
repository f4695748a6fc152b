package io.ashlar.storage.catalog;

import io.ashlar.storage.block.Block;
import io.ashlar.storage.block.StorageFormat;
import io.ashlar.storage.dictionary.Dictionaries;
import io.ashlar.storage.metadata.Cuboid;
import io.ashlar.storage.metadata.DictionaryRef;
import io.ashlar.storage.metadata.DistinctDictionary;
import io.ashlar.storage.metadata.JobCheckpoint;
import io.ashlar.storage.metadata.LookupSnapshot;
import io.ashlar.storage.metadata.Part;
import io.ashlar.storage.metadata.Segment;
import io.ashlar.storage.metadata.StoredColumn;
import io.ashlar.storage.store.BlockIndex;
import io.ashlar.storage.store.ChecksummedBlobs;
import io.ashlar.storage.store.Store;
import io.ashlar.storage.vector.Cursor;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Verifies checksums, past every cache. It decodes nothing, so a build can afford it before it reuses data. */
public record ChecksumVerifier(Store store) {
    public boolean test(LookupSnapshot lookup) {
        return test(lookup.rows());
    }

    public boolean test(Segment segment) {
        return StorageFormat.faultOf(() -> verify(segment)).isEmpty();
    }

    /** Whether a segment has whole raw rows, from which all the rest of it can be made again. */
    public boolean hasRawRows(Segment segment) {
        Cuboid raw = segment.raw();
        return raw != null
                && StorageFormat.faultOf(() -> verify(
                                raw.columns().stream()
                                        .map(segment.columns()::get)
                                        .toList(),
                                Stream.of(raw)))
                        .isEmpty();
    }

    public boolean test(JobCheckpoint work) {
        return StorageFormat.faultOf(() -> verify(work)).isEmpty();
    }

    public boolean test(Part part) {
        return StorageFormat.faultOf(() -> verify(part, block -> {})).isEmpty();
    }

    public boolean test(DistinctDictionary dictionary) {
        return StorageFormat.faultOf(() -> verify(dictionary)).isEmpty();
    }

    public void verify(JobCheckpoint work) {
        work.segments().forEach(this::verify);
        work.runs().values().forEach(run -> run.dictionaries().forEach(this::verify));
    }

    private void verify(Segment segment) {
        verify(segment.columns(), Stream.concat(Stream.ofNullable(segment.raw()), segment.cuboids().stream()));
    }

    private void verify(List<StoredColumn> columns, Stream<Cuboid> cuboids) {
        for (StoredColumn column : columns) {
            if (column instanceof StoredColumn.Coded coded) {
                verify(coded.dictionary());
            }
        }
        cuboids.flatMap(cuboid -> cuboid.parts().stream()).forEach(part -> verify(part, block -> {}));
    }

    /** Returns its stored size. */
    public long verify(DistinctDictionary dictionary) {
        return dictionary.runs().stream().mapToLong(this::verify).sum()
                + dictionary.places().values().stream()
                        .flatMap(List::stream)
                        .mapToLong(blob -> ChecksummedBlobs.get(store, blob).remaining())
                        .sum();
    }

    /** Returns its stored size. */
    public long verify(DictionaryRef dictionary) {
        return Dictionaries.blobs(store, dictionary).stream()
                .filter(Dictionaries::isStored)
                .distinct()
                .mapToLong(blob -> ChecksummedBlobs.get(store, blob).remaining())
                .sum();
    }

    public void verify(Part part, Consumer<Block> verified) {
        BlockIndex index = BlockIndex.read(store, part);
        BitSet all = new BitSet();
        all.set(0, index.columns());
        try (Cursor<Block> blocks =
                store.read(part, index, IntStream.range(0, index.blocks()).toArray(), all)) {
            int ordinal = 0;
            for (Block block = blocks.next(); block != null; block = blocks.next()) {
                verified.accept(index.verify(ordinal++, block, all, () -> "Part " + part.id()));
            }
        }
    }
}
