package io.ashlar.storage.eval;

import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Exprs;
import io.ashlar.schema.expr.Op;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.schema.expr.Values;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * AND, OR, CASE and COALESCE whose operands are cheap and cannot fail. Working those out for every row is faster than
 * picking the rows that need them.
 */
final class BranchFreeOperators {
    /** With more, most rows are decided long before the last. */
    private static final int MOST_OPERANDS = 7;

    private BranchFreeOperators() {}

    /** Whether the operands after the first, which every row reaches anyway, are all of that kind. */
    static boolean suit(List<Expr> operands) {
        boolean suit = operands.size() <= MOST_OPERANDS;
        for (int i = 1; i < operands.size() && suit; i++) {
            suit = isCheap(operands.get(i));
        }
        return suit;
    }

    /** AND or OR where only TRUE matters. */
    static Vector holds(Op op, List<Expr> terms, Batch batch) {
        long[] result =
                Arrays.copyOf(Comparisons.trues(ShortCircuitOperators.holds(terms.get(0), batch)), batch.size());
        for (Expr term : terms.subList(1, terms.size())) {
            long[] trues = Comparisons.trues(ShortCircuitOperators.holds(term, batch));
            if (op == Op.AND) {
                for (int row = 0; row < result.length; row++) {
                    result[row] &= trues[row];
                }
            } else {
                for (int row = 0; row < result.length; row++) {
                    result[row] |= trues[row];
                }
            }
        }
        return Vector.ofLongs(SqlType.BOOLEAN, result);
    }

    /** CASE. Null unless its values are longs that need no cast which could fail. */
    static @Nullable Vector choose(List<Expr> args, SqlType type, Batch batch) {
        Vector result = longs(args.get(args.size() - 1), type, batch);
        for (int i = args.size() - 3; i >= 0 && result != null; i -= 2) {
            Vector value = longs(args.get(i + 1), type, batch);
            result = value == null
                    ? null
                    : blend(Comparisons.trues(ShortCircuitOperators.holds(args.get(i), batch)), value, result);
        }
        return result;
    }

    static @Nullable Vector coalesce(List<Expr> args, SqlType type, Batch batch) {
        Vector result = longs(args.get(args.size() - 1), type, batch);
        for (int i = args.size() - 2; i >= 0 && result != null; i--) {
            Vector value = longs(args.get(i), type, batch);
            result = value == null || value.nulls() == null
                    ? value
                    : blend(Comparisons.test(Op.IS_NOT_NULL, value).longs(), value, result);
        }
        return result;
    }

    private static @Nullable Vector longs(Expr expr, SqlType type, Batch batch) {
        if (!isLongs(type)) {
            return null;
        }
        Expr typed = expr instanceof Expr.Literal ? Evaluator.fold(Exprs.cast(expr, type)) : Exprs.cast(expr, type);
        Vector values = isCheap(typed) || typed.equals(expr) ? Evaluator.evaluate(typed, batch) : null;
        return values != null && values.isLongs() ? values : null;
    }

    private static Vector blend(long[] picks, Vector picked, Vector otherwise) {
        long[] yes = picked.longs();
        long[] no = otherwise.longs();
        long[] values = new long[picked.size()];
        for (int row = 0; row < values.length; row++) {
            values[row] = no[row] ^ ((yes[row] ^ no[row]) & -picks[row]);
        }
        boolean[] nulls = null;
        if (picked.nulls() != null || otherwise.nulls() != null) {
            nulls = new boolean[values.length];
            boolean[] yesNulls = Objects.requireNonNullElseGet(picked.nulls(), () -> new boolean[values.length]);
            boolean[] noNulls = Objects.requireNonNullElseGet(otherwise.nulls(), () -> new boolean[values.length]);
            for (int row = 0; row < nulls.length; row++) {
                nulls[row] = pick((int) picks[row], yesNulls[row], noNulls[row]);
            }
        }
        return Vector.ofLongs(picked.type(), values, nulls, values.length);
    }

    private static boolean pick(int first, boolean yes, boolean no) {
        return ((first & (yes ? 1 : 0)) | (~first & (no ? 1 : 0))) != 0;
    }

    private static boolean isCheap(Expr expr) {
        if (!(expr instanceof Expr.Call call)) {
            return !(expr instanceof Expr.Function);
        }
        SqlType from = call.args().get(0).type();
        boolean safe = switch (call.op()) {
            case AND, OR, NOT, IS_NULL, IS_NOT_NULL, IS_TRUE -> call.args().size() <= MOST_OPERANDS;
            case EQUAL, NOT_EQUAL, LESS, LESS_OR_EQUAL, GREATER, GREATER_OR_EQUAL ->
                isLongs(from)
                        && isLongs(call.args().get(1).type())
                        && (from.equals(call.args().get(1).type())
                                || (from.isNumeric()
                                        && call.args().get(1).type().isNumeric()));
            case CAST -> onlyWidens(from, call.type());
            default -> false;
        };
        for (int i = 0; i < call.args().size() && safe; i++) {
            safe = isCheap(call.args().get(i));
        }
        return safe;
    }

    private static boolean onlyWidens(SqlType from, SqlType to) {
        return from.isInteger()
                ? to.isInteger() && Values.bits(from) <= Values.bits(to)
                : from.kind() == SqlType.Kind.DECIMAL
                        && to.kind() == from.kind()
                        && from.scale() == to.scale()
                        && from.precision() <= to.precision();
    }

    private static boolean isLongs(SqlType type) {
        return type.kind() != SqlType.Kind.VARCHAR && type.kind() != SqlType.Kind.OBJECT;
    }
}
