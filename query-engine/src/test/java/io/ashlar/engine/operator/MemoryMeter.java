package io.ashlar.engine.operator;

import io.ashlar.engine.plan.QueryContext;
import io.ashlar.storage.control.QueryControl;
import io.ashlar.storage.control.ScanRecord;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** Counts what a query holds, as a server's pool does. */
public final class MemoryMeter implements QueryControl.Watcher {
    private final AtomicLong held = new AtomicLong();
    private final QueryControl control;

    public MemoryMeter(MemoryLimit limit) {
        control = new QueryControl(limit.limits());
    }

    /** For a plan that reads no store. */
    public QueryContext context() {
        control.watch(this);
        return new QueryContext(null, null, List.of(), control);
    }

    public long held() {
        return held.get();
    }

    @Override
    public void reserved(long amount) {
        held.addAndGet(amount);
    }

    @Override
    public boolean isShortOf(long amount) {
        return false;
    }

    @Override
    public void scans(ScanRecord scan) {}

    @Override
    public void admitted(long rowsSoFar) {}

    @Override
    public void working() {}
}
