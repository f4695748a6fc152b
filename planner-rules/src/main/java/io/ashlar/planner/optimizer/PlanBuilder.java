package io.ashlar.planner.optimizer;

import com.google.common.collect.Lists;
import io.ashlar.engine.expr.ExprCanonicalizer;
import io.ashlar.engine.expr.SubMillisecondTimes;
import io.ashlar.engine.join.HashJoinOperator;
import io.ashlar.engine.plan.InputExprs;
import io.ashlar.engine.plan.Plan;
import io.ashlar.engine.scan.StarScan;
import io.ashlar.planner.sql.SqlLimits;
import io.ashlar.schema.expr.AggregateCall;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Exprs;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.schema.star.Star;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Builds the plan of one statement from the bottom up. Each method gives the rows that its name says, by the cheapest
 * plan it knows: whatever can be is folded into the reads of stored rows.
 */
public final class PlanBuilder {
    private final Map<String, Star> stars = new HashMap<>();
    private final ParameterSlots slots;
    private final int parameters;
    private final boolean forModel;

    /** @param parameters how many the statement has of its own */
    public PlanBuilder(List<Star> models, int parameters) {
        this(models, parameters, false);
    }

    /** @param forModel whether the statement's expressions are for a model to store */
    public PlanBuilder(List<Star> models, int parameters, boolean forModel) {
        this.parameters = parameters;
        this.forModel = forModel;
        models.forEach(star -> stars.put(star.name(), star));
        slots = new ParameterSlots(this, parameters);
    }

    /** Whether a value is a parameter that a sub-query or an outer row sets, and not one of the statement's own. */
    public boolean isSetAtRunTime(Expr value) {
        return value instanceof Expr.Parameter parameter && parameter.index() >= parameters;
    }

    public ParameterSlots slots() {
        return slots;
    }

    /** An expression over a plan, in which the times that a model stores are truncated as the model truncates them. */
    public Expr withStoredTimes(Expr expr, Plan input) {
        if (!Exprs.contains(expr, SubMillisecondTimes::isChecked)) {
            return expr;
        }
        return Exprs.replace(
                expr,
                part -> SubMillisecondTimes.isChecked(part)
                                && (forModel || StoredTimes.isStored(part.args().get(0), input, stars.values()))
                        ? withStoredTimes(part.args().get(0), input)
                        : null);
    }

    public Plan project(Plan input, List<Expr> exprs) {
        if (exprs.equals(InputExprs.of(input))) {
            return input;
        }
        if (input instanceof Plan.Select select) {
            return new Plan.Select(select.rows(), select.filter(), merge(exprs, select.columns()));
        }
        if (input instanceof Plan.Project project) {
            return project(project.input(), merge(exprs, project.columns()));
        }
        if (input instanceof Plan.Constants constants && constants.rows().size() == 1) {
            return new Plan.Constants(
                    exprs.stream().map(Expr::type).toList(),
                    List.of(merge(exprs, constants.rows().get(0))));
        }
        return new Plan.Project(input, ExprCanonicalizer.of(exprs));
    }

    /** The input's columns, cast to these types. */
    public Plan cast(Plan input, List<SqlType> types) {
        List<Expr> columns = InputExprs.of(input);
        return project(
                input,
                IntStream.range(0, types.size())
                        .mapToObj(i -> Exprs.cast(columns.get(i), types.get(i)))
                        .toList());
    }

    public Plan filter(Plan input, Expr condition) {
        return new FilterPushdown(this).filter(input, condition);
    }

    public Plan join(HashJoinOperator.Kind kind, Plan left, Plan right, Expr condition) {
        return new JoinBuilder(this).join(kind, left, right, condition);
    }

    public Plan aggregate(Plan input, List<Expr> keys, List<AggregateCall> calls) {
        return new AggregatePushdown(this).aggregate(input, keys, calls);
    }

    /** As {@link #aggregate}, for groups that a later aggregation merges. Each call is a COUNT, SUM, MIN or MAX. */
    public Plan partialAggregate(Plan input, List<Expr> keys, List<AggregateCall> calls) {
        Plan plan = aggregate(input, keys, calls);
        return keys.isEmpty() ? plan : AggregatePushdown.asPartial(plan);
    }

    /** Whether these are stored facts that have cubes. */
    public boolean hasCubes(Plan rows) {
        return rows instanceof Plan.Select select
                && star(select.rows()).filter(star -> !star.cubes().isEmpty()).isPresent();
    }

    /** Whether some cube might answer a grouping of these rows by an expression, as nothing else can without raw rows. */
    public boolean cubesMayServe(Plan rows, Expr key) {
        if (!(rows instanceof Plan.Select select)) {
            return false;
        }
        Plan.Rollup rollup =
                new Plan.Rollup(select.rows(), Expr.Literal.TRUE, merge(List.of(key), select.columns()), List.of());
        return star(select.rows())
                .filter(star -> !star.rawRows()
                        || star.cubes().stream()
                                .anyMatch(cube ->
                                        StarScan.demand(rollup, star, cube).isPresent()))
                .isPresent();
    }

    public Plan distinct(Plan input) {
        return aggregate(input, InputExprs.of(input), List.of());
    }

    /** All the rows of inputs that have the same types. */
    public Plan union(List<Plan> inputs) {
        List<Plan> branches = inputs.stream()
                .flatMap(input -> input instanceof Plan.Union union ? union.inputs().stream() : Stream.of(input))
                .toList();
        return branches.size() == 1 ? branches.get(0) : new Plan.Union(branches);
    }

    /** The plan as it runs: sub-queries first, what is repeated once, and no column that nothing reads. */
    public Plan finish(Plan plan) {
        return slots.bind(plan, all -> new ColumnPruning(this).trimAll(CommonSubplans.share(all, slots)));
    }

    Optional<Star> star(Plan.Rows rows) {
        return rows instanceof Plan.Facts facts ? Optional.ofNullable(stars.get(facts.model())) : Optional.empty();
    }

    static List<Expr> merge(List<Expr> exprs, List<Expr> columns) {
        return ExprCanonicalizer.of(Lists.transform(InputExprs.substitute(exprs, columns), SqlLimits::checkSize));
    }
}
