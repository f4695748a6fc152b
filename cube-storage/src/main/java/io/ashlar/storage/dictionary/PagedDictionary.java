package io.ashlar.storage.dictionary;

import io.ashlar.schema.expr.SqlType;
import io.ashlar.schema.expr.Values;
import io.ashlar.storage.control.MemoryCache;
import io.ashlar.storage.dictionary.DictionaryWriter.Page;
import io.ashlar.storage.metadata.DictionaryRef;
import io.ashlar.storage.store.ChecksummedBlobs;
import io.ashlar.storage.store.Store;
import io.ashlar.storage.vector.BinarySearch;
import io.ashlar.storage.vector.Vector;
import io.ashlar.storage.vector.VectorBuilder;
import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A dictionary too large to hold. Pages are cached as they are stored, and a call fetches each at most once. */
final class PagedDictionary extends AbstractDictionary {
    /** Mapped pages take no heap, but Linux allows a process only 65,530 mappings. */
    private static final int MOST_PAGES = 24_576;

    private record PageKey(String blob, SqlType type, int size) implements MemoryCache.BlobKey {}

    @FunctionalInterface
    private interface PageVisitor {
        /** Takes the positions, in the vector at hand, of the items that fall on one page. */
        void visit(int page, int[] positions);
    }

    private final Store store;
    private final MemoryCache cache;
    private final List<Page> pages;
    private final Vector firstValues;
    /** The first code of each page, then NULL's. */
    private final int[] firstCodes;

    /** The pages that the cache still holds, found without asking it. */
    private final AtomicReferenceArray<@Nullable WeakReference<DictionaryPage>> opened;

    PagedDictionary(Store store, MemoryCache cache, DictionaryRef ref, List<Page> pages) {
        super(ref);
        this.store = store;
        this.cache = cache;
        this.pages = pages;
        this.firstValues = Vector.of(
                ref.type(),
                pages.stream()
                        .map(page -> DictionaryWriter.firstValue(page, ref.type()))
                        .toList());
        this.opened = new AtomicReferenceArray<>(pages.size());
        this.firstCodes = new int[pages.size() + 1];
        for (int page = 0; page < pages.size(); page++) {
            firstCodes[page + 1] = firstCodes[page] + pages.get(page).size();
        }
    }

    @Override
    long heapBytes() {
        return 2 * firstValues.bytes() + 128L * pages.size() + (firstValues.isLongs() ? 0 : texts.heapBytes());
    }

    @Override
    public int find(Object value) {
        int page = floor(BinarySearch.find(
                pages.size(), i -> Values.compare(Objects.requireNonNull(firstValues.get(i)), value)));
        if (page < 0) {
            return -1;
        }
        int row = open(page).find(value);
        return row >= 0 ? row + firstCodes[page] : row - firstCodes[page];
    }

    @Override
    void encode(Vector values, long[] codes) {
        Arrays.fill(codes, -1);
        byPage(
                codes.length,
                i -> values.isNull(i)
                        ? -1
                        : floor(BinarySearch.find(pages.size(), page -> firstValues.compare(page, values, i))),
                (page, positions) -> {
                    DictionaryPage open = open(page);
                    for (int position : positions) {
                        int row = open.find(values, position);
                        codes[position] = row < 0 ? -1 : firstCodes[page] + row;
                    }
                });
    }

    @Override
    public Vector decode(Vector codes) {
        Vector longs = firstValues.isLongs() ? decodeLongs(codes) : null;
        return longs != null ? longs : decodeByPage(codes);
    }

    /** Null if a page has decimals that are too wide. */
    private @Nullable Vector decodeLongs(Vector codes) {
        long[] given = codes.longs();
        long[] values = new long[codes.size()];
        for (int i = 0; i < values.length; i++) {
            int code = (int) given[i];
            if (code < ref().size()) {
                int page = pageOf(code);
                DictionaryPage open = open(page);
                if (!open.isLongs()) {
                    return null;
                }
                values[i] = open.longAt(code - firstCodes[page]);
            }
        }
        return Vector.ofLongs(ref().type(), values, nulls(given, values.length), values.length);
    }

    /** NULL's code falls on the page after the last. Pages are of much the same size, so a guess is mostly right. */
    private int pageOf(int code) {
        int guess = Math.min(pages.size() - 1, code / firstCodes[1]);
        return firstCodes[guess] <= code && code < firstCodes[guess + 1]
                ? guess
                : floor(Arrays.binarySearch(firstCodes, code));
    }

    private Vector decodeByPage(Vector codes) {
        long[] given = codes.longs();
        VectorBuilder found = new VectorBuilder(ref().type(), codes.size() + 1);
        int[] places = new int[codes.size()];
        byPage(places.length, i -> pageOf((int) given[i]), (page, positions) -> {
            int[] rows = new int[positions.length];
            for (int i = 0; i < rows.length; i++) {
                rows[i] = (int) given[positions[i]] - firstCodes[page];
                places[positions[i]] = found.size() + i;
            }
            found.addAll(
                    page == pages.size()
                            ? Vector.repeat(ref().type(), null, rows.length)
                            : open(page).take(rows, rows.length));
        });
        return found.build().take(places, places.length);
    }

    /** Groups items by page by a counting sort. Those of page -1 are left out. */
    private void byPage(int count, IntUnaryOperator pageOfItem, PageVisitor visitor) {
        int[] pageOf = new int[count];
        int[] sizes = new int[pages.size() + 2];
        for (int i = 0; i < count; i++) {
            pageOf[i] = pageOfItem.applyAsInt(i) + 1;
            sizes[pageOf[i]]++;
        }
        int[][] positions = new int[sizes.length][];
        for (int i = count - 1; i >= 0; i--) {
            int slot = pageOf[i];
            if (positions[slot] == null) {
                positions[slot] = new int[sizes[slot]];
            }
            positions[slot][--sizes[slot]] = i;
        }
        for (int slot = 1; slot < positions.length; slot++) {
            if (positions[slot] != null) {
                visitor.visit(slot - 1, positions[slot]);
            }
        }
    }

    /** A run of codes lies on a few pages, each of which is read in one go. */
    @Override
    public Vector values(int from, int to) {
        Objects.checkFromToIndex(from, to, ref().size() + 1);
        VectorBuilder values = new VectorBuilder(ref().type(), to - from);
        for (int page = floor(Arrays.binarySearch(firstCodes, from)), code = from;
                code < Math.min(to, ref().size());
                code = firstCodes[++page]) {
            int[] rows = IntStream.range(code - firstCodes[page], Math.min(to, firstCodes[page + 1]) - firstCodes[page])
                    .toArray();
            values.addAll(open(page).take(rows, rows.length));
        }
        return (values.size() < to - from ? values.add(null) : values).build();
    }

    private DictionaryPage open(int page) {
        WeakReference<DictionaryPage> known = opened.get(page);
        DictionaryPage open = known == null ? null : known.get();
        if (open == null) {
            open = fetch(page);
            opened.set(page, new WeakReference<>(open));
        }
        return open;
    }

    private DictionaryPage fetch(int page) {
        PageKey key = new PageKey(
                pages.get(page).blob(), ref().type(), pages.get(page).size());
        return cache.get(
                key,
                DictionaryPage.class,
                () -> DictionaryPage.read(
                        name -> ChecksummedBlobs.map(store, name), key.blob(), key.type(), key.size()),
                open -> Math.max(open.heapBytes(), cache.capacity() / MOST_PAGES));
    }

    private static int floor(int searchResult) {
        return searchResult >= 0 ? searchResult : -searchResult - 2;
    }
}
