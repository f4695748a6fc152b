package io.ashlar.planner.optimizer;

import com.google.common.collect.Lists;
import io.ashlar.engine.expr.EquivalenceClasses;
import io.ashlar.engine.expr.ExprPatterns;
import io.ashlar.engine.expr.Predicates;
import io.ashlar.engine.join.HashJoinOperator;
import io.ashlar.engine.join.JoinEquality;
import io.ashlar.engine.plan.InputExprs;
import io.ashlar.engine.plan.Operator;
import io.ashlar.engine.plan.Plan;
import io.ashlar.engine.plan.Plans;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Exprs;
import io.ashlar.schema.star.Join;
import io.ashlar.schema.star.Star;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Folds a join that is exactly one of a model's joins into the read of its facts.
 *
 * @param outer true for a left join, false for an inner one
 */
record StarJoinFolding(PlanBuilder builder, boolean outer) {
    /** The base's columns and then the lookup's, if the terms join them as a model does. */
    Optional<Plan> fold(Plan base, Plan lookup, List<Expr> terms) {
        if (base instanceof Plan.Select facts) {
            return builder.star(facts.rows())
                    .flatMap(star -> star.joins().stream()
                            .flatMap(join -> asFacts(lookup, star, join)
                                    .filter(view -> joinsByKey(star, join, facts, view, terms))
                                    .map(view -> attach(star, facts, view, terms)))
                            .findFirst());
        }
        if (base instanceof Plan.Project project) {
            List<Expr> columns = InputExprs.concat(
                    project.columns(), InputExprs.shift(InputExprs.of(lookup), InputExprs.width(project.input())));
            return fold(project.input(), lookup, InputExprs.substitute(terms, columns))
                    .map(plan -> builder.project(plan, columns));
        }
        if (base instanceof Plan.Filter filter) {
            return fold(filter.input(), lookup, terms).map(plan -> builder.filter(plan, filter.condition()));
        }
        if (base instanceof Plan.Union union) {
            List<Plan> branches = union.inputs().stream()
                    .map(branch -> fold(branch, lookup, terms))
                    .takeWhile(Optional::isPresent)
                    .map(Optional::get)
                    .toList();
            return branches.size() == union.inputs().size() ? Optional.of(builder.union(branches)) : Optional.empty();
        }
        int preserved = base instanceof InnerJoinGraph
                ? base.inputs().size()
                : base instanceof HashJoinOperator join && join.kind() != HashJoinOperator.Kind.FULL ? 1 : 0;
        return IntStream.range(0, preserved)
                .boxed()
                .flatMap(i -> foldBeneath((Operator) base, i, lookup, terms).stream())
                .findFirst();
    }

    /** Folds the lookup into one input of another join, if the terms read no other. */
    private Optional<Plan> foldBeneath(Operator join, int index, Plan lookup, List<Expr> terms) {
        List<Plan> all = InputExprs.concat(join.inputs(), List.of(lookup));
        List<Integer> order =
                new ArrayList<>(IntStream.range(0, all.size() - 1).boxed().toList());
        order.add(index + 1, all.size() - 1);
        List<Expr> columns = ColumnSpan.reorder(all, order);
        ColumnSpan input = ColumnSpan.of(all, index);
        ColumnSpan both = new ColumnSpan(input.from(), input.to() + InputExprs.width(lookup));
        List<Expr> moved = InputExprs.substitute(terms, columns);
        if (!moved.stream().allMatch(both::covers)) {
            return Optional.empty();
        }
        return fold(all.get(index), lookup, Lists.transform(moved, both::local)).map(folded -> {
            List<Plan> inputs = new ArrayList<>(join.inputs());
            inputs.set(index, folded);
            return builder.project(join.with(inputs, expr -> InputExprs.substitute(expr, columns)), columns);
        });
    }

    /**
     * The ways to read a plan of lookups from the flat table, with this join's table at its root. The filter of each
     * says whether the row that a fact refers to is among the plan's rows.
     */
    private Stream<Plan.Select> asFacts(Plan plan, Star star, Join join) {
        return rooted(plan, star, join).filter(Plan.Select.class::isInstance).map(Plan.Select.class::cast);
    }

