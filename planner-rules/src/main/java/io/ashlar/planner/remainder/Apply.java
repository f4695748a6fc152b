package io.ashlar.planner.remainder;

import io.ashlar.planner.QueryContext;
import io.ashlar.planner.plan.Plan;
import io.ashlar.planner.run.Executor;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Cursor;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A correlated sub-query that no join can express: it runs once for each distinct combination of the values it reads.
 *
 * @param kind INNER, LEFT or SINGLE
 * @param slots the parameter that each of {@code exprs} fills
 */
public record Apply(HashJoin.Kind kind, Plan input, Plan query, List<Integer> slots, List<Expr> exprs)
        implements Operator.Extension {
    @Override
    public List<SqlType> types() {
        return Inputs.concat(input.types(), query.types());
    }

    @Override
    public List<Plan> inputs() {
        return List.of(input, query);
    }

    @Override
    public Plan with(List<Plan> inputs, UnaryOperator<Expr> rewrite) {
        return new Apply(
                kind,
                inputs.get(0),
                inputs.get(1),
                slots,
                exprs.stream().map(rewrite).toList());
    }

    @Override
    public String describe() {
        return "ForEach(" + kind + ", " + exprs + ")";
    }

    @Override
    public Cursor<Batch> open(QueryContext context) {
        Held held = new Held(context);
        Map<List<@Nullable Object>, Batch> results = new HashMap<>();
        return Executor.open(input, context).map(batch -> {
            Batch values = Batches.evaluate(exprs, batch, context);
            List<Batch> parts = new ArrayList<>();
            IntStream.Builder repeated = IntStream.builder();
            for (int row = 0; row < batch.size(); row++) {
                Batch result = results.computeIfAbsent(Batches.row(values, row), key -> run(key, held, context));
                held.reserve(result.size() > 1 ? result.bytes() : 0);
                parts.add(result);
                for (int i = 0; i < result.size(); i++) {
                    repeated.add(row);
                }
            }
            int[] rows = repeated.build().toArray();
            return Batches.beside(batch.take(rows, rows.length), Batch.concat(query.types(), parts));
        });
    }

    private Batch run(List<@Nullable Object> values, Held held, QueryContext context) {
        List<List<Expr.Literal>> parameters = new ArrayList<>(context.parameters());
        for (int i = 0; i < slots.size(); i++) {
            parameters.set(
                    slots.get(i),
                    List.of(new Expr.Literal(values.get(i), exprs.get(i).type())));
        }
        held.reserve(Held.ENTRY_BYTES);
        Batch rows = held.all(query, SubQueryFirst.with(context, parameters));
        if (rows.size() > 1 && kind == HashJoin.Kind.SINGLE) {
            throw Batches.tooManyRows();
        }
        return rows.size() == 0 && kind != HashJoin.Kind.INNER ? Batches.nulls(query.types(), 1) : rows;
    }
}
