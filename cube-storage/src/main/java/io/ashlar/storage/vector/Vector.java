package io.ashlar.storage.vector;

import io.ashlar.schema.expr.SqlType;
import io.ashlar.schema.expr.Values;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A run of values of one type. Its arrays may be longer than its size, and are never changed once it is shared.
 *
 * <p>Text and opaque values are objects, and so is a decimal vector with a value that needs more than 64 bits. All else
 * is longs whose order is the values' order: booleans as 0 and 1, decimals unscaled, floating point by {@link
 * #encode(double)}. So a DECIMAL vector comes in either form, and code must ask {@link #isLongs}.
 * Text may be held as codes of a {@link TextDictionary}, and is then decoded when it is first asked for.
 */
public final class Vector {
    private static final long[] NO_LONGS = {};
    private static final Object[] NO_OBJECTS = {};

    private final SqlType type;
    private final int size;
    private final boolean isLongs;
    private final long[] longs;
    private final boolean @Nullable [] nulls;
    private final @Nullable Object[] objects;

    /** A promised {@link #bits}, or -1. */
    private final int bits;

    private final @Nullable TextDictionary dictionary;
    private volatile @Nullable Object @Nullable [] decoded;

    private Vector(
            SqlType type,
            int size,
            boolean isLongs,
            long[] longs,
            boolean @Nullable [] nulls,
            @Nullable Object[] objects) {
        this(type, size, isLongs, longs, nulls, objects, -1, null);
    }

    private Vector(
            SqlType type,
            int size,
            boolean isLongs,
            long[] longs,
            boolean @Nullable [] nulls,
            @Nullable Object[] objects,
            int bits,
            @Nullable TextDictionary dictionary) {
        this.bits = bits;
        this.dictionary = dictionary;
        this.type = type;
        this.size = size;
        this.isLongs = isLongs;
        this.longs = longs;
        this.nulls = nulls;
        this.objects = objects;
    }

    /** The long at a NULL's position means nothing. {@code nulls} is null when there are none. */
    public static Vector ofLongs(SqlType type, long[] longs, boolean @Nullable [] nulls, int size) {
        return new Vector(type, size, true, longs, nulls, NO_OBJECTS);
    }

    public static Vector ofLongs(SqlType type, long... longs) {
        return ofLongs(type, longs, null, longs.length);
    }

    public static Vector ofObjects(SqlType type, @Nullable Object[] objects, int size) {
        return new Vector(type, size, false, NO_LONGS, null, objects);
    }

    public static Vector ofCodes(TextDictionary dictionary, long[] codes, int size) {
        return new Vector(SqlType.VARCHAR, size, false, codes, null, NO_OBJECTS, -1, dictionary);
    }

    /** From values boxed as {@link SqlType} describes. */
    public static Vector of(SqlType type, List<? extends @Nullable Object> values) {
        VectorBuilder builder = new VectorBuilder(type, values.size());
        values.forEach(builder::add);
        return builder.build();
    }

    public static Vector repeat(SqlType type, @Nullable Object value, int size) {
        Vector one = new VectorBuilder(type, 1).add(value).build();
        if (!one.isLongs) {
            @Nullable Object[] objects = new Object[size];
            Arrays.fill(objects, one.objects[0]);
            return ofObjects(type, objects, size);
        }
        long[] longs = new long[size];
        if (value == null) {
            boolean[] nulls = new boolean[size];
            Arrays.fill(nulls, true);
            return ofLongs(type, longs, nulls, size).withBits(0);
        }
        Arrays.fill(longs, one.longs[0]);
        return ofLongs(type, longs).within(one.longs[0], one.longs[0]);
    }

    /** A double as a long of the same order. There is one zero and one NaN, which sorts highest. */
    public static long encode(double value) {
        long bits = Double.doubleToLongBits(value + 0.0);
        return bits ^ ((bits >> 63) >>> 1);
    }

    public static double decodeDouble(long encoded) {
        return Double.longBitsToDouble(encoded ^ ((encoded >> 63) >>> 1));
    }

    /** The boxed value that a long stands for. */
    public static Object box(long value, SqlType type) {
        return switch (type.kind()) {
            case BOOLEAN -> value != 0;
            case DECIMAL -> BigDecimal.valueOf(value, type.scale());
            case REAL, DOUBLE -> decodeDouble(value);
            default -> value;
        };
    }

    public SqlType type() {
        return type;
    }

    public int size() {
        return size;
    }

    public boolean isLongs() {
        return isLongs;
    }

    public long[] longs() {
        return longs;
    }

    /** For longs: which are NULL, or null when none is. */
    public boolean @Nullable [] nulls() {
        return nulls;
    }

    public @Nullable Object[] objects() {
        if (dictionary == null) {
            return objects;
        }
        @Nullable Object[] texts = decoded;
        if (texts == null) {
            texts = dictionary.decode(longs, size);
            decoded = texts;
        }
        return texts;
    }

    /** For text that is held as codes, which {@link #longs} then gives. */
    public @Nullable TextDictionary dictionary() {
        return dictionary;
    }

    /** The same values, with no further need of a dictionary. */
    public Vector decoded() {
        return dictionary == null ? this : ofObjects(type, objects(), size);
    }

    /** About how much more heap it takes once it is decoded. */
    public long decodedBytes() {
        return dictionary == null ? 0 : size * dictionary.bytesPerText();
    }

    /** Whether the {@link #longs} of the two order their values alike, NULLs aside. */
    public boolean sharesLongsWith(Vector other) {
        return isLongs ? other.isLongs : dictionary != null && dictionary == other.dictionary;
    }

