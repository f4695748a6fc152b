package io.ashlar.planner.rules;

import com.google.common.base.Ascii;
import io.ashlar.engine.expr.AggregateTypes;
import io.ashlar.engine.expr.ExprPatterns;
import io.ashlar.engine.expr.TypedExprs;
import io.ashlar.engine.expr.UnsupportedSql;
import io.ashlar.engine.join.HashJoinOperator;
import io.ashlar.engine.ordered.RowAccumulators;
import io.ashlar.engine.ordered.RowAggregateCall;
import io.ashlar.engine.ordered.RowAggregateOperator;
import io.ashlar.engine.plan.InputExprs;
import io.ashlar.engine.plan.Plan;
import io.ashlar.planner.optimizer.PlanBuilder;
import io.ashlar.planner.sql.convert.RexTranslator;
import io.ashlar.planner.types.CalciteTypes;
import io.ashlar.schema.expr.AggregateCall;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Exprs;
import io.ashlar.schema.expr.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.util.ImmutableBitSet;

/** Plans one grouping set of an aggregate. The keys outside it are NULL, and GROUPING is a constant. */
final class GroupingSetPlanner {
    /** The aggregates that list their rows in order. */
    static final Set<String> LISTS = Set.of("LISTAGG", "ARRAY_AGG");

    private static final Map<String, AggregateCall.Kind> KINDS =
            Stream.of(AggregateCall.Kind.values()).collect(Collectors.toMap(AggregateCall.Kind::name, kind -> kind));

    private final PlanBuilder builder;
    private final Plan input;
    private final ImmutableBitSet set;
    private final List<Expr> columns;
    private final List<Expr> keys;
    private final List<AggregateCall> calls = new ArrayList<>();
    private final List<RowAggregateCall> rowCalls = new ArrayList<>();

    GroupingSetPlanner(PlanBuilder builder, Plan input, ImmutableBitSet set) {
        this.builder = builder;
        this.input = input;
        this.set = set;
        this.columns = InputExprs.of(input);
        this.keys = set.asList().stream().map(columns::get).toList();
    }

    /** The one name of an aggregate that has several. */
    static String name(SqlAggFunction function) {
        return switch (function.getKind()) {
            case MIN, MAX, STDDEV_SAMP, VAR_SAMP, ARG_MIN, ARG_MAX, LISTAGG ->
                function.getKind().name();
            case STRING_AGG, GROUP_CONCAT -> "LISTAGG";
            default -> Ascii.toUpperCase(function.getName());
        };
    }

    Plan plan(Aggregate aggregate, GroupingSetRollups rollups) {
        List<Expr> results = new ArrayList<>();
        for (int key : aggregate.getGroupSet()) {
            SqlType type = columns.get(key).type();
            results.add(set.get(key) ? new Expr.Input(set.indexOf(key), type) : new Expr.Literal(null, type));
        }
        aggregate.getAggCallList().forEach(call -> results.add(result(call)));
        Plan plan = calls.isEmpty() && !rowCalls.isEmpty() ? null : rollups.aggregate(set, calls);
        List<RowAggregateCall> done = new ArrayList<>();
        for (RowAggregateCall call : rowCalls) {
            if (!done.contains(call)) {
                List<RowAggregateCall> alike = rowCalls.stream()
                        .filter(other -> !done.contains(other)
                                && RowAggregateOperator.shareSort(call, other)
                                && (!builder.hasCubes(input)
                                        || other.args()
                                                .get(0)
                                                .equals(call.args().get(0))))
                        .toList();
                done.addAll(alike);
                plan = plan == null ? rowAggregate(alike) : beside(plan, rowAggregate(alike));
            }
        }
        int firstRowCall = keys.size() + calls.size();
        return builder.project(
                Objects.requireNonNull(plan),
                results.stream()
                        .map(result ->
                                InputExprs.move(result, i -> i < 0 ? firstRowCall + done.indexOf(rowCalls.get(~i)) : i))
                        .toList());
    }

    /** Two plans that start with the keys, as one that has the keys once. */
    private Plan beside(Plan first, Plan second) {
        List<Expr> kept = InputExprs.of(first);
        List<Expr> group = kept.subList(0, keys.size());
        Plan joined = builder.join(
                HashJoinOperator.Kind.LEFT,
                first,
                second,
                FoldSetOperation.sameValues(group, InputExprs.shift(group, kept.size())));
        return builder.project(
                joined,
                InputExprs.concat(
                        kept, InputExprs.of(joined).subList(kept.size() + keys.size(), InputExprs.width(joined))));
    }

