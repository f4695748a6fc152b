package io.ashlar.streaming;

import io.ashlar.manager.jobs.JobService;
import io.ashlar.manager.jobs.scheduler.ZooKeeperNamespace;
import io.ashlar.manager.settings.GlobalSettings;
import io.ashlar.manager.settings.Setting;
import io.ashlar.schema.AshlarException;
import io.ashlar.storage.store.ChecksummedBlobs;
import io.ashlar.storage.store.Store;
import io.ashlar.streaming.cluster.ClusterMembership;
import io.ashlar.streaming.cluster.PeerServer;
import io.ashlar.streaming.cluster.PeerTlsKey;
import io.ashlar.streaming.cluster.WindowStagingStorage;
import io.ashlar.streaming.cluster.ZooKeeperMembership;
import io.ashlar.streaming.receiver.Receiver;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** This process as a member of the streaming cluster: its folder, its receiver and its elections. */
final class ReceiverNode implements AutoCloseable {
    private static final long MEGABYTE = 1 << 20;
    private static final long MOST_MEMORY = 256 * MEGABYTE;

    final ReceiverFolder home;
    final WindowStagingStorage shared;
    final ClusterMembership membership;
    final @Nullable Receiver receiver;
    private @Nullable PeerServer server;

    ReceiverNode(Store store, JobService jobs, boolean coordinates) {
        GlobalSettings settings = jobs.settings();
        String zooKeeper = settings.text(Setting.STREAM_ZOOKEEPER);
        String set = settings.text(Setting.STREAM_SET);
        Path folder = folder(store, settings);
        shared = new WindowStagingStorage(shared(store, settings, folder));
        home = ReceiverFolder.take(folder);
        receiver = zooKeeper.isEmpty()
                        || !coordinates
                        || settings.text(Setting.STREAM_RECEIVER).equals("true")
                ? new Receiver(store, set, limits(settings))
                : null;
        if (zooKeeper.isEmpty()) {
            membership = new ClusterMembership.Alone(
                    new ClusterMembership.Member(home.id(), set, Objects.requireNonNull(receiver)));
            return;
        }
        try {
            PeerTlsKey key = PeerTlsKey.of(store);
            String host = settings.text(Setting.STREAM_HOST);
            PeerServer listening =
                    receiver == null ? null : new PeerServer(host, settings.number(Setting.STREAM_PORT), key, receiver);
            server = listening;
            ZooKeeperMembership elected = new ZooKeeperMembership(
                    zooKeeper, settings.duration(Setting.STREAM_SESSION), ZooKeeperNamespace.of(jobs), key);
            membership = elected;
            if (receiver != null && listening != null) {
                elected.join(new ZooKeeperMembership.Registration(home.id(), set, host, listening.port()), receiver);
            }
            if (coordinates) {
                elected.standAsCoordinator();
            }
        } catch (RuntimeException e) {
            release();
            throw e;
        }
    }

    @Override
    public void close() {
        membership.close();
        release();
    }

    private void release() {
        if (server != null) {
            server.close();
        }
        home.close();
    }

    private static boolean isLocal(Store store) {
        return !store.location().contains("://");
    }

    private static Path folder(Store store, GlobalSettings settings) {
        String given = settings.text(Setting.STREAM_FOLDER);
        if (!given.isEmpty()) {
            return Path.of(given).toAbsolutePath();
        }
        return isLocal(store)
                ? Path.of(store.location(), "streams")
                : Path.of(
                        System.getProperty("user.home"),
                        ".ashlar",
                        "streams",
                        ChecksummedBlobs.label(store.location()));
    }

    private static String shared(Store store, GlobalSettings settings, Path folder) {
        String given = settings.text(Setting.STREAM_SHARED);
        if (given.isEmpty()
                && !isLocal(store)
                && !settings.text(Setting.STREAM_ZOOKEEPER).isEmpty()) {
            throw new AshlarException(
                    AshlarException.Code.BAD_ARGUMENT,
                    "Set %s to a folder that every receiver and the builder can reach, such as hdfs://namenode/ashlar/windows."
                            .formatted(Setting.STREAM_SHARED.key()));
        }
        Path local = given.isEmpty()
                ? (isLocal(store) ? Path.of(store.location(), "streams") : folder).resolve("shared")
                : null;
        return given.contains(":/")
                ? given
                : "file:"
                        + Objects.requireNonNullElseGet(local, () -> Path.of(given))
                                .toAbsolutePath();
    }

    private static Receiver.Limits limits(GlobalSettings settings) {
        long given = settings.number(Setting.STREAM_MEMORY) * MEGABYTE;
        return new Receiver.Limits(
                given > 0 ? given : Math.min(MOST_MEMORY, Runtime.getRuntime().maxMemory() / 5),
                settings.duration(Setting.STREAM_FLUSH),
                settings.duration(Setting.STREAM_GRACE));
    }
}
