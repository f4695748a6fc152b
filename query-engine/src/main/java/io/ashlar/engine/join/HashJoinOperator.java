package io.ashlar.engine.join;

import io.ashlar.engine.pipeline.Pipeline;
import io.ashlar.engine.plan.InputExprs;
import io.ashlar.engine.plan.KeyFilter;
import io.ashlar.engine.plan.KeySet;
import io.ashlar.engine.plan.Operator;
import io.ashlar.engine.plan.OperatorContext;
import io.ashlar.engine.plan.Plan;
import io.ashlar.engine.plan.ReadHints;
import io.ashlar.engine.plan.RowEstimate;
import io.ashlar.engine.spill.RowBuffer;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Exprs;
import io.ashlar.schema.expr.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** A join of two inputs outside the star. Which is held in a hash table is chosen when it runs. */
public record HashJoinOperator(Kind kind, Plan left, Plan right, Expr condition) implements Operator {

    private static final int FEW_ROWS = 1 << 17;

    public enum Kind {
        INNER,
        LEFT,
        FULL,
        /** A left join that keeps only the first match. */
        FIRST,
        /** A left join where a second match is an error. */
        SINGLE;

        public boolean takesOneMatch() {
            return this == FIRST || this == SINGLE;
        }
    }

    @Override
    public List<SqlType> types() {
        return InputExprs.concat(left.types(), right.types());
    }

    @Override
    public List<Plan> inputs() {
        return List.of(left, right);
    }

    @Override
    public List<Expr> exprs() {
        return List.of(condition);
    }

    @Override
    public Plan with(List<Plan> inputs, UnaryOperator<Expr> rewrite) {
        return new HashJoinOperator(kind, inputs.get(0), inputs.get(1), rewrite.apply(condition));
    }

    @Override
    public String describe() {
        boolean keyed = Exprs.conjuncts(condition).stream()
                .anyMatch(term -> JoinEquality.of(term, InputExprs.width(left)).isPresent());
        return "%s(%s, %s)".formatted(keyed ? "HashJoin" : "LoopJoin", kind, condition);
    }

    @Override
    public Pipeline open(OperatorContext context, ReadHints hints) {
        List<KeyFilter> onLeft = onLeft(hints.filters());
        if (!hints.stopsEarly()
                && isLeftWorthKeeping(context.estimate(left, onLeft), context.estimate(right, List.of()))) {
            return withLeftFirst(context.collect(left, onLeft), context);
        }
        RowBuffer build = context.collect(right, List.of());
        return join(context.open(left, new ReadHints(onLeft, hints.stopsEarly(), null)), build, false, context);
    }

    /** Whether it is the smaller, or small enough to keep for its keys, which may spare most of the right input's work. */
    private static boolean isLeftWorthKeeping(RowEstimate leftSize, RowEstimate rightSize) {
        return leftSize.rows() < rightSize.rows()
                || (leftSize.rows() <= FEW_ROWS && 8 * leftSize.rows() <= rightSize.work());
    }

    /** The right input is read only for the left one's keys, and the table is built on whichever is then the smaller. */
    private Pipeline withLeftFirst(RowBuffer kept, OperatorContext context) {
        List<KeyFilter> onRight = new ArrayList<>();
        for (JoinEquality key : kind == Kind.FULL ? List.<JoinEquality>of() : keys(context)) {
            KeyFilter.on(rightOf(key), new KeySet(kept, key.left())).ifPresent(filter -> {
                filter.keys().settle();
                onRight.add(filter);
            });
        }
        if (!kind.takesOneMatch() && context.estimate(right, onRight).rows() > (double) kept.rows()) {
            context.task().note(() -> "builds on its left input");
            return join(context.open(right, ReadHints.of(onRight)), kept, true, context);
        }
        return join(kept.drain(), context.collect(right, onRight), false, context);
    }

    @Override
    public RowEstimate estimate(OperatorContext context, List<KeyFilter> filters) {
        RowEstimate kept = context.estimate(left, onLeft(filters));
        RowEstimate other = context.estimate(right, List.of());
        return new RowEstimate(kept.rows() + (kind == Kind.FULL ? other.rows() : 0), kept.work() + other.work());
    }

    private List<KeyFilter> onLeft(List<KeyFilter> filters) {
        return kind == Kind.FULL ? List.of() : KeyFilter.beneath(filters, InputExprs.of(left));
    }

    /** Those that no NULL meets. */
    private List<JoinEquality> keys(OperatorContext context) {
        int width = InputExprs.width(left);
        return Exprs.conjuncts(context.bind(condition)).stream()
                .flatMap(term -> JoinEquality.of(term, width).stream())
                .filter(key -> !key.nullsMatch())
                .toList();
    }

    private Expr rightOf(JoinEquality key) {
        return InputExprs.shift(key.right(), -InputExprs.width(left));
    }

    private Pipeline join(Pipeline probe, RowBuffer build, boolean swapped, OperatorContext context) {
        int leftWidth = InputExprs.width(left);
        int rightWidth = InputExprs.width(right);
        IntUnaryOperator position =
                column -> !swapped ? column : column < leftWidth ? column + rightWidth : column - leftWidth;
        JoinSpec.Mode mode = switch (kind) {
            case INNER -> JoinSpec.Mode.INNER;
            case LEFT -> swapped ? JoinSpec.Mode.BUILD_OUTER : JoinSpec.Mode.PROBE_OUTER;
            case FULL -> JoinSpec.Mode.FULL;
            case FIRST -> JoinSpec.Mode.FIRST;
            case SINGLE -> JoinSpec.Mode.SINGLE;
        };
        JoinSpec spec = JoinSpec.of(
                mode,
                (swapped ? right : left).types(),
                build.types(),
                Exprs.conjuncts(InputExprs.move(context.bind(condition), position)),
                IntStream.range(0, leftWidth + rightWidth).map(position).boxed().toList());
        return new HashJoin(spec, context.task()).run(probe, build);
    }
}
