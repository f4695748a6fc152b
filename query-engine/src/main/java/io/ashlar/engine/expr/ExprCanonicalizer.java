package io.ashlar.engine.expr;

import static io.ashlar.engine.expr.ExprPatterns.comparand;
import static io.ashlar.engine.expr.ExprPatterns.is;
import static io.ashlar.engine.expr.ExprPatterns.isConstant;
import static io.ashlar.engine.expr.ExprPatterns.isGuarded;
import static io.ashlar.engine.expr.ExprPatterns.isNull;

import com.google.common.collect.Lists;
import io.ashlar.schema.expr.AggregateCall;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Exprs;
import io.ashlar.schema.expr.Measure;
import io.ashlar.schema.expr.Op;
import io.ashlar.storage.eval.Evaluator;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Brings expressions and measures that mean the same to one form, so that equality finds what a model stores. Stored
 * ones pass through it again when a segment is matched, so they need not have been written in today's form.
 */
public final class ExprCanonicalizer {
    private ExprCanonicalizer() {}

    public static Expr of(Expr expr) {
        return expr.args().isEmpty() ? expr : Evaluator.fold(arrange(Evaluator.fold(expr)));
    }

    public static List<Expr> of(List<Expr> exprs) {
        return exprs.stream().map(ExprCanonicalizer::of).toList();
    }

    public static AggregateCall of(AggregateCall original) {
        AggregateCall call = original.map(ExprCanonicalizer::of);
        boolean countsRows = call.kind() == AggregateCall.Kind.COUNT
                && !call.distinct()
                && call.args().stream().allMatch(arg -> arg instanceof Expr.Literal && !isNull(arg));
        return new AggregateCall(
                call.kind(),
                countsRows ? List.of() : call.args(),
                call.distinct(),
                Exprs.and(Predicates.terms(call.filter())),
                call.type());
    }

    /** A DISTINCT keeps its arguments as they are, since they name the dictionary that its ids come from. */
    public static Measure of(Measure measure) {
        Measure canonical = measure.kind() == Measure.Kind.DISTINCT
                ? new Measure(measure.kind(), measure.args(), of(measure.filter()))
                : withoutCase(measure.map(ExprCanonicalizer::of));
        List<Expr> conditions = Exprs.conjuncts(canonical.filter()).stream()
                .distinct()
                .sorted(Comparator.comparing(ExprCanonicalizer::mayFail)
                        .thenComparing(term -> mayFail(term) ? "" : term.toString()))
                .toList();
        List<Expr> args = canonical.args().stream()
                .filter(arg -> canonical.kind() != Measure.Kind.COUNT || !(arg instanceof Expr.Literal) || isNull(arg))
                .toList();
        return new Measure(canonical.kind(), args, Exprs.and(conditions));
    }

    /** Moves the condition of {@code CASE WHEN condition THEN value END} to the measure's filter. */
    public static Measure withoutCase(Measure measure) {
        if (measure.args().size() != 1 || !isGuarded(measure.args().get(0))) {
            return measure;
        }
        Expr guarded = measure.args().get(0);
        return withoutCase(new Measure(
                measure.kind(),
                List.of(Exprs.cast(guarded.args().get(1), guarded.type())),
                Exprs.and(List.of(measure.filter(), guarded.args().get(0)))));
    }

    /** Such terms stay last and in their order, since an earlier one may guard them or be an access rule. */
    public static boolean mayFail(Expr condition) {
        return Exprs.contains(
                condition,
                part -> part instanceof Expr.Function
                        || (part instanceof Expr.Call call
                                && switch (call.op()) {
                                    case CAST, ADD, SUBTRACT, MULTIPLY, DIVIDE, MOD, NEGATE -> true;
                                    default -> false;
                                }));
    }

    private static Expr arrange(Expr expr) {
        if (expr.args().isEmpty()) {
            return expr;
        }
        List<Expr> args = new ArrayList<>(Lists.transform(expr.args(), ExprCanonicalizer::arrange));
        if (!(expr instanceof Expr.Call call)) {
            return Exprs.withArgs(expr, args);
        }
        Op op = call.op();
        Expr first = args.get(0);
        if (op.isComparison() || op == Op.NOT_DISTINCT) {
            Expr left = comparand(first);
            Expr right = comparand(args.get(1));
            return inOrder(left, right) ? Exprs.predicate(op, left, right) : Exprs.predicate(op.swapped(), right, left);
        }
        if ((op == Op.ADD || op == Op.MULTIPLY) && !inOrder(first, args.get(1))) {
            Collections.reverse(args);
        } else if (op == Op.IN) {
            args.set(0, comparand(first));
        } else if ((op == Op.IS_TRUE || op == Op.CASE)
                && isGuarded(first)
                && Exprs.isTrue(first.args().get(1))) {
            args.set(0, first.args().get(0));
        } else if (op == Op.CAST) {
            return Exprs.cast(comparand(first).type().equals(call.type()) ? comparand(first) : first, call.type());
        } else if (op == Op.OR) {
            return gatherEqualities(args);
        } else if (op == Op.CASE
                && args.size() == 3
                && is(first, Op.IS_NOT_NULL)
                && comparand(first.args().get(0)).equals(comparand(args.get(1)))) {
            return new Expr.Call(Op.COALESCE, args.subList(1, 3), call.type());
        }
        return Exprs.withArgs(call, args);
    }

    /** The order of operands that commute: a constant comes last, and others go by their text. */
    private static boolean inOrder(Expr left, Expr right) {
        return isConstant(right) || (!isConstant(left) && left.toString().compareTo(right.toString()) <= 0);
    }

    /** {@code x = 1 OR x = 2} as {@code x IN (1, 2)}, which costs one look-up however long it is. */
    private static Expr gatherEqualities(List<Expr> alternatives) {
        Map<Expr, List<Expr>> groups = new LinkedHashMap<>();
        for (Expr term : alternatives) {
            boolean listable = is(term, Op.EQUAL)
                    && term.args().get(1).args().isEmpty()
                    && isConstant(term.args().get(1))
                    && term.args().get(1).type().isApproximate()
                            == term.args().get(0).type().isApproximate();
            Expr key = listable ? Exprs.predicate(Op.IN, term.args().get(0)) : term;
            groups.computeIfAbsent(key, unused -> new ArrayList<>()).add(term);
        }
        List<Expr> terms = new ArrayList<>();
        groups.forEach((key, group) -> {
            if (group.size() == 1 || key.equals(group.get(0))) {
                terms.add(group.get(0));
            } else {
                List<Expr> args = new ArrayList<>(key.args());
                group.forEach(term -> args.add(term.args().get(1)));
                terms.add(Exprs.withArgs(key, args));
            }
        });
        return TypedExprs.connect(Op.OR, terms);
    }
}
