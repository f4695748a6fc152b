package io.ashlar.schema.lattice;

import io.ashlar.schema.star.Cube;
import io.ashlar.schema.star.Star;
import java.util.List;

/** Chooses the cuboids of a cube. */
public final class CuboidPlanner {
    private CuboidPlanner() {}

    /** The required cuboids, then those that demands need, then the most useful that fit the budget. Largest first. */
    public static List<PlannedCuboid> plan(Star star, Cube cube, CuboidSizes sizes, long rawBytes) {
        throw new UnsupportedOperationException();
    }
}
