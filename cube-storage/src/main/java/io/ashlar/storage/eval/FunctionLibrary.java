package io.ashlar.storage.eval;

import io.ashlar.schema.expr.Expr;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Vector;
import java.util.function.Function;

/** Runs the functions that the evaluator does not know. Found with {@code ServiceLoader}. */
public interface FunctionLibrary {
    /** Something that takes one column for each argument. It is safe to share between threads. */
    Function<Batch, Vector> implement(Expr.Function function);
}