    /** The same bits under another type. */
    public Vector as(SqlType other) {
        return new Vector(other, size, isLongs, longs, nulls, objects, bits, dictionary);
    }

    /**
     * For longs: all are at least {@code -2^bits} and below {@code 2^bits}, under NULLs too. It lets sums and products
     * skip their tests for overflow, and costs a pass unless it was promised.
     */
    public int bits() {
        if (bits >= 0) {
            return bits;
        }
        long all = 0;
        for (int row = 0; row < size; row++) {
            all |= longs[row] ^ (longs[row] >> 63);
        }
        return bitsOf(all);
    }

    /** The same, with a promise of its {@link #bits}. */
    public Vector withBits(int promised) {
        return new Vector(type, size, isLongs, longs, nulls, objects, promised, dictionary);
    }

    /** The same, with a promise that its longs are within these bounds. */
    public Vector within(long min, long max) {
        return withBits(Math.max(bitsOf(min), bitsOf(max)));
    }

    /** A vector of other longs, each taken from this one, so that the promise of its bits carries over. */
    public Vector drawn(long[] some, boolean @Nullable [] theirNulls, int count) {
        return new Vector(type, count, true, some, theirNulls, NO_OBJECTS, bits, null);
    }

    private static int bitsOf(long value) {
        return Long.SIZE - Long.numberOfLeadingZeros(value ^ (value >> 63));
    }

    public boolean isNull(int row) {
        if (isLongs) {
            return nulls != null && nulls[row];
        }
        return dictionary == null ? objects[row] == null : longs[row] == dictionary.nullCode();
    }

    public boolean isAllNull() {
        int row = 0;
        while (row < size && isNull(row)) {
            row++;
        }
        return row == size;
    }

    /** For booleans: neither FALSE nor NULL. */
    public boolean isTrue(int row) {
        return longs[row] != 0 && (nulls == null || !nulls[row]);
    }

    public @Nullable Object get(int row) {
        if (!isLongs) {
            return objects()[row];
        }
        return nulls != null && nulls[row] ? null : box(longs[row], type);
    }

    /** Orders a value here against one of the same type, with NULL last. */
    public int compare(int row, Vector other, int otherRow) {
        if (sharesLongsWith(other) && !isNull(row) && !other.isNull(otherRow)) {
            return Long.compare(longs[row], other.longs[otherRow]);
        }
        Object left = get(row);
        Object right = other.get(otherRow);
        return left == null || right == null
                ? Boolean.compare(left == null, right == null)
                : Values.compare(left, right);
    }

    /** Whether a value here is the same as one of the same type. NULL is the same as NULL. */
    public boolean isSame(int row, Vector other, int otherRow) {
        if (sharesLongsWith(other)) {
            boolean isNull = nulls != null && nulls[row];
            return isNull == (other.nulls != null && other.nulls[otherRow])
                    && (isNull || longs[row] == other.longs[otherRow]);
        }
        Object left = get(row);
        Object right = other.get(otherRow);
        return (left instanceof BigDecimal a && right instanceof BigDecimal b)
                ? a.compareTo(b) == 0
                : Objects.equals(left, right);
    }

    /** The values at the first {@code count} of these positions. */
    public Vector take(int[] rows, int count) {
        long[] takenLongs = NO_LONGS;
        if (longs.length > 0) {
            takenLongs = new long[count];
            for (int i = 0; i < count; i++) {
                takenLongs[i] = longs[rows[i]];
            }
        }
        boolean[] takenNulls = null;
        if (nulls != null) {
            takenNulls = new boolean[count];
            for (int i = 0; i < count; i++) {
                takenNulls[i] = nulls[rows[i]];
            }
        }
        @Nullable Object[] takenObjects = NO_OBJECTS;
        if (!isLongs && dictionary == null) {
            takenObjects = new Object[count];
            for (int i = 0; i < count; i++) {
                takenObjects[i] = objects[rows[i]];
            }
        }
        return new Vector(type, count, isLongs, takenLongs, takenNulls, takenObjects, bits, dictionary);
    }

    /** The values at the positions that another vector holds, none of them NULL. */
    public Vector take(Vector positions) {
        int[] rows = new int[positions.size];
        long[] wide = positions.longs;
        for (int i = 0; i < rows.length; i++) {
            rows[i] = (int) wide[i];
        }
        return take(rows, rows.length);
    }

    /** It shares this vector's arrays only where it needs most of them. */
    public Vector slice(int from, int to) {
        if (from == 0 && to >= Math.max(longs.length, objects.length) / 2) {
            return new Vector(type, to, isLongs, longs, nulls, objects, bits, dictionary);
        }
        return new Vector(
                type,
                to - from,
                isLongs,
                longs.length == 0 ? longs : Arrays.copyOfRange(longs, from, to),
                nulls == null ? null : Arrays.copyOfRange(nulls, from, to),
                objects.length == 0 ? objects : Arrays.copyOfRange(objects, from, to),
                bits,
                dictionary);
    }

    /** Roughly the heap that it holds. An opaque value that is not bytes counts as a small object. */
    public long bytes() {
        long total = 8L * longs.length + (nulls == null ? 0 : nulls.length);
        return total + HeapSize.of(objects);
    }

    public List<@Nullable Object> toList() {
        List<@Nullable Object> values = new ArrayList<>(size);
        for (int i = 0; i < size; i++) {
            values.add(get(i));
        }
        return values;
    }

    @Override
    public String toString() {
        return type + toList().toString();
    }
}
