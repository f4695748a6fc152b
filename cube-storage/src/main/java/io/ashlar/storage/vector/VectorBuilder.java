package io.ashlar.storage.vector;

import io.ashlar.schema.expr.SqlType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Gathers values into a vector. Decimals stay longs until one does not fit, and text stays codes while all is of one dictionary. */
public final class VectorBuilder {
    private final SqlType type;
    private boolean isLongs;
    private long[] longs;
    private boolean @Nullable [] nulls;
    private @Nullable Object[] objects;
    private int size;
    private final int expected;

    /** While it is set, {@link #longs} holds the codes of text. */
    private @Nullable TextDictionary dictionary;

    public VectorBuilder(SqlType type, int capacity) {
        this.type = type;
        this.isLongs = type.kind() != SqlType.Kind.VARCHAR && type.kind() != SqlType.Kind.OBJECT;
        this.longs = new long[isLongs ? capacity : 0];
        this.objects = new Object[0];
        this.expected = capacity;
    }

    public int size() {
        return size;
    }

    /** Adds a value boxed as {@link SqlType} describes. */
    public VectorBuilder add(@Nullable Object value) {
        if (isLongs && value instanceof BigDecimal decimal) {
            BigInteger unscaled =
                    decimal.setScale(type.scale(), RoundingMode.UNNECESSARY).unscaledValue();
            if (unscaled.bitLength() < Long.SIZE) {
                return addLong(unscaled.longValue());
            }
            widen();
        }
        if (!isLongs) {
            leaveCodes();
            reserve(1);
            objects[size++] = value;
            return this;
        }
        if (value == null) {
            reserve(1);
            nulls()[size++] = true;
            return this;
        }
        if (value instanceof Double number) {
            return addLong(Vector.encode(number));
        }
        return addLong(value instanceof Boolean truth ? (truth ? 1 : 0) : (Long) value);
    }

    /** Adds a value in the form that a vector of longs holds it. */
    public VectorBuilder addLong(long value) {
        if (!isLongs) {
            return add(Vector.box(value, type));
        }
        reserve(1);
        longs[size++] = value;
        return this;
    }

    public VectorBuilder add(Vector vector, int row) {
        return vector.isLongs() && !vector.isNull(row) ? addLong(vector.longs()[row]) : add(vector.get(row));
    }

    public VectorBuilder addAll(Vector vector) {
        int count = vector.size();
        if (count == 0 || addCodes(vector)) {
            return this;
        }
        leaveCodes();
        reserve(count);
        if (isLongs != vector.isLongs()) {
            for (int row = 0; row < count; row++) {
                add(vector, row);
            }
            return this;
        }
        if (isLongs) {
            System.arraycopy(vector.longs(), 0, longs, size, count);
            boolean[] added = vector.nulls();
            if (added != null) {
                System.arraycopy(added, 0, nulls(), size, count);
            }
        } else {
            System.arraycopy(vector.objects(), 0, objects, size, count);
        }
        size += count;
        return this;
    }

    /** The values so far. Adding more leaves the result as it was. */
    public Vector build() {
        if (dictionary != null) {
            return Vector.ofCodes(dictionary, longs, size);
        }
        return isLongs ? Vector.ofLongs(type, longs, nulls, size) : Vector.ofObjects(type, objects, size);
    }

    /** False if the text cannot be kept as codes. NULLs suit any dictionary. */
    private boolean addCodes(Vector vector) {
        TextDictionary theirs = vector.dictionary();
        if (dictionary == null && theirs != null && build().isAllNull()) {
            dictionary = theirs;
            longs = new long[Math.max(expected, size)];
            objects = new Object[0];
            Arrays.fill(longs, 0, size, theirs.nullCode());
        }
        TextDictionary own = dictionary;
        if (own == null || (own != theirs && !vector.isAllNull())) {
            return false;
        }
        reserve(vector.size());
        if (own == theirs) {
            System.arraycopy(vector.longs(), 0, longs, size, vector.size());
        } else {
            Arrays.fill(longs, size, size + vector.size(), own.nullCode());
        }
        size += vector.size();
        return true;
    }

    private void leaveCodes() {
        if (dictionary != null) {
            objects = Arrays.copyOf(build().objects(), Math.max(expected, size));
            longs = new long[0];
            dictionary = null;
        }
    }

    private boolean[] nulls() {
        if (nulls == null) {
            nulls = new boolean[longs.length];
        }
        return nulls;
    }

    private void widen() {
        objects = build().toList().toArray();
        isLongs = false;
    }

    private void reserve(int more) {
        boolean inLongs = isLongs || dictionary != null;
        int capacity = inLongs ? longs.length : objects.length;
        if (size + more <= capacity) {
            return;
        }
        int grown = Math.max(size + more, capacity < expected ? expected : Math.max(16, capacity + capacity / 2));
        if (inLongs) {
            longs = Arrays.copyOf(longs, grown);
            nulls = nulls == null ? null : Arrays.copyOf(nulls, grown);
        } else {
            objects = Arrays.copyOf(objects, grown);
        }
    }
}
