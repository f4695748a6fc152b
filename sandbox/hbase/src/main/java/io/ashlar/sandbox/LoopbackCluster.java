package io.ashlar.sandbox;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.LocalHBaseCluster;
import org.apache.hadoop.hbase.regionserver.HRegionServer;
import org.apache.hadoop.hbase.zookeeper.MiniZooKeeperCluster;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.apache.hbase.thirdparty.com.google.common.util.concurrent.Uninterruptibles;
import org.jspecify.annotations.Nullable;

/** ZooKeeper, a master and some region servers in this process, on the local file system or on HDFS. */
final class LoopbackCluster {
    private static final String LOOPBACK = "127.0.0.1";
    private static final long STOP_MILLIS = TimeUnit.SECONDS.toMillis(30);

    private final SandboxOptions options;
    private final Configuration conf;
    private final int port;
    private volatile @Nullable LocalHBaseCluster hbase;
    private volatile boolean stopping;

    LoopbackCluster(SandboxOptions options) throws IOException, InterruptedException {
        this.options = options;
        this.conf = configure(options);
        // Otherwise a second region server cannot register its metrics, and aborts.
        DefaultMetricsSystem.setMiniClusterMode(true);
        LoopbackHadoop hadoop = LoopbackHadoop.start(options, conf);
        System.setProperty("zookeeper.forceSync", "no");
        // ZooKeeper holds nothing lasting, and what it kept of a killed master would block the next one.
        Path data = options.dir().resolve("ashlar-zookeeper");
        FileUtil.fullyDelete(data.toFile());
        MiniZooKeeperCluster zooKeeper = new MiniZooKeeperCluster(conf);
        if (options.port() != 0) {
            zooKeeper.addClientPort(options.port());
        }
        this.port = zooKeeper.startup(data.toFile());
        if (port <= 0) {
            throw new IOException("port " + options.port() + " is in use. Choose another --port.");
        }
        conf.setInt(HConstants.ZOOKEEPER_CLIENT_PORT, port);
        if (options.hdfs()) {
            hadoop.writeSiteFiles(port);
        }
    }

    /** Runs a region server for a sandbox on local files, in a process that can be killed. Returns when it has stopped. */
    static void join(SandboxOptions options, Runnable whenOnline) throws IOException, InterruptedException {
        Configuration conf = configure(options);
        conf.setInt(HConstants.ZOOKEEPER_CLIENT_PORT, options.port());
        HRegionServer server = new HRegionServer(conf);
        server.start();
        server.waitForServerOnline();
        whenOnline.run();
        server.join();
    }

    int port() {
        return port;
    }

    void start() throws IOException {
        LocalHBaseCluster cluster = new LocalHBaseCluster(conf, 1, options.regionServers());
        cluster.startup();
        hbase = cluster;
    }

    /** Waits for the servers to end. True if they were told to. */
    boolean awaitStop() {
        // The cluster's own join() prints every thread's stack once a minute.
        LocalHBaseCluster cluster = Objects.requireNonNull(hbase);
        cluster.getRegionServers().forEach(Uninterruptibles::joinUninterruptibly);
        cluster.getMasters().forEach(Uninterruptibles::joinUninterruptibly);
        return stopping;
    }

    /** Flushes and stops HBase, but gives up on one that hangs. ZooKeeper ends with the process. */
    void stop() {
        stopping = true;
        LocalHBaseCluster cluster = hbase;
        if (cluster == null) {
            return;
        }
        Thread shutdown = new Thread(cluster::shutdown, "stop-hbase");
        shutdown.start();
        try {
            shutdown.join(STOP_MILLIS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private static Configuration configure(SandboxOptions options) {
        Configuration conf = HBaseConfiguration.create();
        Path dir = options.dir();
        conf.set(HConstants.HBASE_DIR, "file:" + dir.resolve("hbase"));
        conf.set("hbase.tmp.dir", dir.resolve("tmp").toString());
        conf.set("hadoop.tmp.dir", dir.resolve("tmp").toString());
        conf.set("hbase.fs.tmp.dir", dir.resolve("tmp/staging").toString());
        conf.set(HConstants.ZOOKEEPER_QUORUM, LOOPBACK);
        conf.set("hbase.master.hostname", "localhost");
        conf.set("hbase.unsafe.regionserver.hostname", "localhost");
        for (String server : List.of("hbase.master", "hbase.regionserver")) {
            conf.set(server + ".ipc.address", LOOPBACK);
            conf.setInt(server + ".port", 0);
            conf.setInt(server + ".info.port", -1);
        }
        conf.setInt("hbase.master.wait.on.regionservers.mintostart", options.regionServers());
        conf.setInt("hbase.master.wait.on.regionservers.maxtostart", options.regionServers());
        // Batching suits hundreds of servers. Here it only delays the start, and each region that opens or closes.
        conf.setInt("hbase.regionserver.msginterval", 300);
        conf.setInt("hbase.assignment.dispatch.wait.msec", 10);
        conf.setInt("hbase.procedure.remote.dispatcher.delay.msec", 10);
        // Each region server sizes these as if it had the heap to itself.
        conf.setFloat(HConstants.HFILE_BLOCK_CACHE_SIZE_KEY, 0.4f / options.regionServers());
        conf.setFloat("hbase.regionserver.global.memstore.size", 0.2f / options.regionServers());
        // A local file system cannot promise what the default write-ahead log asks of it.
        conf.set("hbase.wal.provider", "filesystem");
        conf.setBoolean("hbase.unsafe.stream.capability.enforce", false);
        // The sandbox stops the servers in order, before anything closes their files.
        conf.setBoolean("hbase.shutdown.hook", false);
        conf.setBoolean("fs.automatic.close", false);
        options.settings().forEach(conf::set);
        return conf;
    }
}
