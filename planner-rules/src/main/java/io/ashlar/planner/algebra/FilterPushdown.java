package io.ashlar.planner.algebra;

import com.google.common.collect.Lists;
import io.ashlar.planner.plan.Plan;
import io.ashlar.planner.remainder.HashJoin;
import io.ashlar.planner.remainder.Inputs;
import io.ashlar.planner.remainder.Operator;
import io.ashlar.planner.remainder.Plans;
import io.ashlar.planner.remainder.Window;
import io.ashlar.planner.typing.Conditions;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Exprs;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;

/** Moves each term of a filter as near to the stored rows as it can go. */
record FilterPushdown(Algebra algebra) {
    Plan filter(Plan input, Expr condition) {
        List<Expr> terms = Conditions.terms(condition);
        if (terms.isEmpty()) {
            return input;
        }
        if (input instanceof Plan.Select select) {
            return new Plan.Select(
                    select.rows(), and(select.rows(), select.filter(), terms, select.columns()), select.columns());
        }
        if (input instanceof Plan.Project project) {
            return algebra.project(
                    filter(project.input(), Exprs.and(Algebra.merge(terms, project.columns()))), project.columns());
        }
        if (input instanceof Plan.Filter filter) {
            return filter(filter.input(), Exprs.and(Inputs.concat(List.of(filter.condition()), terms)));
        }
        if (input instanceof Plan.Union union) {
            return algebra.union(Lists.transform(union.inputs(), branch -> filter(branch, condition)));
        }
        if (input instanceof InnerJoins joins) {
            return new Joins(algebra).inner(joins.inputs(), Inputs.concat(joins.terms(), terms));
        }
        if (input instanceof HashJoin join) {
            return aboveOuterJoin(join, terms);
        }
        if (input instanceof Plan.Rollup rollup && !rollup.keys().isEmpty()) {
            return split(
                    terms,
                    term -> Inputs.within(term, 0, rollup.keys().size()),
                    below -> new Plan.Rollup(
                            rollup.rows(),
                            and(rollup.rows(), rollup.filter(), below, rollup.keys()),
                            rollup.keys(),
                            rollup.calls()));
        }
        if (input instanceof Plan.Aggregate aggregate && !aggregate.keys().isEmpty()) {
            return split(
                    terms,
                    term -> Inputs.within(term, 0, aggregate.keys().size()),
                    below -> beneath(input, Inputs.substitute(below, aggregate.keys())));
        }
        if (input instanceof Plan.Sort sort && sort.offset() == null && sort.limit() == null) {
            return beneath(input, terms);
        }
        if (input instanceof Window window) {
            return split(
                    terms,
                    term -> window.partition().containsAll(Exprs.references(term)),
                    below -> beneath(input, below));
        }
        if (input instanceof Operator.Extension) {
            int width = Inputs.width(input.inputs().get(0));
            return split(terms, term -> Inputs.within(term, 0, width), below -> beneath(input, below));
        }
        return new Plan.Filter(input, Exprs.and(terms));
    }

    private Plan aboveOuterJoin(HashJoin join, List<Expr> terms) {
        int width = Inputs.width(join.left());
        if (join.kind() == HashJoin.Kind.FULL) {
            return new Plan.Filter(join, Exprs.and(terms));
        }
        Predicate<Expr> padded = part -> part instanceof Expr.Input input && input.index() >= width;
        if (join.kind() == HashJoin.Kind.LEFT
                && terms.stream().anyMatch(term -> Conditions.rejectsNull(term, padded))) {
            return new Joins(algebra).inner(join.inputs(), Inputs.concat(List.of(join.condition()), terms));
        }
        return split(terms, term -> Inputs.within(term, 0, width), below -> beneath(join, below));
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
        List<Expr> all = Conditions.terms(Exprs.and(Inputs.concat(List.of(filter), Algebra.merge(terms, columns))));
        return Exprs.and(algebra.star(rows)
                .map(star -> Equalities.ofMatches(star, all).without(all))
                .orElse(all));
    }
}
