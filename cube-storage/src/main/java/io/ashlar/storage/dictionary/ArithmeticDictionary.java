package io.ashlar.storage.dictionary;

import io.ashlar.schema.expr.Values;
import io.ashlar.storage.metadata.DictionaryRef;
import io.ashlar.storage.vector.BinarySearch;
import io.ashlar.storage.vector.Vector;

/** Evenly spaced values: codes and values are computed from one another. */
final class ArithmeticDictionary extends AbstractDictionary {
    private final ArithmeticProgression progression;

    ArithmeticDictionary(DictionaryRef ref, ArithmeticProgression progression) {
        super(ref);
        this.progression = progression;
    }

    @Override
    long heapBytes() {
        return 0;
    }

    @Override
    public int find(Object value) {
        if (value instanceof Long wanted) {
            return BinarySearch.find(ref().size(), code -> Long.compare(progression.at(code), wanted));
        }
        return BinarySearch.find(
                ref().size(), code -> Values.compare(Vector.box(progression.at(code), ref().type()), value));
    }

    @Override
    void encode(Vector values, long[] codes) {
        if (!values.isLongs()) {
            findEach(values, codes);
            return;
        }
        long[] longs = values.longs();
        long first = progression.first();
        long last = progression.at(ref().size() - 1);
        long step = progression.step();
        for (int i = 0; i < codes.length; i++) {
            codes[i] = longs[i] >= first && longs[i] <= last ? longs[i] - first : -1;
        }
        for (int i = 0; step != 1 && i < codes.length; i++) {
            codes[i] = codes[i] % step == 0 ? codes[i] / step : -1;
        }
    }

    @Override
    public Vector decode(Vector codes) {
        long[] given = codes.longs();
        long[] values = new long[codes.size()];
        for (int i = 0; i < values.length; i++) {
            values[i] = progression.at(given[i]);
        }
        return Vector.ofLongs(ref().type(), values, nulls(given, values.length), values.length);
    }
}
