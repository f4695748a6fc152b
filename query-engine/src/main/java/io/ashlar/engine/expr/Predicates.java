package io.ashlar.engine.expr;

import com.google.common.collect.Lists;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Exprs;
import io.ashlar.schema.expr.Op;
import io.ashlar.schema.expr.SqlType;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Takes apart conditions that select rows, where NULL counts as FALSE. */
public final class Predicates {
    private Predicates() {}

    /** Terms that are all TRUE exactly when the condition is. */
    public static List<Expr> terms(Expr condition) {
        Set<Expr> terms = new LinkedHashSet<>();
        add(ExprCanonicalizer.of(condition), terms);
        return List.copyOf(terms);
    }

    /** Whether a condition cannot be TRUE when these inputs are NULL. */
    public static boolean rejectsNull(Expr condition, Predicate<Expr> isNull) {
        if (ExprPatterns.is(condition, Op.OR)) {
            return condition.args().stream().allMatch(term -> rejectsNull(term, isNull));
        }
        return passesNull(
                ExprPatterns.is(condition, Op.IS_NOT_NULL) ? condition.args().get(0) : condition, isNull);
    }

    /** The comparison that is TRUE exactly where this one is FALSE. */
    public static Op negated(Op comparison) {
        return switch (comparison) {
            case EQUAL -> Op.NOT_EQUAL;
            case NOT_EQUAL -> Op.EQUAL;
            case LESS -> Op.GREATER_OR_EQUAL;
            case LESS_OR_EQUAL -> Op.GREATER;
            case GREATER -> Op.LESS_OR_EQUAL;
            case GREATER_OR_EQUAL -> Op.LESS;
            default -> throw new IllegalArgumentException(comparison.name());
        };
    }

    /** A condition that is TRUE wherever this one is, made only of the parts that pass a test. */
    public static Expr loosen(Expr condition, Predicate<Expr> keep) {
        if (keep.test(condition)) {
            return condition;
        }
        boolean all = ExprPatterns.is(condition, Op.AND);
        if (!all && !ExprPatterns.is(condition, Op.OR)) {
            return Expr.Literal.TRUE;
        }
        List<Expr> parts =
                condition.args().stream().map(part -> loosen(part, keep)).toList();
        if (all) {
            return Exprs.and(parts);
        }
        return parts.stream().anyMatch(Exprs::isTrue) ? Expr.Literal.TRUE : Exprs.withArgs(condition, parts);
    }

    private static boolean passesNull(Expr expr, Predicate<Expr> isNull) {
        if (!(expr instanceof Expr.Call call)) {
            return isNull.test(expr);
        }
        return switch (call.op()) {
            case AND, OR, NOT_DISTINCT, IS_NULL, IS_NOT_NULL, IS_TRUE, CASE, COALESCE -> false;
            case IN -> passesNull(call.args().get(0), isNull);
            default -> call.args().stream().anyMatch(arg -> passesNull(arg, isNull));
        };
    }

    private static void add(Expr term, Set<Expr> terms) {
        if (ExprPatterns.is(term, Op.AND) || ExprPatterns.is(term, Op.IS_TRUE)) {
            term.args().forEach(arg -> add(arg, terms));
        } else if (ExprPatterns.isGuarded(term)) {
            term.args().subList(0, 2).forEach(arg -> add(arg, terms));
        } else if (ExprPatterns.is(term, Op.OR)) {
            addAlternatives(term, terms);
        } else if (ExprPatterns.is(term, Op.EQUAL) && term.args().stream().anyMatch(ExprPatterns::isGuarded)) {
            List<Expr> operands = new ArrayList<>();
            for (Expr arg : term.args()) {
                if (ExprPatterns.isGuarded(arg)) {
                    add(arg.args().get(0), terms);
                }
                operands.add(ExprPatterns.isGuarded(arg) ? arg.args().get(1) : arg);
            }
            add(ExprCanonicalizer.of(Exprs.withArgs(term, operands)), terms);
        } else if (!Exprs.isTrue(term)) {
            terms.add(term);
        }
    }

    /** Lifts out what all alternatives share, which may be a join's keys, and spots a null-safe equality. */
    private static void addAlternatives(Expr or, Set<Expr> terms) {
        List<Set<Expr>> alternatives = new ArrayList<>();
        for (Expr alternative : or.args()) {
            Set<Expr> parts = new LinkedHashSet<>();
            add(alternative, parts);
            alternatives.add(parts);
        }
        Set<Expr> shared = new LinkedHashSet<>(alternatives.get(0));
        alternatives.forEach(shared::retainAll);
        terms.addAll(shared);
        alternatives.forEach(parts -> parts.removeAll(shared));
        for (int i = 0; alternatives.size() == 2 && i < 2; i++) {
            Expr only = Exprs.and(List.copyOf(alternatives.get(i)));
            if (ExprPatterns.is(only, Op.EQUAL) && alternatives.get(1 - i).equals(allNull(only.args()))) {
                terms.add(new Expr.Call(Op.NOT_DISTINCT, only.args(), SqlType.BOOLEAN));
                return;
            }
        }
        if (alternatives.stream().noneMatch(Set::isEmpty)) {
            terms.add(TypedExprs.connect(Op.OR, Lists.transform(alternatives, parts -> Exprs.and(List.copyOf(parts)))));
        }
    }

    private static Set<Expr> allNull(List<Expr> values) {
        return values.stream().map(value -> Exprs.predicate(Op.IS_NULL, value)).collect(Collectors.toSet());
    }
}
