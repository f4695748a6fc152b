package io.ashlar.hbase;

import com.google.common.base.Throwables;
import com.google.common.collect.Lists;
import com.google.common.net.HostAndPort;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import io.ashlar.schema.AshlarException;
import io.ashlar.schema.AshlarException.Code;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.RetriesExhaustedException;
import org.apache.hadoop.hbase.client.Table;

/** A connection to HBase whose failures are fit for a user, and come soon. */
final class Cluster implements AutoCloseable {
    /** HBase's client retries at several levels, so only a clock can bound the whole. */
    private static final Duration PATIENCE = Duration.ofSeconds(11);

    static final ExecutorService THREADS = Executors.newCachedThreadPool(new ThreadFactoryBuilder()
            .setDaemon(true)
            .setNameFormat("ashlar-hbase-%d")
            .build());

    @FunctionalInterface
    interface Call<T, R> {
        R call(T with) throws IOException;
    }

    private final Address address;
    private final Settings settings;
    private final Connection connection;

    Cluster(Address address) {
        this.address = address;
        this.settings = Settings.of(address);
        this.connection = promptly(() -> {
            knock();
            Connection opened = ConnectionFactory.createConnection(settings.conf());
            if (Thread.currentThread().isInterrupted()) {
                opened.close();
            }
            return opened;
        });
    }

    Address address() {
        return address;
    }

    Settings settings() {
        return settings;
    }

    TableName table(String name) {
        return TableName.valueOf(address.namespace(), "ashlar_" + name);
    }

    <R> R call(Call<Connection, R> call) {
        return OwnClasses.with(() -> {
            try {
                return call.call(connection);
            } catch (IOException e) {
                throw failure(e);
            } catch (UncheckedIOException e) {
                throw failure(Objects.requireNonNull(e.getCause()));
            }
        });
    }

    <R> R withTable(TableName name, Call<Table, R> call) {
        return call(open -> {
            try (Table table = open.getTable(name)) {
                return call.call(table);
            }
        });
    }

    <R> R withAdmin(Call<Admin, R> call) {
        return call(open -> {
            try (Admin admin = open.getAdmin()) {
                return call.call(admin);
            }
        });
    }

    /** Makes a call that a healthy cluster answers at once. */
    <R> R promptly(Callable<R> call) {
        Future<R> reply = THREADS.submit(call);
        try {
            return Objects.requireNonNull(Uninterruptibles.getUninterruptibly(reply, PATIENCE));
        } catch (TimeoutException e) {
            reply.cancel(true);
            throw unreachable("no answer in " + PATIENCE.toSeconds() + " s", e);
        } catch (ExecutionException e) {
            Throwable cause = Objects.requireNonNull(e.getCause());
            Throwables.throwIfUnchecked(cause);
            throw failure(cause);
        }
    }

    @Override
    public void close() {
        // Closing waits for calls in flight, which a cluster that is down never answers.
        var unused = THREADS.submit(() -> {
            connection.close();
            return address;
        });
    }

    /** A wrong host or port is the usual mistake, and this finds it at once. */
    private void knock() throws InterruptedException {
        try {
            THREADS.invokeAny(Lists.transform(address.quorum(), server -> () -> knock(server)));
        } catch (ExecutionException e) {
            throw unreachable("no ZooKeeper is listening there", e);
        }
    }

    private static HostAndPort knock(HostAndPort server) throws IOException {
        try (Socket socket = new Socket()) {
            socket.connect(new InetSocketAddress(server.getHost(), server.getPort()), (int) PATIENCE.toMillis());
            return server;
        }
    }

    private AshlarException failure(Throwable failure) {
        String reason =
                Throwables.getRootCause(failure).toString().lines().findFirst().orElse("");
        if (failure instanceof RetriesExhaustedException
                || failure instanceof SocketException
                || failure instanceof SocketTimeoutException) {
            return unreachable(reason, failure);
        }
        if (failure instanceof InterruptedIOException) {
            Thread.currentThread().interrupt();
            return new AshlarException(Code.CANCELLED, "The call to " + address + " was interrupted.", failure);
        }
        return new AshlarException(
                Code.IO, "HBase at %s refused a call (%s). See its logs.".formatted(address, reason), failure);
    }

    private AshlarException unreachable(String reason, Throwable cause) {
        return new AshlarException(
                Code.UNREACHABLE,
                "Cannot reach HBase at %s: %s. Check the address, and that ZooKeeper and HBase are running."
                        .formatted(address, reason),
                cause);
    }
}
