package io.ashlar.server.frontend;

import com.google.common.base.Preconditions;
import com.google.common.io.Closer;
import io.ashlar.manager.CubeManager;
import io.ashlar.manager.access.Role;
import io.ashlar.manager.jobs.JobService;
import io.ashlar.server.access.AccessRegistry;
import io.ashlar.server.access.Authenticator;
import io.ashlar.server.access.Caller;
import io.ashlar.server.base.AuditLog;
import io.ashlar.server.base.ServerLimits;
import io.ashlar.server.base.ServerMetrics;
import io.ashlar.server.base.ServerOptions;
import io.ashlar.server.models.ModelService;
import io.ashlar.server.query.InterruptibleWork;
import io.ashlar.server.query.QueryService;
import io.ashlar.storage.StoreHandle;
import java.util.Map;
import java.util.function.Function;
import org.eclipse.jetty.server.Handler;

/**
 * What front ends are built on.
 *
 * @param routes those under {@code /api/v1}
 * @param handlers Jetty handlers by their path spec, such as {@code /avatica/*}. Each authenticates its own requests.
 * @param closer closes what is registered with it when the server stops, last first
 */
public record ServerContext(
        ServerOptions options,
        StoreHandle store,
        AccessRegistry accounts,
        Authenticator authenticator,
        QueryService queries,
        JobService jobs,
        ModelService modelService,
        AuditLog audit,
        ServerMetrics metrics,
        Routes routes,
        Map<String, Handler> handlers,
        Closer closer) {
    public void mount(String pathSpec, Handler handler) {
        Preconditions.checkState(handlers.putIfAbsent(pathSpec, handler) == null, "%s is taken", pathSpec);
    }

    public void onClose(Runnable close) {
        closer.register(close::run);
    }

    /** For a call that reads all of a source and changes nothing. It stops when its client goes, or loses the role. */
    public <T> T readWhileWanted(Caller caller, String project, Role role, Function<CubeManager, T> work) {
        return InterruptibleWork.run(
                () -> authenticator.require(caller, project, role), () -> modelService.read(project, work));
    }

    public ServerLimits limits() {
        return options.settings().limits();
    }
}
