package io.ashlar.planner.scan;

import io.ashlar.planner.QueryContext;
import io.ashlar.planner.plan.Plan;
import io.ashlar.schema.star.Cube;
import io.ashlar.schema.star.Demand;
import io.ashlar.schema.star.Star;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Cursor;
import java.util.List;
import java.util.Optional;

/** Reads stored rows for a plan: chooses a cuboid in each segment, scans, and merges. */
public final class StarScans {
    private StarScans() {}

    public static Batch rollup(Plan.Rollup rollup, QueryContext context) {
        throw new UnsupportedOperationException();
    }

    public static Cursor<Batch> select(Plan.Select select, QueryContext context) {
        throw new UnsupportedOperationException();
    }

    /** A {@code CuboidScan}, {@code RawScan} or {@code LookupScan} line for each way in which the rows would be read. */
    public static List<String> explain(Plan scan, QueryContext context) {
        throw new UnsupportedOperationException();
    }

    /** What a rollup needs of a cube's cuboids; empty if no cuboid of that cube could answer it. */
    public static Optional<Demand> demand(Plan.Rollup rollup, Star star, Cube cube) {
        throw new UnsupportedOperationException();
    }
}
