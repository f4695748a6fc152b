package io.ashlar.engine.aggregate;

import io.ashlar.engine.expr.AggregateTypes;
import io.ashlar.engine.plan.InputExprs;
import io.ashlar.engine.plan.Plan;
import io.ashlar.schema.expr.AggregateCall;
import io.ashlar.schema.expr.Expr;
import java.util.ArrayList;
import java.util.List;

/** Puts together an aggregation whose calls were worked out apart, each part over the same groups. */
public final class AggregateParts {
    /** A plan that gives the keys, and then these calls. */
    public record Part(Plan plan, List<AggregateCall> calls) {}

    private AggregateParts() {}

    /** The keys, and then the calls. */
    public static Plan combine(int keys, List<AggregateCall> calls, List<Part> parts) {
        List<Plan> padded = new ArrayList<>();
        for (Part part : parts) {
            List<Expr> own = InputExprs.of(part.plan);
            List<Expr> columns = new ArrayList<>(own.subList(0, keys));
            for (AggregateCall call : calls) {
                int position = part.calls.indexOf(call);
                columns.add(position < 0 ? new Expr.Literal(null, call.type()) : own.get(keys + position));
            }
            padded.add(new Plan.Project(part.plan, columns));
        }
        if (padded.size() == 1) {
            return padded.get(0);
        }
        // A group has each result in one part and NULL in the others, so MIN picks it out.
        List<Expr> columns = InputExprs.of(padded.get(0));
        List<AggregateCall> picks = columns.subList(keys, columns.size()).stream()
                .map(column -> AggregateTypes.call(AggregateCall.Kind.MIN, List.of(column), Expr.Literal.TRUE))
                .toList();
        return new Plan.Aggregate(new Plan.Union(padded), columns.subList(0, keys), picks);
    }
}
