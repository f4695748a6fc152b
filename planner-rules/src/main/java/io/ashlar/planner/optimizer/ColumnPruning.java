package io.ashlar.planner.optimizer;

import io.ashlar.engine.aggregate.TwoPhaseAggregation;
import io.ashlar.engine.join.HashJoinOperator;
import io.ashlar.engine.join.InnerJoinOperator;
import io.ashlar.engine.operator.SharedPlan;
import io.ashlar.engine.ordered.RowAggregateOperator;
import io.ashlar.engine.plan.InputExprs;
import io.ashlar.engine.plan.Operator;
import io.ashlar.engine.plan.Plan;
import io.ashlar.engine.plan.Plans;
import io.ashlar.schema.expr.AggregateCall;
import io.ashlar.schema.expr.Expr;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Drops the columns and aggregates that nothing reads, and gives each step the form in which it runs. */
final class ColumnPruning {
    private final PlanBuilder builder;

    /** For each shared plan, the columns that any of its readers wants. */
    private final Map<Integer, BitSet> sharedColumns = new HashMap<>();

    /** The shared plans as this pass has planned them. */
    private final Map<Integer, Narrowed> shared = new HashMap<>();

    private boolean sharedGrew;

    ColumnPruning(PlanBuilder builder) {
        this.builder = builder;
    }

    /** A plan with only some of its columns, and how an expression on the whole plan now reads it. */
    private record Narrowed(Plan plan, BitSet kept) {
        int position(int index) {
            return kept.get(0, index).cardinality();
        }

        Expr move(Expr expr) {
            return InputExprs.move(expr, this::position);
        }

        List<Expr> move(List<Expr> exprs) {
            return exprs.stream().map(this::move).toList();
        }
    }

    /** A later reader of a shared plan may want more of it than the first, which then has to be planned again. */
    List<Plan> trimAll(List<Plan> plans) {
        List<Plan> trimmed;
        do {
            sharedGrew = false;
            shared.clear();
            trimmed = plans.stream().map(this::trim).toList();
        } while (sharedGrew);
        return trimmed;
    }

    private Plan trim(Plan plan) {
        return compute(plan, InputExprs.of(plan));
    }

    /** The plan that yields these expressions of another's columns. */
    private Plan compute(Plan plan, List<Expr> exprs) {
        if (plan instanceof Plan.Select) {
            return builder.project(plan, exprs);
        }
        if (plan instanceof Plan.Project project) {
            return compute(project.input(), InputExprs.substitute(exprs, project.columns()));
        }
        // Groups of rows that are already joined cost more to make than they save the join above.
        if (plan instanceof Plan.Aggregate aggregate && aggregate.partial()) {
            return compute(
                    aggregate.input(),
                    InputExprs.substitute(exprs, TwoPhaseAggregation.ofOneRow(aggregate.keys(), aggregate.calls())));
        }
        Narrowed narrowed = rebuild(plan, InputExprs.read(exprs));
        return builder.project(narrowed.plan(), narrowed.move(exprs));
    }

    private Narrowed narrow(Plan plan, BitSet wanted) {
        return new Narrowed(compute(plan, pick(InputExprs.of(plan), wanted)), wanted);
    }

