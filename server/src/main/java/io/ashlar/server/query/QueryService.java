package io.ashlar.server.query;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.ashlar.jdbc.session.Session;
import io.ashlar.manager.access.Role;
import io.ashlar.planner.tables.AccessPolicy;
import io.ashlar.schema.AshlarException;
import io.ashlar.server.access.Authenticator;
import io.ashlar.server.access.Caller;
import io.ashlar.server.access.Rights;
import io.ashlar.server.access.UserId;
import io.ashlar.server.base.AuditLog;
import io.ashlar.server.base.RequestErrors;
import io.ashlar.server.base.ServerLimits;
import io.ashlar.server.base.ServerMetrics;
import io.ashlar.storage.StoreHandle;
import io.ashlar.storage.scan.SourceScan;
import java.io.Closeable;
import java.lang.System.Logger;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/** The one way in which front ends run queries: under the caller's rules, within the limits, and with an entry in the history. */
public final class QueryService implements Closeable {
    private static final Logger LOG = System.getLogger(QueryService.class.getName());

    private record View(String project, AccessPolicy policy) {}

    final StoreHandle store;
    private final SourceScan.Runner pushDown;
    final Authenticator authenticator;
    final ServerLimits limits;
    final AdmissionControl admission;
    final MemoryPool memory;
    final AuditLog audit;
    private final ServerMetrics metrics;
    private final QueryHistory history = new QueryHistory();
    private final Map<String, RunningQuery> running = new ConcurrentHashMap<>();
    private final Map<String, CuboidUsage> uses = new ConcurrentHashMap<>();
    private final Cache<View, Session> sessions = Caffeine.newBuilder()
            .maximumSize(1000)
            .expireAfterAccess(Duration.ofMinutes(10))
            .executor(Runnable::run)
            .<View, Session>removalListener(
                    (view, session, cause) -> Objects.requireNonNull(session).close())
            .build();
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(new ThreadFactoryBuilder()
            .setDaemon(true)
            .setNameFormat("ashlar-queries")
            .build());

    private final ExecutorService accessChecks = Executors.newCachedThreadPool(new ThreadFactoryBuilder()
            .setDaemon(true)
            .setNameFormat("ashlar-access-%d")
            .build());

    @SuppressWarnings("FutureReturnValueIgnored")
    public QueryService(
            StoreHandle store,
            SourceScan.Runner pushDown,
            Authenticator authenticator,
            ServerLimits limits,
            AuditLog audit,
            ServerMetrics metrics) {
        this.store = store;
        this.pushDown = pushDown;
        this.authenticator = authenticator;
        this.limits = limits;
        this.audit = audit;
        this.metrics = metrics;
        this.admission = new AdmissionControl(limits);
        this.memory = new MemoryPool(limits.queryMemoryBytes());
        metrics.gauge("ashlar_query_memory_bytes", "Memory that queries and unread results hold.", memory::used);
        metrics.gauge("ashlar_queries_running", "Queries open now.", running::size);
        metrics.gauge("ashlar_queries_waiting", "Heavy queries waiting for their turn.", admission::waiting);
        timer.scheduleWithFixedDelay(this::supervise, 1, 1, TimeUnit.SECONDS);
        timer.scheduleWithFixedDelay(this::flushLogs, 30, 30, TimeUnit.SECONDS);
    }

    /**
     * Cheap enough to call for each request.
     *
     * @param via the front end's name, for the history
     */
    public QuerySession open(Caller caller, String project, String via) {
        QuerySession session = new QuerySession(this, caller, project, via);
        session.rights();
        return session;
    }

    /** Counts a reply that was made whole, until its client has read it. It throws if there is no room. */
    public MemoryReservation reserve(long bytes) {
        MemoryReservation reservation = new MemoryReservation(memory);
        reservation.add(bytes);
        return reservation;
    }

    /** Why a caller may no longer have rows that were read with the rights {@code then}. */
    public Optional<AshlarException> accessLost(Caller caller, String project, Rights then) {
        try {
            Rights now = authenticator.require(caller, project, Role.QUERY);
            return now.restricted() && !now.policy().equals(then.policy())
                    ? Optional.of(RequestErrors.conflict("Your access rules have changed. Run the query again."))
                    : Optional.empty();
        } catch (AshlarException e) {
            // A directory or store that does not answer has revoked nothing.
            return switch (e.code()) {
                case UNAUTHENTICATED, FORBIDDEN, NOT_FOUND -> Optional.of(e);
                default -> Optional.empty();
            };
        }
    }

    /** This server's, oldest first. */
    public List<QueryRecord> running(String project) {
        return running(project, user -> true);
    }

    public List<QueryRecord> running(String project, Predicate<UserId> users) {
        return running.values().stream()
                .filter(query -> users.test(query.caller().id()))
                .map(RunningQuery::record)
                .filter(query -> query.project().equals(project))
                .sorted(Comparator.comparing(QueryRecord::started))
                .toList();
    }

    /** This server's, newest first. */
    public List<QueryRecord> history(String project) {
        return history(project, user -> true);
    }

    public List<QueryRecord> history(String project, Predicate<UserId> users) {
        return history.of(project, users);
    }

    public void forgetHistory(String project) {
        history.forget(project);
    }

    public CuboidUsage use(String project) {
        return uses.computeIfAbsent(project, name -> new CuboidUsage(store.store(), name));
    }

    /** The caller has checked whose query it is. */
    public void cancel(String id) {
        Optional.ofNullable(running.get(id)).ifPresent(RunningQuery::cancel);
    }

    @Override
    public void close() {
        timer.shutdown();
        accessChecks.shutdown();
        running.values().forEach(RunningQuery::cancel);
        flushLogs();
        sessions.invalidateAll();
    }

    /** Shared by everyone who reads the project under the same rules. */
    Session shared(String project, AccessPolicy policy) {
        return sessions.get(new View(project, policy), view -> own(project, policy));
    }

    Session own(String project, AccessPolicy policy) {
        return Session.open(store.store().location(), project, policy, pushDown);
    }

    void started(String id, RunningQuery query) {
        if (running.putIfAbsent(id, query) != null) {
            throw RequestErrors.conflict("A query with the id '" + id + "' is running.");
        }
    }

    void ended(RunningQuery query, QueryRecord record, Caller caller, String outcome) {
        history.add(record, caller.id());
        use(record.project()).add(record.scans());
        running.remove(record.id(), query);
        metrics.query(record.project(), record.state().name().toLowerCase(Locale.ROOT), record.millis() / 1000);
        record.scans()
                .forEach(scan ->
                        metrics.scan(record.project(), scan.kind().name().toLowerCase(Locale.ROOT), scan.rows()));
        audit.record(caller.name(), caller.address(), "query", record.project(), record.sql(), outcome);
    }

    private void supervise() {
        for (RunningQuery query : running.values()) {
            query.closeIfIdle();
            query.checkAccess(accessChecks);
        }
    }

    private void flushLogs() {
        uses.forEach((project, use) -> {
            store.queryLog(project).flush();
            try {
                use.flush();
            } catch (AshlarException e) {
                LOG.log(Logger.Level.WARNING, "The cuboids' counts of use are kept for the next try.", e);
            }
        });
    }
}
