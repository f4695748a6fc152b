package io.ashlar.jdbc;

import io.ashlar.jdbc.metadata.JdbcTypes;
import io.ashlar.jdbc.session.Result;
import io.ashlar.storage.QueryControl;
import java.sql.SQLException;
import java.util.List;
import java.util.TimeZone;
import org.apache.calcite.avatica.AvaticaResultSet;
import org.apache.calcite.avatica.AvaticaResultSetMetaData;
import org.apache.calcite.avatica.AvaticaStatement;
import org.apache.calcite.avatica.Meta;
import org.jspecify.annotations.Nullable;

/** The rows of a query. */
final class AshlarResultSet extends AvaticaResultSet {
    private final BatchCursor rows;

    private AshlarResultSet(AvaticaStatement statement, Meta.Signature signature, BatchCursor rows)
            throws SQLException {
        super(
                statement,
                null,
                signature,
                new AvaticaResultSetMetaData(statement, null, signature),
                TimeZone.getDefault(),
                null);
        this.rows = rows;
        execute2(rows, signature.columns);
    }

    static AshlarResultSet of(AvaticaStatement statement, String sql, Result result, QueryControl control)
            throws SQLException {
        return new AshlarResultSet(
                statement, JdbcTypes.signature(sql, result.columns(), List.of()), new BatchCursor(result, control));
    }

    @Override
    public @Nullable Object getObject(int column) throws SQLException {
        checkOpen();
        return rows.cell(column).getObject();
    }
}
