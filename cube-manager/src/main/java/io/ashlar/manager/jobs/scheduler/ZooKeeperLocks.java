package io.ashlar.manager.jobs.scheduler;

import io.ashlar.manager.jobs.JobLocks;
import io.ashlar.manager.settings.Setting;
import io.ashlar.schema.AshlarException;
import io.ashlar.storage.store.ChecksummedBlobs;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.recipes.locks.InterProcessMutex;
import org.apache.curator.framework.state.ConnectionState;
import org.apache.curator.retry.RetryNTimes;

/** One Curator mutex for each model. A lock lasts as long as the session in which it was granted. */
public final class ZooKeeperLocks implements JobLocks {
    private static final int RETRIES = 2;
    private static final int RETRY_MILLIS = 500;

    private final CuratorFramework client;
    private final String servers;
    private final String root;
    private final AtomicLong sessionsLost = new AtomicLong();

    public ZooKeeperLocks(String servers, ZooKeeperNamespace home, Duration session) {
        int millis = (int) Math.min(Integer.MAX_VALUE, session.toMillis());
        this.servers = servers;
        this.root = home.path() + "/jobs/";
        this.client = home.client(servers, millis, new RetryNTimes(RETRIES, RETRY_MILLIS));
        client.getConnectionStateListenable().addListener((same, state) -> {
            if (state == ConnectionState.LOST) {
                sessionsLost.incrementAndGet();
            }
        });
        try {
            client.start();
            if (!call(() -> client.blockUntilConnected(millis, TimeUnit.MILLISECONDS))) {
                throw new AshlarException(
                        AshlarException.Code.UNREACHABLE,
                        "ZooKeeper does not answer at %s. Start it, or correct %s."
                                .formatted(servers, Setting.ZOOKEEPER.key()));
            }
        } catch (RuntimeException e) {
            client.close();
            throw e;
        }
    }

    @Override
    public Optional<Lock> tryLock(String project, String model) {
        long session = sessionsLost.get();
        Mutex mutex = new Mutex(client, root + ChecksummedBlobs.label(project, model.toLowerCase(Locale.ROOT)));
        return call(() -> mutex.acquire(0, TimeUnit.SECONDS))
                ? Optional.of(new Held(mutex, mutex.node(), session))
                : Optional.empty();
    }

    @Override
    public void close() {
        client.close();
    }

    private <T> T call(Callable<T> call) {
        try {
            return call.call();
        } catch (Exception e) {
            if (e instanceof InterruptedException) {
                Thread.currentThread().interrupt();
            }
            throw new AshlarException(
                    AshlarException.Code.UNREACHABLE,
                    "ZooKeeper at %s failed: %s".formatted(servers, e.getMessage()),
                    e);
        }
    }

    /** Tells which node stands for the lock. */
    private static final class Mutex extends InterProcessMutex {
        Mutex(CuratorFramework client, String path) {
            super(client, path);
        }

        String node() {
            return getLockPath();
        }
    }

    private final class Held implements Lock {
        private final Mutex mutex;
        private final String node;
        private final long session;

        Held(Mutex mutex, String node, long session) {
            this.mutex = mutex;
            this.node = node;
            this.session = session;
        }

        @Override
        public boolean isLost() {
            return sessionsLost.get() != session;
        }

        /** By a write, which goes through the leader: the server that answers a read may be behind. */
        @Override
        public boolean isConfirmed() {
            try {
                call(() -> client.setData().forPath(node, new byte[0]));
                return !isLost();
            } catch (AshlarException e) {
                return false;
            }
        }

        @Override
        public void close() {
            try {
                call(() -> {
                    mutex.release();
                    return node;
                });
            } catch (AshlarException e) {
                // Curator goes on trying to delete the node, which ends with the session in any case.
            }
        }
    }
}
