package io.ashlar.planner;

import io.ashlar.schema.expr.SqlType;
import io.ashlar.schema.star.Star;
import io.ashlar.schema.star.Table;
import io.ashlar.schema.star.TableName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns SQL into plans, for some models as one user sees them. Thread-safe. */
public final class SqlPlanner {
    /** A table as SQL sees it: a fact or lookup table, a cube's flat table, or a system table. */
    public record VisibleTable(TableName name, Kind kind, List<Table.Field> fields) {}

    public enum Kind {
        TABLE,
        CUBE,
        SYSTEM
    }

    public SqlPlanner(List<Star> stars, AccessPolicy policy) {}

    /**
     * Plans one statement. Its {@code ?}s are numbered in order of appearance.
     *
     * @param parameters the type of each {@code ?}, which then acts as a literal of that type would; null to infer it
     *     from where it stands. The only candidate of an IN may be bound to a list.
     */
    public QueryPlan plan(String sql, String defaultSchema, List<@Nullable SqlType> parameters) {
        throw new UnsupportedOperationException();
    }

    public List<VisibleTable> tables() {
        throw new UnsupportedOperationException();
    }
}
