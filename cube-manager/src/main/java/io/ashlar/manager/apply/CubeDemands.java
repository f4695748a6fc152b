package io.ashlar.manager.apply;

import io.ashlar.engine.plan.Plan;
import io.ashlar.engine.scan.StarScan;
import io.ashlar.manager.settings.TextFiles;
import io.ashlar.planner.query.ModelExpressionTyper;
import io.ashlar.planner.query.WorkloadAnalyzer;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Exprs;
import io.ashlar.schema.model.LocatedText;
import io.ashlar.schema.model.Model.CubeSpec;
import io.ashlar.schema.star.Cube;
import io.ashlar.schema.star.CuboidDemand;
import io.ashlar.schema.star.Star;
import io.ashlar.storage.catalog.QueryLog;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Gives cubes the demands of their workload files and of the query log. All maps are by cube name. */
final class CubeDemands {
    private static final int MOST_LEARNED = 32;

    private CubeDemands() {}

    /** A query that its own cube cannot serve goes to another that can, and failing that, to the warnings. */
    static Map<String, List<CuboidDemand>> ofWorkloads(Star star, ModelFile file, List<String> warnings) {
        Map<String, List<CuboidDemand>> demands = new HashMap<>();
        for (int i = 0; i < star.cubes().size(); i++) {
            Cube own = star.cubes().get(i);
            for (Plan.Rollup rollup : rollups(star, file, file.model().cubes().get(i))) {
                Stream.concat(Stream.of(own), star.cubes().stream())
                        .flatMap(cube ->
                                StarScan.demand(rollup, star, cube)
                                        .map(demand -> Map.entry(cube.name(), demand))
                                        .stream())
                        .findFirst()
                        .ifPresentOrElse(
                                served -> demands.computeIfAbsent(served.getKey(), name -> new ArrayList<>())
                                        .add(served.getValue()),
                                () -> warnings.add(unserved(rollup, star, own)));
            }
        }
        return demands;
    }

    private static List<Plan.Rollup> rollups(Star star, ModelFile file, CubeSpec spec) {
        LocatedText workload = spec.workload();
        if (workload == null) {
            return List.of();
        }
        return workload.at()
                .blame(() -> ModelExpressionTyper.rollups(
                        star, TextFiles.read(file.resolve(workload.value()), "workload", WorkloadAnalyzer.MOST_BYTES)));
    }

    private static String unserved(Plan.Rollup rollup, Star star, Cube cube) {
        Set<Expr> dimensions = new HashSet<>(star.storedDimensions(cube));
        cube.dimensions().forEach(dimension -> dimensions.add(dimension.expr()));
        Stream<String> columns = Stream.concat(rollup.keys().stream(), Stream.of(rollup.filter()))
                .map(expr -> Exprs.replace(expr, part -> dimensions.contains(part) ? Expr.Literal.TRUE : null))
                .flatMap(expr -> Exprs.references(expr).stream())
                .filter(Expr.Column.class::isInstance)
                .map(column -> "the dimension " + column);
        Stream<String> measures = rollup.calls().stream()
                .filter(call -> StarScan.demand(
                                new Plan.Rollup(rollup.rows(), Expr.Literal.TRUE, List.of(), List.of(call)), star, cube)
                        .isEmpty())
                .map(call -> "the measure " + call);
        return "No cube can serve the workload's query for %s by %s: '%s' lacks %s."
                .formatted(
                        rollup.calls(),
                        rollup.keys(),
                        cube.name(),
                        Stream.concat(columns, measures).distinct().collect(Collectors.joining(" and ")));
    }

    /** The most frequent of those logged. */
    static Map<String, List<CuboidDemand>> ofLog(Star star, QueryLog log) {
        Map<String, List<CuboidDemand>> logged = new HashMap<>();
        star.cubes().forEach(cube -> logged.put(cube.name(), log.demands(star.name(), cube.name())));
        return fitting(star, logged);
    }

    /** Those whose cube and dimensions the star has, by descending weight. */
    static Map<String, List<CuboidDemand>> fitting(Star star, Map<String, List<CuboidDemand>> demands) {
        Map<String, List<CuboidDemand>> fitting = new TreeMap<>();
        for (Cube cube : star.cubes()) {
            Set<Expr> stored = Set.copyOf(star.storedDimensions(cube));
            List<CuboidDemand> kept = demands.getOrDefault(cube.name(), List.of()).stream()
                    .filter(demand -> shape(demand).stream().allMatch(stored::containsAll))
                    .sorted(Comparator.comparingLong(CuboidDemand::weight).reversed())
                    .limit(MOST_LEARNED)
                    .toList();
            if (!kept.isEmpty()) {
                fitting.put(cube.name(), kept);
            }
        }
        return fitting;
    }

    /** Whether the same things are asked, however often. */
    static boolean alike(Map<String, List<CuboidDemand>> left, Map<String, List<CuboidDemand>> right) {
        return shapes(left).equals(shapes(right));
    }

    static Star add(Star star, Map<String, List<CuboidDemand>> more) {
        return with(
                star,
                cube -> Stream.concat(cube.demands().stream(), of(more, cube).stream())
                        .toList());
    }

    /** Undoes {@link #add}. */
    static Star remove(Star star, Map<String, List<CuboidDemand>> added) {
        return with(
                star,
                cube -> cube.demands()
                        .subList(0, cube.demands().size() - of(added, cube).size()));
    }

    private static List<CuboidDemand> of(Map<String, List<CuboidDemand>> demands, Cube cube) {
        return demands.getOrDefault(cube.name(), List.of());
    }

    private static Set<List<Object>> shapes(Map<String, List<CuboidDemand>> demands) {
        return demands.entrySet().stream()
                .flatMap(cube -> cube.getValue().stream().map(demand -> List.<Object>of(cube.getKey(), shape(demand))))
                .collect(Collectors.toSet());
    }

    private static List<List<Expr>> shape(CuboidDemand demand) {
        return List.of(demand.equalities(), demand.ranges(), demand.grouped());
    }

    private static Star with(Star star, Function<Cube, List<CuboidDemand>> demands) {
        return star.withCubes(star.cubes().stream()
                .map(cube -> new Cube(
                        cube.name(),
                        cube.dimensions(),
                        cube.aggregates(),
                        cube.groups(),
                        cube.cuboids(),
                        demands.apply(cube),
                        cube.budget()))
                .toList());
    }
}
