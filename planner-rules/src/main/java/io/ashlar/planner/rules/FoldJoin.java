package io.ashlar.planner.rules;

import com.google.common.collect.Lists;
import io.ashlar.engine.expr.UnsupportedSql;
import io.ashlar.engine.join.HashJoinOperator;
import io.ashlar.engine.operator.RandomColumnOperator;
import io.ashlar.engine.plan.InputExprs;
import io.ashlar.engine.plan.Plan;
import io.ashlar.engine.plan.Plans;
import io.ashlar.schema.expr.Expr;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;

/** Folds a join into the facts if it is one of their model's, and otherwise keeps it as a hash join. */
final class FoldJoin extends FoldRule<Join> {
    FoldJoin(RuleRunner runner) {
        super(Join.class, runner);
    }

    @Override
    Plan fold(Join join, List<Plan> inputs) {
        Plan left = inputs.get(0);
        Plan right = inputs.get(1);
        JoinRelType type = join.getJoinType();
        Plan product = builder.join(HashJoinOperator.Kind.INNER, left, right, Expr.Literal.TRUE);
        ExpressionTranslator translator = new ExpressionTranslator(runner, join, product);
        if (type == JoinRelType.INNER) {
            return translator.filter(join.getCondition());
        }
        Expr condition = translator.translate(join.getCondition());
        if (InputExprs.width(translator.plan()) > InputExprs.width(product)) {
            return withUnmatched(join, left, right, new ExpressionTranslator(runner, join, product));
        }
        return switch (type) {
            case LEFT -> builder.join(HashJoinOperator.Kind.LEFT, left, right, condition);
            case FULL -> builder.join(HashJoinOperator.Kind.FULL, left, right, condition);
            case RIGHT -> {
                List<Expr> swapped = InputExprs.concat(
                        InputExprs.shift(InputExprs.of(left), InputExprs.width(right)), InputExprs.of(right));
                yield builder.project(
                        builder.join(
                                HashJoinOperator.Kind.LEFT, right, left, InputExprs.substitute(condition, swapped)),
                        swapped);
            }
            default -> throw UnsupportedSql.feature("A join of type " + type);
        };
    }

    /** For a condition that no hash join can test: the inner join, and then the rows that are not in it. */
    private Plan withUnmatched(Join join, Plan left, Plan right, ExpressionTranslator translator) {
        Plan matched = translator.filter(join.getCondition());
        if (Plans.walk(matched).anyMatch(RandomColumnOperator.class::isInstance)) {
            throw UnsupportedSql.feature("RAND in the ON clause of an outer join");
        }
        BitSet read = InputExprs.read(List.copyOf(translator.outerValues().values()));
        read.or(RelOptUtil.InputFinder.bits(join.getCondition()).toBitSet());
        List<Plan> parts = new ArrayList<>(List.of(matched));
        if (join.getJoinType().generatesNullsOnRight()) {
            parts.add(unmatched(left, 0, matched, read));
        }
        if (join.getJoinType().generatesNullsOnLeft()) {
            parts.add(unmatched(right, InputExprs.width(left), matched, read));
        }
        return builder.union(parts);
    }

    /** Rows that agree in the columns which the condition reads are matched alike. */
    private Plan unmatched(Plan side, int offset, Plan matched, BitSet read) {
        List<Expr> own = InputExprs.of(side);
        List<Expr> keys = read.get(offset, offset + own.size()).stream()
                .mapToObj(own::get)
                .toList();
        Plan found = builder.project(matched, InputExprs.shift(keys, offset));
        List<Expr> padded = new ArrayList<>(Lists.transform(matched.types(), type -> new Expr.Literal(null, type)));
        for (int i = 0; i < own.size(); i++) {
            padded.set(offset + i, own.get(i));
        }
        return builder.project(FoldSetOperation.keep(builder, side, keys, found, false), padded);
    }
}
