package io.ashlar.storage.dictionary;

import io.ashlar.schema.AshlarException;
import io.ashlar.schema.Json;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.schema.expr.Values;
import io.ashlar.schema.star.Dimension;
import io.ashlar.storage.block.BlockCodec;
import io.ashlar.storage.metadata.DictionaryRef;
import io.ashlar.storage.store.ChecksummedBlobs;
import io.ashlar.storage.store.Store;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Vector;
import java.io.Serializable;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Writes dictionaries. Ranges of values can be written in parallel, and joined afterwards. */
public final class DictionaryWriter {
    /** A page ends once its values pass this size. */
    static final int PAGE_BYTES = 128 << 10;

    static final String EMPTY = "empty";
    static final String DIRECTORY = "pages";

    /** A stored run of sorted values. */
    public record Page(String blob, int size, String firstValue) implements Serializable {}

    /** The pages of a dictionary that has several. */
    record Directory(List<Page> pages) {}

    private DictionaryWriter() {}

    /** Stores values that are ascending, distinct and not NULL. */
    public static DictionaryRef write(Store store, Vector values, Dimension.Encoding encoding) {
        return join(store, values.type(), writePages(store, values, encoding));
    }

    /** Stores one range of a large dictionary. */
    public static List<Page> writePages(Store store, Vector values, Dimension.Encoding encoding) {
        if (values.size() == 0) {
            return List.of();
        }
        requireAscending(values);
        Optional<ArithmeticProgression> progression =
                encoding == Dimension.Encoding.DICT ? Optional.empty() : ArithmeticProgression.of(values);
        if (progression.isPresent()) {
            return List.of(new Page(progression.get().name(), values.size(), spell(values)));
        }
        List<Page> pages = new ArrayList<>();
        for (int from = 0, to = 0; from < values.size(); from = to) {
            for (long bytes = 0; to < values.size() && bytes < PAGE_BYTES; to++) {
                bytes += Long.BYTES + (!values.isLongs() && values.get(to) instanceof String text ? text.length() : 0);
            }
            Vector page = values.slice(from, to);
            DictionaryPageLayout layout = DictionaryPageLayout.choose(page, encoding);
            byte[] block = BlockCodec.encode(Batch.of(layout.store(page)));
            pages.add(new Page(ChecksummedBlobs.putByContent(store, layout.kind(), block), page.size(), spell(page)));
        }
        return pages;
    }

    /** Makes one dictionary of pages that are in order. */
    public static DictionaryRef join(Store store, SqlType type, List<Page> pages) {
        long size = pages.stream().mapToLong(Page::size).sum();
        if (size >= Integer.MAX_VALUE) {
            throw new AshlarException(
                    AshlarException.Code.LIMIT_EXCEEDED,
                    "A column has %s distinct values, and a dictionary holds under 2^31. Build smaller segments."
                            .formatted(size));
        }
        if (pages.isEmpty()) {
            return new DictionaryRef(EMPTY, type, 0);
        }
        String id = pages.size() == 1 || isOneProgression(pages)
                ? pages.get(0).blob()
                : ChecksummedBlobs.putByContent(store, DIRECTORY, Json.write(new Directory(pages)));
        return new DictionaryRef(id, type, (int) size);
    }

    private static boolean isOneProgression(List<Page> pages) {
        ArithmeticProgression whole =
                ArithmeticProgression.named(pages.get(0).blob()).orElse(null);
        long position = 0;
        for (Page page : pages) {
            ArithmeticProgression own = ArithmeticProgression.named(page.blob()).orElse(null);
            if (whole == null
                    || own == null
                    || !whole.has(own.first(), position)
                    || !whole.has(own.at(page.size() - 1), position + page.size() - 1)) {
                return false;
            }
            position += page.size();
        }
        return true;
    }

    /** Filters run on codes, so values out of order would give wrong answers. */
    private static void requireAscending(Vector values) {
        for (int i = 0; i < values.size(); i++) {
            if (values.isNull(i) || (i > 0 && values.compare(i - 1, values, i) >= 0)) {
                throw new IllegalArgumentException("A dictionary's values must ascend, and value " + i + " does not.");
            }
        }
    }

    private static String spell(Vector values) {
        return values.type().kind() == SqlType.Kind.VARCHAR || values.type().kind() == SqlType.Kind.DECIMAL
                ? Values.format(Objects.requireNonNull(values.get(0)), values.type())
                : Long.toString(values.longs()[0]);
    }

    static Object firstValue(Page page, SqlType type) {
        return switch (type.kind()) {
            case VARCHAR -> page.firstValue();
            case DECIMAL -> new BigDecimal(page.firstValue());
            default -> Vector.box(Long.parseLong(page.firstValue()), type);
        };
    }
}
