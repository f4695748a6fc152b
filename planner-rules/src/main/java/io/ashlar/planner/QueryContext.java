package io.ashlar.planner;

import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Exprs;
import io.ashlar.storage.QueryControl;
import io.ashlar.storage.StoreHandle;
import io.ashlar.storage.catalog.Project;
import java.util.List;

/**
 * All that one execution of a plan runs in.
 *
 * @param project the one version of the catalog that it reads
 * @param parameters for each parameter, its one value, or all the values of an IN list
 */
public record QueryContext(
        StoreHandle store, Project project, List<List<Expr.Literal>> parameters, QueryControl control) {
    /** An expression with this execution's parameters in place. */
    public Expr bind(Expr expr) {
        return Exprs.bind(expr, parameters);
    }
}
