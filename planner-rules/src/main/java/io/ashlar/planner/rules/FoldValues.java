package io.ashlar.planner.rules;

import io.ashlar.planner.plan.Plan;
import io.ashlar.planner.sql.Calls;
import io.ashlar.planner.typing.Scalars;
import io.ashlar.planner.typing.Types;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.SqlType;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.rel.core.Values;

/** Turns VALUES into constant rows. */
final class FoldValues extends FoldRule<Values> {
    FoldValues(Folding folding) {
        super(Values.class, folding);
    }

    @Override
    Plan fold(Values values, List<Plan> inputs) {
        List<SqlType> types = Types.ofFields(values.getRowType());
        List<List<Expr>> rows = values.getTuples().stream()
                .map(tuple -> IntStream.range(0, types.size())
                        .mapToObj(i -> Scalars.cast(Calls.literal(tuple.get(i)), types.get(i)))
                        .toList())
                .toList();
        return new Plan.Constants(types, rows);
    }
}
