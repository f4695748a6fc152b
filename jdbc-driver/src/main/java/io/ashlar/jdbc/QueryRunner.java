package io.ashlar.jdbc;

import io.ashlar.jdbc.session.Result;
import io.ashlar.schema.expr.Expr;
import io.ashlar.storage.QueryControl;
import io.ashlar.storage.QueryLimits;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.apache.calcite.avatica.AvaticaStatement;
import org.jspecify.annotations.Nullable;

/** Runs a statement's queries, one at a time. Another thread may cancel the current one. */
final class QueryRunner {
    private final AshlarConnection connection;
    private volatile @Nullable QueryControl running;

    QueryRunner(AshlarConnection connection) {
        this.connection = connection;
    }

    AshlarResultSet run(AvaticaStatement statement, String sql, List<Expr.Literal> arguments) throws SQLException {
        QueryLimits limits = connection.limits();
        int seconds = statement.getQueryTimeout();
        QueryControl control = new QueryControl(
                seconds > 0
                        ? new QueryLimits(limits.memoryBytes(), Duration.ofSeconds(seconds), limits.scannedRows())
                        : limits);
        running = control;
        try {
            Result result = connection.execute(sql, arguments, statement.getLargeMaxRows(), control);
            return new AshlarResultSet(
                    statement, JdbcTypes.signature(sql, result.columns(), List.of()), new BatchCursor(result, control));
        } catch (RuntimeException | StackOverflowError e) {
            throw SqlErrors.of(e);
        }
    }

    void cancel() {
        QueryControl control = running;
        if (control != null) {
            control.cancel();
        }
    }
}
