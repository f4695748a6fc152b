package io.ashlar.server;

/** A way into the server. {@link AshlarServer} lists them. */
@FunctionalInterface
public interface FrontEnd {
    /** Adds its routes or handlers. It is called once, before the server listens. */
    void install(ServerContext server);
}
