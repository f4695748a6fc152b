package io.ashlar.planner;

import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Exprs;
import io.ashlar.storage.QueryControl;
import io.ashlar.storage.StoreHandle;
import io.ashlar.storage.catalog.Project;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * All that one execution of a plan runs in.
 *
 * @param project the one version of the catalog that it reads
 * @param parameters for each parameter, its one value, or all the values of an IN list
 * @param live by model, the streamed events that it has begun to read
 */
public record QueryContext(
        StoreHandle store,
        Project project,
        List<List<Expr.Literal>> parameters,
        QueryControl control,
        Map<String, LiveRows.Reader> live) {
    public QueryContext(StoreHandle store, Project project, List<List<Expr.Literal>> parameters, QueryControl control) {
        this(store, project, parameters, control, new ConcurrentHashMap<>());
    }

    /** The same execution, for a plan with other parameters. */
    public QueryContext with(List<List<Expr.Literal>> others) {
        return new QueryContext(store, project, others, control, live);
    }

    /** An expression with this execution's parameters in place. */
    public Expr bind(Expr expr) {
        return Exprs.bind(expr, parameters);
    }
}
