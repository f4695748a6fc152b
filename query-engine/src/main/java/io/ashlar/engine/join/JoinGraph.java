package io.ashlar.engine.join;

import io.ashlar.engine.expr.EquivalenceClasses;
import io.ashlar.engine.expr.ExprPatterns;
import io.ashlar.engine.pipeline.Pipeline;
import io.ashlar.engine.plan.InputExprs;
import io.ashlar.engine.plan.KeyFilter;
import io.ashlar.engine.plan.KeySet;
import io.ashlar.engine.plan.OperatorContext;
import io.ashlar.engine.plan.Plan;
import io.ashlar.engine.plan.ReadHints;
import io.ashlar.engine.plan.RowEstimate;
import io.ashlar.engine.spill.RowBuffer;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Exprs;
import io.ashlar.schema.expr.Op;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The inputs of some inner joins during one execution. They are read one by one, the cheapest first, and each sends its
 * keys to those that are still unread. The largest is left to be streamed.
 */
final class JoinGraph {
    final List<Relation> relations = new ArrayList<>();

    /** The conditions, bound, with the equalities that follow from them. */
    final List<Expr> terms;

    private final OperatorContext context;

    /** One input. Expressions here read all the inputs' columns side by side. */
    final class Relation {
        final Plan plan;
        final int from;
        final int to;
        private final List<KeyFilter> filters = new ArrayList<>();
        private final Map<Expr, KeySet> keys = new HashMap<>();
        private @Nullable RowEstimate estimate;
        private @Nullable RowBuffer rows;

        Relation(Plan plan, int from) {
            this.plan = plan;
            this.from = from;
            this.to = from + InputExprs.width(plan);
        }

        boolean gives(Expr expr) {
            return !ExprPatterns.isConstant(expr) && InputExprs.within(expr, from, to);
        }

        boolean isKept() {
            return rows != null;
        }

        RowBuffer rows() {
            return Objects.requireNonNull(rows);
        }

        RowEstimate size() {
            if (estimate == null) {
                estimate = context.estimate(plan, filters);
            }
            return estimate;
        }

        KeySet keys(Expr key) {
            return keys.computeIfAbsent(key, unused -> new KeySet(rows(), InputExprs.shift(key, -from)));
        }

        Pipeline stream(boolean stopsEarly) {
            return rows != null ? rows.drain() : context.open(plan, new ReadHints(filters, stopsEarly, null));
        }

        private void restrict(Expr key, KeySet values) {
            KeyFilter.on(InputExprs.shift(key, -from), values).ifPresent(filter -> {
                values.settle();
                filters.add(filter);
                estimate = null;
            });
        }

        private void keep() {
            rows = context.collect(plan, filters);
            estimate = RowEstimate.of((double) rows.rows());
        }
    }

    JoinGraph(InnerJoinOperator join, List<KeyFilter> filters, OperatorContext context) {
        this.context = context;
        for (Plan input : join.inputs()) {
            relations.add(new Relation(input, relations.isEmpty() ? 0 : relations.get(relations.size() - 1).to));
        }
        this.terms = withImplied(context.bind(join.terms()));
        EquivalenceClasses equal = new EquivalenceClasses().and(terms);
        for (KeyFilter filter : filters) {
            Expr column = join.outputs().get(filter.column());
            Stream.concat(Stream.of(column), equal.columns().stream().filter(other -> equal.equal(column, other)))
                    .distinct()
                    .forEach(same -> relationOf(same).ifPresent(relation -> relation.restrict(same, filter.keys())));
        }
    }

    Optional<Relation> relationOf(Expr expr) {
        return relations.stream().filter(relation -> relation.gives(expr)).findFirst();
    }

    /** Returns the one to stream, or null as soon as one proves empty. */
    @Nullable
    Relation keepAllButLargest() {
        Comparator<Relation> byRows =
                Comparator.comparingDouble(relation -> relation.size().rows());
        List<Relation> unread = new ArrayList<>(relations);
        while (!unread.isEmpty()) {
            Relation largest = Collections.max(unread.size() > 1 ? unread : relations, byRows);
            // Keeping the last as well pays only if it is clearly the smaller, since its size is a guess.
            if (unread.size() == 1
                    && 2 * unread.get(0).size().rows() >= largest.size().rows()) {
                return unread.get(0);
            }
            Relation next = unread.stream()
                    .filter(relation -> !relation.equals(largest))
                    .min(Comparator.comparingDouble(relation -> relation.size().work()))
                    .orElseThrow();
            unread.remove(next);
            next.keep();
            if (next.rows().rows() == 0) {
                relations.stream()
                        .filter(Relation::isKept)
                        .forEach(relation -> relation.rows().release());
                return null;
            }
            sendKeys(next, unread);
        }
        return Collections.max(relations, byRows);
    }

    private void sendKeys(Relation source, List<Relation> targets) {
        for (Relation target : targets) {
            boolean pays = (double) source.rows().rows() < target.size().work();
            for (Expr term : terms) {
                for (int side = 0; side < 2 && pays && ExprPatterns.is(term, Op.EQUAL); side++) {
                    Expr own = term.args().get(side);
                    Expr other = term.args().get(1 - side);
                    if (source.gives(own) && target.gives(other)) {
                        target.restrict(other, source.keys(own));
                    }
                }
            }
        }
    }

    private List<Expr> withImplied(List<Expr> given) {
        List<Expr> all = new ArrayList<>(given);
        EquivalenceClasses equal = new EquivalenceClasses().and(given);
        List<Expr> columns = equal.columns().stream()
                .sorted(Comparator.comparing(column -> ((Expr.Input) column).index()))
                .toList();
        for (int i = 0; i < columns.size(); i++) {
            for (Expr other : columns.subList(i + 1, columns.size())) {
                Expr column = columns.get(i);
                Expr term = Exprs.predicate(Op.EQUAL, column, other);
                if (equal.equal(column, other)
                        && KeySet.areAlike(column.type(), other.type())
                        && !relationOf(column).equals(relationOf(other))
                        && !given.contains(term)
                        && !given.contains(Exprs.predicate(Op.EQUAL, other, column))) {
                    all.add(term);
                }
            }
        }
        return all;
    }
}
