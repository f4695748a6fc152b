package io.ashlar.streaming.cluster;

import com.google.common.hash.Hashing;
import io.ashlar.schema.AshlarException;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.Map;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * A connection between two peers: frames of a length and that many bytes. Each end first proves that it knows the secret,
 * by an HMAC of what the other chose, and nothing else is read until it has.
 */
final class Link implements AutoCloseable {
    static final Duration PROMPT = Duration.ofSeconds(3);
    private static final int NONCE_BYTES = 32;
    private static final int LOOK_MILLIS = 100;
    private static final SecureRandom RANDOM = new SecureRandom();

    /** Asks for the status of a feed, or else for a scan. */
    record Call(@Nullable String status, Peer.@Nullable Request scan) {}

    /** One of the frames of a reply. That with {@code answer} is followed by a batch, and an empty one ends a scan. */
    record Note(
            Peer.@Nullable Status status,
            @Nullable Map<Integer, Peer.Reach> reached,
            @Nullable Integer answer,
            @Nullable Failure failure) {
        static final Note END = new Note(null, null, null, null);
    }

    record Failure(AshlarException.Code code, String message) {}

    private final Socket socket;
    private final InputStream in;
    private final DataOutputStream out;

    Link(Socket socket, byte[] secret, boolean calling) throws IOException {
        this.socket = socket;
        socket.setTcpNoDelay(true);
        socket.setKeepAlive(true);
        socket.setSoTimeout(LOOK_MILLIS);
        this.in = new BufferedInputStream(socket.getInputStream());
        this.out = new DataOutputStream(new BufferedOutputStream(socket.getOutputStream()));
        Runnable patience = within(PROMPT);
        byte[] mine = new byte[NONCE_BYTES];
        RANDOM.nextBytes(mine);
        write(mine);
        flush();
        byte[] theirs = read(NONCE_BYTES, patience);
        write(proof(secret, calling, mine, theirs));
        flush();
        if (!MessageDigest.isEqual(read(NONCE_BYTES, patience), proof(secret, !calling, theirs, mine))) {
            throw new IOException("it does not belong to this store");
        }
    }

    /** For {@link #read}: fails once a time has passed. */
    static Runnable within(Duration time) {
        long deadline = System.nanoTime() + time.toNanos();
        return () -> {
            if (System.nanoTime() - deadline > 0) {
                throw new UncheckedIOException(new SocketTimeoutException("it does not answer"));
            }
        };
    }

    void write(byte[] frame) throws IOException {
        out.writeInt(frame.length);
        out.write(frame);
    }

    void flush() throws IOException {
        out.flush();
    }

    /** {@code patience} is run now and then, and throws to end the wait. */
    byte[] read(int most, Runnable patience) throws IOException {
        int length = ByteBuffer.wrap(fill(new byte[Integer.BYTES], patience)).getInt();
        if (length < 0 || length > most) {
            throw new IOException("it sent " + length + " bytes at once");
        }
        return fill(new byte[length], patience);
    }

    @Override
    public void close() {
        IOUtils.closeQuietly(socket);
    }

    private byte[] fill(byte[] bytes, Runnable patience) throws IOException {
        for (int filled = 0; filled < bytes.length; ) {
            try {
                int read = in.read(bytes, filled, bytes.length - filled);
                if (read < 0) {
                    throw new EOFException("it closed the connection");
                }
                filled += read;
            } catch (SocketTimeoutException e) {
                patience.run();
            }
        }
        return bytes;
    }

    private static byte[] proof(byte[] secret, boolean calling, byte[] own, byte[] other) {
        return Hashing.hmacSha256(secret)
                .newHasher()
                .putBoolean(calling)
                .putInt(own.length)
                .putBytes(own)
                .putBytes(other)
                .hash()
                .asBytes();
    }
}
