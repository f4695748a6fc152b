package io.ashlar.planner.remainder;

import io.ashlar.planner.QueryContext;
import io.ashlar.planner.plan.Plan;
import io.ashlar.planner.run.Executor;
import io.ashlar.storage.vector.Batch;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Rows that an operator holds in memory, counted against the query's limit until they are released. */
final class Held implements AutoCloseable {
    /** What a hash table spends on a row beside its values. */
    static final int ENTRY_BYTES = 96;

    private final QueryContext context;
    private long bytes;

    Held(QueryContext context) {
        this.context = context;
    }

    /** Makes a batch from held rows, and releases them. */
    static Batch during(QueryContext context, Function<Held, Batch> work) {
        try (Held held = new Held(context)) {
            return work.apply(held);
        }
    }

    Batch all(Plan plan, QueryContext bound) {
        List<Batch> batches = new ArrayList<>();
        Executor.open(plan, bound).drain(batch -> {
            reserve(batch.bytes());
            batches.add(batch);
        });
        return Batch.concat(plan.types(), batches);
    }

    Batch all(Plan plan) {
        return all(plan, context);
    }

    void reserve(long amount) {
        bytes += amount;
        context.control().reserve(amount);
        context.control().check();
    }

    @Override
    public void close() {
        context.control().reserve(-bytes);
        bytes = 0;
    }
}