    private Stream<Plan> rooted(Plan plan, Star star, Join join) {
        if (plan instanceof Plan.Select select && select.rows().equals(new Plan.LookupRows(join.table()))) {
            UnaryOperator<Expr> realias = expr -> Exprs.replace(
                    expr,
                    part -> part instanceof Expr.Column column
                            ? new Expr.Column(join.alias(), column.name(), column.type())
                            : null);
            return Stream.of(new Plan.Select(
                    new Plan.Facts(star.name()),
                    Exprs.and(List.of(new Expr.Matched(join.alias()), realias.apply(select.filter()))),
                    select.columns().stream().map(realias).toList()));
        }
        if (Plans.walk(plan)
                .anyMatch(step -> step instanceof Plan.Select select && select.rows() instanceof Plan.Facts)) {
            return Stream.empty();
        }
        if (plan instanceof Plan.Project project) {
            return asFacts(project.input(), star, join).map(view -> builder.project(view, project.columns()));
        }
        if (plan instanceof Plan.Filter filter) {
            return asFacts(filter.input(), star, join).map(view -> builder.filter(view, filter.condition()));
        }
        if (plan instanceof HashJoinOperator left && left.kind() != HashJoinOperator.Kind.FULL) {
            return asFacts(left.left(), star, join)
                    .map(view -> builder.join(left.kind(), view, left.right(), left.condition()));
        }
        if (plan instanceof InnerJoinGraph joins) {
            return IntStream.range(0, joins.inputs().size())
                    .boxed()
                    .flatMap(i -> asFacts(joins.inputs().get(i), star, join).map(view -> {
                        List<Plan> inputs = new ArrayList<>(joins.inputs());
                        inputs.set(i, view);
                        return new JoinBuilder(builder).inner(inputs, joins.terms());
                    }));
        }
        return Stream.empty();
    }

    private static boolean joinsByKey(Star star, Join join, Plan.Select facts, Plan.Select view, List<Expr> terms) {
        int width = facts.columns().size();
        List<Expr> known = Exprs.conjuncts(facts.filter());
        EquivalenceClasses equalities =
                EquivalenceClasses.ofMatches(star, known).and(known);
        List<JoinEquality> keys = terms.stream()
                .flatMap(term -> JoinEquality.of(term, width).stream())
                .filter(key -> !key.nullsMatch())
                .toList();
        return IntStream.range(0, join.keys().size())
                .allMatch(i -> keys.stream()
                        .anyMatch(key -> ExprPatterns.nonNullValue(InputExprs.substitute(
                                                InputExprs.shift(key.right(), -width), view.columns()))
                                        .equals(join.keys().get(i))
                                && equalities.equal(
                                        ExprPatterns.nonNullValue(InputExprs.substitute(key.left(), facts.columns())),
                                        join.foreignKeys().get(i))));
    }

    private Plan attach(Star star, Plan.Select facts, Plan.Select view, List<Expr> terms) {
        List<Expr> columns = InputExprs.concat(facts.columns(), view.columns());
        if (!outer) {
            Expr filter = Exprs.and(List.of(facts.filter(), view.filter()));
            return builder.filter(new Plan.Select(facts.rows(), filter, columns), Exprs.and(terms));
        }
        List<Expr> known = Exprs.conjuncts(facts.filter());
        List<Expr> found = Predicates.terms(
                Exprs.and(InputExprs.concat(List.of(view.filter()), InputExprs.substitute(terms, columns))));
        List<Expr> guard = EquivalenceClasses.ofMatches(star, InputExprs.concat(known, found)).without(found).stream()
                .filter(term -> !known.contains(term))
                .toList();
        List<Expr> guarded = view.columns().stream()
                .map(column -> guard(star, guard, column))
                .toList();
        return new Plan.Select(facts.rows(), facts.filter(), InputExprs.concat(facts.columns(), guarded));
    }

    /** A column of the flat table is NULL already where its join, or one on the way to it, found nothing. */
    private static Expr guard(Star star, List<Expr> conditions, Expr value) {
        List<Expr> needed = conditions.stream()
                .filter(term -> !(term instanceof Expr.Matched matched
                        && value instanceof Expr.Column column
                        && reaches(star, matched.alias(), column.alias())))
                .toList();
        return needed.isEmpty() ? value : Exprs.when(Exprs.and(needed), value);
    }

    private static boolean reaches(Star star, String from, String alias) {
        return alias.equals(from)
                || star.join(alias).stream()
                        .flatMap(join -> join.foreignKeys().stream())
                        .anyMatch(key -> reaches(star, from, key.alias()));
    }
}
