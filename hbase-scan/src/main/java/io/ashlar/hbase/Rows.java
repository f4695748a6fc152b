package io.ashlar.hbase;

import io.ashlar.schema.AshlarException;
import io.ashlar.storage.Format;
import io.ashlar.storage.vector.Cursor;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.TableNotFoundException;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.jspecify.annotations.Nullable;

/** The rows of a scan of a table that the catalog refers to. */
final class Rows implements Cursor<Result> {
    private final Cluster cluster;
    private final Table table;
    private final ResultScanner scanner;

    Rows(Cluster cluster, TableName name, Scan scan) {
        this.cluster = cluster;
        this.table = cluster.call(connection -> connection.getTable(name));
        this.scanner = cluster.call(connection -> table.getScanner(scan));
    }

    /** One row, by a Get. */
    static Cursor<Result> of(Cluster cluster, TableName name, Get get) {
        Result row = cluster.withTable(name, table -> {
            try {
                return table.get(get);
            } catch (TableNotFoundException e) {
                throw missing(name);
            }
        });
        return Cursor.of(row.isEmpty() ? List.of() : List.of(row));
    }

    static AshlarException missing(TableName table) {
        return Format.damaged("HBase table " + table, "it is missing");
    }

    @Override
    public @Nullable Result next() {
        return cluster.call(connection -> {
                    try {
                        return Optional.ofNullable(scanner.next());
                    } catch (TableNotFoundException e) {
                        throw missing(table.getName());
                    }
                })
                .orElse(null);
    }

    @Override
    public void close() {
        scanner.close();
        cluster.call(connection -> {
            table.close();
            return table;
        });
    }
}
