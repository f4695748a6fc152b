package io.ashlar.storage.vector;

import com.google.common.base.Suppliers;
import io.ashlar.schema.expr.SqlType;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * What the codes of a text vector stand for. Codes ascend as their texts do, and the last is NULL's, so vectors of one
 * dictionary are sorted, grouped and compared without their text. Thread-safe.
 */
public final class TextDictionary {
    private static final long MOST_HASHES_KEPT = Runtime.getRuntime().maxMemory() / 256;

    private static final int SAMPLES = 8;

    private final int nullCode;
    private final Supplier<Long> bytesPerText;
    private final UnaryOperator<Vector> decoder;

    /** By code; zero until it is first needed. Threads that race write the same value. */
    private final Supplier<int[]> hashes;

    /** {@code decoder} turns a vector of codes into one of strings. */
    public TextDictionary(int nullCode, UnaryOperator<Vector> decoder) {
        this.nullCode = nullCode;
        this.decoder = decoder;
        this.bytesPerText = Suppliers.memoize(() -> HeapSize.ofEach(decoder.apply(Vector.ofLongs(
                        SqlType.INTEGER,
                        LongStream.range(0, SAMPLES)
                                .map(i -> i * nullCode / SAMPLES)
                                .toArray()))
                .objects()));
        this.hashes = Suppliers.memoize(() -> new int[nullCode < MOST_HASHES_KEPT ? nullCode + 1 : 0]);
    }

    /** About what a text takes once it is decoded. */
    public long bytesPerText() {
        return bytesPerText.get();
    }

    public int nullCode() {
        return nullCode;
    }

    /** The most heap that it takes beside its texts. */
    public long heapBytes() {
        return nullCode < MOST_HASHES_KEPT ? (long) Integer.BYTES * nullCode : 0;
    }

    @Nullable
    Object[] decode(long[] codes, int count) {
        return decoder.apply(Vector.ofLongs(SqlType.INTEGER, codes, null, count))
                .objects();
    }

    /** Writes {@link ValueHashes#ofText} for each code. */
    void hash(long[] codes, int count, long[] into) {
        int[] known = hashes.get();
        int missing = known.length == 0 ? count : 0;
        for (int row = 0; row < count && known.length > 0; row++) {
            into[row] = known[(int) codes[row]];
            missing += into[row] == 0 ? 1 : 0;
        }
        if (missing == 0) {
            return;
        }
        int[] rows = new int[missing];
        long[] wanted = new long[missing];
        for (int row = 0, found = 0; found < missing; row++) {
            if (known.length == 0 || into[row] == 0) {
                rows[found] = row;
                wanted[found++] = codes[row];
            }
        }
        @Nullable Object[] texts = decode(wanted, missing);
        for (int i = 0; i < missing; i++) {
            int hash = ValueHashes.ofText((String) texts[i]);
            into[rows[i]] = hash;
            if (known.length > 0) {
                known[(int) wanted[i]] = hash;
            }
        }
    }
}
