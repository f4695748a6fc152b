package io.ashlar.planner.scan;

import io.ashlar.schema.AshlarException;
import io.ashlar.schema.Json;
import io.ashlar.schema.expr.AggregateCall;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.star.Cube;
import io.ashlar.schema.star.Demand;
import io.ashlar.schema.star.Dimension;
import io.ashlar.schema.star.Star;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Says why no cuboid of a segment fits, and what to add to the model. */
final class Misses {
    private Misses() {}

    /** {@code unserved} has, for each approach, a segment that it could not serve. */
    static AshlarException refusal(StoredRows rows, PreparedScan.Variant variant, List<SegmentIndex> unserved) {
        SegmentIndex segment = unserved.get(unserved.size() - 1);
        Star star = rows.star;
        if (star == null || segment.raw != null) {
            Question question = variant.plain().question();
            Resolver resolver = question.resolver(segment, segment.raw == null ? segment.whole : segment.raw);
            Set<Expr> lacking = lackingDimensions(question, resolver);
            for (Slot slot : question.slots) {
                slot.measure().args().forEach(arg -> addLacking(arg, resolver, lacking));
                addLacking(slot.measure().filter(), resolver, lacking);
            }
            return new AshlarException(
                    AshlarException.Code.NOT_BUILT,
                    "The stored rows of '%s' do not have %s yet. Run `ashlar build` to read the source again."
                            .formatted(rows.table, join(lacking)));
        }
        String advice = star.rawRows()
                ? "Or refresh the segments that were built without raw rows."
                : "Or set \"rawRows\": true, so that any query is answered.";
        return new AshlarException(
                AshlarException.Code.NO_CUBOID,
                "No cuboid of model '%s' fits the query, and there are no raw rows: %s. %s"
                        .formatted(star.name(), reason(star, variant, unserved.get(0)), advice));
    }

    static String reason(Star star, PreparedScan.Variant variant, SegmentIndex segment) {
        if (!variant.plain().question().aggregates()) {
            return "the query reads single rows, which no cuboid holds";
        }
        if (star.cubes().isEmpty()) {
            return "the model has no cube: add one to \"cubes\"";
        }
        return star.cubes().stream()
                .map(cube -> "cube " + cube.name() + " " + reason(star, cube, variant, segment))
                .collect(Collectors.joining("; "));
    }

    private static String reason(Star star, Cube cube, PreparedScan.Variant variant, SegmentIndex segment) {
        Question question = variant.plain().question();
        List<AggregateCall> calls = variant.plain().calls();
        SegmentIndex blueprint = Blueprint.of(star, cube);
        Resolver defined = question.resolver(blueprint, blueprint.whole);
        List<String> lacks = new ArrayList<>();
        addLack(lacks, "dimension", lackingDimensions(question, defined));
        addLack(lacks, "measure", lackingMeasures(calls, defined, Blueprint.vocabulary(star, cube)));
        if (!lacks.isEmpty()) {
            return String.join(", and ", lacks);
        }
        Resolver built = question.resolver(segment, segment.whole);
        Vocabulary stored = Vocabulary.of(null, List.of(segment));
        Set<AggregateCall> measures = lackingMeasures(calls, onlyOf(cube, question, segment), stored);
        Demand demand = Demands.of(star, cube, question.conjuncts, question.columns, calls)
                .orElse(new Demand(List.of(), List.of(), List.of(), 1));
        List<Expr> needed = Stream.of(demand.equalities(), demand.ranges(), demand.grouped())
                .flatMap(List::stream)
                .toList();
        List<Object> stale = new ArrayList<>(needed);
        calls.forEach(call -> stale.addAll(call.measures()));
        question.conjuncts.stream().filter(Expr.Matched.class::isInstance).forEach(stale::add);
        stale.retainAll(segment.stale);
        if (!stale.isEmpty()) {
            return "holds %s as it was before a lookup changed: run `ashlar build %s`"
                    .formatted(join(stale), star.name());
        }
        if (!measures.isEmpty() && needed.stream().allMatch(dimension -> built.resolve(dimension) != null)) {
            return "has not stored %s, and cannot derive it from these rows: build it with %s in \"measures\""
                    .formatted(join(measures), quoted(measures));
        }
        List<String> names = needed.stream()
                .map(dimension -> nameOf(dimension, star, cube))
                .distinct()
                .toList();
        return "has all that is needed, but no built cuboid combines it: add [%s] to \"cuboids\", or run `ashlar optimize %s`"
                .formatted(quoted(names), star.name());
    }

    /** A resolver over all that a segment has built for one cube. */
    private static Resolver onlyOf(Cube cube, Question question, SegmentIndex segment) {
        BitSet columns = new BitSet();
        segment.cuboids.stream()
                .filter(layout -> cube.name().equals(layout.cuboid().cube()))
                .forEach(layout -> columns.or(layout.columns()));
        if (columns.isEmpty()) {
            return question.resolver(segment, segment.whole);
        }
        return question.resolver(segment, new SegmentIndex.Layout(segment.whole.cuboid(), columns, 0));
    }

    private static void addLack(List<String> lacks, String what, Collection<?> lacking) {
        if (!lacking.isEmpty()) {
            lacks.add("lacks %s%s %s: add %s to its \"%ss\""
                    .formatted(what, lacking.size() == 1 ? "" : "s", join(lacking), quoted(lacking), what));
        }
    }

    private static Set<Expr> lackingDimensions(Question question, Resolver resolver) {
        Set<Expr> lacking = new LinkedHashSet<>();
        question.columns.forEach(column -> addLacking(column, resolver, lacking));
        new Conditions(question.conjuncts, resolver).unresolved.forEach(part -> addLacking(part, resolver, lacking));
        return lacking;
    }

    private static void addLacking(Expr expr, Resolver resolver, Set<Expr> lacking) {
        if (resolver.resolve(expr) == null) {
            if (expr.args().isEmpty()) {
                lacking.add(expr);
            }
            expr.args().forEach(arg -> addLacking(arg, resolver, lacking));
        }
    }

    private static Set<AggregateCall> lackingMeasures(List<AggregateCall> calls, Resolver resolver, Vocabulary stored) {
        Set<AggregateCall> lacking = new LinkedHashSet<>();
        for (AggregateCall call : calls) {
            if (Approach.all(List.of(), List.of(), List.of(call), stored).stream()
                    .noneMatch(approach -> approach.question().slots.stream()
                            .allMatch(slot -> MeasureRules.ofCuboid(slot, resolver) != null))) {
                lacking.add(call);
            }
        }
        return lacking;
    }

    /** How a model file names the dimension that a stored one stands for. */
    private static String nameOf(Expr stored, Star star, Cube cube) {
        return cube.dimensions().stream()
                .filter(dimension -> star.storedFor(dimension).contains(stored))
                .min(Comparator.comparing(Dimension::derived))
                .map(dimension -> dimension.expr() instanceof Expr.Column column ? column.toString() : dimension.name())
                .orElseThrow();
    }

    private static String join(Collection<?> things) {
        return things.stream().map(Object::toString).collect(Collectors.joining(", "));
    }

    private static String quoted(Collection<?> things) {
        return join(things.stream()
                .map(thing -> new String(Json.write(thing.toString()), StandardCharsets.UTF_8))
                .toList());
    }
}
