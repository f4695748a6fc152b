package io.ashlar.planner.rules;

import io.ashlar.engine.expr.TypeCoercion;
import io.ashlar.engine.expr.TypedExprs;
import io.ashlar.engine.ordered.RowAccumulators;
import io.ashlar.engine.ordered.RowAggregateCall;
import io.ashlar.engine.plan.Plan;
import io.ashlar.engine.window.WindowFunction;
import io.ashlar.engine.window.WindowOperator;
import io.ashlar.planner.types.CalciteTypes;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Exprs;
import io.ashlar.schema.expr.Op;
import io.ashlar.schema.expr.SqlType;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexFieldCollation;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexWindow;
import org.apache.calcite.rex.RexWindowBound;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/** Translates window functions. */
record WindowTranslator(ExpressionTranslator translator) {
    /** Whether it is Calcite's {@code CASE WHEN COUNT(x) OVER w > 0 THEN SUM(x) OVER w END}, which is just the sum. */
    static boolean isGuardedSum(RexCall call) {
        List<RexNode> operands = call.getOperands();
        return call.getKind() == SqlKind.CASE
                && operands.size() == 3
                && RexLiteral.isNullLiteral(operands.get(2))
                && operands.get(1) instanceof RexOver sum
                && sum.getKind() == SqlKind.SUM
                && operands.get(0) instanceof RexCall test
                && test.getOperator().getName().equals(">")
                && test.getOperands().get(1) instanceof RexLiteral zero
                && zero.getValue() instanceof BigDecimal number
                && number.signum() == 0
                && test.getOperands().get(0) instanceof RexOver count
                && count.getKind() == SqlKind.COUNT
                && count.getOperands().equals(sum.getOperands())
                && count.getWindow().equals(sum.getWindow());
    }

    Expr translate(RexOver over) {
        RexWindow window = over.getWindow();
        List<Expr> order = new ArrayList<>();
        List<Plan.SortKey> sortKeys = new ArrayList<>();
        for (RexFieldCollation field : window.orderKeys) {
            sortKeys.add(FoldSort.key(order.size(), field.getDirection(), field.getNullDirection()));
            order.add(translator.translate(field.getKey()));
        }
        Expr lower = bound(window.getLowerBound(), window, order, sortKeys);
        Expr upper = bound(window.getUpperBound(), window, order, sortKeys);
        if (!window.isRows() && order.size() == 1) {
            SqlType common = Stream.concat(Stream.ofNullable(lower), Stream.ofNullable(upper))
                    .filter(bound -> !Exprs.isTrue(bound))
                    .map(Expr::type)
                    .reduce(order.get(0).type(), TypeCoercion::common);
            order.set(0, Exprs.cast(order.get(0), common));
            lower = lower == null || Exprs.isTrue(lower) ? lower : Exprs.cast(lower, common);
            upper = upper == null || Exprs.isTrue(upper) ? upper : Exprs.cast(upper, common);
        }
        WindowFunction.Exclusion exclusion =
                WindowFunction.Exclusion.valueOf(window.getExclude().name().replace("EXCLUDE_", ""));
        List<Expr> partition =
                window.partitionKeys.stream().map(translator::translate).toList();
        RowAggregateCall call = call(over, order, sortKeys);
        Expr value = translator.extend(WindowOperator.over(
                translator.plan(),
                partition,
                new WindowFunction(
                        call, new WindowFunction.Frame(window.isRows(), lower, upper, exclusion), over.ignoreNulls())));
        return GroupingSetPlanner.name(over.getAggOperator()).equals("$SUM0")
                ? TypedExprs.coalesce(List.of(value, TypedExprs.integer(0)))
                : value;
    }

    private RowAggregateCall call(RexOver over, List<Expr> order, List<Plan.SortKey> sortKeys) {
        String name = GroupingSetPlanner.name(over.getAggOperator());
        List<Expr> args = new ArrayList<>(
                over.getOperands().stream().map(translator::translate).toList());
        boolean distinct = over.isDistinct() || name.equals("APPROX_COUNT_DISTINCT");
        Expr filter = Expr.Literal.TRUE;
        switch (name) {
            case "APPROX_COUNT_DISTINCT", "REGR_COUNT" -> name = "COUNT";
            case "$SUM0" -> name = "SUM";
            case "ANY_VALUE" -> name = "MIN";
            case "COUNTIF" -> {
                name = "COUNT";
                filter = args.remove(0);
            }
            case "ARRAY_AGG_IF" -> {
                name = "ARRAY_AGG";
                filter = args.remove(1);
            }
            case "LISTAGG" -> args.replaceAll(arg -> TypedExprs.cast(arg, SqlType.VARCHAR));
            case "LAG", "LEAD" -> {
                if (args.size() == 3) {
                    args.set(2, TypedExprs.cast(args.get(2), args.get(0).type()));
                }
            }
            default -> {}
        }
        SqlType type = RowAccumulators.type(name, args, CalciteTypes.of(over.getType()));
        RowAggregateCall call = new RowAggregateCall(name, args, distinct, filter, order, sortKeys, type);
        return WindowFunction.POSITIONAL.contains(name) ? call : RowAccumulators.require(call);
    }

    /** A bound as {@link WindowFunction.Frame} has it. */
    private @Nullable Expr bound(
            RexWindowBound bound, RexWindow window, List<Expr> order, List<Plan.SortKey> sortKeys) {
        RexNode node = bound.getOffset();
        if (node == null) {
            return bound.isUnbounded() ? null : window.isRows() ? TypedExprs.integer(0) : Expr.Literal.TRUE;
        }
        Expr offset = translator.translate(node);
        if (window.isRows()) {
            Expr count = TypedExprs.cast(offset, SqlType.BIGINT);
            return bound.isPreceding() ? TypedExprs.negate(count) : count;
        }
        Expr key = order.get(0);
        Expr wide = key.type().isInteger() ? Exprs.cast(key, key.type().sumType()) : key;
        return TypedExprs.arithmetic(
                bound.isPreceding() == sortKeys.get(0).descending() ? Op.ADD : Op.SUBTRACT, wide, offset);
    }
}
