package io.ashlar.planner.optimizer;

import com.google.common.collect.Lists;
import io.ashlar.engine.expr.EquivalenceClasses;
import io.ashlar.engine.expr.Predicates;
import io.ashlar.engine.join.HashJoinOperator;
import io.ashlar.engine.plan.InputExprs;
import io.ashlar.engine.plan.Plan;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Exprs;
import io.ashlar.schema.expr.Op;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Builds joins, folding into the facts each lookup that a model joins in the same way. */
record JoinBuilder(PlanBuilder builder) {
    Plan join(HashJoinOperator.Kind kind, Plan left, Plan right, Expr condition) {
        List<Expr> terms = Predicates.terms(condition);
        if (kind == HashJoinOperator.Kind.INNER) {
            return inner(List.of(left, right), terms);
        }
        if (kind == HashJoinOperator.Kind.FULL) {
            return new HashJoinOperator(kind, left, right, Exprs.and(terms));
        }
        // A lookup matches at most once, so FIRST and SINGLE fold as LEFT does.
        return new StarJoinFolding(builder, true).fold(left, right, terms).orElseGet(() -> {
            ColumnSpan span = ColumnSpan.of(List.of(left, right), 1);
            Plan filtered = builder.filter(
                    right,
                    span.local(Exprs.and(terms.stream().filter(span::covers).toList())));
            return new HashJoinOperator(
                    kind,
                    left,
                    filtered,
                    Exprs.and(terms.stream().filter(term -> !span.covers(term)).toList()));
        });
    }

    /** The inputs' columns side by side, where all the terms hold. */
    Plan inner(List<Plan> operands, List<Expr> conditions) {
        List<Plan> inputs = new ArrayList<>();
        List<Expr> columns = new ArrayList<>();
        List<Expr> all = new ArrayList<>();
        for (Plan operand : withoutPadding(operands, conditions)) {
            int offset = inputs.stream().mapToInt(InputExprs::width).sum();
            Plan bare = operand instanceof Plan.Project project ? project.input() : operand;
            if (bare instanceof InnerJoinGraph joins) {
                inputs.addAll(joins.inputs());
                all.addAll(InputExprs.shift(joins.terms(), offset));
                columns.addAll(InputExprs.shift(
                        operand instanceof Plan.Project project ? project.columns() : InputExprs.of(joins), offset));
            } else {
                inputs.add(operand);
                columns.addAll(InputExprs.shift(InputExprs.of(operand), offset));
            }
        }
        all.addAll(InputExprs.substitute(conditions, columns));
        List<Expr> terms = new ArrayList<>(Predicates.terms(Exprs.and(all)));
        for (int i = 0; i < inputs.size(); i++) {
            ColumnSpan span = ColumnSpan.of(inputs, i);
            List<Expr> local = terms.stream().filter(span::covers).toList();
            terms.removeAll(local);
            inputs.set(i, builder.filter(inputs.get(i), span.local(Exprs.and(local))));
        }
        Plan joined = inputs.size() == 1
                ? inputs.get(0)
                : foldOne(inputs, terms).orElseGet(() -> new InnerJoinGraph(inputs, terms));
        return builder.project(joined, columns);
    }

    /** A left join's padded rows cannot meet a condition that rejects their NULLs, which makes it an inner join. */
    private List<Plan> withoutPadding(List<Plan> operands, List<Expr> conditions) {
        List<Plan> inner = new ArrayList<>(operands);
        for (int i = 0; i < operands.size(); i++) {
            Plan operand = operands.get(i);
            if ((operand instanceof Plan.Project project ? project.input() : operand) instanceof HashJoinOperator join
                    && join.kind() == HashJoinOperator.Kind.LEFT) {
                ColumnSpan span = ColumnSpan.of(operands, i);
                List<Expr> made = operand instanceof Plan.Project project ? project.columns() : InputExprs.of(join);
                List<Expr> present = Exprs.conjuncts(Exprs.and(conditions)).stream()
                        .flatMap(term -> Exprs.references(term).stream()
                                .filter(column -> span.covers(column) && Predicates.rejectsNull(term, column::equals)))
                        .map(span::local)
                        .filter(column -> InputExprs.substitute(column, made) instanceof Expr.Input input
                                && input.index() >= InputExprs.width(join.left()))
                        .limit(1)
                        .map(column -> Exprs.predicate(Op.IS_NOT_NULL, column))
                        .toList();
                inner.set(i, builder.filter(operand, Exprs.and(present)));
            }
        }
        return inner;
    }

    private Optional<Plan> foldOne(List<Plan> inputs, List<Expr> terms) {
        EquivalenceClasses equalities = new EquivalenceClasses().and(terms);
        for (int base = 0; base < inputs.size() && !terms.isEmpty(); base++) {
            for (int lookup = 0; lookup < inputs.size() && AggregatePushdown.streamsFacts(inputs.get(base)); lookup++) {
                List<Expr> links = lookup == base
                        ? List.of()
                        : links(equalities, ColumnSpan.of(inputs, base), ColumnSpan.of(inputs, lookup));
                Optional<Plan> folded = fold(inputs, base, lookup, terms, links);
                if (folded.isPresent()) {
                    return folded;
                }
            }
        }
        return Optional.empty();
    }

    /** The equalities between two inputs, those that pass through a third included. */
    private static List<Expr> links(EquivalenceClasses equalities, ColumnSpan first, ColumnSpan second) {
        List<Expr> columns = equalities.columns().stream()
                .sorted(Comparator.comparing(column -> ((Expr.Input) column).index()))
                .toList();
        return columns.stream()
                .filter(first::covers)
                .flatMap(left -> columns.stream()
                        .filter(right -> second.covers(right) && equalities.equal(left, right))
                        .map(right -> Exprs.predicate(Op.EQUAL, left, right)))
                .toList();
    }

    private Optional<Plan> fold(List<Plan> inputs, int base, int lookup, List<Expr> terms, List<Expr> links) {
        if (links.isEmpty()) {
            return Optional.empty();
        }
        List<Integer> others = IntStream.range(0, inputs.size())
                .filter(i -> i != base && i != lookup)
                .boxed()
                .toList();
        List<Expr> columns = ColumnSpan.reorder(inputs, InputExprs.concat(List.of(base, lookup), others));
        return new StarJoinFolding(builder, false)
                .fold(inputs.get(base), inputs.get(lookup), InputExprs.substitute(links, columns))
                .map(folded -> inner(
                        InputExprs.concat(List.of(folded), Lists.transform(others, inputs::get)),
                        InputExprs.substitute(terms, columns)))
                .map(plan -> builder.project(plan, columns));
    }
}
