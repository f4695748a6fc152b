package io.ashlar.server.postgres;

import io.ashlar.jdbc.session.Result;
import io.ashlar.planner.QueryPlan.ResultColumn;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Cursor;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A result that is read some rows at a time. */
final class Rows {
    private final Result result;
    private @Nullable Batch batch;
    private int taken;

    Rows(Result result) {
        this.result = result;
    }

    List<ResultColumn> columns() {
        return result.columns();
    }

    /** Up to so many of the rows that are left. Closing them leaves the rest. */
    Result next(long most) {
        return new Result(columns(), new Cursor<>() {
            private long left = most;

            @Override
            public @Nullable Batch next() {
                Batch part = left == 0 ? null : take(left);
                left -= part == null ? 0 : part.size();
                return part;
            }
        });
    }

    void close() {
        result.rows().close();
    }

    private @Nullable Batch take(long most) {
        while (batch == null || taken == batch.size()) {
            batch = result.rows().next();
            taken = 0;
            if (batch == null) {
                return null;
            }
        }
        int from = taken;
        taken += (int) Math.min(most, batch.size() - from);
        return taken - from == batch.size() ? batch : batch.slice(from, taken);
    }
}
