package io.ashlar.engine.window;

import io.ashlar.storage.vector.Vector;

/** Works out one window function. It is given every row of some sorted partitions, in order. */
interface WindowEvaluator extends AutoCloseable {
    Vector evaluate(WindowBatch batch);

    @Override
    default void close() {}
}
