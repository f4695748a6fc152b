package io.ashlar.planner.optimizer;

import io.ashlar.engine.aggregate.TwoPhaseAggregation;
import io.ashlar.engine.expr.AggregateTypes;
import io.ashlar.engine.expr.ExprPatterns;
import io.ashlar.engine.expr.TypedExprs;
import io.ashlar.engine.join.HashJoinOperator;
import io.ashlar.engine.plan.InputExprs;
import io.ashlar.engine.plan.Operator;
import io.ashlar.engine.plan.Plan;
import io.ashlar.engine.plan.Plans;
import io.ashlar.schema.expr.AggregateCall;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Exprs;
import io.ashlar.schema.expr.Op;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Where facts are joined to something outside the star, aggregates them first, by all that the join and the groups read
 * of them.
 */
final class PushAggregateThroughJoin {
    private final PlanBuilder builder;
    private final Plan join;
    private final Expr filter;
    private final List<Expr> keys;
    private final List<AggregateCall> calls;

    /** @param input a join, or a filter above one */
    PushAggregateThroughJoin(PlanBuilder builder, Plan input, List<Expr> keys, List<AggregateCall> calls) {
        this.builder = builder;
        this.join = input instanceof Plan.Filter above ? above.input() : input;
        this.filter = input instanceof Plan.Filter above ? above.condition() : Expr.Literal.TRUE;
        this.keys = keys;
        this.calls = calls;
    }

    Optional<Plan> push() {
        if (!(join instanceof InnerJoinGraph || join instanceof HashJoinOperator)) {
            return Optional.empty();
        }
        if (join instanceof InnerJoinGraph joins && !calls.stream().allMatch(TwoPhaseAggregation::splits)) {
            Optional<Plan> filtered = new SemiJoinToFilter(builder, joins).rewrite(Plans.exprs(keys, calls));
            if (filtered.isPresent()) {
                return Optional.of(builder.aggregate(filtered.get(), keys, calls));
            }
        }
        List<Plan> inputs = join.inputs();
        return IntStream.range(0, inputs.size())
                .filter(i -> AggregatePushdown.streamsFacts(inputs.get(i)))
                .filter(i -> i == 0
                        || !(join instanceof HashJoinOperator outer
                                && outer.kind().takesOneMatch()))
                .boxed()
                .sorted(Comparator.comparing(
                        i -> Plans.exprs(List.of(), calls).stream().noneMatch(ColumnSpan.of(inputs, i)::touches)))
                .flatMap(i -> new Side(i).push().stream())
                .findFirst();
    }

    /** One input, to be replaced by its groups. */
    private final class Side {
        private final int index;
        private final ColumnSpan span;
        private final boolean padded;
        private final List<Expr> lowerKeys = new ArrayList<>();

        Side(int index) {
            this.index = index;
            this.span = ColumnSpan.of(join.inputs(), index);
            this.padded = join instanceof HashJoinOperator outer
                    && (index == 1 || outer.kind() == HashJoinOperator.Kind.FULL);
        }

        Optional<Plan> push() {
            InputExprs.concat(Plans.exprs(join), InputExprs.concat(keys, List.of(filter)))
                    .forEach(this::collect);
            calls.stream().filter(call -> !isLocal(call)).forEach(this::collect);
            // One call that needs its argument as a key makes the groups finer for all the others.
            if (calls.stream().anyMatch(call -> isLocal(call) && !TwoPhaseAggregation.splits(call) && !passes(call))) {
                calls.stream().filter(call -> !TwoPhaseAggregation.splits(call)).forEach(this::collect);
            }
            if (!calls.stream()
                    .allMatch(call -> TwoPhaseAggregation.splits(call)
                            || TwoPhaseAggregation.ignoresRepeats(call)
                            || passes(call))) {
                return Optional.empty();
            }
            int others = InputExprs.width(join) - span.width();
            TwoPhaseAggregation phases = new TwoPhaseAggregation(keys.size(), others + lowerKeys.size());
            List<Expr> results =
                    calls.stream().map(call -> result(call, phases)).toList();
            Expr present = lowerKeys.isEmpty()
                    ? TypedExprs.compare(Op.GREATER, InputExprs.shift(rowCount(phases), -others), TypedExprs.integer(0))
                    : Expr.Literal.TRUE;
            List<Expr> local = lowerKeys.stream().map(span::local).toList();
            Plan groups = calls.stream().anyMatch(call -> !TwoPhaseAggregation.splits(call) && passes(call))
                    ? builder.aggregate(join.inputs().get(index), local, phases.lowerCalls())
                    : builder.partialAggregate(join.inputs().get(index), local, phases.lowerCalls());
            Plan joined = rejoin(builder.filter(groups, present));
            Plan merged =
                    builder.aggregate(joined, keys.stream().map(this::above).toList(), phases.upperCalls());
            return Optional.of(builder.project(
                    merged, InputExprs.concat(InputExprs.of(merged).subList(0, keys.size()), results)));
        }

