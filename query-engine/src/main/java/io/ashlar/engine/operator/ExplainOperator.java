package io.ashlar.engine.operator;

import io.ashlar.engine.pipeline.OperatorStats;
import io.ashlar.engine.pipeline.Pipeline;
import io.ashlar.engine.plan.OperatorContext;
import io.ashlar.engine.plan.Plan;
import io.ashlar.engine.plan.QueryContext;
import io.ashlar.engine.plan.ReadHints;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Cursor;
import io.ashlar.storage.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** EXPLAIN: one row that tells how a query would run now. With {@code analyze} it is run, and tells how it did. */
public record ExplainOperator(Plan query, boolean analyze) implements Plan.Executable {
    @Override
    public List<SqlType> types() {
        return List.of(SqlType.VARCHAR);
    }

    @Override
    public List<Plan> inputs() {
        return List.of(query);
    }

    @Override
    public String describe() {
        return "Explain";
    }

    @Override
    public Pipeline open(OperatorContext context, ReadHints hints) {
        return Pipeline.of(
                Batch.of(Vector.of(SqlType.VARCHAR, List.of(String.join("\n", lines(context.query()))))),
                context.task());
    }

    public List<String> lines(QueryContext context) {
        List<String> lines = new ArrayList<>();
        OperatorStats stats = new OperatorStats("");
        long started = System.nanoTime();
        PlanExecutor.<List<String>>run(context, analyze ? stats : null, execution -> {
                    if (!analyze) {
                        // Which cuboid is best depends on the sub-queries' results, so they are run.
                        return Cursor.of(List.of(PlanFormatter.lines(
                                query,
                                (query instanceof SubQueryFirstOperator first ? first.bind(execution) : execution)
                                        .query())));
                    }
                    execution.open(query, ReadHints.NONE).rows(execution.task()).drain(unused -> {});
                    return Cursor.of(List.of(
                            stats.lines(),
                            List.of(String.format(
                                    Locale.ROOT, "Ran in %.1f ms.", (System.nanoTime() - started) / 1e6))));
                })
                .drain(lines::addAll);
        return lines;
    }
}
