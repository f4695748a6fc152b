package io.ashlar.engine.plan;

import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Exprs;
import io.ashlar.storage.StoreHandle;
import io.ashlar.storage.control.QueryControl;
import io.ashlar.storage.metadata.Project;
import io.ashlar.storage.scan.SourceScan;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * All that one execution of a plan runs in.
 *
 * @param project the one version of the catalog that it reads
 * @param parameters for each parameter, its one value, or all the values of an IN list
 * @param pushDown reads a model's source where no cuboid fits
 * @param live by model, the streamed events that it has begun to read
 * @param hidesRows whether row filters apply, so that the values of hidden rows must not steer how it runs
 */
public record QueryContext(
        StoreHandle store,
        Project project,
        List<List<Expr.Literal>> parameters,
        QueryControl control,
        SourceScan.Runner pushDown,
        Map<String, LiveEventSource.Reader> live,
        boolean hidesRows) {
    /** One that reads no source. */
    public QueryContext(StoreHandle store, Project project, List<List<Expr.Literal>> parameters, QueryControl control) {
        this(store, project, parameters, control, SourceScan.Runner.NONE);
    }

    public QueryContext(
            StoreHandle store,
            Project project,
            List<List<Expr.Literal>> parameters,
            QueryControl control,
            SourceScan.Runner pushDown) {
        this(store, project, parameters, control, pushDown, new ConcurrentHashMap<>(), false);
    }

    /** The same execution, for a plan with other parameters. */
    public QueryContext with(List<List<Expr.Literal>> others) {
        return new QueryContext(store, project, others, control, pushDown, live, hidesRows);
    }

    public QueryContext hidingRows() {
        return new QueryContext(store, project, parameters, control, pushDown, live, true);
    }

    /** An expression with this execution's parameters in place. */
    public Expr bind(Expr expr) {
        return Exprs.bind(expr, parameters);
    }
}
