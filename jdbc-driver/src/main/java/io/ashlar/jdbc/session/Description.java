package io.ashlar.jdbc.session;

import io.ashlar.planner.QueryPlan;
import io.ashlar.schema.expr.SqlType;
import java.util.List;

/** What a statement returns, and the type of each {@code ?} in it. */
public record Description(List<QueryPlan.ResultColumn> columns, List<SqlType> parameters) {
    public static Description of(QueryPlan plan) {
        return new Description(plan.columns(), plan.parameters());
    }
}
