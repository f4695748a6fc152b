package io.ashlar.planner.run;

import io.ashlar.planner.QueryContext;
import io.ashlar.planner.plan.Plan;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Cursor;
import java.util.List;

/** Runs plans. */
public final class Executor {
    private Executor() {}

    public static Cursor<Batch> open(Plan plan, QueryContext context) {
        throw new UnsupportedOperationException();
    }

    /** The plan as indented lines, with the cuboids that it would read now. */
    public static List<String> explain(Plan plan, QueryContext context) {
        throw new UnsupportedOperationException();
    }
}
