package io.ashlar.engine.operator;

import io.ashlar.engine.aggregate.AggregateOperator;
import io.ashlar.engine.aggregate.RollupOperator;
import io.ashlar.engine.ordered.RowAggregateOperator;
import io.ashlar.engine.pipeline.Batches;
import io.ashlar.engine.pipeline.OperatorStats;
import io.ashlar.engine.pipeline.Pipeline;
import io.ashlar.engine.pipeline.TaskContext;
import io.ashlar.engine.plan.KeyFilter;
import io.ashlar.engine.plan.OperatorContext;
import io.ashlar.engine.plan.Plan;
import io.ashlar.engine.plan.QueryContext;
import io.ashlar.engine.plan.ReadHints;
import io.ashlar.engine.plan.RowEstimate;
import io.ashlar.engine.scan.RollupScan;
import io.ashlar.engine.scan.SelectScan;
import io.ashlar.engine.sort.SortOperator;
import io.ashlar.engine.spill.RowBuffer;
import io.ashlar.engine.window.WindowOperator;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Exprs;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.storage.eval.Evaluator;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Cursor;
import io.ashlar.storage.vector.Vector;
import io.ashlar.storage.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs plans. An instance is the context of one execution, or of one operator in it when that is being measured. */
public final class PlanExecutor implements OperatorContext {
    /** The share of its rows that a filter above the scans is guessed to keep. */
    private static final double FILTER_SELECTIVITY = 0.3;

    private final QueryContext query;
    private final TaskContext task;
    private final Map<Integer, RowBuffer> sharedResults;

    /** Each plan's latest estimate. */
    private final Map<Plan, Estimated> estimates;

    private record Estimated(List<KeyFilter> filters, RowEstimate size) {}

    private PlanExecutor(
            QueryContext query,
            TaskContext task,
            Map<Integer, RowBuffer> sharedResults,
            Map<Plan, Estimated> estimates) {
        this.query = query;
        this.task = task;
        this.sharedResults = sharedResults;
        this.estimates = estimates;
    }

    /** Closing the cursor gives back all memory and removes all spill files. */
    public static Cursor<Batch> open(Plan plan, QueryContext query) {
        return run(
                query,
                null,
                context ->
                        context.open(plan, ReadHints.NONE).map(Batch::decoded).rows(context.task()));
    }

    /** Starts an execution, and ends it if it fails or when its cursor is closed. */
    static <T> Cursor<T> run(
            QueryContext query, @Nullable OperatorStats stats, Function<OperatorContext, Cursor<T>> start) {
        TaskContext task = TaskContext.start(query.control()).measuredBy(stats);
        Cursor<T> rows = closingOnFailure(
                task, () -> start.apply(new PlanExecutor(query, task, new HashMap<>(), new IdentityHashMap<>(4))));
        return new Cursor<>() {
            @Override
            public @Nullable T next() {
                T item = closingOnFailure(task, () -> Optional.ofNullable(rows.next()))
                        .orElse(null);
                if (item == null) {
                    close();
                }
                return item;
            }

            @Override
            public void close() {
                try {
                    rows.close();
                } finally {
                    task.closeAll();
                }
            }
        };
    }

    private static <T> T closingOnFailure(TaskContext task, Supplier<T> work) {
        try {
            return work.get();
        } catch (RuntimeException | Error e) {
            task.closeAll();
            throw e;
        }
    }

    @Override
    public QueryContext query() {
        return query;
    }

    @Override
    public TaskContext task() {
        return task;
    }

    @Override
    public Map<Integer, RowBuffer> sharedResults() {
        return sharedResults;
    }

    @Override
    public OperatorContext with(List<List<Expr.Literal>> parameters) {
        return new PlanExecutor(query.with(parameters), task, sharedResults, new IdentityHashMap<>(4));
    }

    @Override
    public OperatorContext repeatedWith(List<List<Expr.Literal>> parameters) {
        return new PlanExecutor(query.with(parameters), task.measuredBy(null), sharedResults, new IdentityHashMap<>(4));
    }

