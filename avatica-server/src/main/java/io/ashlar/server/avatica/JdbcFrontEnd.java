package io.ashlar.server.avatica;

import io.ashlar.jdbc.remote.Call;
import io.ashlar.server.FrontEnd;
import io.ashlar.server.ServerContext;

/** Remote JDBC: Ashlar's own driver, and Avatica's protocol for stock clients. */
public final class JdbcFrontEnd implements FrontEnd {
    @Override
    public void install(ServerContext server) {
        server.mount(Call.PATH, new DriverHandler(server));
        server.mount(AvaticaHandler.PATH + "/*", new AvaticaHandler(server));
    }
}
