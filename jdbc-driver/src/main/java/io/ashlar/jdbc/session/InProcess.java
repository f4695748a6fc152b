package io.ashlar.jdbc.session;

import io.ashlar.storage.QueryControl;
import java.time.Duration;

/** A store that is read in the caller's process. */
public record InProcess(Session session) implements Backend {
    @Override
    public Execution execution(Query query, QueryControl control) {
        return new Execution() {
            @Override
            public Result start() {
                return session.execute(query.sql(), query.arguments(), query.schema(), query.maxRows(), control);
            }

            @Override
            public void cancel() {
                control.cancel();
            }
        };
    }

    @Override
    public Description describe(String sql, String schema) {
        return Description.of(session.describe(sql, schema));
    }

    @Override
    public Outline outline() {
        return Outline.of(session.tables(), session.project());
    }

    @Override
    public void pin() {
        session.pin();
    }

    @Override
    public void unpin() {
        session.unpin();
    }

    @Override
    public void ping(Duration timeout) {
        session.project();
    }

    @Override
    public void close() {
        session.close();
    }
}
