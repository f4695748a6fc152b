package io.ashlar.planner.optimizer;

import io.ashlar.engine.aggregate.AggregateParts;
import io.ashlar.engine.plan.Plan;
import io.ashlar.engine.scan.StarScan;
import io.ashlar.schema.expr.AggregateCall;
import io.ashlar.schema.star.Cube;
import io.ashlar.schema.star.Star;
import java.util.ArrayList;
import java.util.List;

/** Answers a rollup whose measures lie in several cubes. All cubes cover the same rows, so their groups are the same. */
record CrossCubeRollup(PlanBuilder builder, Plan.Rollup rollup) {
    /** The rollup itself, unless no one cube has its measures and several together do. */
    Plan plan() {
        Star star = builder.star(rollup.rows()).orElse(null);
        if (star == null
                || star.cubes().size() < 2
                || rollup.calls().size() < 2
                || star.cubes().stream().anyMatch(cube -> serves(star, cube, rollup.calls()))) {
            return rollup;
        }
        List<AggregateCall> left = new ArrayList<>(rollup.calls());
        List<AggregateParts.Part> parts = new ArrayList<>();
        for (Cube cube : star.cubes()) {
            List<AggregateCall> part = left.stream()
                    .filter(call -> serves(star, cube, List.of(call)))
                    .toList();
            if (!part.isEmpty()) {
                parts.add(new AggregateParts.Part(only(part), part));
                left.removeAll(part);
            }
        }
        if (!left.isEmpty() || parts.size() < 2) {
            return rollup;
        }
        return AggregateParts.combine(rollup.keys().size(), rollup.calls(), parts);
    }

    private boolean serves(Star star, Cube cube, List<AggregateCall> calls) {
        return StarScan.demand(only(calls), star, cube).isPresent();
    }

    private Plan.Rollup only(List<AggregateCall> calls) {
        return new Plan.Rollup(rollup.rows(), rollup.filter(), rollup.keys(), calls);
    }
}
