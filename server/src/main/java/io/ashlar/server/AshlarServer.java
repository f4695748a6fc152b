package io.ashlar.server;

import com.google.common.collect.Iterables;
import com.google.common.io.Closer;
import io.ashlar.manager.jobs.JobService;
import io.ashlar.manager.jobs.Scheduler;
import io.ashlar.manager.launch.SparkSourceReader;
import io.ashlar.server.access.AccessRegistry;
import io.ashlar.server.access.Authenticator;
import io.ashlar.server.api.RestApi;
import io.ashlar.server.api.StreamRoutes;
import io.ashlar.server.base.AuditLog;
import io.ashlar.server.base.ServerLimits;
import io.ashlar.server.base.ServerMetrics;
import io.ashlar.server.base.ServerOptions;
import io.ashlar.server.console.ConsoleFrontEnd;
import io.ashlar.server.driver.DriverFrontEnd;
import io.ashlar.server.frontend.ApiHandler;
import io.ashlar.server.frontend.DisconnectHandler;
import io.ashlar.server.frontend.ErrorFormat;
import io.ashlar.server.frontend.FrontEnd;
import io.ashlar.server.frontend.Routes;
import io.ashlar.server.frontend.ServerContext;
import io.ashlar.server.kylin.KylinApi;
import io.ashlar.server.models.ModelService;
import io.ashlar.server.query.QueryService;
import io.ashlar.storage.StoreHandle;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import org.eclipse.jetty.http.pathmap.PathSpec;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.handler.GracefulHandler;
import org.eclipse.jetty.server.handler.PathMappingsHandler;
import org.jspecify.annotations.Nullable;

/** A running server: one store, one port. */
public final class AshlarServer implements AutoCloseable {
    private static final List<FrontEnd> FRONT_ENDS =
            List.of(new DriverFrontEnd(), new KylinApi(), new StreamRoutes(), new RestApi(), new ConsoleFrontEnd());

    private final ServerContext context;
    private final URI uri;
    private final @Nullable String firstPassword;

    private AshlarServer(ServerOptions options, List<FrontEnd> more, Closer closer) {
        StoreHandle store = StoreHandle.openOrCreate(options.store());
        closer.register(store::close);
        SparkSourceReader pushDown = closer.register(new SparkSourceReader(options.global()::engine));
        ServerLimits limits = options.settings().limits();
        AuditLog audit = closer.register(new AuditLog(options.folder()));
        ServerMetrics metrics = new ServerMetrics(audit);
        AccessRegistry accounts = AccessRegistry.of(store);
        Authenticator authenticator = closer.register(new Authenticator(accounts, options, audit));
        QueryService queries =
                closer.register(new QueryService(store, pushDown, authenticator, limits, audit, metrics));
        JobService jobs = JobService.open(options.store(), options.global());
        closer.register(jobs::close);
        ModelService modelService = closer.register(new ModelService(store, options));
        context = new ServerContext(
                options,
                store,
                accounts,
                authenticator,
                queries,
                jobs,
                modelService,
                audit,
                metrics,
                new Routes(),
                new LinkedHashMap<>(),
                closer);
        Iterables.concat(FRONT_ENDS, ServiceLoader.load(FrontEnd.class, FrontEnd.class.getClassLoader()), more)
                .forEach(frontEnd -> frontEnd.install(context));
        context.mount(Routes.PREFIX + "/*", new ApiHandler(context, context.routes(), ErrorFormat.PROBLEM));

        closer.register(Scheduler.start(jobs)::close);

        PathMappingsHandler paths = new PathMappingsHandler.NoContext();
        context.handlers().forEach((spec, handler) -> paths.addMapping(PathSpec.from(spec), handler));
        Server jetty = JettySetup.create(options, new GracefulHandler(new DisconnectHandler(paths)));
        closer.register(() -> JettySetup.stop(jetty));
        // Listening comes first: a random password must not be spent on a start that fails.
        uri = JettySetup.start(jetty, options);
        firstPassword = accounts.users()
                .createFirstAdmin(options.global()
                        .variables()
                        .get(ServerOptions.ADMIN_PASSWORD)
                        .orElse(null));
    }

    /** @param more front ends besides the usual ones */
    public static AshlarServer start(ServerOptions options, FrontEnd... more) {
        Closer closer = Closer.create();
        try {
            return new AshlarServer(options, List.of(more), closer);
        } catch (RuntimeException e) {
            close(closer);
            throw e;
        }
    }

    /** Such as {@code http://127.0.0.1:7070}. */
    public URI uri() {
        return uri;
    }

    public ServerContext context() {
        return context;
    }

    /** The random password that this start gave the new user {@code admin}, if it did. */
    public Optional<String> firstPassword() {
        return Optional.ofNullable(firstPassword);
    }

    /** Takes no more requests, lets those under way finish within the limit, and cancels the rest. */
    @Override
    public void close() {
        close(context.closer());
    }

    private static synchronized void close(Closer closer) {
        try {
            closer.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
