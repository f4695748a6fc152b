package io.ashlar.storage.distinct;

import io.ashlar.schema.expr.SqlType;
import io.ashlar.storage.StoreHandle;
import io.ashlar.storage.block.BlockCodec;
import io.ashlar.storage.dictionary.Dictionary;
import io.ashlar.storage.metadata.DistinctDictionary;
import io.ashlar.storage.store.ChecksummedBlobs;
import io.ashlar.storage.store.Store;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** One run of a distinct-count dictionary, open. {@code pages} list each code's place, or are empty if that is the code. */
record DistinctDictionaryRun(StoreHandle handle, Dictionary values, List<String> pages, int removed) {
    static final int PAGE_CODES = 1 << 16;

    private record PageKey(String blob) {}

    static List<DistinctDictionaryRun> of(StoreHandle handle, DistinctDictionary dictionary) {
        return dictionary.runs().stream()
                .map(run -> new DistinctDictionaryRun(
                        handle,
                        handle.dictionary(run),
                        dictionary.places().getOrDefault(run.id(), List.of()),
                        run.equals(dictionary.runs().get(0)) ? dictionary.removed() : 0))
                .toList();
    }

    /** Stores the places of the next {@link #PAGE_CODES} codes, or of the last ones. */
    static String writePage(Store store, Vector places) {
        return ChecksummedBlobs.putByContent(store, "places", BlockCodec.encode(Batch.of(places)));
    }

    int size() {
        return values.ref().size();
    }

    /** How many ids it takes up. */
    long places() {
        return (long) size() + removed;
    }

    /** Turns codes into places, and leaves negative ones. Each page is fetched at most once. */
    void place(long[] codes, int count) {
        if (pages.isEmpty()) {
            return;
        }
        long[] ordered = IntStream.range(0, count)
                .filter(at -> codes[at] >= 0)
                .mapToLong(at -> codes[at] << Integer.SIZE | at)
                .sorted()
                .toArray();
        int open = -1;
        int[] page = {};
        for (long both : ordered) {
            int code = (int) (both >> Integer.SIZE);
            if (code / PAGE_CODES != open) {
                open = code / PAGE_CODES;
                page = page(pages.get(open));
            }
            codes[(int) both] = page[code % PAGE_CODES];
        }
    }

    private int[] page(String blob) {
        return handle.cache()
                .get(
                        new PageKey(blob),
                        int[].class,
                        () -> {
                            Batch page = BlockCodec.decode(
                                    ChecksummedBlobs.get(handle.store(), blob), List.of(SqlType.INTEGER), PAGE_CODES);
                            return Arrays.stream(page.column(0).longs(), 0, page.size())
                                    .mapToInt(Math::toIntExact)
                                    .toArray();
                        },
                        page -> (long) Integer.BYTES * page.length);
    }
}
