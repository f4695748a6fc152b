package io.ashlar.server.api;

import com.google.common.base.Suppliers;
import io.ashlar.schema.AshlarException;
import io.ashlar.storage.Store;
import java.time.Duration;
import java.util.function.Supplier;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/** Says, with no login, whether the store answers. A server that is stopping answers 503 before it gets here. */
final class Health extends Handler.Abstract {
    private final Supplier<Boolean> healthy;

    Health(Store store) {
        healthy = Suppliers.memoizeWithExpiration(() -> answers(store), Duration.ofSeconds(1));
    }

    @Override
    public boolean handle(Request request, Response response, Callback done) {
        boolean ok = healthy.get();
        response.setStatus(ok ? 200 : 503);
        response.getHeaders().put("Content-Type", "text/plain");
        Content.Sink.write(response, true, ok ? "ok\n" : "the store does not answer\n", done);
        return true;
    }

    private static boolean answers(Store store) {
        try {
            return store.root("accounts").isPresent();
        } catch (AshlarException e) {
            return false;
        }
    }
}
