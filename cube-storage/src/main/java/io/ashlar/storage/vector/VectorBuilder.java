package io.ashlar.storage.vector;

import io.ashlar.schema.expr.SqlType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Gathers values into a vector. Decimals stay longs until one does not fit. */
public final class VectorBuilder {
    private final SqlType type;
    private boolean isLongs;
    private long[] longs;
    private boolean @Nullable [] nulls;
    private @Nullable Object[] objects;
    private int size;

    public VectorBuilder(SqlType type, int capacity) {
        this.type = type;
        this.isLongs = type.kind() != SqlType.Kind.VARCHAR && type.kind() != SqlType.Kind.OBJECT;
        this.longs = new long[isLongs ? capacity : 0];
        this.objects = new Object[isLongs ? 0 : capacity];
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
        return isLongs ? Vector.ofLongs(type, longs, nulls, size) : Vector.ofObjects(type, objects, size);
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
        int capacity = isLongs ? longs.length : objects.length;
        if (size + more <= capacity) {
            return;
        }
        int grown = Math.max(size + more, Math.max(16, capacity + capacity / 2));
        if (isLongs) {
            longs = Arrays.copyOf(longs, grown);
            nulls = nulls == null ? null : Arrays.copyOf(nulls, grown);
        } else {
            objects = Arrays.copyOf(objects, grown);
        }
    }
}
