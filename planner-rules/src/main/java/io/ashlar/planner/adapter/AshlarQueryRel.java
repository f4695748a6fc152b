package io.ashlar.planner.adapter;

import io.ashlar.engine.expr.TypedExprs;
import io.ashlar.engine.operator.ExplainOperator;
import io.ashlar.engine.operator.PlanExecutor;
import io.ashlar.engine.plan.Plan;
import io.ashlar.engine.plan.Plans;
import io.ashlar.engine.plan.QueryContext;
import io.ashlar.planner.function.CalciteValues;
import io.ashlar.planner.types.CalciteTypes;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.schema.expr.Values;
import io.ashlar.storage.catalog.Catalog;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.calcite.DataContext;
import org.apache.calcite.DataContexts;
import org.apache.calcite.adapter.enumerable.EnumerableConvention;
import org.apache.calcite.adapter.enumerable.EnumerableRel;
import org.apache.calcite.adapter.enumerable.EnumerableRelImplementor;
import org.apache.calcite.adapter.enumerable.JavaRowFormat;
import org.apache.calcite.adapter.enumerable.PhysType;
import org.apache.calcite.adapter.enumerable.PhysTypeImpl;
import org.apache.calcite.linq4j.AbstractEnumerable;
import org.apache.calcite.linq4j.Enumerable;
import org.apache.calcite.linq4j.Enumerator;
import org.apache.calcite.linq4j.tree.Blocks;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.plan.RelOptCost;
import org.apache.calcite.plan.RelOptPlanner;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.AbstractRelNode;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.metadata.RelMetadataQuery;
import org.apache.calcite.sql.SqlExplainLevel;
import org.jspecify.annotations.Nullable;

/** A part of a Calcite query that Ashlar runs. It is public for the code that Calcite generates. */
public final class AshlarQueryRel extends AbstractRelNode implements EnumerableRel {
    private final CalciteProjectHandle project;
    private final Plan plan;
    private final Map<Integer, SqlType> parameters;

    AshlarQueryRel(RelNode replaced, CalciteProjectHandle project, Plan plan, Map<Integer, SqlType> parameters) {
        super(replaced.getCluster(), traits(replaced, plan));
        this.rowType = replaced.getRowType();
        this.project = project;
        this.plan = plan;
        this.parameters = parameters;
    }

    /** Each costs the same, so the planner prefers the one that covers most of the query. */
    @Override
    public RelOptCost computeSelfCost(RelOptPlanner planner, RelMetadataQuery metadata) {
        return planner.getCostFactory().makeTinyCost();
    }

    @Override
    public double estimateRowCount(RelMetadataQuery metadata) {
        return Plans.walk(plan)
                        .anyMatch(step -> step instanceof Plan.Select select && select.rows() instanceof Plan.Facts)
                ? 1e6
                : 100;
    }

    @Override
    public boolean deepEquals(@Nullable Object other) {
        return equals(other);
    }

    @Override
    public int deepHashCode() {
        return id;
    }

    @Override
    public RelWriter explainTerms(RelWriter writer) {
        if (writer.getDetailLevel() == SqlExplainLevel.DIGEST_ATTRIBUTES) {
            return writer.item("id", id);
        }
        List<String> lines = new ExplainOperator(plan, false).lines(context(DataContexts.of(Map.of())));
        return writer.item("plan", lines.stream().map(String::strip).collect(Collectors.joining("; ")));
    }

    @Override
    public Result implement(EnumerableRelImplementor implementor, Prefer preference) {
        PhysType type = PhysTypeImpl.of(implementor.getTypeFactory(), getRowType(), JavaRowFormat.ARRAY);
        return implementor.result(
                type,
                Blocks.toBlock(Expressions.call(
                        implementor.stash(this, AshlarQueryRel.class), "rows", implementor.getRootExpression())));
    }

    /** Each row is an array, or with one column, its value. */
    public Enumerable<@Nullable Object> rows(DataContext execution) {
        List<SqlType> types = CalciteTypes.ofFields(getRowType());
        return new AbstractEnumerable<>() {
            @Override
            public Enumerator<@Nullable Object> enumerator() {
                QueryContext context = context(execution);
                Catalog catalog = context.store().catalog(context.project().name());
                return new RowEnumerator(
                        catalog.readers().reading(context.project(), () -> PlanExecutor.open(plan, context)),
                        types,
                        DataContext.Variable.CANCEL_FLAG.get(execution));
            }
        };
    }

    private QueryContext context(DataContext execution) {
        List<List<Expr.Literal>> values = new ArrayList<>();
        parameters.forEach((index, type) -> {
            while (values.size() <= index) {
                values.add(List.of(TypedExprs.NULL));
            }
            values.set(index, List.of(literal(execution.get("?" + index), type)));
        });
        return project.context(execution, values);
    }

    /** Calcite gives a parameter its column's type. A number that this would cut keeps a type of its own. */
    private static Expr.Literal literal(@Nullable Object value, SqlType type) {
        if (value instanceof String text) {
            return new Expr.Literal(Values.parse(text, type), type);
        }
        if (value instanceof Number number && type.isExact()) {
            BigDecimal exact = new BigDecimal(number.toString()).stripTrailingZeros();
            SqlType wide = SqlType.decimal(SqlType.MAX_PRECISION, Math.max(type.scale(), exact.scale()));
            boolean fits = exact.scale() <= type.scale()
                    && (type.isInteger()
                            ? exact.toBigInteger().bitLength() < Values.bits(type)
                            : exact.precision() - exact.scale() <= type.precision() - type.scale());
            return new Expr.Literal(Values.fit(exact, fits ? type : wide), fits ? type : wide);
        }
        return new Expr.Literal(CalciteValues.of(value, type), type);
    }

    /** Calcite may know an order that its own operators would keep. Only a sort promises one here. */
    private static RelTraitSet traits(RelNode replaced, Plan plan) {
        Plan top = plan;
        while (top instanceof Plan.Project || top instanceof Plan.Filter) {
            top = top.inputs().get(0);
        }
        return top instanceof Plan.Sort
                ? replaced.getTraitSet().replace(EnumerableConvention.INSTANCE)
                : replaced.getCluster().traitSetOf(EnumerableConvention.INSTANCE);
    }
}