        private Expr result(AggregateCall call, TwoPhaseAggregation phases) {
            if (isLocal(call) && TwoPhaseAggregation.splits(call)) {
                return phases.split(call.map(span::local));
            }
            if (passes(call)) {
                return phases.pass(call.map(span::local));
            }
            if (TwoPhaseAggregation.ignoresRepeats(call)) {
                return phases.upper(call.map(this::above));
            }
            return phases.weigh(
                    call.map(this::above), TypedExprs.coalesce(List.of(rowCount(phases), TypedExprs.integer(1))));
        }

        private Expr rowCount(TwoPhaseAggregation phases) {
            return phases.lower(AggregateTypes.call(AggregateCall.Kind.COUNT, List.of(), Expr.Literal.TRUE));
        }

        /** The join with groups in this input's place, filtered, and with their columns moved to the end. */
        private Plan rejoin(Plan groups) {
            List<Plan> inputs = new ArrayList<>(join.inputs());
            inputs.set(index, groups);
            ColumnSpan placed = ColumnSpan.of(inputs, index);
            List<Expr> all = InputExprs.of(
                    inputs.stream().flatMap(input -> input.types().stream()).toList());
            List<Expr> columns = InputExprs.concat(
                    all.stream().filter(column -> !placed.covers(column)).toList(),
                    all.subList(placed.from(), placed.to()));
            Plan joined = ((Operator) join).with(inputs, expr -> InputExprs.substitute(above(expr), columns));
            return builder.filter(builder.project(joined, columns), above(filter));
        }

        /** Whether the call can run on this input alone. On a padded row, its argument must be NULL. */
        private boolean isLocal(AggregateCall call) {
            return Plans.exprs(List.of(), List.of(call)).stream().allMatch(span::covers)
                    && (!padded || (!call.args().isEmpty() && call.args().get(0) instanceof Expr.Input));
        }

        /** Whether each final group comes from one lower group, so that the call can be finished beneath the join. */
        private boolean passes(AggregateCall call) {
            return isLocal(call)
                    && !padded
                    && lowerKeys.stream()
                            .allMatch(key -> keys.stream().anyMatch(upper -> upper.equals(key) || equated(upper, key)))
                    && (TwoPhaseAggregation.ignoresRepeats(call) || SemiJoinToFilter.matchesOnce(join, index));
        }

        private boolean equated(Expr left, Expr right) {
            return join instanceof InnerJoinGraph joins
                    && left.type().equals(right.type())
                    && joins.terms().stream()
                            .anyMatch(
                                    term -> (ExprPatterns.is(term, Op.EQUAL) || ExprPatterns.is(term, Op.NOT_DISTINCT))
                                            && term.args().containsAll(List.of(left, right)));
        }

        private void collect(AggregateCall call) {
            Plans.exprs(List.of(), List.of(call)).forEach(this::collect);
        }

        /** Makes a key of each largest part that reads only this input, since that may be a dimension. */
        private void collect(Expr expr) {
            if (isKey(expr)) {
                InputExprs.intern(lowerKeys, expr);
            } else if (isConditional(expr)) {
                Exprs.references(expr).forEach(this::collect);
            } else {
                expr.args().forEach(this::collect);
            }
        }

        private boolean isKey(Expr expr) {
            return span.covers(expr) && span.touches(expr) && (!padded || expr instanceof Expr.Input);
        }

        /** An expression on the join's columns, as it reads the other inputs followed by the groups. */
        private Expr above(Expr expr) {
            int others = InputExprs.width(join) - span.width();
            return Exprs.replace(expr, part -> {
                if (lowerKeys.contains(part)) {
                    return new Expr.Input(others + lowerKeys.indexOf(part), part.type());
                }
                return part instanceof Expr.Input input && input.index() >= span.to()
                        ? InputExprs.shift(part, -span.width())
                        : null;
            });
        }
    }

    /** A part of one of these may fail on the rows that never reach it. */
    private static boolean isConditional(Expr expr) {
        return ExprPatterns.is(expr, Op.CASE) || ExprPatterns.is(expr, Op.COALESCE);
    }
}
