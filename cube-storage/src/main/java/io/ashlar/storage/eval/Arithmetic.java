package io.ashlar.storage.eval;

import com.google.common.math.LongMath;
import io.ashlar.schema.AshlarException;
import io.ashlar.schema.expr.Op;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.schema.expr.Values;
import io.ashlar.storage.vector.Vector;
import io.ashlar.storage.vector.VectorBuilder;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The four operations and the remainder. */
final class Arithmetic {
    /** A remainder below this can still take one more digit. */
    private static final int MOST_DIVIDED_BITS = 58;

    private static final long[] POWERS_OF_TEN = LongStream.iterate(1, power -> 10 * power)
            .limit(SqlType.LONG_DIGITS + 1)
            .toArray();

    private Arithmetic() {}

    static Vector apply(Op op, Vector left, Vector right, SqlType type) {
        if (type.isApproximate()) {
            return Casts.cast(inDoubles(op, Casts.cast(left, SqlType.DOUBLE), Casts.cast(right, SqlType.DOUBLE)), type);
        }
        boolean exact = !left.type().isApproximate() && !right.type().isApproximate();
        Vector result = !exact
                ? null
                : op == Op.DIVIDE && type.kind() == SqlType.Kind.DECIMAL
                        ? divideDecimals(left, right, type)
                        : inLongs(op, left, right, type);
        return result != null ? result : inBigDecimals(op, left, right, type);
    }

    private static Vector inDoubles(Op op, Vector left, Vector right) {
        int size = left.size();
        long[] result = new long[size];
        for (int row = 0; row < size; row++) {
            double a = Vector.decodeDouble(left.longs()[row]);
            double b = Vector.decodeDouble(right.longs()[row]);
            result[row] = Vector.encode(
                    switch (op) {
                        case ADD -> a + b;
                        case SUBTRACT -> a - b;
                        case MULTIPLY -> a * b;
                        case DIVIDE -> a / b;
                        default -> a % b;
                    });
        }
        return Vector.ofLongs(SqlType.DOUBLE, result, Comparisons.nulls(left, right), size);
    }

    /** Null at any sign of trouble, even under a NULL: the slow way then finds the answer or the error. */
    private static @Nullable Vector inLongs(Op op, Vector leftOperand, Vector rightOperand, SqlType type) {
        int leftScale = leftOperand.type().scale();
        int rightScale = rightOperand.type().scale();
        int scale = op == Op.MULTIPLY ? leftScale + rightScale : Math.max(leftScale, rightScale);
        if (scale != type.scale()) {
            return null;
        }
        Vector left = op == Op.MULTIPLY ? leftOperand : DecimalMath.scaleUp(leftOperand, scale);
        Vector right = op == Op.MULTIPLY ? rightOperand : DecimalMath.scaleUp(rightOperand, scale);
        if (!left.isLongs() || !right.isLongs()) {
            return null;
        }
        boolean[] nulls = Comparisons.nulls(left, right);
        long[] result = new long[left.size()];
        int bits = switch (op) {
            case ADD, SUBTRACT -> Math.max(left.bits(), right.bits()) + 1;
            case MULTIPLY -> left.bits() + right.bits() + 1;
            default -> Long.SIZE;
        };
        if (bits < Long.SIZE) {
            unchecked(op, left.longs(), right.longs(), result);
            Vector values = Vector.ofLongs(type, result, nulls, result.length).withBits(bits);
            return DecimalMath.fit(values, type) ? values : null;
        }
        boolean sound = switch (op) {
            case ADD -> add(left.longs(), right.longs(), result);
            case SUBTRACT -> subtract(left.longs(), right.longs(), result);
            case MULTIPLY -> multiply(left.longs(), right.longs(), result);
            default -> divide(op, left.longs(), right.longs(), nulls, result);
        };
        Vector values = Vector.ofLongs(type, result, nulls, result.length);
        return sound && DecimalMath.fit(values, type) ? values : null;
    }

