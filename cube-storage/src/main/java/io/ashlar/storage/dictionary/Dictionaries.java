package io.ashlar.storage.dictionary;

import io.ashlar.schema.expr.SqlType;
import io.ashlar.storage.block.StorageFormat;
import io.ashlar.storage.control.MemoryCache;
import io.ashlar.storage.dictionary.DictionaryWriter.Page;
import io.ashlar.storage.metadata.DictionaryRef;
import io.ashlar.storage.store.ChecksummedBlobs;
import io.ashlar.storage.store.Store;
import io.ashlar.storage.vector.VectorBuilder;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Opens a dictionary in the form that suits its size. */
public final class Dictionaries {
    /** What a value may take when held decoded, with its share of the table that finds it. */
    private static final int LONG_BYTES = 28;

    private static final int OBJECT_BYTES = 120;

    private Dictionaries() {}

    public static Dictionary open(Store store, MemoryCache cache, DictionaryRef ref) {
        return cache.get(
                ref,
                AbstractDictionary.class,
                () -> StorageFormat.parsing("The dictionary " + ref.id(), () -> load(store, cache, ref)),
                AbstractDictionary::heapBytes);
    }

    /** The names of the blobs that a dictionary is made of, among others. */
    public static List<String> blobs(Store store, DictionaryRef ref) {
        return Stream.concat(Stream.of(ref.id()), pages(store, ref).stream().map(Page::blob))
                .toList();
    }

    /** Whether one of those names is a blob's. The values of some dictionaries follow from their names alone. */
    public static boolean isStored(String name) {
        return name.contains("-") && ArithmeticProgression.named(name).isEmpty();
    }

    private static AbstractDictionary load(Store store, MemoryCache cache, DictionaryRef ref) {
        Optional<ArithmeticProgression> progression = ArithmeticProgression.named(ref.id());
        if (progression.isPresent()) {
            return new ArithmeticDictionary(ref, progression.get());
        }
        List<Page> pages = pages(store, ref);
        long decodedBytes = ref.type().kind() == SqlType.Kind.VARCHAR
                ? (long) OBJECT_BYTES * ref.size() + (long) DictionaryWriter.PAGE_BYTES * pages.size()
                : (long) LONG_BYTES * ref.size();
        if (pages.size() > 1 && decodedBytes > cache.capacity() / 6) {
            return new PagedDictionary(store, cache, ref, pages);
        }
        List<DictionaryPage> open = pages.stream()
                .map(page -> DictionaryPage.read(
                        name -> ChecksummedBlobs.get(store, name), page.blob(), ref.type(), page.size()))
                .toList();
        if (open.stream().mapToLong(DictionaryPage::size).sum() != ref.size()
                || open.stream()
                        .anyMatch(page -> page instanceof DictionaryPage.Stored stored
                                && stored.block().rows() != page.size())) {
            throw StorageFormat.damaged("The dictionary " + ref.id(), "it does not have " + ref.size() + " values");
        }
        VectorBuilder values = new VectorBuilder(ref.type(), ref.size() + 1);
        for (DictionaryPage page : open) {
            int[] all = IntStream.range(0, page.size()).toArray();
            values.addAll(page.take(all, all.length));
        }
        return new DecodedDictionary(ref, values.add(null).build());
    }

    private static List<Page> pages(Store store, DictionaryRef ref) {
        if (ref.id().startsWith(DictionaryWriter.DIRECTORY + "-")) {
            return ChecksummedBlobs.getJson(store, ref.id(), DictionaryWriter.Directory.class)
                    .pages();
        }
        return ref.size() == 0 ? List.of() : List.of(new Page(ref.id(), ref.size(), ""));
    }
}
