package io.ashlar.benchmark;

import io.ashlar.benchmark.engine.JdbcConnector;
import io.ashlar.tck.ServerProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** {@code ./ashlar serve} on loopback, with the heap that Ashlar answers with in every row. */
final class BenchmarkServer implements AutoCloseable {
    /** The same in each run, since a kept store keeps its users. */
    private static final String PASSWORD = "only-for-the-benchmark";

    private static final Pattern TOTAL = Pattern.compile("Total +\\d+ +(\\d+)");

    private final ServerProcess server;

    BenchmarkServer(BenchmarkContext context, String store) throws IOException {
        List<String> options = new ArrayList<>(List.of("-Xmx" + BenchmarkContext.QUERY_HEAP_MIB + "m"));
        options.addAll(context.settings.jvmOptions());
        server = ServerProcess.start(
                store, Files.createTempDirectory(context.workspace.scratch(), "server"), PASSWORD, options);
    }

    JdbcConnector engine() {
        return BenchmarkContext.engine(server.uri() + ";user=admin;password=" + PASSWORD);
    }

    JdbcConnector postgres() {
        return new JdbcConnector("jdbc:" + server.postgres() + "/default?user=admin&password=" + PASSWORD, List.of());
    }

    JdbcConnector avatica() {
        return new JdbcConnector(
                "jdbc:avatica:remote:url=%s/avatica;serialization=protobuf;fetch_size=10000;authentication=BASIC;avatica_user=admin;avatica_password=%s"
                        .formatted(server.uri(), PASSWORD),
                List.of());
    }

    RestQuery rest(RestQuery.Format format) {
        return new RestQuery(server.uri(), "admin", PASSWORD, format);
    }

    /** The mebibytes that survive a full collection. */
    double liveHeap() throws IOException {
        String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
        Matcher total = TOTAL.matcher(Checkout.run(
                new ProcessBuilder(jcmd, String.valueOf(server.process().pid()), "GC.class_histogram")));
        if (!total.find()) {
            throw new IOException("jcmd did not give the size of the server's heap.");
        }
        return Long.parseLong(total.group(1)) / 0x1p20;
    }

    @Override
    public void close() {
        server.close();
    }
}
