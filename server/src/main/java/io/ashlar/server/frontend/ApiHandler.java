package io.ashlar.server.frontend;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import io.ashlar.manager.access.Role;
import io.ashlar.schema.AshlarException;
import io.ashlar.server.access.Authenticator;
import io.ashlar.server.access.Caller;
import io.ashlar.server.base.ApiJson;
import io.ashlar.server.base.ProblemDetails;
import io.ashlar.server.base.RequestErrors;
import java.io.IOException;
import java.net.URLDecoder;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.io.EofException;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import org.jspecify.annotations.Nullable;

/** Finds a request's route, checks its caller before anything else is read, runs it, and audits it. */
public final class ApiHandler extends Handler.Abstract {
    private final ServerContext server;
    private final Routes routes;
    private final ErrorFormat errors;

    /** It is mounted two path segments deep. */
    public ApiHandler(ServerContext server, Routes routes, ErrorFormat errors) {
        this.server = server;
        this.routes = routes;
        this.errors = errors;
    }

    @Override
    public boolean handle(Request request, Response response, Callback done) {
        protect(response);
        String path = request.getHttpURI().getPath();
        List<String> parts = Splitter.on('/')
                .splitToStream(path)
                .skip(3)
                .map(part -> URLDecoder.decode(part.replace("+", "%2B"), UTF_8))
                .toList();
        Set<String> otherMethods = new TreeSet<>();
        for (Route route : routes.all()) {
            Map<String, String> variables = route.match(parts);
            if (variables != null && route.method().equals(request.getMethod())) {
                serve(
                        route,
                        new ApiCall(route, request, response, variables, server.limits()),
                        variables.get("project"),
                        done);
                return true;
            } else if (variables != null) {
                otherMethods.add(route.method());
            }
        }
        if (otherMethods.isEmpty()) {
            refuse(response, RequestErrors.notFound("route", path), errors, done);
        } else {
            response.getHeaders().put(HttpHeader.ALLOW, String.join(", ", otherMethods));
            send(response, 405, errors.body().apply(RequestErrors.bad("This route takes " + otherMethods + ".")), done);
        }
        return true;
    }

    /** Answers with a {@link ProblemDetails}. A reply that has begun is broken off, so that it cannot pass for a whole one. */
    public static void refuse(Response response, AshlarException failure, Callback done) {
        refuse(response, failure, ErrorFormat.PROBLEM, done);
    }

    private static void refuse(Response response, AshlarException failure, ErrorFormat errors, Callback done) {
        if (response.isCommitted()) {
            done.failed(new EofException(failure));
            return;
        }
        response.reset();
        protect(response);
        int status = errors.status().applyAsInt(failure.code());
        // A browser would answer Basic with a password box of its own.
        if (status == 401) {
            boolean browser = response.getRequest().getHeaders().contains("Sec-Fetch-Site")
                    || response.getRequest().getHeaders().contains(HttpHeader.REFERER);
            response.getHeaders()
                    .put(
                            HttpHeader.WWW_AUTHENTICATE,
                            browser ? "Bearer realm=\"Ashlar\"" : "Basic realm=\"Ashlar\", charset=\"UTF-8\"");
        }
        send(response, status, errors.body().apply(failure), done);
    }

    private void serve(Route route, ApiCall call, @Nullable String project, Callback done) {
        try {
            admit(route, call);
            call.run(
                    () -> record(
                            route,
                            call,
                            project,
                            route.audited,
                            "ok",
                            call.response().getStatus()),
                    done);
        } catch (IOException | RuntimeException | StackOverflowError | OutOfMemoryError e) {
            AshlarException failure = e instanceof EofException ? RequestErrors.clientGone() : ProblemDetails.known(e);
            boolean refused = failure.code() == AshlarException.Code.FORBIDDEN;
            record(
                    route,
                    call,
                    project,
                    route.audited || refused,
                    failure.code().name(),
                    errors.status().applyAsInt(failure.code()));
            refuse(call.response(), failure, errors, done);
        }
    }

    private void admit(Route route, ApiCall call) {
        Request request = call.request();
        boolean reads = route.method().equals("GET");
        if (!reads) {
            SessionCookies.refuseOtherSites(request);
        }
        if (route.need() == RequiredAccess.NOBODY) {
            return;
        }
        Authenticator authenticator = server.authenticator();
        Optional<String> cookie = request.getHeaders().contains(HttpHeader.AUTHORIZATION)
                ? Optional.empty()
                : SessionCookies.secret(request);
        Caller caller = cookie.map(secret -> authenticator.token(secret, true, Request.getRemoteAddr(request)))
                .orElseGet(() -> authenticator.authenticate(request));
        call.caller = caller;
        if (!reads) {
            cookie.ifPresent(secret -> SessionCookies.requireCsrfToken(request, secret));
        }
        Role role = route.need().role();
        if (role != null) {
            call.rights = authenticator.require(caller, call.project(), role);
            if (route.need() == RequiredAccess.QUERY_ALL && call.rights.restricted()) {
                throw RequestErrors.forbidden(
                        "This describes whole models, and your access to the project is limited by rules.");
            }
        } else if (!authenticator.identify(caller).admin() && route.need() == RequiredAccess.SERVER_ADMIN) {
            throw RequestErrors.forbidden("Only an administrator of the server may do this.");
        }
    }

    private void record(
            Route route, ApiCall call, @Nullable String project, boolean audit, String outcome, int status) {
        server.metrics().request(route.toString(), status);
        Caller caller = call.caller;
        if (audit && caller != null) {
            server.audit()
                    .record(
                            caller.name(),
                            caller.address(),
                            route.toString(),
                            project,
                            call.request().getHttpURI().getPath() + call.note,
                            outcome);
        }
    }

    private static void protect(Response response) {
        response.getHeaders()
                .put(HttpHeader.CACHE_CONTROL, "no-store")
                .put("X-Content-Type-Options", "nosniff")
                .put("Content-Security-Policy", "default-src 'none'; frame-ancestors 'none'");
    }

    private static void send(Response response, int status, Object problem, Callback done) {
        response.setStatus(status);
        response.getHeaders().put(HttpHeader.CONTENT_TYPE, Route.JSON);
        BufferedReplyStream.end(response, ApiJson.write(problem), done);
    }
}
