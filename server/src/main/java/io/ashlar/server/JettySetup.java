package io.ashlar.server;

import com.google.common.base.Throwables;
import com.google.common.net.HostAndPort;
import io.ashlar.schema.AshlarException;
import io.ashlar.server.base.RequestErrors;
import io.ashlar.server.base.ServerLimits;
import io.ashlar.server.base.ServerOptions;
import io.ashlar.server.base.ServerSettings;
import java.lang.System.Logger;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.eclipse.jetty.http.UriCompliance;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.server.handler.ErrorHandler;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.jspecify.annotations.Nullable;

/** Sets up Jetty: the port, TLS and threads. */
public final class JettySetup {
    private static final Logger LOG = System.getLogger(JettySetup.class.getName());
    /** With every query slot taken, these are left for cancelling, health and the rest. */
    private static final int SPARE_THREADS = 100;

    private JettySetup() {}

    /** The server's key and certificate, not yet started; null without TLS. */
    public static SslContextFactory.@Nullable Server tls(ServerOptions options) {
        ServerSettings.Tls tls = options.settings().tls();
        if (tls == null) {
            return null;
        }
        SslContextFactory.Server factory = new SslContextFactory.Server();
        if (!Files.isReadable(Path.of(tls.keyStore()))) {
            throw RequestErrors.bad("The key store " + Path.of(tls.keyStore()).toAbsolutePath() + " cannot be read.");
        }
        factory.setKeyStorePath(tls.keyStore());
        factory.setKeyStorePassword(options.variable(tls.passwordVariable()));
        return factory;
    }

    static Server create(ServerOptions options, Handler handler) {
        ServerLimits limits = options.settings().limits();
        QueuedThreadPool threads = new QueuedThreadPool(limits.queries() + SPARE_THREADS);
        threads.setName("ashlar-http");
        Server jetty = new Server(threads);
        HttpConfiguration http = new HttpConfiguration();
        http.setSendServerVersion(false);
        // Names may hold a percent sign. Routes decode each part of a path once, after splitting it.
        http.setUriCompliance(UriCompliance.DEFAULT.with("names", UriCompliance.Violation.AMBIGUOUS_PATH_ENCODING));
        SslContextFactory.Server tls = tls(options);
        if (tls != null) {
            http.addCustomizer(new SecureRequestCustomizer(false));
        }
        ServerConnector connector = new ServerConnector(jetty, tls, new HttpConnectionFactory(http));
        connector.setHost(options.bind());
        connector.setPort(options.port());
        connector.setIdleTimeout(Duration.ofSeconds(limits.idleSeconds()).toMillis());
        // A connection that finds this queue full waits a second for its next try.
        connector.setAcceptQueueSize(threads.getMaxThreads());
        jetty.addConnector(connector);
        ErrorHandler errors = new ErrorHandler();
        errors.setShowStacks(false);
        errors.setShowCauses(false);
        jetty.setErrorHandler(errors);
        jetty.setStopTimeout(Duration.ofSeconds(limits.shutdownSeconds()).toMillis());
        jetty.setHandler(handler);
        return jetty;
    }

    static URI start(Server jetty, ServerOptions options) {
        try {
            jetty.start();
        } catch (Exception e) {
            throw new AshlarException(
                    AshlarException.Code.IO,
                    "Cannot serve on %s port %s: %s. Check --port, --pg-port, --bind and 'tls'."
                            .formatted(
                                    options.bind(),
                                    options.port(),
                                    Throwables.getRootCause(e).getMessage()),
                    e);
        }
        int port = ((ServerConnector) jetty.getConnectors()[0]).getLocalPort();
        return URI.create((options.settings().tls() == null ? "http://" : "https://")
                + HostAndPort.fromParts(options.bind(), port));
    }

    static void stop(Server jetty) {
        try {
            jetty.stop();
        } catch (Exception e) {
            LOG.log(Logger.Level.WARNING, "Some requests did not finish before the server stopped.", e);
        }
    }
}
