package io.ashlar.storage.catalog;

import io.ashlar.schema.star.Demand;
import java.util.List;

/** Counts what queries have needed of each cube, and keeps the counts in the store for {@code optimize}. */
public final class QueryLog {
    /** Counts one query, in memory. */
    public void record(String model, String cube, Demand demand) {
        throw new UnsupportedOperationException();
    }

    /** Adds the counts so far to the store. A store that cannot be written to keeps no log. */
    public void flush() {
        throw new UnsupportedOperationException();
    }

    /** Each distinct demand that any process has logged, with its count as weight. */
    public List<Demand> demands(String model, String cube) {
        throw new UnsupportedOperationException();
    }
}
