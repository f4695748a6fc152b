package io.ashlar.planner.remainder;

import com.google.common.collect.Lists;
import io.ashlar.planner.QueryContext;
import io.ashlar.planner.plan.Plan;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.storage.eval.Evaluator;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Cursor;
import io.ashlar.storage.vector.VectorBuilder;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * The keys and then one aggregate that needs every value of its group, such as a median.
 *
 * @param weight how many rows each row of the input stands for
 */
public record RowAggregate(Plan input, List<Expr> keys, RowCall call, Expr weight) implements Operator {
    @Override
    public List<SqlType> types() {
        return Inputs.concat(Lists.transform(keys, Expr::type), List.of(call.type()));
    }

    @Override
    public List<Plan> inputs() {
        return List.of(input);
    }

    @Override
    public List<Expr> exprs() {
        return Inputs.concat(Inputs.concat(keys, call.exprs()), List.of(weight));
    }

    @Override
    public Plan with(List<Plan> inputs, UnaryOperator<Expr> rewrite) {
        return new RowAggregate(
                inputs.get(0), keys.stream().map(rewrite).toList(), call.map(rewrite), rewrite.apply(weight));
    }

    @Override
    public String describe() {
        return "RowAggregate(keys=" + keys + ", " + call + ")";
    }

    @Override
    public Cursor<Batch> open(QueryContext context) {
        return Cursor.of(List.of(Held.during(context, held -> {
            Batch batch = held.all(input);
            held.reserve((long) Held.ENTRY_BYTES * batch.size());
            return aggregate(
                    new SortedGroups(batch, keys, call, context),
                    Evaluator.evaluate(weight, batch).longs(),
                    context);
        })));
    }

    private Batch aggregate(SortedGroups groups, long[] weights, QueryContext context) {
        VectorBuilder values = new VectorBuilder(call.type(), 1);
        int[] firstRows = new int[groups.rows.length];
        for (int position = 0; position < groups.rows.length; ) {
            context.control().check();
            firstRows[values.size()] = groups.rows[position];
            Accumulator accumulator = Accumulators.create(call);
            for (int end = groups.groupEnd(position); position < end; position++) {
                groups.add(accumulator, position, weights[groups.rows[position]]);
            }
            values.add(accumulator.result());
        }
        if (keys.isEmpty() && values.size() == 0) {
            values.add(Accumulators.create(call).result());
        }
        return Batches.beside(groups.keys.take(firstRows, values.size()), Batch.of(values.build()));
    }
}
