package io.ashlar.storage.check;

import io.ashlar.schema.AshlarException;
import io.ashlar.storage.Blobs;
import io.ashlar.storage.Store;
import io.ashlar.storage.block.Block;
import io.ashlar.storage.block.BlockIndex;
import io.ashlar.storage.catalog.DictionaryRef;
import io.ashlar.storage.catalog.Lookup;
import io.ashlar.storage.catalog.Part;
import io.ashlar.storage.catalog.StoredColumn;
import io.ashlar.storage.dictionary.Dictionaries;
import io.ashlar.storage.vector.Cursor;
import java.util.BitSet;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Verifies checksums, past every cache. It decodes nothing, so a build can afford it before it reuses data. */
public record Intact(Store store) {
    public boolean test(Lookup lookup) {
        try {
            lookup.rows().columns().forEach(column -> verify(((StoredColumn.Coded) column).dictionary()));
            Objects.requireNonNull(lookup.rows().raw()).parts().forEach(part -> verify(part, block -> {}));
            return true;
        } catch (AshlarException e) {
            if (e.code() != AshlarException.Code.DAMAGED) {
                throw e;
            }
            return false;
        }
    }

    /** Returns its stored size. */
    long verify(DictionaryRef dictionary) {
        return Dictionaries.blobs(store, dictionary).stream()
                .filter(Dictionaries::isStored)
                .distinct()
                .mapToLong(blob -> Blobs.get(store, blob).remaining())
                .sum();
    }

    void verify(Part part, Consumer<Block> verified) {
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
