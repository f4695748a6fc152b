package io.ashlar.storage.aggregate;

import io.ashlar.schema.expr.AggregateCall;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Vector;
import java.util.List;

/** What becomes of measure states once they are gathered. */
public final class States {
    private States() {}

    /** An aggregate's SQL value, from a vector of states for each of {@link AggregateCall#measures}. */
    public static Vector finish(AggregateCall call, List<Vector> states) {
        throw new UnsupportedOperationException();
    }

    /** The same batch with every opaque state as bytes, ready to be written. */
    public static Batch serialize(Batch partial) {
        throw new UnsupportedOperationException();
    }
}
