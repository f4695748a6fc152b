package io.ashlar.engine.spill;

import io.ashlar.schema.AshlarException;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A file that only this process can read. It is unlinked as soon as it is open, so the system frees it however the
 * process ends. Thread-safe.
 */
final class SpillFile implements AutoCloseable {
    private static final String DIRECTORY = "ashlar.spill.directory";
    private static final String MAX_BYTES = "ashlar.spill.maxBytes";
    private static final long DEFAULT_MAX_BYTES = 100L << 30;

    /** The JDK keeps a native buffer for each thread, as large as its largest transfer. */
    private static final int BYTES_AT_ONCE = 1 << 18;

    private static final AtomicLong BYTES_OF_ALL = new AtomicLong();

    private final Path directory = Path.of(System.getProperty(DIRECTORY, System.getProperty("java.io.tmpdir")));
    private final FileChannel channel;
    private final AtomicLong length = new AtomicLong();

    SpillFile() {
        try {
            // A temporary file is made with its owner's permissions alone.
            Path path = Files.createTempFile(directory, "ashlar-spill-", "");
            channel = FileChannel.open(
                    path, StandardOpenOption.READ, StandardOpenOption.WRITE, StandardOpenOption.DELETE_ON_CLOSE);
        } catch (IOException e) {
            throw failure(e);
        }
    }

    /** Returns where the bytes went. */
    long append(byte[] bytes) {
        long position = length.getAndAdd(bytes.length);
        long most = Long.getLong(MAX_BYTES, DEFAULT_MAX_BYTES);
        if (BYTES_OF_ALL.addAndGet(bytes.length) > most) {
            throw new AshlarException(
                    AshlarException.Code.OUT_OF_MEMORY,
                    "The query does not fit in memory, and queries may spill no more than %s bytes to disk. Narrow it, or raise maxQueryMemory or %s."
                            .formatted(most, MAX_BYTES));
        }
        try {
            for (int done = 0; done < bytes.length; ) {
                done += channel.write(
                        ByteBuffer.wrap(bytes, done, Math.min(BYTES_AT_ONCE, bytes.length - done)), position + done);
            }
        } catch (IOException e) {
            throw failure(e);
        }
        return position;
    }

    byte[] read(long position, int count) {
        byte[] bytes = new byte[count];
        try {
            for (int done = 0; done < count; ) {
                int read = channel.read(
                        ByteBuffer.wrap(bytes, done, Math.min(BYTES_AT_ONCE, count - done)), position + done);
                if (read < 0) {
                    throw new EOFException("the file was cut short");
                }
                done += read;
            }
        } catch (IOException e) {
            throw failure(e);
        }
        return bytes;
    }

    @Override
    public void close() {
        BYTES_OF_ALL.addAndGet(-length.getAndSet(0));
        try {
            channel.close();
        } catch (IOException e) {
            throw failure(e);
        }
    }

    /** A server's users are not told its folders. */
    private static AshlarException failure(IOException cause) {
        String why = cause instanceof NoSuchFileException
                ? "there is no such folder"
                : cause instanceof AccessDeniedException
                        ? "permission is denied"
                        : cause instanceof FileSystemException named ? named.getReason() : cause.getMessage();
        return new AshlarException(
                AshlarException.Code.OUT_OF_MEMORY,
                "The query does not fit in memory, and cannot spill to disk: %s. Make room there, set %s to another folder, or raise maxQueryMemory."
                        .formatted(why, DIRECTORY),
                cause);
    }
}
