package io.ashlar.planner.rules;

import io.ashlar.engine.expr.AggregateTypes;
import io.ashlar.engine.expr.ExprCanonicalizer;
import io.ashlar.engine.expr.Predicates;
import io.ashlar.engine.expr.TypedExprs;
import io.ashlar.engine.expr.UnsupportedSql;
import io.ashlar.engine.join.HashJoinOperator;
import io.ashlar.engine.plan.InputExprs;
import io.ashlar.engine.plan.Plan;
import io.ashlar.planner.optimizer.Decorrelator;
import io.ashlar.planner.optimizer.PlanBuilder;
import io.ashlar.planner.sql.SqlNodes;
import io.ashlar.schema.expr.AggregateCall;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Exprs;
import io.ashlar.schema.expr.Op;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.sql.fun.SqlQuantifyOperator;

/** Translates the sub-queries in an operator's expressions. */
final class SubQueryTranslator {
    private final RuleRunner runner;
    private final PlanBuilder builder;
    private final ExpressionTranslator translator;
    private final Map<Expr.Parameter, Expr> tested = new LinkedHashMap<>();

    SubQueryTranslator(RuleRunner runner, ExpressionTranslator translator) {
        this.runner = runner;
        this.builder = runner.builder();
        this.translator = translator;
    }

    Expr translate(RexSubQuery query) {
        Plan plan = runner.foldUnordered(query.rel);
        return switch (query.getKind()) {
            case SCALAR_QUERY ->
                builder.slots().isIndependent(plan)
                        ? builder.slots().row(plan).get(0)
                        : translator.extend(join(HashJoinOperator.Kind.SINGLE, plan));
            case EXISTS -> exists(plan);
            case IN -> some(Op.EQUAL, values(query), plan);
            case SOME ->
                some(
                        Objects.requireNonNull(
                                SqlNodes.comparison(((SqlQuantifyOperator) query.getOperator()).comparisonKind)),
                        values(query),
                        plan);
            default -> throw UnsupportedSql.feature("A sub-query of kind " + query.getKind());
        };
    }

    /** An IN that selects rows, so that NULL counts as FALSE. Against a lookup's key it folds like a join. */
    Expr selecting(RexSubQuery in) {
        Plan plan = runner.foldUnordered(in.rel);
        List<Expr> values = values(in);
        Plan matching = where(plan, test(Op.EQUAL, values, plan));
        if (values.size() == 1
                && isBestListed(values.get(0), plan)
                && !(join(HashJoinOperator.Kind.FIRST, matching) instanceof Plan.Select)) {
            return builder.slots().in(values.get(0), plan, false);
        }
        return exists(matching);
    }

    /** A list of values narrows a cuboid's key ranges. Anywhere else a join is faster, and can spill. */
    private boolean isBestListed(Expr value, Plan plan) {
        return builder.slots().isIndependent(plan) && builder.cubesMayServe(translator.plan(), value);
    }

    private List<Expr> values(RexSubQuery query) {
        return query.getOperands().stream().map(translator::translate).toList();
    }

    private Expr exists(Plan plan) {
        Plan marks = builder.project(plan, List.of(Expr.Literal.TRUE));
        Expr mark = builder.slots().isIndependent(plan)
                ? builder.slots()
                        .row(new Plan.Sort(marks, List.of(), null, TypedExprs.integer(1)))
                        .get(0)
                : translator.extend(join(HashJoinOperator.Kind.FIRST, marks));
        return Exprs.predicate(Op.IS_TRUE, mark);
    }

    /** TRUE if the comparison holds for some row, else NULL if it is NULL for some row, else FALSE. */
    private Expr some(Op op, List<Expr> values, Plan plan) {
        if (values.size() == 1 && builder.slots().isIndependent(plan)) {
            // A join works out its key for every row, also where a CASE or OR guards it.
            boolean listed =
                    op == Op.EQUAL && (ExprCanonicalizer.mayFail(values.get(0)) || isBestListed(values.get(0), plan));
            return listed ? builder.slots().in(values.get(0), plan, false) : someOfIndependent(op, values.get(0), plan);
        }
        Expr test = test(op, values, plan);
        // A comparison is NULL only where one side has a NULL. Saying which spares a test of every pair.
        Expr unknown = Exprs.predicate(Op.IS_NULL, test);
        Expr innerNull = exists(where(builder.filter(plan, anyNull(InputExprs.of(plan))), unknown));
        Expr outerNull = exists(where(
                plan,
                Exprs.and(List.of(
                        anyNull(tested.keySet().stream()
                                .filter(parameter -> Exprs.contains(test, parameter::equals))
                                .map(Expr.class::cast)
                                .toList()),
                        unknown))));
        return threeValued(exists(where(plan, test)), TypedExprs.connect(Op.OR, List.of(innerNull, outerNull)));
    }

    private static Expr anyNull(List<Expr> values) {
        return TypedExprs.connect(
                Op.OR,
                values.stream().map(value -> Exprs.predicate(Op.IS_NULL, value)).toList());
    }

    /** An inequality holds for some value if it holds for the least or the greatest. */
    private Expr someOfIndependent(Op op, Expr value, Plan rows) {
        Plan plan = op == Op.EQUAL ? builder.distinct(rows) : rows;
        List<Expr> column = InputExprs.of(plan);
        List<Expr> summary = builder.slots()
                .row(builder.aggregate(
                        plan,
                        List.of(),
                        List.of(
                                AggregateTypes.call(AggregateCall.Kind.MIN, column, Expr.Literal.TRUE),
                                AggregateTypes.call(AggregateCall.Kind.MAX, column, Expr.Literal.TRUE),
                                AggregateTypes.call(AggregateCall.Kind.COUNT, column, Expr.Literal.TRUE),
                                AggregateTypes.call(AggregateCall.Kind.COUNT, List.of(), Expr.Literal.TRUE))));
        Expr holds = op == Op.EQUAL
                ? exists(where(plan, test(op, List.of(value), plan)))
                : TypedExprs.connect(
                        Op.OR,
                        List.of(
                                TypedExprs.compare(op, value, summary.get(0)),
                                TypedExprs.compare(op, value, summary.get(1))));
        Expr known =
                TypedExprs.choose(List.of(Exprs.predicate(Op.IS_NULL, value), TypedExprs.integer(0), summary.get(2)));
        return threeValued(holds, TypedExprs.compare(Op.LESS, known, summary.get(3)));
    }

    /** A test of outer values is left on top, from where it becomes a join's condition. */
    private static Plan where(Plan plan, Expr test) {
        return new Plan.Filter(plan, Exprs.and(Predicates.terms(test)));
    }

    private static Expr threeValued(Expr holds, Expr unknown) {
        return TypedExprs.choose(List.of(holds, Expr.Literal.TRUE, unknown, TypedExprs.NULL, Expr.Literal.FALSE));
    }

    /** Compares outer values with the sub-query's columns, as a condition inside it. */
    private Expr test(Op op, List<Expr> values, Plan plan) {
        List<Expr> parameters = new ArrayList<>();
        for (Expr value : values) {
            Expr.Parameter parameter = builder.slots().outerValue(value.type());
            tested.put(parameter, value);
            parameters.add(parameter);
        }
        return TypedExprs.compareRows(op, parameters, InputExprs.of(plan));
    }

    private Plan join(HashJoinOperator.Kind kind, Plan plan) {
        Map<Expr.Parameter, Expr> values = translator.outerValues();
        values.putAll(tested);
        return new Decorrelator(builder, translator.plan(), values).join(kind, plan);
    }
}
