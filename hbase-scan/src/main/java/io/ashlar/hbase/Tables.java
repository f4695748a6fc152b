package io.ashlar.hbase;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.apache.hadoop.hbase.TableExistsException;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.TableDescriptor;

/** Creates tables that other processes may be creating too. */
final class Tables {
    private static final Duration PAUSE = Duration.ofMillis(100);
    private static final int PAUSES = 600;

    private Tables() {}

    static void create(Admin admin, TableDescriptor table, List<byte[]> splits) throws IOException {
        try {
            if (splits.isEmpty()) {
                admin.createTable(table);
            } else {
                admin.createTable(table, splits.toArray(byte[][]::new));
            }
        } catch (TableExistsException e) {
            for (int i = 0; i < PAUSES && !admin.isTableAvailable(table.getTableName()); i++) {
                Uninterruptibles.sleepUninterruptibly(PAUSE);
            }
        }
    }
}
