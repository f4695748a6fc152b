package io.ashlar.hbase;

import io.ashlar.schema.AshlarException;
import io.ashlar.storage.block.StorageFormat;
import io.ashlar.storage.store.Store;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import org.apache.hadoop.hbase.NamespaceDescriptor;
import org.apache.hadoop.hbase.NamespaceExistException;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.TableNotFoundException;
import org.apache.hadoop.hbase.client.CheckAndMutate;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/** The table that holds a store's roots and blobs, one to a row. */
final class CatalogTable {
    private static final byte[] CONTENT = {'c'};
    /** When a blob was written. It is a family of its own, so that listing reads no content. */
    private static final byte[] WRITTEN = {'w'};

    private static final byte[] FIRST = Bytes.toBytes(0);
    private static final String MARKER = "format";
    private static final String ROOT = "root/";
    private static final String BLOB = "blob/";

    private final HBaseConnection hbase;
    private final TableName name;

    CatalogTable(HBaseConnection hbase) {
        this.hbase = hbase;
        this.name = hbase.table("catalog");
    }

    TableName name() {
        return name;
    }

    void requireStore() {
        StorageFormat.checkMarker(
                Optional.of(marker().orElseThrow(() -> new AshlarException(
                        AshlarException.Code.NOT_FOUND,
                        "There is no Ashlar store at %s. Check the namespace, or build a model there."
                                .formatted(hbase.address())))),
                describe(MARKER));
    }

    Optional<String> markerFault() {
        return StorageFormat.checkMarker(marker(), describe(MARKER));
    }

    void repairMarker() {
        Optional<byte[]> marker = marker();
        if (!StorageFormat.isCurrentMarker(marker, describe(MARKER))) {
            swap(MARKER, marker.orElse(null), StorageFormat.marker());
        }
    }

    void createIfMissing() {
        if (marker().isEmpty()) {
            hbase.withAdmin(admin -> {
                String namespace = name.getNamespaceAsString();
                try {
                    if (!List.of(admin.listNamespaces()).contains(namespace)) {
                        admin.createNamespace(
                                NamespaceDescriptor.create(namespace).build());
                    }
                } catch (NamespaceExistException e) {
                    // Another process was quicker.
                }
                TableAdmin.create(
                        admin,
                        TableDescriptorBuilder.newBuilder(name)
                                .setColumnFamily(ColumnFamilyDescriptorBuilder.of(CONTENT))
                                .setColumnFamily(ColumnFamilyDescriptorBuilder.of(WRITTEN))
                                .build(),
                        List.of());
                return name;
            });
            swap(MARKER, null, StorageFormat.marker());
        }
        requireStore();
    }

    String describeRoot(String root) {
        return describe(ROOT + root);
    }

    String describeBlob(String blob) {
        return describe(BLOB + blob);
    }

    Optional<byte[]> root(String root) {
        return hbase.promptly(() -> hbase.withTable(name, table -> content(table.get(get(ROOT + root)))));
    }

    boolean replaceRoot(String root, byte @Nullable [] expected, byte[] replacement) {
        return swap(ROOT + root, expected, replacement);
    }

    List<String> roots() {
        return list(ROOT, CONTENT, (root, row) -> root);
    }

    Optional<byte[]> blob(String blob) {
        return hbase.promptly(() -> hbase.withTable(name, table -> content(table.get(get(BLOB + blob)))));
    }

    void putBlob(String blob, byte[] bytes) {
        byte[] row = key(BLOB + blob);
        Put put = new Put(row).addColumn(WRITTEN, FIRST, Bytes.toBytes(System.currentTimeMillis()));
        for (int chunk = 0; chunk < CellChunks.count(bytes.length); chunk++) {
            put.addColumn(CONTENT, Bytes.toBytes(chunk), CellChunks.cut(bytes, chunk));
        }
        hbase.withTable(name, table -> {
            // A delete hides a put of the same millisecond, even a later one.
            do {
                table.put(put);
            } while (!table.exists(new Get(row).addFamily(WRITTEN)));
            return put;
        });
    }

    List<Store.Listed> blobs() {
        return list(BLOB, WRITTEN, (blob, row) -> new Store.Listed(blob, Bytes.toLong(row.value())));
    }

    void deleteBlob(Store.Listed blob) {
        byte[] row = key(BLOB + blob.name());
        CheckAndMutate delete = CheckAndMutate.newBuilder(row)
                .ifEquals(WRITTEN, FIRST, Bytes.toBytes(blob.written()))
                .build(new Delete(row));
        hbase.withTable(name, table -> table.checkAndMutate(delete));
    }

    private Optional<byte[]> marker() {
        return hbase.promptly(() -> hbase.withTable(name, table -> {
            try {
                return content(table.get(get(MARKER)));
            } catch (TableNotFoundException e) {
                return Optional.empty();
            }
        }));
    }

    private boolean swap(String row, byte @Nullable [] expected, byte[] replacement) {
        CheckAndMutate.Builder check = CheckAndMutate.newBuilder(key(row));
        CheckAndMutate swap = (expected == null
                        ? check.ifNotExists(CONTENT, FIRST)
                        : check.ifEquals(CONTENT, FIRST, expected))
                .build(new Put(key(row)).addColumn(CONTENT, FIRST, replacement));
        return hbase.withTable(name, table -> table.checkAndMutate(swap).isSuccess());
    }

    private <T> List<T> list(String prefix, byte[] family, BiFunction<String, Result, T> item) {
        return hbase.withTable(name, table -> {
            List<T> items = new ArrayList<>();
            try (ResultScanner rows = table.getScanner(
                    new Scan().setStartStopRowForPrefixScan(key(prefix)).addFamily(family))) {
                for (Result row = rows.next(); row != null; row = rows.next()) {
                    items.add(item.apply(Bytes.toString(row.getRow()).substring(prefix.length()), row));
                }
            }
            return items;
        });
    }

    private static Get get(String row) {
        return new Get(key(row)).addFamily(CONTENT);
    }

    private static Optional<byte[]> content(Result row) {
        return row.isEmpty() ? Optional.empty() : Optional.of(CellChunks.join(row.listCells()));
    }

    private String describe(String row) {
        return "Row " + row + " of HBase table " + name;
    }

    private static byte[] key(String row) {
        return row.getBytes(StandardCharsets.UTF_8);
    }
}
