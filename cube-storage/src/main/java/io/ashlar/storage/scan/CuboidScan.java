package io.ashlar.storage.scan;

import io.ashlar.schema.expr.Expr;
import io.ashlar.storage.QueryControl;
import io.ashlar.storage.StoreHandle;
import io.ashlar.storage.catalog.Cuboid;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Cursor;
import java.util.List;

/** The blocks of a cuboid that some filters leave, found from its indexes alone, and the ways to read them. */
public final class CuboidScan {
    public static CuboidScan of(StoreHandle store, Cuboid cuboid, List<Selection.ColumnFilter> filters) {
        throw new UnsupportedOperationException();
    }

    public int blocks() {
        throw new UnsupportedOperationException();
    }

    /** How many runs of adjacent blocks there are. Each is one rowkey range. */
    public int keyRanges() {
        throw new UnsupportedOperationException();
    }

    /** The rows in those blocks. */
    public long rows() {
        throw new UnsupportedOperationException();
    }

    /** The partial of the selected rows. A large scan uses every core, or the store's own; a small one stays on this thread. */
    public Batch aggregate(ScanRequest request, QueryControl control) {
        throw new UnsupportedOperationException();
    }

    /** The selected rows in stored order, fetched as the cursor advances. */
    public Cursor<Batch> read(Selection selection, List<Expr> columns, QueryControl control) {
        throw new UnsupportedOperationException();
    }
}
