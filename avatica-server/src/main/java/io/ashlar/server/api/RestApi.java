package io.ashlar.server.api;

import io.ashlar.server.FrontEnd;
import io.ashlar.server.ServerContext;

/** The routes under {@code /api/v1}, and the health check. */
public final class RestApi implements FrontEnd {
    @Override
    public void install(ServerContext server) {
        server.mount("/healthz", new Health(server.store().store()));
    }
}
