package io.ashlar.planner;

import io.ashlar.planner.plan.Plan;
import io.ashlar.schema.expr.AggregateCall;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.star.Star;
import java.util.List;

/** Types the SQL in a model file. It yields the very trees that a query with the same SQL yields. */
public final class ModelExpressions {
    /** Only the star's tables and joins are used. */
    public ModelExpressions(Star star) {}

    public Expr scalar(String sql) {
        throw new UnsupportedOperationException();
    }

    public AggregateCall aggregate(String sql) {
        throw new UnsupportedOperationException();
    }

    /** Each aggregation of the star's facts in a file of statements. */
    public static List<Plan.Rollup> rollups(Star star, String script) {
        throw new UnsupportedOperationException();
    }
}
