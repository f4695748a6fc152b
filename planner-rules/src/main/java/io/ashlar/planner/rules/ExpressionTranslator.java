package io.ashlar.planner.rules;

import io.ashlar.engine.expr.TypeCoercion;
import io.ashlar.engine.expr.TypedExprs;
import io.ashlar.engine.expr.UnsupportedSql;
import io.ashlar.engine.operator.RandomColumnOperator;
import io.ashlar.engine.plan.InputExprs;
import io.ashlar.engine.plan.Plan;
import io.ashlar.planner.optimizer.PlanBuilder;
import io.ashlar.planner.sql.convert.RexTranslator;
import io.ashlar.planner.types.CalciteTypes;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Exprs;
import io.ashlar.schema.expr.Op;
import io.ashlar.schema.expr.SqlType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexCorrelVariable;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;

/**
 * Translates the expressions of one operator. What no expression can hold, such as a window function or a correlated
 * sub-query, is added to the operator's input as a column.
 */
final class ExpressionTranslator {
    private final RuleRunner runner;
    private final RelNode rel;
    private final List<Expr> columns;
    private final Map<RexNode, Expr> added = new HashMap<>();
    private final Plan original;
    private Plan plan;

    ExpressionTranslator(RuleRunner runner, RelNode rel, Plan input) {
        this.runner = runner;
        this.rel = rel;
        this.columns = InputExprs.of(input);
        this.original = input;
        this.plan = input;
    }

    /** The input, with the columns added so far. */
    Plan plan() {
        return plan;
    }

    /** Takes a plan that has more columns than the last, and gives the last of them. */
    Expr extend(Plan wider) {
        plan = wider;
        return InputExprs.last(wider);
    }

    Map<Expr.Parameter, Expr> outerValues() {
        return runner.outerValues(rel.getVariablesSet(), plan);
    }

    /** The input's rows that meet a condition. Its plain terms go first, so that sub-queries see fewer rows. */
    Plan filter(RexNode condition) {
        PlanBuilder builder = runner.builder();
        List<RexNode> terms = new ArrayList<>();
        addTerms(condition, terms);
        Predicate<RexNode> plain = term -> RexUtil.SubQueryFinder.find(term) == null;
        Expr first = Exprs.and(terms.stream().filter(plain).map(this::condition).toList());
        plan = builder.filter(plan, first);
        for (RexNode term : terms.stream().filter(plain.negate()).toList()) {
            Expr test = term instanceof RexSubQuery query && query.getKind() == SqlKind.IN
                    ? new SubQueryTranslator(runner, this).selecting(query)
                    : condition(term);
            plan = builder.filter(plan, test);
        }
        return builder.project(plan, columns);
    }

    Expr translate(RexNode node) {
        if (node instanceof RexInputRef input) {
            return columns.get(input.getIndex());
        }
        if (node instanceof RexLiteral literal) {
            return RexTranslator.literal(literal);
        }
        if (node instanceof RexDynamicParam parameter) {
            return new Expr.Parameter(parameter.getIndex(), CalciteTypes.of(parameter.getType()));
        }
        if (node instanceof RexFieldAccess access && access.getReferenceExpr() instanceof RexCorrelVariable row) {
            int column = access.getField().getIndex();
            return rel.getVariablesSet().contains(row.id)
                    ? columns.get(column)
                    : runner.outerValue(row.id, column, CalciteTypes.of(access.getType()));
        }
        if (node instanceof RexOver || node instanceof RexSubQuery) {
            Expr known = added.get(node);
            if (known == null) {
                known = node instanceof RexOver over
                        ? new WindowTranslator(this).translate(over)
                        : new SubQueryTranslator(runner, this).translate((RexSubQuery) node);
                added.put(node, known);
            }
            return known;
        }
        if (!(node instanceof RexCall call)) {
            throw UnsupportedSql.feature("The expression " + node);
        }
        if (WindowTranslator.isGuardedSum(call)) {
            return translate(call.getOperands().get(1));
        }
        if (call.getKind() == SqlKind.SEARCH) {
            return translate(RexUtil.expandSearch(rel.getCluster().getRexBuilder(), null, call));
        }
        String name = call.getOperator().getName();
        if ((name.equals("RAND") || name.equals("RANDOM")) && call.getOperands().isEmpty()) {
            return extend(new RandomColumnOperator(plan));
        }
        if (name.equals("RAND_INTEGER") && call.getOperands().size() == 1) {
            Expr bound = translate(call.getOperands().get(0));
            return TypedExprs.cast(
                    TypedExprs.arithmetic(Op.MULTIPLY, extend(new RandomColumnOperator(plan)), bound), SqlType.INTEGER);
        }
        return runner.builder().withStoredTimes(scalar(call), original);
    }

    /**
     * Text in a bare parameter is trusted to fit the type that it is read as, since a statement's own is otherwise planned as a literal.
     * Text that is set at run time is therefore wrapped while the call is built.
     */
    private Expr scalar(RexCall call) {
        Map<Expr, Expr> wrapped = new HashMap<>();
        Expr result = RexTranslator.translate(call, operand -> {
            Expr value = translate(operand);
            if (!TypeCoercion.isText(value.type()) || !runner.builder().isSetAtRunTime(value)) {
                return value;
            }
            Expr wrapper = new Expr.Call(Op.COALESCE, List.of(value, TypedExprs.NULL), value.type());
            wrapped.put(wrapper, value);
            return wrapper;
        });
        return wrapped.isEmpty() ? result : Exprs.replace(result, wrapped::get);
    }

    private Expr condition(RexNode term) {
        return TypedExprs.cast(translate(term), SqlType.BOOLEAN);
    }

    private static void addTerms(RexNode condition, List<RexNode> terms) {
        if (condition instanceof RexCall call && call.getOperator().getName().equals("AND")) {
            call.getOperands().forEach(operand -> addTerms(operand, terms));
        } else {
            terms.add(condition);
        }
    }
}
