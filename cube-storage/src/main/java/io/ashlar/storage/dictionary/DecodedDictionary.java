package io.ashlar.storage.dictionary;

import com.google.common.base.Suppliers;
import com.google.common.collect.Maps;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.schema.expr.Values;
import io.ashlar.storage.metadata.DictionaryRef;
import io.ashlar.storage.vector.BinarySearch;
import io.ashlar.storage.vector.Vector;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A dictionary that is held whole. The tables that speed up encoding are made when it first meets many values. */
final class DecodedDictionary extends AbstractDictionary {
    /** Fewer values than this are searched for. */
    private static final int MANY = 32;

    /** The values, then NULL. */
    private final Vector values;

    private final Supplier<LongToCodeMap> longCodes;
    private final Supplier<Map<Object, Integer>> textCodes;

    DecodedDictionary(DictionaryRef ref, Vector values) {
        super(ref);
        this.values = values;
        this.longCodes = Suppliers.memoize(() -> new LongToCodeMap(values.longs(), ref.size()));
        this.textCodes = Suppliers.memoize(() -> {
            Map<Object, Integer> codes = Maps.newHashMapWithExpectedSize(ref.size());
            for (int code = 0; code < ref.size(); code++) {
                codes.put(values.objects()[code], code);
            }
            return codes;
        });
    }

    @Override
    long heapBytes() {
        return values.bytes() + (values.isLongs() ? 20L : 64L) * values.size();
    }

    @Override
    public int find(Object value) {
        if (value instanceof Long wanted) {
            return Arrays.binarySearch(values.longs(), 0, ref().size(), wanted);
        }
        return BinarySearch.find(ref().size(), code -> Values.compare(Objects.requireNonNull(values.get(code)), value));
    }

    @Override
    void encode(Vector wanted, long[] codes) {
        if (codes.length >= MANY && ref().size() > 0 && wanted.isLongs() && values.isLongs()) {
            longCodes.get().encode(wanted.longs(), codes);
        } else if (codes.length >= MANY && ref().type().kind() == SqlType.Kind.VARCHAR) {
            Map<Object, Integer> known = textCodes.get();
            for (int i = 0; i < codes.length; i++) {
                codes[i] = known.getOrDefault(wanted.objects()[i], -1);
            }
        } else {
            findEach(wanted, codes);
        }
    }

    @Override
    public Vector decode(Vector codes) {
        long[] given = codes.longs();
        int count = codes.size();
        if (values.isLongs()) {
            long[] all = values.longs();
            long[] longs = new long[count];
            for (int i = 0; i < count; i++) {
                longs[i] = all[(int) given[i]];
            }
            return Vector.ofLongs(ref().type(), longs, nulls(given, count), count);
        }
        @Nullable Object[] all = values.objects();
        @Nullable Object[] objects = new Object[count];
        for (int i = 0; i < count; i++) {
            objects[i] = all[(int) given[i]];
        }
        return Vector.ofObjects(ref().type(), objects, count);
    }
}
