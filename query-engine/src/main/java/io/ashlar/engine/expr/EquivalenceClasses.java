package io.ashlar.engine.expr;

import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Op;
import io.ashlar.schema.star.Join;
import io.ashlar.schema.star.Star;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Which columns are known to be equal, and so not NULL, where some terms hold. */
public final class EquivalenceClasses {
    private final Map<Expr, Expr> parents = new HashMap<>();

    /** What the matched joins among the terms imply: each key equals its foreign key. */
    public static EquivalenceClasses ofMatches(Star star, List<Expr> terms) {
        EquivalenceClasses equalities = new EquivalenceClasses();
        for (Join join : star.joins()) {
            for (int i = 0;
                    terms.contains(new Expr.Matched(join.alias()))
                            && i < join.keys().size();
                    i++) {
                equalities.unite(join.keys().get(i), join.foreignKeys().get(i));
            }
        }
        return equalities;
    }

    /** Adds the terms that equate two plain columns. A comparison that rounds is not transitive, and is left out. */
    public EquivalenceClasses and(List<Expr> terms) {
        for (Expr term : terms) {
            if (equatesColumns(term)
                    && term.args().get(0).type().isApproximate()
                            == term.args().get(1).type().isApproximate()) {
                unite(term.args().get(0), term.args().get(1));
            }
        }
        return this;
    }

    public boolean equal(Expr left, Expr right) {
        return root(left).equals(root(right));
    }

    /** The terms that do not follow from these equalities. */
    public List<Expr> without(List<Expr> terms) {
        return terms.stream()
                .filter(term -> !equatesColumns(term)
                        || !parents.containsKey(term.args().get(0))
                        || !equal(term.args().get(0), term.args().get(1)))
                .toList();
    }

    public Set<Expr> columns() {
        return parents.keySet();
    }

    private static boolean equatesColumns(Expr term) {
        return ExprPatterns.is(term, Op.EQUAL)
                && term.args().stream().allMatch(arg -> arg instanceof Expr.Column || arg instanceof Expr.Input);
    }

    private void unite(Expr left, Expr right) {
        parents.putIfAbsent(right, right);
        parents.put(root(left), root(right));
    }

    private Expr root(Expr column) {
        Expr parent = parents.getOrDefault(column, column);
        return parent.equals(column) ? column : root(parent);
    }
}
