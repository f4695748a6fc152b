package io.ashlar.planner.optimizer;

import io.ashlar.engine.expr.ExprPatterns;
import io.ashlar.engine.expr.Predicates;
import io.ashlar.engine.expr.TypedExprs;
import io.ashlar.engine.join.HashJoinOperator;
import io.ashlar.engine.plan.InputExprs;
import io.ashlar.engine.plan.Plan;
import io.ashlar.engine.plan.Plans;
import io.ashlar.engine.window.WindowOperator;
import io.ashlar.schema.expr.AggregateCall;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Exprs;
import io.ashlar.schema.expr.Op;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Lifts out of a sub-query its conditions on the row outside it, so that what is left can run once and be joined. */
record CorrelationLifter(PlanBuilder builder, Predicate<Expr> isOuter) {

    /** A plan that reads no outer value, and the conditions and columns that make the sub-query of it. */
    record Lifted(Plan plan, List<Expr> terms, List<Expr> columns) {}

    /** A rollup as an aggregate over its stored rows. */
    static Plan.Aggregate overRows(Plan.Rollup rollup) {
        List<Expr> read = new ArrayList<>();
        List<Expr> keys =
                rollup.keys().stream().map(key -> byPosition(key, read)).toList();
        List<AggregateCall> calls = rollup.calls().stream()
                .map(call -> call.map(expr -> byPosition(expr, read)))
                .toList();
        return new Plan.Aggregate(new Plan.Select(rollup.rows(), rollup.filter(), read), keys, calls, rollup.partial());
    }

    Optional<Lifted> lift(Plan plan) {
        if (!Plans.mentions(plan, isOuter)) {
            return Optional.of(new Lifted(plan, List.of(), InputExprs.of(plan)));
        }
        if (plan instanceof Plan.Select select) {
            return Optional.of(storedRows(select));
        }
        if (plan instanceof Plan.Project project) {
            return lift(project.input())
                    .map(in ->
                            new Lifted(in.plan(), in.terms(), InputExprs.substitute(project.columns(), in.columns())));
        }
        if (plan instanceof Plan.Filter filter) {
            return lift(filter.input()).map(in -> filter(in, Exprs.conjuncts(filter.condition())));
        }
        if (plan instanceof Plan.Rollup rollup) {
            return lift(overRows(rollup));
        }
        // With no keys it has a row even for an outer value that no group has, which only an outer join can supply.
        if (plan instanceof Plan.Aggregate aggregate) {
            return aggregate.keys().isEmpty() ? Optional.empty() : groups(aggregate);
        }
        if (plan instanceof WindowOperator window) {
            return window(window);
        }
        if (plan instanceof HashJoinOperator join) {
            return outerJoin(join);
        }
        if (plan instanceof Plan.Union union) {
            return union(union);
        }
        return plan instanceof InnerJoinGraph joins ? innerJoins(joins) : Optional.empty();
    }

    /** The groups of all outer values at once. */
    Optional<Lifted> groups(Plan.Aggregate aggregate) {
        return lift(aggregate.input()).flatMap(in -> {
            List<Expr> keys = new ArrayList<>(InputExprs.substitute(aggregate.keys(), in.columns()));
            List<AggregateCall> calls = aggregate.calls().stream()
                    .map(call -> call.map(expr -> InputExprs.substitute(expr, in.columns())))
                    .toList();
            if (!addKeys(in.terms(), keys) || Plans.exprs(keys, calls).stream().anyMatch(this::readsOuter)) {
                return Optional.empty();
            }
            Plan groups = aggregate.partial()
                    ? builder.partialAggregate(in.plan(), keys, calls)
                    : builder.aggregate(in.plan(), keys, calls);
            List<Expr> all = InputExprs.of(groups);
            List<Expr> terms = in.terms().stream()
                    .map(term -> Exprs.replace(term, part -> keys.contains(part) ? all.get(keys.indexOf(part)) : null))
                    .toList();
            return Optional.of(new Lifted(
                    groups,
                    terms,
                    InputExprs.concat(all.subList(0, aggregate.keys().size()), all.subList(keys.size(), all.size()))));
        });
    }

    /** Adds keys until each term holds for whole groups. False unless one outer row then picks the groups that it had before. */
    private static boolean addKeys(List<Expr> terms, List<Expr> keys) {
        List<Expr> given = List.copyOf(keys);
        for (Expr term : terms) {
            if (isKeyed(term)) {
                InputExprs.intern(keys, term.args().get(0));
            } else if (given.isEmpty()
                    || !ExprPatterns.isConstant(
                            Exprs.replace(term, part -> given.contains(part) ? TypedExprs.NULL : null))) {
                return false;
            }
        }
        return true;
    }

    private static boolean isKeyed(Expr term) {
        return (ExprPatterns.is(term, Op.EQUAL) || ExprPatterns.is(term, Op.NOT_DISTINCT))
                && ExprPatterns.isConstant(term.args().get(1))
                && term.args().get(0).type().isApproximate()
                        == term.args().get(1).type().isApproximate();
    }

