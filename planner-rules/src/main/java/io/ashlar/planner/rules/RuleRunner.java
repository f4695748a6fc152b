package io.ashlar.planner.rules;

import io.ashlar.engine.expr.UnsupportedSql;
import io.ashlar.engine.plan.InputExprs;
import io.ashlar.engine.plan.Plan;
import io.ashlar.planner.optimizer.PlanBuilder;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Exprs;
import io.ashlar.schema.expr.SqlType;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.calcite.plan.RelOptCostImpl;
import org.apache.calcite.plan.RelOptTable;
import org.apache.calcite.plan.hep.HepMatchOrder;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.rel.RelHomogeneousShuttle;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.core.SetOp;

/** Turns Calcite's operators for one statement into a plan, by running the rules. */
public final class RuleRunner {
    private final PlanBuilder builder;
    private final Function<RelOptTable, Plan> tables;
    private final HepProgram rules;
    private final Map<CorrelationId, Map<Integer, Expr.Parameter>> outerValues = new HashMap<>();

    /** @param tables gives the plan that reads a table */
    public RuleRunner(PlanBuilder builder, Function<RelOptTable, Plan> tables) {
        this.builder = builder;
        this.tables = tables;
        this.rules = HepProgram.builder()
                .addMatchOrder(HepMatchOrder.BOTTOM_UP)
                .addRuleCollection(List.of(
                        new FoldScan(this),
                        new FoldValues(this),
                        new FoldFilter(this),
                        new FoldProject(this),
                        new FoldJoin(this),
                        new FoldCorrelate(this),
                        new FoldAggregate(this),
                        new FoldSort(this),
                        new FoldSetOperation(this),
                        new FoldRecursion(this),
                        new FoldSpool(this)))
                .build();
    }

    public Plan fold(RelNode root) {
        return foldAsIs(RemoveUnusedSorts.drop(root, true));
    }

    /** For a sub-query in an expression, whose rows have no order. */
    Plan foldUnordered(RelNode root) {
        return foldAsIs(RemoveUnusedSorts.drop(root, false));
    }

    private Plan foldAsIs(RelNode root) {
        HepPlanner planner = new HepPlanner(rules, null, true, null, RelOptCostImpl.FACTORY);
        planner.setRoot(root.accept(new BranchesFirst()));
        RelNode best = planner.findBestExp();
        if (best instanceof PlanRel planned) {
            return planned.plan();
        }
        String operator = lowestUnplanned(best).getRelTypeName().replace("Logical", "");
        throw UnsupportedSql.feature(
                switch (operator) {
                    case "Uncollect" -> "UNNEST";
                    case "Sample" -> "TABLESAMPLE";
                    case "Match" -> "MATCH_RECOGNIZE";
                    default -> "The operator " + operator;
                });
    }

    PlanBuilder builder() {
        return builder;
    }

    Plan scan(RelOptTable table) {
        return tables.apply(table);
    }

    /** The parameter that stands for a column of an outer row. */
    Expr outerValue(CorrelationId row, int column, SqlType type) {
        return outerValues
                .computeIfAbsent(row, id -> new LinkedHashMap<>())
                .computeIfAbsent(column, index -> builder.slots().outerValue(type));
    }

    /** What the parameters for these rows hold, where the rows are those of a plan. */
    Map<Expr.Parameter, Expr> outerValues(Set<CorrelationId> rows, Plan plan) {
        List<Expr> columns = InputExprs.of(plan);
        Map<Expr.Parameter, Expr> values = new LinkedHashMap<>();
        for (CorrelationId row : rows) {
            outerValues
                    .getOrDefault(row, Map.of())
                    .forEach((column, parameter) ->
                            values.put(parameter, Exprs.cast(columns.get(column), parameter.type())));
        }
        return values;
    }

    private static RelNode lowestUnplanned(RelNode rel) {
        return rel.getInputs().stream()
                .filter(input -> !(input instanceof PlanRel))
                .findFirst()
                .map(RuleRunner::lowestUnplanned)
                .orElse(rel);
    }

    /** Hep walks its whole graph after each rule, so each branch of a long union gets a graph of its own. */
    private final class BranchesFirst extends RelHomogeneousShuttle {
        @Override
        public RelNode visit(RelNode rel) {
            if (!(rel instanceof SetOp)) {
                return super.visit(rel);
            }
            List<RelNode> branches = rel.getInputs().stream()
                    .<RelNode>map(input -> new PlanRel(input, foldAsIs(input)))
                    .toList();
            return rel.copy(rel.getTraitSet(), branches);
        }
    }
}
