package io.ashlar.sandbox;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Properties;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.minikdc.MiniKdc;
import org.apache.hadoop.security.UserGroupInformation;

/** What HBase stands on in a real cluster, in this process: Hadoop's mini HDFS cluster, and MiniKdc for Kerberos. */
final class LoopbackHadoop {
    private static final String USER = "ashlar";
    private static final String SERVER = "hbase/localhost";

    private final SandboxOptions options;
    private final Configuration conf;

    /** What a client must be told. */
    private final Configuration site = new Configuration(false);

    private LoopbackHadoop(SandboxOptions options, Configuration conf) {
        this.options = options;
        this.conf = conf;
    }

    /** Starts what the options ask for, points {@code conf} at it, and writes the clients' files to {@code conf/}. */
    static LoopbackHadoop start(SandboxOptions options, Configuration conf) throws IOException {
        LoopbackHadoop hadoop = new LoopbackHadoop(options, conf);
        if (options.kerberos()) {
            try {
                hadoop.startKerberos();
            } catch (Exception e) {
                throw new IOException("MiniKdc did not start: " + e, e);
            }
        }
        if (options.hdfs()) {
            hadoop.startHdfs();
        }
        return hadoop;
    }

    void writeSiteFiles(int zooKeeperPort) throws IOException {
        site.set("hbase.zookeeper.quorum", "127.0.0.1:" + zooKeeperPort);
        for (String name : List.of("core", "hbase")) {
            Configuration part = new Configuration(false);
            site.forEach(setting -> {
                if (setting.getKey().startsWith("hbase.") == name.equals("hbase")) {
                    part.set(setting.getKey(), setting.getValue());
                }
            });
            try (OutputStream out = Files.newOutputStream(clientFile(name + "-site.xml"))) {
                part.writeXml(out);
            }
        }
    }

    private void startKerberos() throws Exception {
        Properties settings = MiniKdc.createConf();
        settings.setProperty(MiniKdc.KDC_BIND_ADDRESS, "127.0.0.1");
        settings.setProperty(MiniKdc.MIN_TICKET_LIFETIME, "1");
        settings.setProperty(MiniKdc.MAX_TICKET_LIFETIME, conf.get("ashlar.sandbox.ticket.seconds", "86400"));
        MiniKdc kdc = new MiniKdc(
                settings, Files.createDirectories(options.dir().resolve("kdc")).toFile());
        kdc.start();
        File keytab = options.dir().resolve("kdc/servers.keytab").toFile();
        kdc.createPrincipal(keytab, SERVER, "HTTP/localhost");
        kdc.createPrincipal(clientFile(USER + ".keytab").toFile(), USER);
        Files.copy(kdc.getKrb5conf().toPath(), clientFile("krb5.conf"), StandardCopyOption.REPLACE_EXISTING);

        share("hadoop.security.authentication", "kerberos");
        share("hbase.security.authentication", "kerberos");
        share("hadoop.kerberos.min.seconds.before.relogin", "1");
        share("yarn.resourcemanager.principal", SERVER + "@" + kdc.getRealm());
        for (String server : List.of("dfs.namenode", "dfs.datanode", "hbase.master", "hbase.regionserver")) {
            share(server + ".kerberos.principal", SERVER + "@" + kdc.getRealm());
            conf.set(server + ".keytab.file", keytab.getPath());
        }
        share("dfs.data.transfer.protection", "authentication");
        conf.set("dfs.web.authentication.kerberos.principal", "HTTP/localhost@" + kdc.getRealm());
        conf.setBoolean("dfs.block.access.token.enable", true);
        // A secure data node otherwise wants HTTPS, or ports that only root may use.
        conf.setBoolean("ignore.secure.ports.for.testing", true);
        conf.setBoolean("hadoop.kerberos.keytab.login.autorenewal.enabled", true);
        conf.set("hbase.coprocessor.region.classes", "org.apache.hadoop.hbase.security.token.TokenProvider");
        UserGroupInformation.setConfiguration(conf);
        UserGroupInformation.loginUserFromKeytab(SERVER, keytab.getPath());
    }

    private void startHdfs() throws IOException {
        Path dir = options.dir().resolve("hdfs");
        if (!dir.toUri().getRawPath().equals(dir.toUri().getPath())) {
            throw new IOException(
                    "HDFS cannot use a folder with a space or the like in its path. Choose another --dir.");
        }
        Configuration settings = new HdfsConfiguration(conf);
        boolean isNew = !Files.exists(dir);
        MiniDFSCluster hdfs = new MiniDFSCluster.Builder(settings, dir.toFile())
                .format(isNew)
                .numDataNodes(0)
                .build();
        // The builder would give its data node ten seconds, which a busy machine may not manage.
        hdfs.startDataNodes(settings, 1, true, null, null);
        hdfs.waitActive();
        // Any user may then make a home folder.
        org.apache.hadoop.fs.Path homes = new org.apache.hadoop.fs.Path("/user");
        hdfs.getFileSystem().mkdirs(homes);
        hdfs.getFileSystem().setPermission(homes, new FsPermission("1777"));
        share("fs.defaultFS", hdfs.getURI().toString());
        share("dfs.replication", "1");
        conf.set("hbase.rootdir", hdfs.getURI() + "/hbase");
        conf.set("hbase.fs.tmp.dir", hdfs.getURI() + "/hbase-staging");
    }

    private void share(String key, String value) {
        site.set(key, value);
        conf.set(key, value);
    }

    private Path clientFile(String name) throws IOException {
        return Files.createDirectories(options.dir().resolve("conf")).resolve(name);
    }
}
