package io.ashlar.engine.plan;

import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Exprs;
import io.ashlar.schema.expr.SqlType;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Works on expressions that read the columns of a plan. */
public final class InputExprs {
    private InputExprs() {}

    /** Each column of a plan. */
    public static List<Expr> of(Plan plan) {
        return of(plan.types());
    }

    public static List<Expr> of(List<SqlType> types) {
        return IntStream.range(0, types.size())
                .<Expr>mapToObj(i -> new Expr.Input(i, types.get(i)))
                .toList();
    }

    public static Expr last(Plan plan) {
        return of(plan).get(width(plan) - 1);
    }

    public static int width(Plan plan) {
        return plan.types().size();
    }

    /** Puts what each column holds in its place. */
    public static Expr substitute(Expr expr, List<Expr> columns) {
        return Exprs.replace(expr, part -> part instanceof Expr.Input input ? columns.get(input.index()) : null);
    }

    public static List<Expr> substitute(List<Expr> exprs, List<Expr> columns) {
        return exprs.stream().map(expr -> substitute(expr, columns)).toList();
    }

    public static Expr move(Expr expr, IntUnaryOperator position) {
        return Exprs.replace(
                expr,
                part -> part instanceof Expr.Input input
                        ? new Expr.Input(position.applyAsInt(input.index()), input.type())
                        : null);
    }

    public static Expr shift(Expr expr, int by) {
        return move(expr, index -> index + by);
    }

    public static List<Expr> shift(List<Expr> exprs, int by) {
        return exprs.stream().map(expr -> shift(expr, by)).toList();
    }

    public static BitSet read(List<Expr> exprs) {
        BitSet read = new BitSet();
        exprs.forEach(expr -> Exprs.references(expr).forEach(input -> read.set(((Expr.Input) input).index())));
        return read;
    }

    /** Whether it reads no column outside {@code [from, to)}. */
    public static boolean within(Expr expr, int from, int to) {
        return !Exprs.contains(
                expr, part -> part instanceof Expr.Input input && (input.index() < from || input.index() >= to));
    }

    public static <T> List<T> concat(List<? extends T> first, List<? extends T> second) {
        return Stream.<T>concat(first.stream(), second.stream()).toList();
    }

    /** The position of an item, which is added if it is new. */
    public static <T> int intern(List<T> items, T item) {
        if (!items.contains(item)) {
            items.add(item);
        }
        return items.indexOf(item);
    }
}
