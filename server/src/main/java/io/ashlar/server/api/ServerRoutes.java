package io.ashlar.server.api;

import io.ashlar.server.access.AccessNames;
import io.ashlar.server.access.Identity;
import io.ashlar.server.base.AuditLog;
import io.ashlar.server.base.RequestErrors;
import io.ashlar.server.base.ServerLimits;
import io.ashlar.server.base.ServerMetrics;
import io.ashlar.server.frontend.RequiredAccess;
import io.ashlar.server.frontend.Routes;
import io.ashlar.server.frontend.ServerContext;
import java.util.Optional;

/** The server as a whole: its limits, metrics and audit log. */
record ServerRoutes(ServerContext server) {
    /** An account in this group reads the metrics without being an administrator. */
    private static final String METRICS_GROUP = "metrics";

    void add(Routes routes) {
        routes.get("/limits", RequiredAccess.LOGIN, "The limits in force.")
                .answers(ServerLimits.class, call -> server.limits());
        routes.get(
                        "/metrics",
                        RequiredAccess.LOGIN,
                        "Metrics for Prometheus. The caller is an administrator, or in the group 'metrics'.")
                .streams(ServerMetrics.CONTENT_TYPE, call -> {
                    Identity who = server.authenticator().identify(call.caller());
                    if (!who.admin() && !who.groups().contains(METRICS_GROUP)) {
                        throw RequestErrors.forbidden(
                                "Metrics are for administrators and the group '" + METRICS_GROUP + "'.");
                    }
                    server.metrics().write(call.output());
                });
        routes.get("/audit", RequiredAccess.SERVER_ADMIN, "This server's audit log, newest first.")
                .parameter("user", "Only this user's.")
                .parameter("project", "Only in this project.")
                .parameter("limit", "At most so many. Default: 100.")
                .lists(AuditLog.Event.class, call -> {
                    Optional<String> user = call.parameter("user").map(AccessNames::canonical);
                    Optional<String> project = call.parameter("project");
                    return server.audit()
                            .latest(
                                    event -> user.stream().allMatch(name -> name.equals(event.user()))
                                            && project.stream().allMatch(name -> name.equals(event.project())),
                                    call.number("limit", 100, 10_000));
                });
    }
}
