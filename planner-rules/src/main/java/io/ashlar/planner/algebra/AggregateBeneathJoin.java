package io.ashlar.planner.algebra;

import com.google.common.collect.Lists;
import io.ashlar.planner.plan.Plan;
import io.ashlar.planner.remainder.HashJoin;
import io.ashlar.planner.remainder.Inputs;
import io.ashlar.planner.remainder.Operator;
import io.ashlar.planner.remainder.Plans;
import io.ashlar.planner.typing.AggregateTypes;
import io.ashlar.planner.typing.Canonical;
import io.ashlar.planner.typing.Scalars;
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
final class AggregateBeneathJoin {
    private final Algebra algebra;
    private final Plan join;
    private final Expr filter;
    private final List<Expr> keys;
    private final List<AggregateCall> calls;

    /** @param input a join, or a filter above one */
    AggregateBeneathJoin(Algebra algebra, Plan input, List<Expr> keys, List<AggregateCall> calls) {
        this.algebra = algebra;
        this.join = input instanceof Plan.Filter above ? above.input() : input;
        this.filter = input instanceof Plan.Filter above ? above.condition() : Expr.Literal.TRUE;
        this.keys = keys;
        this.calls = calls;
    }

    Optional<Plan> push() {
        if (!(join instanceof InnerJoins || join instanceof HashJoin)) {
            return Optional.empty();
        }
        if (join instanceof InnerJoins joins && !calls.stream().allMatch(TwoPhases::splits)) {
            Optional<Plan> filtered = new JoinAsFilter(algebra, joins).rewrite(Plans.exprs(keys, calls));
            if (filtered.isPresent()) {
                return Optional.of(algebra.aggregate(filtered.get(), keys, calls));
            }
        }
        List<Plan> inputs = join.inputs();
        return IntStream.range(0, inputs.size())
                .filter(i -> AggregatePushdown.streamsFacts(inputs.get(i)))
                .filter(i -> i == 0
                        || !(join instanceof HashJoin outer && outer.kind().takesOneMatch()))
                .boxed()
                .sorted(Comparator.comparing(
                        i -> Plans.exprs(List.of(), calls).stream().noneMatch(Span.of(inputs, i)::touches)))
                .flatMap(i -> new Side(i).push().stream())
                .findFirst();
    }

    /** One input, to be replaced by its groups. */
    private final class Side {
        private final int index;
        private final Span span;
        private final boolean padded;
        private final List<Expr> lowerKeys = new ArrayList<>();

        Side(int index) {
            this.index = index;
            this.span = Span.of(join.inputs(), index);
            this.padded = join instanceof HashJoin outer && (index == 1 || outer.kind() == HashJoin.Kind.FULL);
        }

        Optional<Plan> push() {
            Inputs.concat(Plans.exprs(join), Inputs.concat(keys, List.of(filter)))
                    .forEach(this::collect);
            calls.stream().filter(call -> !isLocal(call)).forEach(this::collect);
            // One call that needs its argument as a key makes the groups finer for all the others.
            if (calls.stream().anyMatch(call -> isLocal(call) && !TwoPhases.splits(call) && !passes(call))) {
                calls.stream().filter(call -> !TwoPhases.splits(call)).forEach(this::collect);
            }
            if (!calls.stream()
                    .allMatch(call -> TwoPhases.splits(call) || TwoPhases.ignoresRepeats(call) || passes(call))) {
                return Optional.empty();
            }
            int others = Inputs.width(join) - span.width();
            TwoPhases phases = new TwoPhases(keys.size(), others + lowerKeys.size());
            List<Expr> results =
                    calls.stream().map(call -> result(call, phases)).toList();
            Expr present = lowerKeys.isEmpty()
                    ? Scalars.compare(Op.GREATER, Inputs.shift(rowCount(phases), -others), Scalars.integer(0))
                    : Expr.Literal.TRUE;
            Plan groups = algebra.aggregate(
                    join.inputs().get(index),
                    Lists.transform(lowerKeys, span::local).stream().toList(),
                    phases.lowerCalls());
            Plan joined = rejoin(algebra.filter(groups, present));
            Plan merged =
                    algebra.aggregate(joined, keys.stream().map(this::above).toList(), phases.upperCalls());
            return Optional.of(algebra.project(
                    merged, Inputs.concat(Inputs.of(merged).subList(0, keys.size()), results)));
        }

        private Expr result(AggregateCall call, TwoPhases phases) {
            if (isLocal(call) && TwoPhases.splits(call)) {
                return phases.split(call.map(span::local));
            }
            if (passes(call)) {
                return phases.pass(call.map(span::local));
            }
            if (TwoPhases.ignoresRepeats(call)) {
                return phases.upper(call.map(this::above));
            }
            return phases.weigh(call.map(this::above), Scalars.coalesce(List.of(rowCount(phases), Scalars.integer(1))));
        }

        private Expr rowCount(TwoPhases phases) {
            return phases.lower(AggregateTypes.call(AggregateCall.Kind.COUNT, List.of(), Expr.Literal.TRUE));
        }

        /** The join with groups in this input's place, filtered, and with their columns moved to the end. */
        private Plan rejoin(Plan groups) {
            List<Plan> inputs = new ArrayList<>(join.inputs());
            inputs.set(index, groups);
            Span placed = Span.of(inputs, index);
            List<Expr> all = Inputs.of(
                    inputs.stream().flatMap(input -> input.types().stream()).toList());
            List<Expr> columns = Inputs.concat(
                    all.stream().filter(column -> !placed.covers(column)).toList(),
                    all.subList(placed.from(), placed.to()));
            Plan joined = ((Operator) join).with(inputs, expr -> Inputs.substitute(above(expr), columns));
            return algebra.filter(algebra.project(joined, columns), above(filter));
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
                    && (TwoPhases.ignoresRepeats(call) || JoinAsFilter.matchesOnce(join, index));
        }

        private boolean equated(Expr left, Expr right) {
            return join instanceof InnerJoins joins
                    && left.type().equals(right.type())
                    && joins.terms().stream()
                            .anyMatch(term -> (Canonical.is(term, Op.EQUAL) || Canonical.is(term, Op.NOT_DISTINCT))
                                    && term.args().containsAll(List.of(left, right)));
        }

        private void collect(AggregateCall call) {
            Plans.exprs(List.of(), List.of(call)).forEach(this::collect);
        }

        /** Makes a key of each largest part that reads only this input, since that may be a dimension. */
        private void collect(Expr expr) {
            if (isKey(expr)) {
                Inputs.intern(lowerKeys, expr);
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
            int others = Inputs.width(join) - span.width();
            return Exprs.replace(expr, part -> {
                if (lowerKeys.contains(part)) {
                    return new Expr.Input(others + lowerKeys.indexOf(part), part.type());
                }
                return part instanceof Expr.Input input && input.index() >= span.to()
                        ? Inputs.shift(part, -span.width())
                        : null;
            });
        }
    }

    /** A part of one of these may fail on the rows that never reach it. */
    private static boolean isConditional(Expr expr) {
        return Canonical.is(expr, Op.CASE) || Canonical.is(expr, Op.COALESCE);
    }
}
