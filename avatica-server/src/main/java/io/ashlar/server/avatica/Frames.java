package io.ashlar.server.avatica;

import io.ashlar.server.Refusals;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Cursor;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.avatica.Meta;
import org.jspecify.annotations.Nullable;

/** Cuts a result into Avatica's frames. */
final class Frames {
    private static final int MOST_ROWS = 10_000;
    private static final int MOST_CHARACTERS = 4 << 20;

    private final Cursor<Batch> batches;
    private @Nullable Batch batch = new Batch(0, List.of());
    private int row;
    private long position;

    Frames(Cursor<Batch> batches) {
        this.batches = batches;
    }

    /** @param wanted 0 or less for as many as fit */
    synchronized Meta.Frame next(long offset, int wanted) {
        // A client sends a request again when its reply is lost, and would skip that reply's rows.
        if (offset != position) {
            throw Refusals.conflict(
                    "The result is at row %s, not %s. Run the query again.".formatted(position, offset));
        }
        int most = wanted <= 0 ? MOST_ROWS : Math.min(wanted, MOST_ROWS);
        List<Object> rows = new ArrayList<>();
        long characters = 0;
        while (batch != null && ((rows.size() < most && characters < MOST_CHARACTERS) || row == batch.size())) {
            if (row == batch.size()) {
                batch = batches.next();
                row = 0;
            } else {
                List<@Nullable Object> values = WireValues.row(batch, row++);
                rows.add(values);
                for (Object value : values) {
                    characters += value instanceof String text ? text.length() : Long.BYTES;
                }
            }
        }
        position += rows.size();
        return new Meta.Frame(offset, batch == null, rows);
    }

    void close() {
        batches.close();
    }
}
