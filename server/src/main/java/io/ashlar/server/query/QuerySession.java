package io.ashlar.server.query;

import io.ashlar.engine.plan.QueryPlan;
import io.ashlar.jdbc.session.QueryResult;
import io.ashlar.jdbc.session.Session;
import io.ashlar.manager.access.Role;
import io.ashlar.planner.postgres.QueryDialect;
import io.ashlar.planner.tables.AccessPolicy;
import io.ashlar.planner.tables.VisibleTable;
import io.ashlar.schema.AshlarException;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.server.access.Caller;
import io.ashlar.server.access.Rights;
import io.ashlar.server.base.RequestErrors;
import io.ashlar.server.base.ServerLimits;
import io.ashlar.storage.control.QueryControl;
import io.ashlar.storage.control.QueryLimits;
import io.ashlar.storage.metadata.Project;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * One caller's queries on one project, with the methods of {@link Session}. The caller's rights are looked up anew for
 * each call. It needs closing only to end its open results and its pin.
 */
public final class QuerySession implements AutoCloseable {
    private record Pin(AccessPolicy policy, Session session) {}

    private final QueryService service;
    private final Caller caller;
    private final String project;
    private final String via;
    private final Set<RunningQuery> open = ConcurrentHashMap.newKeySet();
    private volatile @Nullable Pin pin;

    QuerySession(QueryService service, Caller caller, String project, String via) {
        this.service = service;
        this.caller = caller;
        this.project = project;
        this.via = via;
    }

    public Caller caller() {
        return caller;
    }

    public Rights rights() {
        try {
            return service.authenticator.require(caller, project, Role.QUERY);
        } catch (AshlarException e) {
            service.audit.record(
                    caller.name(),
                    caller.address(),
                    "query",
                    project,
                    via,
                    e.code().name());
            throw e;
        }
    }

    /**
     * A control for one execution, within the server's limits. Cancelling it stops that query.
     *
     * @param timeout zero for the server's own
     */
    public QueryControl control(Duration timeout) {
        return within(new QueryLimits(Long.MAX_VALUE, timeout, Long.MAX_VALUE));
    }

    /** A client may lower the limits. Under rules only the time, since trying the others would measure what is hidden. */
    public QueryControl control(QueryLimits asked) {
        return rights().restricted() ? control(asked.timeout()) : within(asked);
    }

    private QueryControl within(QueryLimits asked) {
        ServerLimits limits = service.limits;
        Duration timeout = asked.timeout();
        Duration longest = Duration.ofSeconds(limits.queryTimeoutSeconds());
        boolean shorter = timeout.compareTo(Duration.ZERO) > 0 && timeout.compareTo(longest) < 0;
        return new QueryControl(new QueryLimits(
                Math.min(asked.memoryBytes(), limits.queryMemoryBytes()),
                shorter ? timeout : longest,
                Math.min(asked.scannedRows(), limits.scannedRows())));
    }

    /** Starts a statement. The rows must be read to their end or closed. {@code control} comes from {@link #control}. */
    public QueryResult execute(
            String sql, List<Expr.Literal> arguments, String schema, long maxRows, QueryControl control) {
        return execute(newId(), sql, arguments, schema, maxRows, control).result();
    }

    /** Likewise, under an id by which it can be cancelled. */
    public RunningQuery execute(
            String id, String sql, List<Expr.Literal> arguments, String schema, long maxRows, QueryControl control) {
        return execute(id, sql, arguments, schema, QueryDialect.ASHLAR, maxRows, control);
    }

    public RunningQuery execute(
            String id,
            String sql,
            List<Expr.Literal> arguments,
            String schema,
            QueryDialect dialect,
            long maxRows,
            QueryControl control) {
        Rights rights = rights();
        Session session = session(rights.policy());
        RunningQuery query = new RunningQuery(
                service, new RunningQuery.Origin(id, caller, project, via, sql, rights), control, open);
        query.start(() -> session.execute(sql, arguments, schema, dialect, maxRows, control));
        return query;
    }

    /** Throws if the caller may no longer have what a query of this session read. */
    public void requireAccess(RunningQuery query) {
        Optional<AshlarException> lost = service.accessLost(caller, project, query.rights());
        if (lost.isPresent()) {
            throw lost.get();
        }
    }

    /** See {@link QueryService#reserve}. */
    public MemoryReservation reserve(long bytes) {
        return service.reserve(bytes);
    }

    public static String newId() {
        return HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
    }

    public QueryPlan describe(String sql, String schema) {
        return session(rights().policy()).describe(sql, schema);
    }

    public QueryPlan describe(String sql, List<@Nullable SqlType> types, String schema, QueryDialect dialect) {
        return session(rights().policy()).describe(sql, types, schema, dialect);
    }

    public List<VisibleTable> tables() {
        return session(rights().policy()).tables();
    }

    /** The whole catalog, with what the caller may not see: show of it only what {@link #tables} lists. */
    public Project project() {
        return session(rights().policy()).project();
    }

    public synchronized void pin() {
        AccessPolicy policy = rights().policy();
        unpin();
        Session session = service.own(project, policy);
        session.pin();
        pin = new Pin(policy, session);
    }

    public synchronized void unpin() {
        Pin pinned = pin;
        pin = null;
        if (pinned != null) {
            pinned.session.close();
        }
    }

    @Override
    public void close() {
        open.forEach(RunningQuery::cancel);
        unpin();
    }

    private Session session(AccessPolicy policy) {
        Pin pinned = pin;
        if (pinned != null && !pinned.policy.equals(policy)) {
            throw RequestErrors.conflict("Your access rules have changed during this transaction. Start it again.");
        }
        return pinned != null ? pinned.session : service.shared(project, policy);
    }
}
