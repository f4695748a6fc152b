package io.ashlar.storage.catalog;

import io.ashlar.schema.AshlarException;
import io.ashlar.storage.store.ChecksummedBlobs;
import io.ashlar.storage.store.Store;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Tells clean-ups that some work is under way. It is a blob, written again and again, so it lapses if the process dies. */
public final class Lease implements AutoCloseable {
    private static final String PREFIX = "lease-";
    private static final Duration RENEWAL = Duration.ofMinutes(1);
    private static final Duration LIFE = Duration.ofMinutes(30);
    /** How far the clocks of two machines may differ. */
    static final Duration SKEW = Duration.ofMinutes(5);

    private final Store store;
    private final Consumer<Lease> onClose;
    private final String name;
    private Instant renewed = Instant.now();
    private boolean closed;

    public Lease(Store store, Consumer<Lease> onClose) {
        this(store, onClose, Instant.now());
    }

    /** {@code since} may be past: what a clean-up has spared so far is then safe. */
    Lease(Store store, Consumer<Lease> onClose, Instant since) {
        this.store = store;
        this.onClose = onClose;
        this.name = PREFIX + since.toEpochMilli() + "-" + UUID.randomUUID() + ProcessIdentity.SUFFIX;
        ChecksummedBlobs.put(store, name, new byte[0]);
        later(this::renew);
    }

    /** For those who only read. Null where they may not write, or the store is full. */
    static @Nullable Lease ifWritable(Store store, Instant since) {
        try {
            return new Lease(store, closed -> {}, since);
        } catch (AshlarException e) {
            return null;
        }
    }

    /** Runs a task in a thread of its own, when a lease that is written now is due to be written again. */
    static void later(Runnable work) {
        CompletableFuture.delayedExecutor(RENEWAL.toSeconds(), TimeUnit.SECONDS, task -> {
                    Thread thread = new Thread(task, "ashlar-lease");
                    thread.setDaemon(true);
                    thread.start();
                })
                .execute(work);
    }

    /** If a blob is a lease that still holds, the moment since which it protects everything. */
    static Optional<Instant> protectsSince(Store.Listed blob, Instant now) {
        if (!blob.name().startsWith(PREFIX)
                || Instant.ofEpochMilli(blob.written()).plus(LIFE).isBefore(now)
                || ProcessIdentity.hasEnded(blob.name())) {
            return Optional.empty();
        }
        long began = Long.parseLong(blob.name(), PREFIX.length(), blob.name().indexOf('-', PREFIX.length()), 10);
        return Optional.of(Instant.ofEpochMilli(began).minus(SKEW));
    }

    synchronized void check() {
        if (hasLapsed()) {
            throw new AshlarException(
                    AshlarException.Code.CONFLICT,
                    "The build lost touch with the store at %s, so its data may have been cleaned up. Run it again."
                            .formatted(renewed));
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        onClose.accept(this);
        try {
            store.blobs().stream().filter(blob -> blob.name().equals(name)).forEach(store::deleteBlob);
        } catch (AshlarException e) {
            // The lease lapses by itself, and the build's own outcome is what the caller must hear of.
        }
    }

    synchronized boolean hasLapsed() {
        return renewed.plus(LIFE).minus(SKEW).isBefore(Instant.now());
    }

    private synchronized void renew() {
        if (closed || hasLapsed()) {
            return;
        }
        try {
            Instant now = Instant.now();
            ChecksummedBlobs.put(store, name, new byte[0]);
            renewed = now;
        } catch (AshlarException e) {
            // There are many more tries before it lapses, and then the commit is refused.
        }
        later(this::renew);
    }
}
