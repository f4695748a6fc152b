package io.ashlar.jdbc.session;

import io.ashlar.engine.operator.PlanExecutor;
import io.ashlar.engine.plan.Plan;
import io.ashlar.engine.plan.QueryContext;
import io.ashlar.engine.plan.QueryPlan;
import io.ashlar.planner.cache.PlanCache;
import io.ashlar.planner.cache.SqlScript;
import io.ashlar.planner.postgres.QueryDialect;
import io.ashlar.planner.tables.AccessPolicy;
import io.ashlar.planner.tables.VisibleTable;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.storage.StoreHandle;
import io.ashlar.storage.catalog.ActiveReaders;
import io.ashlar.storage.catalog.Catalog;
import io.ashlar.storage.control.QueryControl;
import io.ashlar.storage.metadata.Project;
import io.ashlar.storage.scan.SourceScan;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One user's queries on one project of a store, with nothing of JDBC in it. */
public final class Session implements AutoCloseable {
    private record Version(Project project, PlanCache plans) {}

    private final StoreHandle store;
    private final Catalog catalog;
    private final AccessPolicy policy;
    private final SourceScan.Runner pushDown;
    private volatile Version version;
    private volatile ActiveReaders.@Nullable Hold pin;

    private Session(StoreHandle store, String project, AccessPolicy policy, SourceScan.Runner pushDown) {
        this.store = store;
        this.catalog = store.catalog(project);
        this.policy = policy;
        this.pushDown = pushDown;
        this.version = versionOf(catalog.current());
    }

    public static Session open(String location, String project, AccessPolicy policy, SourceScan.Runner pushDown) {
        StoreHandle store = StoreHandle.open(location);
        try {
            return new Session(store, project, policy, pushDown);
        } catch (RuntimeException e) {
            store.close();
            throw e;
        }
    }

    /**
     * Starts a statement.
     *
     * @param arguments one for each {@code ?}
     * @param maxRows 0 for all
     */
    public QueryResult execute(
            String sql, List<Expr.Literal> arguments, String schema, long maxRows, QueryControl control) {
        return execute(sql, arguments, schema, QueryDialect.ASHLAR, maxRows, control);
    }

    public QueryResult execute(
            String sql,
            List<Expr.Literal> arguments,
            String schema,
            QueryDialect dialect,
            long maxRows,
            QueryControl control) {
        Version current = current();
        PlanCache.Bound bound = current.plans().bind(sql, arguments, schema, dialect);
        QueryContext open = new QueryContext(store, current.project(), bound.parameters(), control, pushDown);
        QueryContext context = policy.rowFilters().isEmpty() ? open : open.hidingRows();
        Plan plan = bound.plan().plan();
        return new QueryResult(
                bound.plan().columns(),
                catalog.readers()
                        .reading(
                                current.project(),
                                () -> PlanExecutor.open(maxRows > 0 ? limited(plan, maxRows) : plan, context)));
    }

    /** A statement's columns and parameters, without running it. */
    public QueryPlan describe(String sql, String schema) {
        return describe(sql, Collections.nCopies(SqlScript.parameters(sql), null), schema, QueryDialect.ASHLAR);
    }

    /** @param types for each {@code ?}, its type, or null to infer it */
    public QueryPlan describe(String sql, List<@Nullable SqlType> types, String schema, QueryDialect dialect) {
        return current().plans().describe(sql, types, schema, dialect);
    }

    public List<VisibleTable> tables() {
        return current().plans().planner().tables();
    }

    public Project project() {
        return current().project();
    }

    /** Keeps reading the present version of the catalog, whatever is committed, until {@link #unpin}. */
    public synchronized void pin() {
        if (pin == null) {
            version = current();
            pin = catalog.readers().hold();
        }
    }

    public synchronized void unpin() {
        ActiveReaders.Hold pinned = pin;
        if (pinned != null) {
            pin = null;
            pinned.close();
        }
    }

    @Override
    public void close() {
        unpin();
        store.close();
    }

    @SuppressWarnings("ReferenceEquality") // The catalog hands out one object for each version.
    private Version current() {
        Version known = version;
        Project project = pin != null ? known.project() : catalog.current();
        if (project != known.project()) {
            known = versionOf(project);
            version = known;
        }
        return known;
    }

    private Version versionOf(Project project) {
        return new Version(project, PlanCache.of(project, policy));
    }

    private static Plan limited(Plan plan, long rows) {
        Expr limit = new Expr.Literal(rows, SqlType.BIGINT);
        return plan instanceof Plan.Sort sort && sort.limit() == null
                ? new Plan.Sort(sort.input(), sort.keys(), sort.offset(), limit)
                : new Plan.Sort(plan, List.of(), null, limit);
    }
}
