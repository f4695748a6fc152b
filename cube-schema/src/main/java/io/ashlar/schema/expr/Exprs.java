package io.ashlar.schema.expr;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Builds, walks and rewrites expressions. */
public final class Exprs {
    private Exprs() {}

    public static Expr predicate(Op op, Expr... args) {
        return new Expr.Call(op, List.of(args), SqlType.BOOLEAN);
    }

    public static Expr cast(Expr expr, SqlType type) {
        return expr.type().equals(type) ? expr : new Expr.Call(Op.CAST, List.of(expr), type);
    }

    /** The value where the condition holds, and NULL elsewhere. */
    public static Expr when(Expr condition, Expr value) {
        return new Expr.Call(Op.CASE, List.of(condition, value, new Expr.Literal(null, value.type())), value.type());
    }

    /** All of the conditions; TRUE when there are none. */
    public static Expr and(List<? extends Expr> conditions) {
        List<Expr> terms = new ArrayList<>();
        conditions.forEach(condition -> addConjuncts(condition, terms));
        return switch (terms.size()) {
            case 0 -> Expr.Literal.TRUE;
            case 1 -> terms.get(0);
            default -> new Expr.Call(Op.AND, terms, SqlType.BOOLEAN);
        };
    }

    /** The terms that must all hold; none for TRUE. */
    public static List<Expr> conjuncts(Expr condition) {
        List<Expr> terms = new ArrayList<>();
        addConjuncts(condition, terms);
        return terms;
    }

    private static void addConjuncts(Expr condition, List<Expr> terms) {
        if (condition instanceof Expr.Call call && call.op() == Op.AND) {
            call.args().forEach(arg -> addConjuncts(arg, terms));
        } else if (!isTrue(condition)) {
            terms.add(condition);
        }
    }

    public static boolean isTrue(Expr expr) {
        return expr instanceof Expr.Literal literal && Objects.equals(literal.value(), true);
    }

    public static boolean contains(Expr expr, Predicate<Expr> test) {
        if (test.test(expr)) {
            return true;
        }
        for (Expr arg : expr.args()) {
            if (contains(arg, test)) {
                return true;
            }
        }
        return false;
    }

    /** The columns, matches and inputs that an expression reads, in order of appearance. */
    public static Set<Expr> references(Expr expr) {
        Set<Expr> found = new LinkedHashSet<>();
        addReferences(expr, found);
        return found;
    }

    private static void addReferences(Expr expr, Set<Expr> found) {
        if (expr instanceof Expr.Column || expr instanceof Expr.Matched || expr instanceof Expr.Input) {
            found.add(expr);
        }
        expr.args().forEach(arg -> addReferences(arg, found));
    }

    /** Rewrites from the top down. Where the rule returns null, the node is kept and its arguments are rewritten. */
    public static Expr replace(Expr expr, Function<Expr, @Nullable Expr> rule) {
        Expr replacement = rule.apply(expr);
        if (replacement != null) {
            return replacement;
        }
        if (expr.args().isEmpty()) {
            return expr;
        }
        List<Expr> args = new ArrayList<>(expr.args().size());
        for (Expr arg : expr.args()) {
            args.add(replace(arg, rule));
        }
        return withArgs(expr, args);
    }

    /** For {@code toString} to give what a model file can hold: names are in quotes where SQL needs them. */
    public static Expr quoted(Expr expr) {
        return replace(
                expr,
                part -> part instanceof Expr.Column column
                        ? new Expr.Column(quoted(column.alias()), quoted(column.name()), column.type())
                        : null);
    }

    private static String quoted(String name) {
        return name.matches("[A-Za-z_]\\w*") ? name : '"' + name.replace("\"", "\"\"") + '"';
    }

    public static Expr withArgs(Expr expr, List<Expr> args) {
        if (expr instanceof Expr.Call call) {
            return new Expr.Call(call.op(), args, call.type());
        }
        return expr instanceof Expr.Function function
                ? new Expr.Function(function.template(), args, function.type())
                : expr;
    }

    /**
     * Puts literals in place of parameters.
     *
     * @param values for each parameter, its one value, or all the values of an IN list
     */
    public static Expr bind(Expr expr, List<List<Expr.Literal>> values) {
        if (expr instanceof Expr.Parameter parameter) {
            return values.get(parameter.index()).get(0);
        }
        if (expr.args().isEmpty() || values.isEmpty()) {
            return expr;
        }
        List<Expr> args = new ArrayList<>(expr.args().size());
        for (Expr arg : expr.args()) {
            if (arg instanceof Expr.Parameter parameter) {
                args.addAll(values.get(parameter.index()));
            } else {
                args.add(bind(arg, values));
            }
        }
        return withArgs(expr, args);
    }
}
