package io.ashlar.engine.ordered;

import com.google.common.base.Enums;
import io.ashlar.engine.plan.InputExprs;
import io.ashlar.engine.plan.Plan;
import io.ashlar.schema.expr.AggregateCall;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.SqlType;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * An aggregate or window function that is worked out row by row.
 *
 * @param name its SQL name in upper case
 * @param filter which rows count; TRUE for all
 * @param order what the rows are sorted by
 * @param sortKeys how they are sorted; each names a position in {@code order}
 */
public record RowAggregateCall(
        String name,
        List<Expr> args,
        boolean distinct,
        Expr filter,
        List<Expr> order,
        List<Plan.SortKey> sortKeys,
        SqlType type) {
    private static final Set<AggregateCall.Kind> MERGEABLE = Set.of(
            AggregateCall.Kind.COUNT,
            AggregateCall.Kind.SUM,
            AggregateCall.Kind.MIN,
            AggregateCall.Kind.MAX,
            AggregateCall.Kind.AVG,
            AggregateCall.Kind.VAR_POP,
            AggregateCall.Kind.VAR_SAMP,
            AggregateCall.Kind.STDDEV_POP,
            AggregateCall.Kind.STDDEV_SAMP);

    public List<Expr> exprs() {
        return InputExprs.concat(InputExprs.concat(args, order), List.of(filter));
    }

    /** The same aggregate as scans and GROUP BY have it, without DISTINCT, if it is one of theirs. */
    public Optional<AggregateCall> mergeable() {
        return Enums.getIfPresent(AggregateCall.Kind.class, name)
                .toJavaUtil()
                .filter(MERGEABLE::contains)
                .map(kind -> new AggregateCall(kind, args, false, filter, type));
    }

    /** Whether it picks values by their rank, as a median does. */
    boolean isRanked() {
        return Percentile.NAMES.contains(name) && !distinct;
    }

    public RowAggregateCall map(UnaryOperator<Expr> rewrite) {
        return new RowAggregateCall(
                name,
                args.stream().map(rewrite).toList(),
                distinct,
                rewrite.apply(filter),
                order.stream().map(rewrite).toList(),
                sortKeys,
                type);
    }

    @Override
    public String toString() {
        return args.stream()
                .map(Expr::toString)
                .collect(Collectors.joining(", ", name + (distinct ? "(DISTINCT " : "("), ")"));
    }
}
