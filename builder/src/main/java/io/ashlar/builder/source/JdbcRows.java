package io.ashlar.builder.source;

import io.ashlar.schema.expr.SqlType;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Cursor;
import io.ashlar.storage.vector.VectorBuilder;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Iterator;
import java.util.List;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalogUtils;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/** One task's rows from a database, over one connection. */
final class JdbcRows implements Cursor<Tuple2<String, Batch>> {
    private static final String NULL_PARTITION = ExternalCatalogUtils.DEFAULT_PARTITION_NAME();

    private final Database database;
    private final Connection connection;
    private final Iterator<JdbcQuery> queries;
    private final List<JdbcColumn> declared;
    private final List<SqlType> fetched;
    private final TypedRows converter;
    private @Nullable ResultSet rows;
    private String part = "";

    JdbcRows(Database database, List<JdbcQuery> queries, List<JdbcColumn> declared, TypedRows converter) {
        this.database = database;
        this.queries = queries.iterator();
        this.declared = declared;
        this.fetched = declared.stream().map(JdbcColumn::fetched).toList();
        this.converter = converter;
        this.connection = database.connect();
    }

    @Override
    public @Nullable Tuple2<String, Batch> next() {
        try {
            while (rows != null || queries.hasNext()) {
                if (rows == null) {
                    JdbcQuery query = queries.next();
                    part = query.part();
                    rows = query.run(database, connection);
                }
                Batch batch = fetch(rows);
                if (batch.size() > 0) {
                    return new Tuple2<>(part, converter.convert(part, batch));
                }
            }
            return null;
        } catch (SQLException e) {
            throw database.failure(e);
        }
    }

    @Override
    public void close() {
        database.close(connection);
    }

    private Batch fetch(ResultSet from) throws SQLException {
        List<VectorBuilder> columns = fetched.stream()
                .map(type -> new VectorBuilder(type, FileFormat.BATCH_ROWS))
                .toList();
        boolean inNullPartition = part.contains(NULL_PARTITION);
        int size = 0;
        for (; size < FileFormat.BATCH_ROWS; size++) {
            if (!from.next()) {
                from.getStatement().close();
                rows = null;
                break;
            }
            for (int column = 0; column < columns.size(); column++) {
                try {
                    Object value = JdbcColumn.read(from, column + 1, fetched.get(column), converter.truncates(), size);
                    if (value instanceof String text
                            && declared.get(column).fixedWidth()
                            && database.comparesByType()) {
                        // The database ignores a CHAR's padding when it compares, and Ashlar would not.
                        value = StringUtils.stripEnd(text, " ");
                    }
                    columns.get(column).add(inNullPartition && NULL_PARTITION.equals(value) ? null : value);
                } catch (BadValue e) {
                    throw converter.refuse(e, part, column);
                }
            }
        }
        return new Batch(size, columns.stream().map(VectorBuilder::build).toList());
    }
}
