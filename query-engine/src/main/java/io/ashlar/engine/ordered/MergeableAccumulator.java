package io.ashlar.engine.ordered;

import com.google.common.collect.Lists;
import io.ashlar.engine.plan.InputExprs;
import io.ashlar.schema.expr.AggregateCall;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.storage.aggregate.AggregateSpec;
import io.ashlar.storage.aggregate.AggregateStates;
import io.ashlar.storage.aggregate.Aggregation;
import io.ashlar.storage.control.QueryControl;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Vector;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Feeds single rows to an aggregate that has a state, so that it needs no second implementation. */
final class MergeableAccumulator implements RowAccumulator {
    private final AggregateCall call;
    private final List<SqlType> types;
    private final List<List<@Nullable Object>> waiting = new ArrayList<>();
    private @Nullable Batch states;
    private @Nullable Object result;

    MergeableAccumulator(RowAggregateCall rowCall) {
        this.types = rowCall.args().stream().map(Expr::type).toList();
        this.call = new AggregateCall(
                rowCall.mergeable().orElseThrow().kind(),
                InputExprs.of(types),
                false,
                Expr.Literal.TRUE,
                rowCall.type());
    }

    @Override
    public void add(List<@Nullable Object> args, long times) {
        waiting.addAll(Collections.nCopies(Math.toIntExact(times), args));
    }

    @Override
    public @Nullable Object result() {
        if (states == null || !waiting.isEmpty()) {
            Aggregation aggregation = new Aggregation(
                    List.of(),
                    call.measures().stream().map(AggregateSpec::ofValues).toList(),
                    0,
                    QueryControl.unlimited());
            if (states != null) {
                aggregation.merge(states);
            }
            aggregation.add(new Batch(
                    waiting.size(),
                    IntStream.range(0, types.size())
                            .mapToObj(i -> Vector.of(types.get(i), Lists.transform(waiting, row -> row.get(i))))
                            .toList()));
            waiting.clear();
            states = aggregation.finish();
            result = AggregateStates.finish(call, states.columns()).get(0);
        }
        return result;
    }
}
