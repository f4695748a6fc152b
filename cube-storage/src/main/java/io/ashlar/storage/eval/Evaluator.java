package io.ashlar.storage.eval;

import io.ashlar.schema.expr.Expr;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Vector;
import java.util.List;

/** Evaluates expressions a batch at a time. Their leaves are literals and {@link Expr.Input}s. */
public final class Evaluator {
    private Evaluator() {}

    /** The result may be one of the batch's own vectors. Inputs that the expression does not name are not touched. */
    public static Vector evaluate(Expr expr, Batch batch) {
        throw new UnsupportedOperationException();
    }

    public static Batch project(List<Expr> exprs, Batch batch) {
        throw new UnsupportedOperationException();
    }

    /** The positions of the rows where a condition is TRUE, ascending. */
    public static int[] select(Expr condition, Batch batch) {
        throw new UnsupportedOperationException();
    }

    /** Puts literals in place of the parts that read no column. A part that fails is left, to fail only if reached. */
    public static Expr fold(Expr expr) {
        throw new UnsupportedOperationException();
    }
}
