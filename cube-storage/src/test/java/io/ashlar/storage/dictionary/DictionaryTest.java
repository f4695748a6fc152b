package io.ashlar.storage.dictionary;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ashlar.schema.expr.SqlType;
import io.ashlar.schema.expr.Values;
import io.ashlar.schema.star.Dimension.Encoding;
import io.ashlar.storage.StoreHandle;
import io.ashlar.storage.control.MemoryCache;
import io.ashlar.storage.metadata.DictionaryRef;
import io.ashlar.storage.store.Store;
import io.ashlar.storage.vector.Vector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class DictionaryTest {
    private static final SqlType WIDE = SqlType.decimal(38, 3);

    private final Random random = new Random(11);
    private StoreHandle handle;
    private Store store;

    @BeforeEach
    void open(@TempDir Path folder) {
        handle = StoreHandle.openOrCreate(folder.toString());
        store = handle.store();
    }

    @AfterEach
    void close() {
        handle.close();
    }

    @ParameterizedTest
    @EnumSource
    void noEncodingChangesAValue(Encoding encoding) {
        for (int size : new int[] {0, 1, 2, 3, 100, 40_000}) {
            check(encoding, SqlType.BIGINT, size, () -> random.nextLong());
            check(encoding, SqlType.INTEGER, size, () -> (long) random.nextInt(3 * size + 9));
            check(encoding, SqlType.DATE, size, () -> 7L * random.nextInt(4));
            check(encoding, SqlType.DOUBLE, size, random::nextGaussian);
            check(encoding, SqlType.BOOLEAN, size, random::nextBoolean);
            check(encoding, WIDE, size, () -> new BigDecimal(new BigInteger(random.nextInt(120), random), 3));
            check(encoding, SqlType.VARCHAR, size, () -> Long.toString(random.nextInt(100_000) - 50));
            check(
                    encoding,
                    SqlType.VARCHAR,
                    size,
                    () -> List.of("", "0", "\uFF5A", "\uD83D\uDE00", "+").get(random.nextInt(5))
                            + Integer.toString(random.nextInt(100_000)).substring(1)
                            + " ".repeat(random.nextInt(2)));
        }
        check(
                encoding,
                SqlType.BIGINT,
                50,
                () -> List.of(Long.MIN_VALUE, -1L, 0L, Long.MAX_VALUE).get(random.nextInt(4)));
    }

    private void check(Encoding encoding, SqlType type, int draws, Supplier<Object> value) {
        List<Object> sorted = Stream.generate(value)
                .limit(draws)
                .distinct()
                .sorted(Values::compare)
                .toList();
        DictionaryRef ref = DictionaryWriter.write(store, Vector.of(type, sorted), encoding);
        List<Object> withNull = new ArrayList<>(sorted);
        withNull.add(null);
        int[] codes = random.ints(200, 0, withNull.size()).toArray();
        List<Object> present = Arrays.stream(codes).mapToObj(withNull::get).toList();
        List<Object> probes = Stream.concat(
                        present.stream(), Stream.generate(value).limit(100))
                .toList();
        // The first cache holds any of these whole, and the second hardly a page.
        for (MemoryCache cache : List.of(new MemoryCache(1 << 30), new MemoryCache(400_000))) {
            Dictionary dictionary = Dictionaries.open(store, cache, ref);
            assertThat(dictionary.values(0, withNull.size()).toList()).isEqualTo(withNull);
            Vector coded = Vector.ofLongs(
                    SqlType.INTEGER, Arrays.stream(codes).asLongStream().toArray());
            assertThat(dictionary.decode(coded).toList()).isEqualTo(present);
            Vector lazy = dictionary.decodeLazily(coded);
            assertThat(lazy.toList()).isEqualTo(present);
            assertThat(lazy.dictionary() != null).isEqualTo(type.equals(SqlType.VARCHAR));
            Vector encoded = dictionary.encode(Vector.of(type, probes));
            for (int i = 0; i < probes.size(); i++) {
                Object probe = probes.get(i);
                int expected = probe == null ? sorted.size() : Collections.binarySearch(sorted, probe, Values::compare);
                assertThat(encoded.longs()[i]).as("%s", probe).isEqualTo(Math.max(-1, expected));
                if (probe != null && i % 10 == 0) {
                    assertThat(dictionary.find(probe)).isEqualTo(expected);
                }
            }
        }
    }

    @Test
    void denseIntegersNeedNoPagesEvenWhenWrittenInRanges() {
        List<DictionaryWriter.Page> pages = Stream.of(
                        LongStream.range(5, 1000), LongStream.of(1000), LongStream.range(1001, 50_000))
                .flatMap(range ->
                        DictionaryWriter.writePages(
                                store, Vector.ofLongs(SqlType.BIGINT, range.toArray()), Encoding.AUTO)
                                .stream())
                .toList();
        Dictionary dictionary = handle.dictionary(DictionaryWriter.join(store, SqlType.BIGINT, pages));
        assertThat(store.blobs()).isEmpty();
        assertThat(Stream.of(4L, 5L, 49_999L, 50_000L).map(dictionary::find)).containsExactly(-1, 0, 49_994, -49_996);
    }

    @Test
    void joinsRangesWithGapsBetweenThem() {
        List<DictionaryWriter.Page> pages = Stream.of(
                        new long[] {1, 2, 3}, new long[] {4, 6, 8}, new long[] {20, 21, 25})
                .flatMap(range ->
                        DictionaryWriter.writePages(store, Vector.ofLongs(SqlType.BIGINT, range), Encoding.AUTO)
                                .stream())
                .toList();
        DictionaryRef ref = DictionaryWriter.join(store, SqlType.BIGINT, pages);
        for (int capacity : new int[] {1 << 20, 1}) {
            Dictionary dictionary = Dictionaries.open(store, new MemoryCache(capacity), ref);
            assertThat(dictionary.values(0, 9).toList()).containsExactly(1L, 2L, 3L, 4L, 6L, 8L, 20L, 21L, 25L);
            assertThat(Stream.of(0L, 5L, 6L, 9L, 26L).map(dictionary::find)).containsExactly(-1, -5, 4, -7, -10);
        }
    }

    @Test
    void encodingsChangeTheLayout() {
        Vector ids = Vector.of(
                SqlType.VARCHAR,
                IntStream.range(9_000, 14_000)
                        .mapToObj(Integer::toString)
                        .sorted()
                        .toList());
        long text = 4 * 1000 + 5 * 4000;
        assertThat(storedBytes(ids, Encoding.DICT)).isGreaterThan(text + 5000);
        assertThat(storedBytes(ids, Encoding.FIXED_LENGTH)).isBetween(5 * 5000L, 5 * 5000L + 200);
        assertThat(storedBytes(ids, Encoding.INT)).isLessThan(5000 * 13 / 8 + 200);
    }

    private long storedBytes(Vector values, Encoding encoding) {
        return store.blob(DictionaryWriter.write(store, values, encoding).id()).orElseThrow().length;
    }

    @Test
    void equalValuesShareOneDictionary() {
        Vector values = Vector.of(SqlType.VARCHAR, List.of("a", "b"));
        assertThat(DictionaryWriter.write(store, values, Encoding.AUTO))
                .isEqualTo(DictionaryWriter.write(store, values, Encoding.AUTO));
        assertThat(store.blobs()).hasSize(1);
    }

    @Test
    void refusesValuesOutOfOrder() {
        assertThatThrownBy(() ->
                        DictionaryWriter.write(store, Vector.of(SqlType.VARCHAR, List.of("b", "a")), Encoding.AUTO))
                .hasMessageContaining("must ascend");
    }
}
