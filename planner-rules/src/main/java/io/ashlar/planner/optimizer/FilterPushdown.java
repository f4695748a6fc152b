package io.ashlar.planner.optimizer;

import com.google.common.collect.Lists;
import io.ashlar.engine.expr.EquivalenceClasses;
import io.ashlar.engine.expr.ExprCanonicalizer;
import io.ashlar.engine.expr.Predicates;
import io.ashlar.engine.join.HashJoinOperator;
import io.ashlar.engine.join.JoinEquality;
import io.ashlar.engine.plan.InputExprs;
import io.ashlar.engine.plan.Operator;
import io.ashlar.engine.plan.Plan;
import io.ashlar.engine.plan.Plans;
import io.ashlar.engine.window.WindowOperator;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Exprs;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/** Moves each term of a filter as near to the stored rows as it can go. */
record FilterPushdown(PlanBuilder builder) {
    Plan filter(Plan input, Expr condition) {
        List<Expr> terms = Predicates.terms(condition);
        if (terms.isEmpty()) {
            return input;
        }
        if (input instanceof Plan.Select select) {
            return new Plan.Select(
                    select.rows(), and(select.rows(), select.filter(), terms, select.columns()), select.columns());
        }
        if (input instanceof Plan.Project project) {
            return builder.project(
                    filter(project.input(), Exprs.and(PlanBuilder.merge(terms, project.columns()))), project.columns());
        }
        if (input instanceof Plan.Filter filter) {
            return filter(filter.input(), Exprs.and(InputExprs.concat(List.of(filter.condition()), terms)));
        }
        if (input instanceof Plan.Union union) {
            return builder.union(Lists.transform(union.inputs(), branch -> filter(branch, condition)));
        }
        if (input instanceof InnerJoinGraph joins) {
            return new JoinBuilder(builder).inner(joins.inputs(), InputExprs.concat(joins.terms(), terms));
        }
        if (input instanceof HashJoinOperator join) {
            return aboveOuterJoin(join, terms);
        }
        if (input instanceof Plan.Rollup rollup && !rollup.keys().isEmpty()) {
            return split(
                    terms,
                    term -> InputExprs.within(term, 0, rollup.keys().size()),
                    below -> new Plan.Rollup(
                            rollup.rows(),
                            and(rollup.rows(), rollup.filter(), below, rollup.keys()),
                            rollup.keys(),
                            rollup.calls(),
                            rollup.partial()));
        }
        if (input instanceof Plan.Aggregate aggregate && !aggregate.keys().isEmpty()) {
            return split(
                    terms,
                    term -> InputExprs.within(term, 0, aggregate.keys().size()),
                    below -> beneath(input, InputExprs.substitute(below, aggregate.keys())));
        }
        if (input instanceof Plan.Sort sort && sort.offset() == null && sort.limit() == null) {
            return beneath(input, terms);
        }
        if (input instanceof WindowOperator window) {
            return split(
                    terms,
                    term -> window.partition().containsAll(Exprs.references(term)),
                    below -> beneath(input, below));
        }
        if (input instanceof Operator.Extension) {
            int width = InputExprs.width(input.inputs().get(0));
            return split(terms, term -> InputExprs.within(term, 0, width), below -> beneath(input, below));
        }
        return new Plan.Filter(input, Exprs.and(terms));
    }

    private Plan aboveOuterJoin(HashJoinOperator join, List<Expr> terms) {
        int width = InputExprs.width(join.left());
        if (join.kind() == HashJoinOperator.Kind.FULL) {
            return new Plan.Filter(join, Exprs.and(terms));
        }
        Predicate<Expr> padded = part -> part instanceof Expr.Input input && input.index() >= width;
        boolean likeLeft = join.kind() == HashJoinOperator.Kind.LEFT || SemiJoinToFilter.matchesOnce(join, 0);
        if (likeLeft && terms.stream().anyMatch(term -> Predicates.rejectsNull(term, padded))) {
            return new JoinBuilder(builder).inner(join.inputs(), InputExprs.concat(List.of(join.condition()), terms));
        }
        return split(
                terms,
                term -> InputExprs.within(term, 0, width),
                below -> new HashJoinOperator(
                        join.kind(),
                        filter(join.left(), Exprs.and(below)),
                        filter(join.right(), Exprs.and(impliedOnRight(join, below))),
                        join.condition()));
    }

    /** A test of a left key against constants holds for every right row that could match. */
    private static List<Expr> impliedOnRight(HashJoinOperator join, List<Expr> terms) {
        int width = InputExprs.width(join.left());
        List<Expr> implied = new ArrayList<>();
        for (Expr condition : Exprs.conjuncts(join.condition())) {
            JoinEquality.of(condition, width)
                    .filter(key -> key.left() instanceof Expr.Input
                            && key.right() instanceof Expr.Input
                            && key.left().type().equals(key.right().type()))
                    .ifPresent(key -> terms.stream()
                            .filter(term -> Exprs.references(term).equals(Set.of(key.left()))
                                    && !ExprCanonicalizer.mayFail(term))
                            .forEach(term -> implied.add(Exprs.replace(
                                    term,
                                    part -> part.equals(key.left()) ? InputExprs.shift(key.right(), -width) : null))));
        }
        return implied;
    }

    /** The step with its first input filtered. */
    private Plan beneath(Plan step, List<Expr> terms) {
        List<Plan> inputs = new ArrayList<>(step.inputs());
        inputs.set(0, filter(inputs.get(0), Exprs.and(terms)));
        return Plans.with(step, inputs);
    }

    private static Plan split(List<Expr> terms, Predicate<Expr> sinks, Function<List<Expr>, Plan> sink) {
        Plan plan = sink.apply(terms.stream().filter(sinks).toList());
        List<Expr> above = terms.stream().filter(sinks.negate()).toList();
        return above.isEmpty() ? plan : new Plan.Filter(plan, Exprs.and(above));
    }

    private Expr and(Plan.Rows rows, Expr filter, List<Expr> terms, List<Expr> columns) {
        List<Expr> all =
                Predicates.terms(Exprs.and(InputExprs.concat(List.of(filter), PlanBuilder.merge(terms, columns))));
        return Exprs.and(builder.star(rows)
                .map(star -> EquivalenceClasses.ofMatches(star, all).without(all))
                .orElse(all));
    }
}
