package io.ashlar.storage.dictionary;

import io.ashlar.schema.expr.SqlType;
import io.ashlar.storage.metadata.DictionaryRef;
import io.ashlar.storage.vector.TextDictionary;
import io.ashlar.storage.vector.Vector;
import java.util.Objects;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** What all forms of a dictionary share. */
public abstract class AbstractDictionary implements Dictionary {
    private final DictionaryRef ref;
    final TextDictionary texts;

    AbstractDictionary(DictionaryRef ref) {
        this.ref = ref;
        this.texts = new TextDictionary(ref.size(), this::decode);
    }

    abstract long heapBytes();

    /** Fills in the code of each value, or -1. What it puts for a NULL is overwritten. */
    abstract void encode(Vector values, long[] codes);

    @Override
    public final DictionaryRef ref() {
        return ref;
    }

    @Override
    public final Vector encode(Vector values) {
        long[] codes = new long[values.size()];
        encode(values, codes);
        if (!values.isLongs() || values.nulls() != null) {
            for (int i = 0; i < codes.length; i++) {
                if (values.isNull(i)) {
                    codes[i] = ref.size();
                }
            }
        }
        return Vector.ofLongs(SqlType.INTEGER, codes);
    }

    @Override
    public Vector values(int from, int to) {
        Objects.checkFromToIndex(from, to, ref.size() + 1);
        return decode(Vector.ofLongs(SqlType.INTEGER, LongStream.range(from, to).toArray()));
    }

    @Override
    public final Vector decodeLazily(Vector codes) {
        return ref.type().kind() == SqlType.Kind.VARCHAR
                ? Vector.ofCodes(texts, codes.longs(), codes.size())
                : decode(codes);
    }

    /** The way that suits any values: a search for each. */
    final void findEach(Vector values, long[] codes) {
        for (int i = 0; i < codes.length; i++) {
            Object value = values.get(i);
            codes[i] = value == null ? -1 : Math.max(-1, find(value));
        }
    }

    /** Which of these codes are NULL's, or null when none is. */
    final boolean @Nullable [] nulls(long[] codes, int count) {
        int size = ref.size();
        boolean[] nulls = null;
        for (int i = 0; i < count; i++) {
            if (codes[i] == size) {
                nulls = nulls == null ? new boolean[count] : nulls;
                nulls[i] = true;
            }
        }
        return nulls;
    }
}
