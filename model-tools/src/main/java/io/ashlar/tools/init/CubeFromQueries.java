package io.ashlar.tools.init;

import io.ashlar.engine.plan.Plan;
import io.ashlar.engine.scan.StarScan;
import io.ashlar.planner.query.ModelExpressionTyper;
import io.ashlar.planner.query.WorkloadAnalyzer;
import io.ashlar.schema.AshlarException;
import io.ashlar.schema.expr.AggregateCall;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Exprs;
import io.ashlar.schema.expr.Op;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.schema.star.Cube;
import io.ashlar.schema.star.CuboidDemand;
import io.ashlar.schema.star.Dimension;
import io.ashlar.schema.star.Star;
import io.ashlar.tools.init.SnowflakeDraft.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Takes a cube's dimensions and measures from the plans of the user's queries. */
final class CubeFromQueries {
    /** A column with more values is kept only as far as the queries look at it, such as by its year. */
    private static final int FINE = 100;

    private final SnowflakeDraft snowflake;
    private final CubeDraft cube;
    private final ModelExpressionTyper expressions;
    private final Function<CubeDraft, Star> resolver;

    private CubeFromQueries(SnowflakeDraft snowflake, Star bare, Function<CubeDraft, Star> resolver) {
        this.snowflake = snowflake;
        this.cube = new CubeDraft(snowflake);
        this.expressions = new ModelExpressionTyper(bare);
        this.resolver = resolver;
    }

    /** Empty when no query aggregates the facts. {@code resolver} gives the model that has a cube. */
    static Optional<CubeDraft> draft(
            SnowflakeDraft snowflake,
            WorkloadAnalyzer workload,
            Function<CubeDraft, Star> resolver,
            Consumer<String> notes) {
        Star bare = resolver.apply(new CubeDraft(snowflake));
        List<String> failures = new ArrayList<>();
        List<Plan.Rollup> rollups =
                workload.rollups(bare, failure -> failures.add(String.valueOf(failure.getMessage())));
        failures.forEach(failure -> notes.accept("A query is passed over. " + failure));
        if (rollups.isEmpty()) {
            notes.accept("No query aggregates %s, so the cube is drafted from the data."
                    .formatted(snowflake.facts().table()));
            return Optional.empty();
        }
        CubeFromQueries draft = new CubeFromQueries(snowflake, bare, resolver);
        rollups.forEach(draft::add);
        draft.serve(rollups, failures.isEmpty(), notes);
        return Optional.of(draft.cube);
    }

    private void add(Plan.Rollup rollup) {
        rollup.keys().forEach(this::addDimensions);
        Exprs.conjuncts(rollup.filter()).forEach(this::addDimensions);
        rollup.calls().forEach(this::addMeasure);
    }

    private void addDimensions(Expr expr) {
        List<Expr> varying =
                expr.args().stream().filter(arg -> !columns(arg).isEmpty()).toList();
        if (expr instanceof Expr.Column
                || columns(expr).stream()
                        .allMatch(field ->
                                field.column().distinct <= FINE || !field.node().equals(snowflake.facts()))) {
            addColumns(expr);
        } else if (expr instanceof Expr.Call call
                && (Set.of(Op.AND, Op.OR, Op.NOT).contains(call.op())
                        || (isTest(call) && varying.size() == 1 && !isTooFine(varying.get(0))))) {
            // The next query will have other constants.
            varying.forEach(this::addDimensions);
        } else if (!addComputed(expr)) {
            varying.forEach(this::addDimensions);
        }
    }

    private boolean addComputed(Expr expr) {
        String sql = Exprs.quoted(expr).toString();
        if (!readsBack(() -> expressions.scalar(sql), expr)) {
            return false;
        }
        String column = columns(expr).get(0).column().bareName;
        cube.compute(column, column + "_" + kindOf(expr), sql);
        return true;
    }

    private void addMeasure(AggregateCall call) {
        String sql = call.map(Exprs::quoted).toString();
        if (call.kind() == AggregateCall.Kind.INTERSECT_COUNT) {
            call.args().stream().skip(1).forEach(this::addDimensions);
            addMeasure(new AggregateCall(
                    AggregateCall.Kind.COUNT, call.args().subList(0, 1), true, Expr.Literal.TRUE, call.type()));
        } else if (call.args().isEmpty()) {
            addDimensions(call.filter());
        } else if (readsBack(() -> expressions.aggregate(sql), call)) {
            cube.measures.add(sql);
        } else {
            call.args().forEach(this::addColumns);
            addColumns(call.filter());
        }
    }

