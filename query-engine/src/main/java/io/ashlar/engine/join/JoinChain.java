package io.ashlar.engine.join;

import io.ashlar.engine.expr.EquivalenceClasses;
import io.ashlar.engine.expr.ExprPatterns;
import io.ashlar.engine.pipeline.Pipeline;
import io.ashlar.engine.pipeline.TaskContext;
import io.ashlar.engine.plan.InputExprs;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Exprs;
import io.ashlar.schema.expr.Op;
import io.ashlar.schema.expr.SqlType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Streams one input of some inner joins past the others, taking next the one that multiplies its rows least. */
final class JoinChain {
    private final JoinGraph graph;
    private final List<Expr> outputs;
    private final TaskContext task;
    private final List<Expr> pending;
    private final EquivalenceClasses applied = new EquivalenceClasses();
    private final BitSet joined = new BitSet();

    /** For each column of the stream so far, its position among all the inputs' columns. */
    private List<Integer> layout = List.of();

    private List<SqlType> types = List.of();

    JoinChain(JoinGraph graph, List<Expr> outputs, TaskContext task) {
        this.graph = graph;
        this.outputs = outputs;
        this.task = task;
        this.pending = new ArrayList<>(graph.terms);
    }

    Pipeline from(JoinGraph.Relation streamed, boolean stopsEarly) {
        List<JoinGraph.Relation> others = new ArrayList<>(graph.relations);
        others.remove(streamed);
        joined.set(streamed.from, streamed.to);
        List<JoinGraph.Relation> order = order(others);
        task.note(() -> "streams %s past %s"
                .formatted(
                        streamed.isKept() ? "the input of " + streamed.rows().rows() + " rows" : "its last input",
                        order.stream()
                                .map(relation -> relation.rows().rows() + " rows")
                                .collect(Collectors.joining(", "))));
        layout = IntStream.range(streamed.from, streamed.to).boxed().toList();
        types = streamed.plan.types();
        Pipeline stream = streamed.stream(stopsEarly);
        for (int step = 0; step < order.size(); step++) {
            stream = new HashJoin(spec(order.get(step), step == order.size() - 1), task)
                    .run(stream, order.get(step).rows());
            stream = stopsEarly ? stream : stream.compacted();
        }
        return stream;
    }

    /** All is decided before any table is built, since building one releases the rows that its statistics come from. */
    private List<JoinGraph.Relation> order(List<JoinGraph.Relation> others) {
        List<JoinGraph.Relation> order = new ArrayList<>();
        BitSet reached = (BitSet) joined.clone();
        while (!others.isEmpty()) {
            JoinGraph.Relation next = others.size() == 1
                    ? others.get(0)
                    : Collections.min(others, Comparator.comparingDouble(relation -> fanOut(relation, reached)));
            others.remove(next);
            order.add(next);
            reached.set(next.from, next.to);
        }
        return order;
    }

    /** About how many of its rows one row of the stream meets. */
    private double fanOut(JoinGraph.Relation relation, BitSet reached) {
        Map<Expr, Double> values = new HashMap<>();
        for (Expr term : graph.terms) {
            for (int side = 0;
                    side < 2 && (ExprPatterns.is(term, Op.EQUAL) || ExprPatterns.is(term, Op.NOT_DISTINCT));
                    side++) {
                Expr own = term.args().get(side);
                Expr other = term.args().get(1 - side);
                if (relation.gives(own) && !ExprPatterns.isConstant(other) && reads(other, reached)) {
                    double theirs = graph.relationOf(other)
                            .filter(JoinGraph.Relation::isKept)
                            .map(source -> source.keys(other).distinct())
                            .orElse(1.0);
                    values.merge(
                            own, Math.max(1, Math.max(theirs, relation.keys(own).distinct())), Math::min);
                }
            }
        }
        return (double) relation.rows().rows() / values.values().stream().reduce(1.0, (some, more) -> some * more);
    }

    private JoinSpec spec(JoinGraph.Relation build, boolean last) {
        joined.set(build.from, build.to);
        List<Integer> both = InputExprs.concat(
                layout, IntStream.range(build.from, build.to).boxed().toList());
        List<Expr> terms = new ArrayList<>();
        for (Expr term : List.copyOf(pending)) {
            if (reads(term, joined)) {
                pending.remove(term);
                if (!applied.without(List.of(term)).isEmpty()) {
                    terms.add(InputExprs.move(term, both::indexOf));
                }
                EquivalenceClasses unused = applied.and(List.of(term));
            }
        }
        BitSet needed = InputExprs.read(InputExprs.concat(outputs, pending));
        layout = last
                ? outputs.stream().map(column -> ((Expr.Input) column).index()).toList()
                : both.stream().filter(needed::get).toList();
        JoinSpec spec = JoinSpec.of(
                JoinSpec.Mode.INNER,
                types,
                build.plan.types(),
                terms,
                layout.stream().map(both::indexOf).toList());
        types = spec.outputs().stream()
                .map(InputExprs.concat(types, spec.buildTypes())::get)
                .toList();
        return spec;
    }

    private static boolean reads(Expr expr, BitSet columns) {
        return !Exprs.contains(expr, part -> part instanceof Expr.Input input && !columns.get(input.index()));
    }
}