    /** Stored rows are first counted by what the calls read, which a cuboid can do where those are dimensions. */
    private Plan rowAggregate(List<RowAggregateCall> some) {
        List<Expr> read = Stream.concat(keys.stream(), some.stream().flatMap(call -> call.exprs().stream()))
                .filter(expr -> !ExprPatterns.isConstant(expr))
                .distinct()
                .toList();
        if (!builder.hasCubes(input)
                || some.stream().anyMatch(call -> LISTS.contains(call.name()) && !call.distinct())
                || read.isEmpty()
                || read.stream().anyMatch(expr -> expr.type().kind() == SqlType.Kind.OBJECT)) {
            return new RowAggregateOperator(input, keys, some, new Expr.Literal(1L, SqlType.BIGINT));
        }
        Plan counted = builder.partialAggregate(
                input, read, List.of(AggregateTypes.call(AggregateCall.Kind.COUNT, List.of(), Expr.Literal.TRUE)));
        UnaryOperator<Expr> above =
                expr -> read.contains(expr) ? new Expr.Input(read.indexOf(expr), expr.type()) : expr;
        return new RowAggregateOperator(
                counted,
                keys.stream().map(above).toList(),
                some.stream().map(call -> call.map(above)).toList(),
                InputExprs.last(counted));
    }

    /** A constant column as the constant itself, so that a percentile's fraction is not sorted along with every row. */
    private Expr inlined(Expr expr) {
        List<Expr> made = input instanceof Plan.Select select
                ? select.columns()
                : input instanceof Plan.Project project ? project.columns() : columns;
        return expr instanceof Expr.Input column && made.get(column.index()) instanceof Expr.Literal constant
                ? constant
                : expr;
    }

    /** The result of a call. Until all are known, the nth row call has the position {@code ~n}. */
    private Expr result(org.apache.calcite.rel.core.AggregateCall call) {
        List<Expr> args = call.getArgList().stream().map(columns::get).toList();
        Expr filter = call.filterArg < 0 ? Expr.Literal.TRUE : columns.get(call.filterArg);
        String name = call.isApproximate() ? "APPROX_COUNT_DISTINCT" : name(call.getAggregation());
        if (call.distinctKeys != null) {
            throw UnsupportedSql.feature("WITHIN DISTINCT");
        }
        return switch (name) {
            case "GROUPING", "GROUPING_ID" -> {
                long bits = 0;
                for (int key : call.getArgList()) {
                    bits = bits << 1 | (set.get(key) ? 0 : 1);
                }
                yield new Expr.Literal(bits, SqlType.BIGINT);
            }
            case "$SUM0" ->
                TypedExprs.coalesce(List.of(
                        stored(AggregateCall.Kind.SUM, args, call.isDistinct(), filter), TypedExprs.integer(0)));
            case "LITERAL_AGG" -> RexTranslator.literal((RexLiteral) call.rexList.get(0));
            case "ANY_VALUE" -> stored(AggregateCall.Kind.MIN, args, false, filter);
            case "REGR_COUNT" -> stored(AggregateCall.Kind.COUNT, args, call.isDistinct(), filter);
            case "COUNTIF" ->
                stored(AggregateCall.Kind.COUNT, List.of(), false, Exprs.and(List.of(filter, args.get(0))));
            default -> {
                AggregateCall.Kind kind = KINDS.get(name);
                yield kind != null ? stored(kind, args, call.isDistinct(), filter) : byRow(name, call, args, filter);
            }
        };
    }

    private Expr stored(AggregateCall.Kind kind, List<Expr> args, boolean distinct, Expr filter) {
        if (args.stream().anyMatch(arg -> arg.type().kind() == SqlType.Kind.OBJECT)) {
            throw UnsupportedSql.feature(kind + " of an array, a row or a binary string");
        }
        AggregateCall call = new AggregateCall(kind, args, distinct, filter, AggregateTypes.of(kind, args));
        return new Expr.Input(keys.size() + InputExprs.intern(calls, call), call.type());
    }

    private Expr byRow(String name, org.apache.calcite.rel.core.AggregateCall call, List<Expr> args, Expr filter) {
        List<Expr> order = new ArrayList<>();
        List<Plan.SortKey> sortKeys = new ArrayList<>();
        for (RelFieldCollation field : call.getCollation().getFieldCollations()) {
            sortKeys.add(FoldSort.key(order.size(), field.direction, field.nullDirection));
            order.add(columns.get(field.getFieldIndex()));
        }
        List<Expr> all = name.equals("LISTAGG")
                ? args.stream()
                        .map(arg -> TypedExprs.cast(arg, SqlType.VARCHAR))
                        .toList()
                : args;
        SqlType type = RowAccumulators.type(name, all, CalciteTypes.of(call.getType()));
        RowAggregateCall rowCall = RowAccumulators.require(
                new RowAggregateCall(name, all, call.isDistinct(), filter, order, sortKeys, type).map(this::inlined));
        return new Expr.Input(~InputExprs.intern(rowCalls, rowCall), type);
    }
}
