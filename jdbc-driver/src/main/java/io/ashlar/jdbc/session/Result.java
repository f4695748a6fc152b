package io.ashlar.jdbc.session;

import io.ashlar.planner.QueryPlan;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Cursor;
import java.util.List;

/** A running query. Its rows are worked out as they are fetched, and closing them ends it. */
public record Result(List<QueryPlan.ResultColumn> columns, Cursor<Batch> rows) {}
