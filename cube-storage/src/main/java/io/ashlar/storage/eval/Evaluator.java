package io.ashlar.storage.eval;

import com.google.common.base.Suppliers;
import io.ashlar.schema.AshlarException;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Op;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.ServiceLoader;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Evaluates expressions a batch at a time. Their leaves are literals and {@link Expr.Input}s. */
public final class Evaluator {
    private static final Batch ONE_ROW = new Batch(1, List.of());
    private static final Supplier<FunctionLibrary> FUNCTIONS = Suppliers.memoize(() -> ServiceLoader.load(
                    FunctionLibrary.class, Evaluator.class.getClassLoader())
            .findFirst()
            .orElseThrow(() -> new AshlarException(
                    AshlarException.Code.INTERNAL, "SQL functions are missing: put planner-rules on the class path.")));

    private Evaluator() {}

    /** The result may be one of the batch's own vectors. Inputs that the expression does not name are not touched. */
    public static Vector evaluate(Expr expr, Batch batch) {
        if (expr instanceof Expr.Input input) {
            return batch.column(input.index());
        }
        if (expr instanceof Expr.Literal literal) {
            return Vector.repeat(literal.type(), literal.value(), batch.size());
        }
        Vector byCode = DistinctCodeEvaluator.evaluate(expr, batch);
        if (byCode != null) {
            return byCode;
        }
        if (expr instanceof Expr.Call call) {
            return call(call, batch);
        }
        if (expr instanceof Expr.Function function) {
            return FUNCTIONS.get().implement(function).apply(project(function.args(), batch));
        }
        throw new IllegalArgumentException(expr + " is not bound to an input");
    }

    /** The boxed value of an expression that reads no input. */
    public static @Nullable Object constant(Expr expr) {
        return expr instanceof Expr.Literal literal
                ? literal.value()
                : evaluate(expr, ONE_ROW).get(0);
    }

    public static Batch project(List<Expr> exprs, Batch batch) {
        List<Vector> columns = new ArrayList<>(exprs.size());
        for (Expr expr : exprs) {
            columns.add(evaluate(expr, batch));
        }
        return new Batch(batch.size(), columns);
    }

    /** The positions of the rows where a condition is TRUE, ascending. */
    public static int[] select(Expr condition, Batch batch) {
        long[] trues = Comparisons.trues(ShortCircuitOperators.holds(condition, batch));
        int[] rows = new int[batch.size()];
        int count = 0;
        for (int row = 0; row < rows.length; row++) {
            rows[count] = row;
            count += (int) trues[row];
        }
        return count == rows.length ? rows : Arrays.copyOf(rows, count);
    }

    /** Puts literals in place of the parts that read no column. A part that fails is left, to fail only if reached. */
    public static Expr fold(Expr expr) {
        return ConstantFolding.fold(expr);
    }

    private static Vector call(Expr.Call call, Batch batch) {
        List<Expr> args = call.args();
        Op op = call.op();
        Expr first = args.get(0);
        return switch (op) {
            case AND, OR -> ShortCircuitOperators.connect(op, args, batch);
            case CASE -> ShortCircuitOperators.choose(args, call.type(), batch);
            case COALESCE -> ShortCircuitOperators.coalesce(args, call.type(), batch);
            case NOT, IS_NULL, IS_NOT_NULL, IS_TRUE -> Comparisons.test(op, evaluate(first, batch));
            case EQUAL, NOT_EQUAL, LESS, LESS_OR_EQUAL, GREATER, GREATER_OR_EQUAL, NOT_DISTINCT ->
                args.get(1) instanceof Expr.Literal constant
                        ? Comparisons.compare(op, evaluate(first, batch), constant)
                        : Comparisons.compare(op, evaluate(first, batch), evaluate(args.get(1), batch));
            case IN -> InListEvaluator.of(call).test(evaluate(first, batch));
            case ADD, SUBTRACT, MULTIPLY, DIVIDE, MOD ->
                Arithmetic.apply(op, evaluate(first, batch), evaluate(args.get(1), batch), call.type());
            case NEGATE ->
                Arithmetic.apply(
                        Op.SUBTRACT,
                        Vector.repeat(SqlType.INTEGER, 0L, batch.size()),
                        evaluate(first, batch),
                        call.type());
            case CAST -> Casts.cast(evaluate(first, batch), call.type());
        };
    }
}
