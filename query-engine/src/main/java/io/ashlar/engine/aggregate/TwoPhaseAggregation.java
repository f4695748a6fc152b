package io.ashlar.engine.aggregate;

import static io.ashlar.engine.expr.AggregateTypes.call;

import io.ashlar.engine.expr.AggregateTypes;
import io.ashlar.engine.expr.TypedExprs;
import io.ashlar.engine.plan.InputExprs;
import io.ashlar.schema.expr.AggregateCall;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Exprs;
import io.ashlar.schema.expr.Op;
import io.ashlar.schema.expr.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Divides aggregates between a lower aggregation and an upper one that merges its groups. */
public final class TwoPhaseAggregation {
    private final int upperKeys;
    private final int lowerCallsAt;
    private final List<AggregateCall> lowerCalls = new ArrayList<>();
    private final List<AggregateCall> upperCalls = new ArrayList<>();

    /** @param lowerCallsAt where the lower calls' results start in the upper aggregation's input */
    public TwoPhaseAggregation(int upperKeys, int lowerCallsAt) {
        this.upperKeys = upperKeys;
        this.lowerCallsAt = lowerCallsAt;
    }

    /** Whether the aggregate of a whole follows from aggregates of its parts. */
    public static boolean splits(AggregateCall call) {
        return switch (call.kind()) {
            case COUNT, SUM, MIN, MAX, AVG -> !call.distinct();
            default -> false;
        };
    }

    public static boolean ignoresRepeats(AggregateCall call) {
        return switch (call.kind()) {
            case MIN, MAX, APPROX_COUNT_DISTINCT, INTERSECT_COUNT -> true;
            default -> call.distinct();
        };
    }

    public List<AggregateCall> lowerCalls() {
        return lowerCalls;
    }

    public List<AggregateCall> upperCalls() {
        return upperCalls;
    }

    /** The result of a lower call, as the upper aggregation reads it. */
    public Expr lower(AggregateCall call) {
        return new Expr.Input(lowerCallsAt + InputExprs.intern(lowerCalls, call), call.type());
    }

    /** The result of an upper call. */
    public Expr upper(AggregateCall call) {
        return new Expr.Input(upperKeys + InputExprs.intern(upperCalls, call), call.type());
    }

    /** The result of a call on the lower aggregation's input that {@link #splits}. */
    public Expr split(AggregateCall call) {
        return merge(
                call,
                part -> upper(call(
                        part.kind() == AggregateCall.Kind.COUNT ? AggregateCall.Kind.SUM : part.kind(),
                        List.of(lower(part)),
                        Expr.Literal.TRUE)));
    }

    /** The result of a COUNT, SUM or AVG on the upper input, where each row stands for {@code weight} rows. */
    public Expr weigh(AggregateCall call, Expr weight) {
        return merge(call, part -> {
            List<Expr> counted = new ArrayList<>(List.of(part.filter()));
            if (part.kind() == AggregateCall.Kind.COUNT) {
                part.args().forEach(arg -> counted.add(Exprs.predicate(Op.IS_NOT_NULL, arg)));
            }
            Expr value = part.kind() == AggregateCall.Kind.COUNT
                    ? weight
                    : TypedExprs.arithmetic(
                            Op.MULTIPLY,
                            Exprs.cast(part.args().get(0), part.type().sumType()),
                            weight);
            return upper(call(AggregateCall.Kind.SUM, List.of(value), Exprs.and(counted)));
        });
    }

    /** The result of a call whose lower groups are the upper groups already. */
    public Expr pass(AggregateCall call) {
        return typed(call, upper(call(AggregateCall.Kind.MIN, List.of(lower(call)), Expr.Literal.TRUE)));
    }

    /** The keys and results of lower calls, for a group of just one row. */
    public static List<Expr> ofOneRow(List<Expr> keys, List<AggregateCall> lowerCalls) {
        List<Expr> columns = new ArrayList<>(keys);
        for (AggregateCall call : lowerCalls) {
            boolean counts = call.kind() == AggregateCall.Kind.COUNT;
            List<Expr> conditions = new ArrayList<>(List.of(call.filter()));
            if (counts) {
                call.args().forEach(arg -> conditions.add(Exprs.predicate(Op.IS_NOT_NULL, arg)));
            }
            Expr counted = Exprs.and(conditions);
            Expr value = counts
                    ? new Expr.Literal(1L, call.type())
                    : Exprs.cast(call.args().get(0), call.type());
            columns.add(
                    Exprs.isTrue(counted)
                            ? value
                            : new Expr.Call(
                                    Op.CASE,
                                    List.of(counted, value, new Expr.Literal(counts ? (Object) 0L : null, call.type())),
                                    call.type()));
        }
        return columns;
    }

    /** The result of a call that {@link #splits}, from the totals of its parts: an average has a sum and a count. */
    public static Expr merge(AggregateCall call, Function<AggregateCall, Expr> total) {
        if (call.kind() != AggregateCall.Kind.AVG) {
            return typed(call, total.apply(call));
        }
        Function<AggregateCall.Kind, Expr> part =
                kind -> Exprs.cast(total.apply(call(kind, call.args(), call.filter())), SqlType.DOUBLE);
        return TypedExprs.arithmetic(
                Op.DIVIDE, part.apply(AggregateCall.Kind.SUM), part.apply(AggregateCall.Kind.COUNT));
    }

    private static Expr typed(AggregateCall call, Expr value) {
        Expr cast = Exprs.cast(value, call.type());
        return AggregateTypes.counts(call.kind()) ? TypedExprs.coalesce(List.of(cast, TypedExprs.integer(0))) : cast;
    }
}
