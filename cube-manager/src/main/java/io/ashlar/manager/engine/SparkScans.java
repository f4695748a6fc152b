package io.ashlar.manager.engine;

import com.google.common.base.Suppliers;
import com.google.common.base.Throwables;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.ashlar.manager.settings.Settings;
import io.ashlar.schema.AshlarException;
import io.ashlar.storage.QueryControl;
import io.ashlar.storage.build.SourceScan;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;

/** Runs pushed-down queries one after another, in a builder process of their own so that no build holds them up. */
public final class SparkScans implements SourceScan.Runner {
    private static final long CHECK_MILLIS = 50;

    private final ExecutorService queue = Executors.newSingleThreadExecutor(new ThreadFactoryBuilder()
            .setDaemon(true)
            .setNameFormat("ashlar-push-down")
            .build());

    private final Supplier<SparkBuildEngine> engine = Suppliers.memoize(() -> {
        SparkBuildEngine started = new SparkBuildEngine(Settings.load().engine());
        Runtime.getRuntime().addShutdownHook(new Thread(started::close));
        return started;
    });

    @Override
    public SourceScan.Result run(SourceScan scan, QueryControl control) {
        Future<SourceScan.Result> result = queue.submit(() -> engine.get().scan(scan));
        try {
            while (true) {
                try {
                    return result.get(CHECK_MILLIS, TimeUnit.MILLISECONDS);
                } catch (TimeoutException running) {
                    control.check();
                }
            }
        } catch (ExecutionException e) {
            Throwables.throwIfUnchecked(Objects.requireNonNull(e.getCause()));
            throw new IllegalStateException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new AshlarException(AshlarException.Code.CANCELLED, "The query was cancelled.", e);
        } finally {
            result.cancel(true);
        }
    }
}
