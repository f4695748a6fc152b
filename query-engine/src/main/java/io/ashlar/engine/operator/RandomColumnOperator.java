package io.ashlar.engine.operator;

import io.ashlar.engine.pipeline.Batches;
import io.ashlar.engine.pipeline.Pipeline;
import io.ashlar.engine.plan.InputExprs;
import io.ashlar.engine.plan.Operator;
import io.ashlar.engine.plan.OperatorContext;
import io.ashlar.engine.plan.Plan;
import io.ashlar.engine.plan.ReadHints;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Vector;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.UnaryOperator;

/** Adds a random DOUBLE from 0 to 1. It is a step, not an expression, so nothing can fold, copy or store it. */
public record RandomColumnOperator(Plan input) implements Operator.Extension {
    @Override
    public List<SqlType> types() {
        return InputExprs.concat(input.types(), List.of(SqlType.DOUBLE));
    }

    @Override
    public List<Plan> inputs() {
        return List.of(input);
    }

    @Override
    public List<Expr> exprs() {
        return List.of();
    }

    @Override
    public Plan with(List<Plan> inputs, UnaryOperator<Expr> rewrite) {
        return new RandomColumnOperator(inputs.get(0));
    }

    @Override
    public String describe() {
        return "Random";
    }

    @Override
    public Pipeline open(OperatorContext context, ReadHints hints) {
        return context.open(input, new ReadHints(List.of(), hints.stopsEarly(), null))
                .map(batch -> {
                    long[] values = ThreadLocalRandom.current()
                            .doubles(batch.size())
                            .mapToLong(Vector::encode)
                            .toArray();
                    return Batches.beside(batch, Batch.of(Vector.ofLongs(SqlType.DOUBLE, values)));
                });
    }
}