    private Optional<Lifted> window(WindowOperator window) {
        return lift(window.input()).flatMap(in -> {
            WindowOperator moved =
                    (WindowOperator) window.with(List.of(in.plan()), expr -> InputExprs.substitute(expr, in.columns()));
            List<Expr> partition = new ArrayList<>(moved.partition());
            if (!addKeys(in.terms(), partition)
                    || InputExprs.concat(partition, moved.exprs()).stream().anyMatch(this::readsOuter)) {
                return Optional.empty();
            }
            return Optional.of(extended(in, new WindowOperator(in.plan(), partition, moved.functions())));
        });
    }

    private Optional<Lifted> outerJoin(HashJoinOperator join) {
        if (join.kind() == HashJoinOperator.Kind.FULL || Plans.mentions(join.right(), isOuter)) {
            return Optional.empty();
        }
        return lift(join.left()).flatMap(in -> {
            Expr condition = InputExprs.substitute(
                    join.condition(),
                    InputExprs.concat(
                            in.columns(), InputExprs.shift(InputExprs.of(join.right()), InputExprs.width(in.plan()))));
            // A second match is an error only for the rows that an outer row picks.
            return readsOuter(condition) || join.kind() == HashJoinOperator.Kind.SINGLE
                    ? Optional.empty()
                    : Optional.of(extended(in, builder.join(join.kind(), in.plan(), join.right(), condition)));
        });
    }

    /** For a plan that has the lifted one's columns, and then more. */
    private static Lifted extended(Lifted in, Plan wider) {
        List<Expr> all = InputExprs.of(wider);
        return new Lifted(
                wider,
                in.terms(),
                InputExprs.concat(in.columns(), all.subList(InputExprs.width(in.plan()), all.size())));
    }

    /** The branches must compare some columns of theirs with the same outer values. */
    private Optional<Lifted> union(Plan.Union union) {
        List<Plan> branches = new ArrayList<>();
        Set<List<Expr>> shapes = new HashSet<>();
        for (Plan branch : union.inputs()) {
            Lifted in = lift(branch).orElse(null);
            if (in == null || !in.terms().stream().allMatch(CorrelationLifter::isKeyed)) {
                return Optional.empty();
            }
            List<Expr> columns = new ArrayList<>(in.columns());
            List<Expr> terms = new ArrayList<>();
            for (Expr term : in.terms()) {
                terms.add(Exprs.withArgs(
                        term,
                        List.of(
                                new Expr.Input(
                                        columns.size(), term.args().get(0).type()),
                                term.args().get(1))));
                columns.add(term.args().get(0));
            }
            if (columns.stream().anyMatch(this::readsOuter)) {
                return Optional.empty();
            }
            shapes.add(terms);
            branches.add(builder.project(in.plan(), columns));
        }
        return shapes.size() == 1
                ? Optional.of(
                        new Lifted(builder.union(branches), shapes.iterator().next(), InputExprs.of(union)))
                : Optional.empty();
    }

    private Lifted storedRows(Plan.Select select) {
        Map<Boolean, List<Expr>> terms =
                Exprs.conjuncts(select.filter()).stream().collect(Collectors.partitioningBy(this::readsOuter));
        List<Expr> read = new ArrayList<>();
        List<Expr> lifted = terms.getOrDefault(true, List.of()).stream()
                .map(term -> byPosition(term, read))
                .toList();
        List<Expr> columns = select.columns().stream()
                .map(column -> byPosition(column, read))
                .toList();
        return new Lifted(
                new Plan.Select(select.rows(), Exprs.and(terms.getOrDefault(false, List.of())), read), lifted, columns);
    }

    private Optional<Lifted> innerJoins(InnerJoinGraph joins) {
        List<Plan> inputs = new ArrayList<>();
        List<Expr> terms = new ArrayList<>();
        List<Expr> columns = new ArrayList<>();
        for (Plan input : joins.inputs()) {
            Lifted lifted = lift(input).orElse(null);
            if (lifted == null) {
                return Optional.empty();
            }
            int offset = inputs.stream().mapToInt(InputExprs::width).sum();
            inputs.add(lifted.plan());
            terms.addAll(InputExprs.shift(lifted.terms(), offset));
            columns.addAll(InputExprs.shift(lifted.columns(), offset));
        }
        return Optional.of(filter(
                new Lifted(new JoinBuilder(builder).inner(inputs, List.of()), terms, columns), joins.terms()));
    }

    private Lifted filter(Lifted input, List<Expr> conditions) {
        List<Expr> terms = Predicates.terms(Exprs.and(InputExprs.substitute(conditions, input.columns())));
        return new Lifted(
                builder.filter(
                        input.plan(),
                        Exprs.and(
                                terms.stream().filter(term -> !readsOuter(term)).toList())),
                InputExprs.concat(
                        input.terms(), terms.stream().filter(this::readsOuter).toList()),
                input.columns());
    }

    /** An expression on the flat table, as one on a list of the columns that it reads. */
    private static Expr byPosition(Expr expr, List<Expr> read) {
        return Exprs.replace(
                expr,
                part -> part instanceof Expr.Column || part instanceof Expr.Matched
                        ? new Expr.Input(InputExprs.intern(read, part), part.type())
                        : null);
    }

    private boolean readsOuter(Expr expr) {
        return Exprs.contains(expr, isOuter);
    }
}