    /** Long division, as many digits at a time as a long holds. Null at any sign of trouble. */
    private static @Nullable Vector divideDecimals(Vector left, Vector right, SqlType type) {
        int digits = type.scale() - left.type().scale() + right.type().scale();
        if (!left.isLongs()
                || !right.isLongs()
                || digits < 0
                || left.bits() > MOST_DIVIDED_BITS
                || right.bits() > MOST_DIVIDED_BITS) {
            return null;
        }
        int step = LongMath.log10(1L << (Long.SIZE - 2 - right.bits()), RoundingMode.FLOOR);
        boolean[] nulls = Comparisons.nulls(left, right);
        long[] result = new long[left.size()];
        for (int row = 0; row < result.length; row++) {
            if (nulls != null && nulls[row]) {
                continue;
            }
            long dividend = left.longs()[row];
            long divisor = right.longs()[row];
            long quotient = divisor == 0 ? -1 : roundedQuotient(Math.abs(dividend), Math.abs(divisor), digits, step);
            if (quotient < 0) {
                return null;
            }
            result[row] = (dividend ^ divisor) < 0 ? -quotient : quotient;
        }
        Vector values = Vector.ofLongs(type, result, nulls, result.length);
        return DecimalMath.fit(values, type) ? values : null;
    }

    /** With so many more digits, rounded half up; negative if it is too large. */
    private static long roundedQuotient(long dividend, long divisor, int digits, int step) {
        long quotient = dividend / divisor;
        long rest = dividend - quotient * divisor;
        for (int left = digits; left > 0; left -= step) {
            long power = POWERS_OF_TEN[Math.min(left, step)];
            if ((double) quotient * (double) power > 0x1p62) {
                return -1;
            }
            long more = rest * power / divisor;
            rest = rest * power - more * divisor;
            quotient = quotient * power + more;
        }
        return quotient + (2 * rest >= divisor ? 1 : 0);
    }

    /** For operands too small to overflow. */
    private static void unchecked(Op op, long[] a, long[] b, long[] result) {
        if (op == Op.ADD) {
            for (int row = 0; row < result.length; row++) {
                result[row] = a[row] + b[row];
            }
        } else if (op == Op.SUBTRACT) {
            for (int row = 0; row < result.length; row++) {
                result[row] = a[row] - b[row];
            }
        } else {
            for (int row = 0; row < result.length; row++) {
                result[row] = a[row] * b[row];
            }
        }
    }

    private static boolean add(long[] a, long[] b, long[] result) {
        long wrapped = 0;
        for (int row = 0; row < result.length; row++) {
            long sum = a[row] + b[row];
            wrapped |= (a[row] ^ sum) & (b[row] ^ sum);
            result[row] = sum;
        }
        return wrapped >= 0;
    }

    private static boolean subtract(long[] a, long[] b, long[] result) {
        long wrapped = 0;
        for (int row = 0; row < result.length; row++) {
            long difference = a[row] - b[row];
            wrapped |= (a[row] ^ b[row]) & (a[row] ^ difference);
            result[row] = difference;
        }
        return wrapped >= 0;
    }

    private static boolean multiply(long[] a, long[] b, long[] result) {
        long lost = 0;
        for (int row = 0; row < result.length; row++) {
            long product = a[row] * b[row];
            lost |= Math.multiplyHigh(a[row], b[row]) ^ (product >> 63);
            result[row] = product;
        }
        return lost == 0;
    }

    private static boolean divide(Op op, long[] a, long[] b, boolean @Nullable [] nulls, long[] result) {
        for (int row = 0; row < result.length; row++) {
            if (nulls != null && nulls[row]) {
                continue;
            }
            if (b[row] == 0 || a[row] == Long.MIN_VALUE) {
                return false;
            }
            result[row] = op == Op.DIVIDE ? a[row] / b[row] : a[row] % b[row];
        }
        return true;
    }

    private static Vector inBigDecimals(Op op, Vector left, Vector right, SqlType type) {
        RoundingMode rounding = type.kind() == SqlType.Kind.DECIMAL ? RoundingMode.HALF_UP : RoundingMode.DOWN;
        VectorBuilder result = new VectorBuilder(type, left.size());
        for (int row = 0; row < left.size(); row++) {
            if (left.isNull(row) || right.isNull(row)) {
                result.add(null);
                continue;
            }
            BigDecimal a = DecimalMath.get(left, row);
            BigDecimal b = DecimalMath.get(right, row);
            if (b.signum() == 0 && (op == Op.DIVIDE || op == Op.MOD)) {
                throw new AshlarException(
                        AshlarException.Code.DIVISION_BY_ZERO,
                        "Division by zero. Write NULLIF(divisor, 0) to get NULL instead.");
            }
            BigDecimal value = switch (op) {
                case ADD -> a.add(b);
                case SUBTRACT -> a.subtract(b);
                case MULTIPLY -> a.multiply(b);
                case DIVIDE -> a.divide(b, type.scale(), rounding);
                default -> a.remainder(b);
            };
            result.add(Values.fit(value.setScale(type.scale(), rounding), type));
        }
        return result.build();
    }
}
