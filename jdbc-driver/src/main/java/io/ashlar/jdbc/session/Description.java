package io.ashlar.jdbc.session;

import io.ashlar.jdbc.sql.SqlScript;
import io.ashlar.planner.QueryPlan;
import io.ashlar.schema.AshlarException;
import io.ashlar.schema.expr.SqlType;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;

/** What a statement returns, and the type of each {@code ?} in it. */
public record Description(List<QueryPlan.ResultColumn> columns, List<SqlType> parameters) {
    public static Description of(QueryPlan plan) {
        return new Description(plan.columns(), plan.parameters());
    }

    /** A statement that is refused for the types guessed for its parameters is judged when it has their values. */
    public static Description orDeferred(String sql, Supplier<Description> describe) {
        try {
            return describe.get();
        } catch (AshlarException e) {
            int parameters = e.code() == AshlarException.Code.BAD_QUERY ? SqlScript.parameters(sql) : 0;
            if (parameters == 0) {
                throw e;
            }
            return new Description(List.of(), Collections.nCopies(parameters, SqlType.VARCHAR));
        }
    }
}