    /** Gives plain columns to the queries that are still not served, and says what the cube has. */
    private void serve(List<Plan.Rollup> rollups, boolean allPlanned, Consumer<String> notes) {
        Star first = resolver.apply(cube);
        rollups.stream().filter(rollup -> demand(rollup, first).isEmpty()).forEach(rollup -> {
            rollup.keys().forEach(this::addColumns);
            addColumns(rollup.filter());
            rollup.calls().forEach(call -> addColumns(call.filter()));
        });
        cube.hierarchies.addAll(HierarchyFinder.among(cube));
        Star star = resolver.apply(cube);
        List<CuboidDemand> demands = rollups.stream()
                .flatMap(rollup -> demand(rollup, star).stream())
                .toList();
        // A workload with a query that cannot be planned would fail the build.
        cube.hasWorkload = allPlanned;
        if (!allPlanned) {
            List<Dimension> resolved = star.cubes().get(0).dimensions();
            demands.stream()
                    .map(demand -> Stream.of(demand.equalities(), demand.ranges(), demand.grouped())
                            .flatMap(List::stream)
                            .map(expr -> cube.dimensions
                                    .get(resolved.stream()
                                            .map(Dimension::expr)
                                            .toList()
                                            .indexOf(expr))
                                    .text())
                            .toList())
                    .filter(cuboid -> !cuboid.isEmpty())
                    .forEach(cube.cuboids::add);
        }
        DraftNotes.list(
                notes,
                "Dimensions, which the queries group or filter by",
                cube.dimensions.stream().map(CubeDraft.Dimension::text));
        DraftNotes.list(
                notes,
                "Hierarchies, as each level lies within the one before",
                cube.hierarchies.stream().map(levels -> String.join(" > ", levels)));
        DraftNotes.list(notes, "Measures, which the queries compute", cube.measures.stream());
        notes.accept("Cuboids: planned for %s of the queries' %s of the facts."
                .formatted(demands.size(), DraftNotes.count(rollups.size(), "aggregation")));
    }

    private void addColumns(Expr expr) {
        columns(expr).forEach(field -> cube.add(field, false));
    }

    private List<Field> columns(Expr expr) {
        return Exprs.references(expr).stream()
                .flatMap(reference ->
                        reference instanceof Expr.Column column ? Stream.of(snowflake.field(column)) : Stream.empty())
                .toList();
    }

    /** A cuboid by an amount or a moment would be as large as the facts, so the test of it is stored instead. */
    private boolean isTooFine(Expr expr) {
        return columns(expr).stream()
                .allMatch(field -> expr.type().isNumeric()
                        ? !snowflake.isForeignKey(field)
                                && Set.of(ColumnRole.AMOUNT, ColumnRole.LEVEL, ColumnRole.OTHER)
                                        .contains(ColumnRole.of(field.column()))
                        : expr instanceof Expr.Column && TimeColumnChooser.hasTimeOfDay(field.column()));
    }

    private static Optional<CuboidDemand> demand(Plan.Rollup rollup, Star star) {
        Cube only = star.cubes().get(0);
        return StarScan.demand(rollup, star, only);
    }

    private static boolean isTest(Expr.Call call) {
        return call.op().isComparison()
                || Set.of(Op.IN, Op.IS_NULL, Op.IS_NOT_NULL, Op.NOT_DISTINCT).contains(call.op());
    }

    /** A word for the name of a computed dimension. */
    private static String kindOf(Expr expr) {
        if (expr instanceof Expr.Function function) {
            List<String> words = IdentifierWords.of(function.template());
            return words.stream()
                    .filter(Set.of("year", "quarter", "month", "week", "day", "dow", "hour", "minute")::contains)
                    .findFirst()
                    .orElse(words.get(0).matches("\\d+") ? "value" : words.get(0));
        }
        return expr.type().equals(SqlType.DATE) ? "day" : expr.type().equals(SqlType.BOOLEAN) ? "test" : "group";
    }

    /** Not every expression can be spelled so that a model file gives it back: one with a parameter cannot. */
    private static boolean readsBack(Supplier<Object> reading, Object original) {
        try {
            return reading.get().equals(original);
        } catch (AshlarException e) {
            return false;
        }
    }
}
