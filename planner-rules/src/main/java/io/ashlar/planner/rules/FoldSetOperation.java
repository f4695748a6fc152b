package io.ashlar.planner.rules;

import com.google.common.collect.Lists;
import io.ashlar.engine.expr.TypedExprs;
import io.ashlar.engine.join.HashJoinOperator;
import io.ashlar.engine.ordered.RowAggregateCall;
import io.ashlar.engine.plan.InputExprs;
import io.ashlar.engine.plan.Plan;
import io.ashlar.engine.window.WindowFunction;
import io.ashlar.engine.window.WindowOperator;
import io.ashlar.planner.optimizer.PlanBuilder;
import io.ashlar.planner.types.CalciteTypes;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Exprs;
import io.ashlar.schema.expr.Op;
import io.ashlar.schema.expr.SqlType;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.sql.SqlKind;

/** Plans UNION, INTERSECT and EXCEPT. Each branch stays a plan of its own. */
final class FoldSetOperation extends FoldRule<SetOp> {
    FoldSetOperation(RuleRunner runner) {
        super(SetOp.class, runner);
    }

    @Override
    Plan fold(SetOp operation, List<Plan> inputs) {
        List<SqlType> types = CalciteTypes.ofFields(operation.getRowType());
        List<Plan> branches =
                inputs.stream().map(input -> builder.cast(input, types)).toList();
        if (operation.kind == SqlKind.UNION) {
            return operation.all
                    ? builder.union(branches)
                    : builder.distinct(builder.union(Lists.transform(branches, FoldSetOperation::withRepeats)));
        }
        Plan result = branches.stream()
                .map(branch -> operation.all ? numberRepeats(branch) : builder.distinct(branch))
                .reduce((left, right) ->
                        keep(builder, left, InputExprs.of(left), right, operation.kind == SqlKind.INTERSECT))
                .orElseThrow();
        return builder.project(result, InputExprs.of(types));
    }

    /** A branch of a UNION need not remove its own repeats. */
    private static Plan withRepeats(Plan branch) {
        return branch instanceof Plan.Aggregate distinct
                        && distinct.calls().isEmpty()
                        && distinct.keys().equals(InputExprs.of(distinct.input()))
                        && !distinct.keys().isEmpty()
                ? distinct.input()
                : branch;
    }

    /** Makes a bag a set: the nth copy of a row is in the result if the other side has, or lacks, an nth copy. */
    private static Plan numberRepeats(Plan plan) {
        RowAggregateCall number = new RowAggregateCall(
                "ROW_NUMBER", List.of(), false, Expr.Literal.TRUE, List.of(), List.of(), SqlType.BIGINT);
        return WindowOperator.over(
                plan, InputExprs.of(plan), new WindowFunction(number, WindowFunction.Frame.ALL, false));
    }

    /** The left rows whose keys are, or are not, a row on the right. */
    static Plan keep(PlanBuilder builder, Plan left, List<Expr> keys, Plan right, boolean present) {
        List<Expr> columns = InputExprs.of(left);
        List<Expr> others = InputExprs.shift(InputExprs.of(right), columns.size());
        Plan marked = builder.project(right, InputExprs.concat(InputExprs.of(right), List.of(Expr.Literal.TRUE)));
        Plan joined = builder.join(HashJoinOperator.Kind.FIRST, left, marked, sameValues(keys, others));
        Expr found = Exprs.predicate(Op.IS_TRUE, InputExprs.last(joined));
        return builder.project(builder.filter(joined, present ? found : TypedExprs.not(found)), columns);
    }

    /** That each value, NULL or not, is the same as its counterpart. */
    static Expr sameValues(List<Expr> values, List<Expr> others) {
        return Exprs.and(IntStream.range(0, values.size())
                .mapToObj(i -> Exprs.predicate(Op.NOT_DISTINCT, values.get(i), others.get(i)))
                .toList());
    }
}
