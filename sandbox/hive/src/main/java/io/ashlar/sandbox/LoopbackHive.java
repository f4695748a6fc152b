package io.ashlar.sandbox;

import java.io.IOException;
import java.net.BindException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.HiveMetaStore;
import org.apache.hadoop.hive.metastore.conf.MetastoreConf;
import org.apache.hadoop.hive.metastore.security.HadoopThriftAuthBridge;
import org.apache.hive.service.server.HiveServer2;

/** A metastore and a HiveServer2 in this process, on Derby, local files and local MapReduce. */
final class LoopbackHive {
    private static final String LOOPBACK = "127.0.0.1";
    private static final Duration PATIENCE = Duration.ofMinutes(5);

    private final int port;
    private final int metastorePort;

    /** A port of 0 takes any that is free. */
    LoopbackHive(Path dir, int port, int metastorePort) throws IOException {
        try (ServerSocket first = claim(port, "--port");
                ServerSocket second = claim(metastorePort, "--metastore-port")) {
            this.port = first.getLocalPort();
            this.metastorePort = second.getLocalPort();
        }
        // Hive makes configurations of its own in many places, and each takes in the system properties.
        settings(dir).forEach(System::setProperty);
    }

    String jdbcUrl() {
        return "jdbc:hive2://" + LOOPBACK + ":" + port + "/default";
    }

    String metastoreUri() {
        return "thrift://" + LOOPBACK + ":" + metastorePort;
    }

    void start() throws Exception {
        FutureTask<Void> metastore = new FutureTask<>(() -> {
            try {
                HiveMetaStore.startMetaStore(
                        metastorePort, HadoopThriftAuthBridge.getBridge(), MetastoreConf.newMetastoreConf());
                return null;
            } catch (Throwable e) {
                throw new IOException("the metastore did not start: " + e, e);
            }
        });
        new Thread(metastore, "metastore").start();
        await(metastorePort, metastore);
        HiveServer2 server = new HiveServer2();
        server.init(new HiveConf());
        server.start();
        await(port, metastore);
    }

    private static void await(int port, Future<Void> metastore) throws Exception {
        for (Instant end = Instant.now().plus(PATIENCE); Instant.now().isBefore(end); ) {
            if (metastore.isDone()) {
                metastore.get();
            }
            try {
                new Socket(InetAddress.getLoopbackAddress(), port).close();
                return;
            } catch (ConnectException notYet) {
                Thread.sleep(100);
            }
        }
        throw new IOException("nothing came to listen on port " + port + ". See hive.log.");
    }

    private static ServerSocket claim(int port, String option) throws IOException {
        try {
            return new ServerSocket(port, 1, InetAddress.getLoopbackAddress());
        } catch (BindException e) {
            throw new IOException("port %s is in use. Choose another %s.".formatted(port, option), e);
        }
    }

    private Map<String, String> settings(Path dir) {
        Map<String, String> settings = new HashMap<>();
        settings.put("hive.server2.thrift.bind.host", LOOPBACK);
        settings.put("hive.server2.thrift.port", Integer.toString(port));
        settings.put("hive.server2.webui.port", "-1");
        settings.put("hive.metastore.thrift.bind.host", LOOPBACK);
        settings.put(
                "javax.jdo.option.ConnectionURL",
                "jdbc:derby:;databaseName=" + dir.resolve("metastore") + ";create=true");
        settings.put("derby.stream.error.file", dir.resolve("derby.log").toString());
        settings.put("derby.system.durability", "test");
        settings.put("datanucleus.schema.autoCreateAll", "true");
        settings.put("hive.metastore.warehouse.dir", dir.resolve("warehouse").toString());
        for (String key :
                List.of("hive.exec.scratchdir", "hive.exec.local.scratchdir", "hive.downloaded.resources.dir")) {
            settings.put(key, dir.resolve("tmp").resolve(key).toString());
        }
        settings.put("hive.execution.engine", "mr");
        settings.put("hive.fetch.task.conversion", "more");
        settings.put("hive.notification.event.poll.interval", "0s");
        settings.put("hive.server2.materializedviews.registry.impl", "DUMMY");
        for (String off : List.of(
                "hive.server2.enable.doAs",
                "hive.server2.logging.operation.enabled",
                "hive.metastore.schema.verification",
                "hive.metastore.event.db.notification.api.auth",
                "hive.exec.submit.local.task.via.child",
                "hive.scheduled.queries.executor.enabled",
                "hive.query.results.cache.enabled",
                "hive.materializedview.rewriting",
                "hive.stats.autogather")) {
            settings.put(off, "false");
        }
        return settings;
    }
}
