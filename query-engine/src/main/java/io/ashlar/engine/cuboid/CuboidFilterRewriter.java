package io.ashlar.engine.cuboid;

import io.ashlar.engine.expr.ExprPatterns;
import io.ashlar.engine.expr.Predicates;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Exprs;
import io.ashlar.schema.expr.Op;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Restates the conjuncts of a filter for one cuboid. */
public final class CuboidFilterRewriter {
    /** The conjuncts that the cuboid cannot decide. */
    final List<Expr> unresolved = new ArrayList<>();

    private final CuboidExprResolver resolver;
    private final List<Expr> sources = new ArrayList<>();
    private final List<Expr> resolved = new ArrayList<>();

    public CuboidFilterRewriter(List<Expr> conjuncts, CuboidExprResolver resolver) {
        this.resolver = resolver;
        conjuncts.forEach(this::add);
        // A dimension such as "x BETWEEN 1 AND 9" has been split along with the rest of the filter.
        for (Expr stored : resolver.segment.computed) {
            if (!unresolved.isEmpty() && ExprPatterns.is(stored, Op.AND) && resolver.stored(stored) != null) {
                List<Expr> parts = Exprs.conjuncts(stored);
                if (conjuncts.containsAll(parts) && unresolved.removeAll(parts)) {
                    add(stored);
                }
            }
        }
    }

    private void add(Expr conjunct) {
        Expr condition = resolver.resolve(conjunct);
        if (condition == null) {
            unresolved.add(conjunct);
        } else if (!Exprs.isTrue(condition)) {
            sources.add(conjunct);
            resolved.add(condition);
        }
    }

    /** Those that the cuboid can decide, and what they imply for single columns. */
    public List<CuboidMatch.Condition> build() {
        List<CuboidMatch.Condition> conditions = new ArrayList<>();
        for (int i = 0; i < resolved.size(); i++) {
            CuboidTerm term = resolver.term(resolved.get(i));
            conditions.add(new CuboidMatch.Condition(term, sources.get(i)));
            if (term.column() < 0 && ExprPatterns.is(term.expr(), Op.OR)) {
                Set<Integer> columns = new TreeSet<>();
                term.fields().forEach(field -> field.addColumns(columns));
                for (int column : columns) {
                    Expr implied = Predicates.loosen(
                            term.expr(), part -> term.part(part).column() == column);
                    if (!Exprs.isTrue(implied)) {
                        conditions.add(new CuboidMatch.Condition(term.part(implied), null));
                    }
                }
            }
        }
        return conditions;
    }
}
