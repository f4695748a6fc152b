package io.ashlar.storage.eval;

import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Op;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.storage.vector.Vector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Comparisons and tests for NULL. */
public final class Comparisons {
    private Comparisons() {}

    /** The type in which values of two types compare with nothing lost; text gives way to the other side. */
    public static SqlType commonType(SqlType left, SqlType right) {
        if (left.equals(SqlType.DATE) && right.kind() == SqlType.Kind.VARCHAR) {
            return SqlType.TIMESTAMP;
        }
        if (left.equals(right) || right.kind() == SqlType.Kind.VARCHAR) {
            return left;
        }
        if (left.isExact() && right.isExact()) {
            return SqlType.decimal(SqlType.MAX_PRECISION, Math.max(left.scale(), right.scale()));
        }
        if (left.isNumeric() && right.isNumeric()) {
            return SqlType.DOUBLE;
        }
        return left.kind() == SqlType.Kind.TIMESTAMP ? left : right;
    }

    /** Unlike a cast, this lets a rescaled decimal grow past 38 digits. */
    public static Vector toCommonType(Vector vector, SqlType type) {
        return vector.type().isExact() && type.kind() == SqlType.Kind.DECIMAL
                ? DecimalMath.scaleUp(vector, type.scale())
                : Casts.cast(vector, type);
    }

    static Vector compare(Op op, Vector leftOperand, Vector rightOperand) {
        SqlType type = commonType(leftOperand.type(), rightOperand.type());
        Vector left = toCommonType(leftOperand, type);
        Vector right = toCommonType(rightOperand, type);
        int size = left.size();
        long[] result = new long[size];
        int answers = answers(op);
        if (left.sharesLongsWith(right) && op != Op.NOT_DISTINCT) {
            long[] a = left.longs();
            long[] b = right.longs();
            for (int row = 0; row < size; row++) {
                result[row] = answers >> ((a[row] >= b[row] ? 1 : 0) + (a[row] > b[row] ? 1 : 0)) & 1;
            }
        } else if (op == Op.EQUAL || op == Op.NOT_EQUAL || op == Op.NOT_DISTINCT) {
            for (int row = 0; row < size; row++) {
                result[row] = answers >> (left.isSame(row, right, row) ? 1 : 0) & 1;
            }
        } else {
            for (int row = 0; row < size; row++) {
                result[row] = answers >> (Integer.signum(left.compare(row, right, row)) + 1) & 1;
            }
        }
        return Vector.ofLongs(SqlType.BOOLEAN, result, op == Op.NOT_DISTINCT ? null : nulls(left, right), size);
    }

    /** The same with a constant on the right. */
    static Vector compare(Op op, Vector leftOperand, Expr.Literal constant) {
        int size = leftOperand.size();
        SqlType type = commonType(leftOperand.type(), constant.type());
        Vector left = toCommonType(leftOperand, type);
        Vector one = size == 0 || !left.isLongs()
                ? null
                : toCommonType(Vector.repeat(constant.type(), constant.value(), 1), type);
        if (one == null || !one.isLongs() || one.isNull(0) || op == Op.NOT_DISTINCT) {
            return compare(op, leftOperand, Vector.repeat(constant.type(), constant.value(), size));
        }
        long[] values = left.longs();
        long bound = one.longs()[0];
        long[] result = new long[size];
        // Neither branches nor comparisons, so that the loops are vectorised.
        if (op == Op.EQUAL || op == Op.NOT_EQUAL) {
            long flip = op == Op.EQUAL ? 1 : 0;
            for (int row = 0; row < size; row++) {
                long different = values[row] ^ bound;
                result[row] = ((different | -different) >>> 63) ^ flip;
            }
        } else {
            long flip = op == Op.LESS || op == Op.GREATER ? 0 : 1;
            long mirror = op == Op.LESS || op == Op.GREATER_OR_EQUAL ? 0 : -1;
            long limit = bound ^ mirror;
            for (int row = 0; row < size; row++) {
                long value = values[row] ^ mirror;
                long gap = value - limit;
                result[row] = ((gap ^ ((value ^ limit) & (gap ^ value))) >>> 63) ^ flip;
            }
        }
        return Vector.ofLongs(SqlType.BOOLEAN, result, left.nulls(), size);
    }

    /** Bit 0 is the answer when the left is less, bit 1 when they are equal, bit 2 when it is greater. */
    private static int answers(Op op) {
        return switch (op) {
            case LESS -> 0b001;
            case LESS_OR_EQUAL -> 0b011;
            case GREATER -> 0b100;
            case GREATER_OR_EQUAL -> 0b110;
            case NOT_EQUAL -> 0b101;
            default -> 0b010;
        };
    }

    /** 1 where a condition is TRUE, and 0 where it is FALSE or NULL. The array may be the vector's own. */
    static long[] trues(Vector condition) {
        boolean[] nulls = condition.nulls();
        if (nulls == null) {
            return condition.longs();
        }
        long[] values = condition.longs();
        long[] trues = new long[condition.size()];
        for (int row = 0; row < trues.length; row++) {
            trues[row] = values[row] & (nulls[row] ? 0 : 1);
        }
        return trues;
    }

    /** NOT, IS NULL, IS NOT NULL or IS TRUE. */
    static Vector test(Op op, Vector operand) {
        int size = operand.size();
        long[] result = new long[size];
        long flip = op == Op.NOT || op == Op.IS_NOT_NULL ? 1 : 0;
        boolean asksForNull = op == Op.IS_NULL || op == Op.IS_NOT_NULL;
        boolean[] nulls = operand.nulls();
        if (!asksForNull) {
            long[] trues = trues(operand);
            for (int row = 0; row < size; row++) {
                result[row] = flip ^ trues[row];
            }
        } else if (nulls != null) {
            for (int row = 0; row < size; row++) {
                result[row] = flip ^ (nulls[row] ? 1 : 0);
            }
        } else if (operand.isLongs()) {
            Arrays.fill(result, flip);
        } else {
            for (int row = 0; row < size; row++) {
                result[row] = flip ^ (operand.isNull(row) ? 1 : 0);
            }
        }
        return Vector.ofLongs(SqlType.BOOLEAN, result, op == Op.NOT ? operand.nulls() : null, size);
    }

    /** Where either is NULL, or null for nowhere. */
    @SuppressWarnings("ShortCircuitBoolean") // With no branch, the loop is vectorised.
    static boolean @Nullable [] nulls(Vector left, Vector right) {
        if (left.isLongs() && right.isLongs() && (left.nulls() == null || right.nulls() == null)) {
            return left.nulls() == null ? right.nulls() : left.nulls();
        }
        boolean[] nulls = new boolean[left.size()];
        boolean[] first = left.nulls();
        boolean[] second = right.nulls();
        if (first != null && second != null) {
            for (int row = 0; row < nulls.length; row++) {
                nulls[row] = first[row] | second[row];
            }
            return nulls;
        }
        for (int row = 0; row < nulls.length; row++) {
            nulls[row] = left.isNull(row) || right.isNull(row);
        }
        return nulls;
    }
}