    /** One step with at least the wanted columns. */
    private Narrowed rebuild(Plan plan, BitSet wanted) {
        if (plan instanceof Plan.Rollup rollup) {
            int keys = rollup.keys().size();
            List<AggregateCall> calls = pick(rollup.calls(), from(wanted, keys));
            Plan.Rollup needed =
                    new Plan.Rollup(rollup.rows(), rollup.filter(), rollup.keys(), calls, rollup.partial());
            return grouped(new CrossCubeRollup(builder, needed).plan(), keys, wanted);
        }
        if (plan instanceof Plan.Aggregate aggregate) {
            int keys = aggregate.keys().size();
            List<AggregateCall> calls = pick(aggregate.calls(), from(wanted, keys));
            Narrowed input = narrow(aggregate.input(), InputExprs.read(Plans.exprs(aggregate.keys(), calls)));
            List<AggregateCall> moved =
                    calls.stream().map(call -> call.map(input::move)).toList();
            return grouped(new Plan.Aggregate(input.plan(), input.move(aggregate.keys()), moved), keys, wanted);
        }
        if (plan instanceof Plan.Filter filter) {
            Narrowed input = narrow(filter.input(), with(wanted, plan));
            return new Narrowed(new Plan.Filter(input.plan(), input.move(filter.condition())), input.kept());
        }
        if (plan instanceof Plan.Sort sort) {
            sort.keys().forEach(key -> wanted.set(key.column()));
            Narrowed input = narrow(sort.input(), wanted);
            List<Plan.SortKey> keys = sort.keys().stream()
                    .map(key -> new Plan.SortKey(input.position(key.column()), key.descending(), key.nullsFirst()))
                    .toList();
            return new Narrowed(new Plan.Sort(input.plan(), keys, sort.offset(), sort.limit()), wanted);
        }
        if (plan instanceof Plan.Union union) {
            return new Narrowed(
                    builder.union(union.inputs().stream()
                            .map(input -> narrow(input, wanted).plan())
                            .toList()),
                    wanted);
        }
        if (plan instanceof SharedPlan common) {
            return rebuild(common, wanted);
        }
        if (plan instanceof InnerJoinGraph joins) {
            Narrowed all = new Narrowed(joins, with(wanted, plan));
            List<Plan> inputs = new ArrayList<>();
            for (Plan input : joins.filteredInputs(builder)) {
                ColumnSpan span = ColumnSpan.of(joins.inputs(), inputs.size());
                inputs.add(narrow(input, all.kept().get(span.from(), span.to())).plan());
            }
            return new Narrowed(
                    new InnerJoinOperator(
                            inputs, all.move(joins.terms()), all.move(pick(InputExprs.of(joins), wanted))),
                    wanted);
        }
        if (plan instanceof HashJoinOperator join) {
            Narrowed both = new Narrowed(join, with(wanted, plan));
            int width = InputExprs.width(join.left());
            List<Plan> inputs = List.of(
                    narrow(join.left(), both.kept().get(0, width)).plan(),
                    narrow(join.right(), from(both.kept(), width)).plan());
            return new Narrowed(join.with(inputs, both::move), both.kept());
        }
        BitSet kept = new BitSet();
        kept.set(0, InputExprs.width(plan));
        if (!(plan instanceof Operator.Extension || plan instanceof RowAggregateOperator)) {
            return new Narrowed(
                    Plans.with(plan, plan.inputs().stream().map(this::trim).toList()), kept);
        }
        Plan first = plan.inputs().get(0);
        int width = InputExprs.width(first);
        boolean extension = plan instanceof Operator.Extension;
        Narrowed input = narrow(first, with(extension ? wanted.get(0, width) : new BitSet(), plan));
        if (extension) {
            kept.clear(0, width);
            kept.or(input.kept());
        }
        List<Plan> rest = plan.inputs().stream().skip(1).map(this::trim).toList();
        return new Narrowed(((Operator) plan).with(InputExprs.concat(List.of(input.plan()), rest), input::move), kept);
    }

    private Narrowed rebuild(SharedPlan plan, BitSet wanted) {
        BitSet all = sharedColumns.computeIfAbsent(plan.id(), unused -> new BitSet());
        all.or(wanted);
        Narrowed known = shared.get(plan.id());
        if (known == null || !known.kept().equals(all)) {
            sharedGrew |= known != null;
            BitSet kept = (BitSet) all.clone();
            known = new Narrowed(
                    new SharedPlan(
                            plan.id(),
                            narrow(plan.input(), (BitSet) all.clone()).plan()),
                    kept);
            shared.put(plan.id(), known);
        }
        return known;
    }

    private static Narrowed grouped(Plan plan, int keys, BitSet wanted) {
        wanted.set(0, keys);
        return new Narrowed(wanted.isEmpty() ? new Plan.Constants(List.of(), List.of(List.of())) : plan, wanted);
    }

    private static BitSet with(BitSet wanted, Plan step) {
        BitSet all = InputExprs.read(Plans.exprs(step));
        all.or(wanted);
        return all;
    }

    private static BitSet from(BitSet bits, int start) {
        return bits.get(start, Math.max(start, bits.length()));
    }

    private static <T> List<T> pick(List<T> items, BitSet positions) {
        return positions.stream().mapToObj(items::get).toList();
    }
}