    @Override
    public Pipeline open(Plan plan, ReadHints hints) {
        query.control().check();
        OperatorStats parent = task.stats();
        if (parent == null) {
            return start(plan, hints);
        }
        OperatorStats stats = parent.addInput(String.join(" + ", PlanFormatter.describe(plan, query)));
        return stats.time(() ->
                        new PlanExecutor(query, task.measuredBy(stats), sharedResults, estimates).start(plan, hints))
                .measuredBy(stats);
    }

    private Pipeline start(Plan plan, ReadHints hints) {
        Pipeline rows = operator(plan, hints);
        boolean groups = plan instanceof Plan.Rollup
                || plan instanceof Plan.Aggregate
                || plan instanceof WindowOperator
                || plan instanceof RowAggregateOperator;
        return groups ? KeyFilter.apply(hints.filters(), rows) : rows;
    }

    private Pipeline operator(Plan plan, ReadHints hints) {
        if (plan instanceof Plan.Rollup rollup) {
            RollupScan.log(rollup, query);
            return new RollupOperator(rollup).open(this, hints);
        }
        if (plan instanceof Plan.Sort sort) {
            return SortOperator.open(sort, this, hints);
        }
        if (plan instanceof Plan.Project project) {
            List<Expr> columns = bind(project.columns());
            return open(project.input(), hints.beneath(columns)).map(batch -> Evaluator.project(columns, batch));
        }
        if (plan instanceof Plan.Filter filter) {
            Expr condition = bind(filter.condition());
            Pipeline rows =
                    open(filter.input(), hints).map(batch -> Batches.keep(batch, Evaluator.select(condition, batch)));
            return hints.stopsEarly() ? rows : rows.compacted();
        }
        if (plan instanceof Plan.Select select) {
            return SelectScan.open(select, hints, query);
        }
        if (plan instanceof Plan.Aggregate aggregate) {
            return AggregateOperator.open(aggregate, this, hints);
        }
        if (plan instanceof Plan.Union union) {
            return Pipeline.concat(union.inputs(), input -> open(input, hints));
        }
        if (plan instanceof Plan.Constants constants) {
            return Pipeline.of(constants(constants), task);
        }
        return ((Plan.Executable) plan).open(this, hints);
    }

    @Override
    public RowEstimate estimate(Plan plan, List<KeyFilter> filters) {
        Estimated known = estimates.get(plan);
        if (known == null || !known.filters.equals(filters)) {
            known = new Estimated(List.copyOf(filters), estimateAfresh(plan, filters));
            estimates.put(plan, known);
        }
        return known.size;
    }

    private RowEstimate estimateAfresh(Plan plan, List<KeyFilter> filters) {
        if (plan instanceof Plan.Select select) {
            return SelectScan.estimate(select, filters, query);
        }
        if (plan instanceof Plan.Rollup rollup) {
            return new RollupOperator(rollup).estimate(this, filters);
        }
        if (plan instanceof Plan.Project project) {
            return estimate(project.input(), KeyFilter.beneath(filters, project.columns()));
        }
        if (plan instanceof Plan.Filter filter) {
            RowEstimate input = estimate(filter.input(), filters);
            return input.withRows(input.rows() * FILTER_SELECTIVITY);
        }
        if (plan instanceof Plan.Aggregate aggregate) {
            return AggregateOperator.estimate(aggregate.input(), aggregate.keys(), this, filters);
        }
        if (plan instanceof Plan.Sort sort) {
            return SortOperator.estimate(sort, this);
        }
        if (plan instanceof Plan.Union union) {
            return union.inputs().stream()
                    .map(input -> estimate(input, filters))
                    .reduce(
                            RowEstimate.of(0),
                            (some, more) -> new RowEstimate(some.rows() + more.rows(), some.work() + more.work()));
        }
        return plan instanceof Plan.Constants constants
                ? RowEstimate.of(constants.rows().size())
                : ((Plan.Executable) plan).estimate(this, filters);
    }

    private Batch constants(Plan.Constants constants) {
        List<Vector> columns = new ArrayList<>();
        for (SqlType type : constants.types()) {
            VectorBuilder values = new VectorBuilder(type, constants.rows().size());
            for (List<Expr> row : constants.rows()) {
                values.add(Evaluator.constant(Exprs.cast(bind(row.get(columns.size())), type)));
            }
            columns.add(values.build());
        }
        return new Batch(constants.rows().size(), columns);
    }
}
