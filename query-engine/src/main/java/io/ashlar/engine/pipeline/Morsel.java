package io.ashlar.engine.pipeline;

import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Cursor;

/** A share of a pipeline's rows that one thread reads. It is opened at most once, on any thread. */
@FunctionalInterface
public interface Morsel {
    Cursor<Batch> open();
}
