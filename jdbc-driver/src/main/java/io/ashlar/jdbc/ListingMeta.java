package io.ashlar.jdbc;

import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.calcite.avatica.AvaticaConnection;
import org.apache.calcite.avatica.MetaImpl;
import org.apache.calcite.avatica.QueryState;
import org.apache.calcite.avatica.remote.TypedValue;
import org.jspecify.annotations.Nullable;

/**
 * An Avatica {@code Meta} that only lists things. Statements run their queries themselves, since the way through
 * {@code Meta} boxes every cell and loses each error's SQLSTATE.
 */
abstract class ListingMeta extends MetaImpl {
    ListingMeta(AvaticaConnection connection) {
        super(connection);
    }

    /** Rows whose columns are a class's public fields. Each is an instance of it, or a list of the values. */
    final MetaResultSet listing(Class<?> layout, Stream<?> rows) {
        List<Object> lists = rows.<Object>map(row -> row instanceof List ? row : values(layout, row))
                .toList();
        return createResultSet(
                Map.of(), fieldMetaData(layout).columns, CursorFactory.LIST, Frame.create(0, true, lists));
    }

    private static List<@Nullable Object> values(Class<?> layout, Object row) {
        List<@Nullable Object> values = new ArrayList<>();
        for (Field field : layout.getFields()) {
            try {
                values.add(field.get(row));
            } catch (IllegalAccessException e) {
                throw new LinkageError(field + " is not public", e);
            }
        }
        return values;
    }

    @Override
    public void closeStatement(StatementHandle handle) {}

    @Override
    public StatementHandle prepare(ConnectionHandle handle, String sql, long maxRows) {
        throw notAListing();
    }

    @Override
    @SuppressWarnings("deprecation")
    public ExecuteResult prepareAndExecute(StatementHandle handle, String sql, long maxRows, PrepareCallback callback) {
        throw notAListing();
    }

    @Override
    public ExecuteResult prepareAndExecute(
            StatementHandle handle, String sql, long maxRows, int firstRows, PrepareCallback callback) {
        throw notAListing();
    }

    @Override
    public ExecuteBatchResult prepareAndExecuteBatch(StatementHandle handle, List<String> statements) {
        throw notAListing();
    }

    @Override
    public ExecuteBatchResult executeBatch(StatementHandle handle, List<List<TypedValue>> arguments) {
        throw notAListing();
    }

    @Override
    public Frame fetch(StatementHandle handle, long offset, int rows) {
        throw notAListing();
    }

    @Override
    @SuppressWarnings("deprecation")
    public ExecuteResult execute(StatementHandle handle, List<TypedValue> arguments, long maxRows) {
        throw notAListing();
    }

    @Override
    public ExecuteResult execute(StatementHandle handle, List<TypedValue> arguments, int firstRows) {
        throw notAListing();
    }

    @Override
    public boolean syncResults(StatementHandle handle, QueryState state, long offset) {
        throw notAListing();
    }

    private static IllegalStateException notAListing() {
        return new IllegalStateException("Statements do not run through Meta");
    }
}
