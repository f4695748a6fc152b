package io.ashlar.server.base;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ashlar.schema.AshlarException;
import java.io.Closeable;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.lang.System.Logger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.commons.io.input.ReversedLinesFileReader;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Who did what, as JSON lines, in a file for each day. It is given no request's body, so it holds no password. */
public final class AuditLog implements Closeable {
    private static final Logger LOG = System.getLogger(AuditLog.class.getName());
    private static final int LONGEST_TEXT = 4096;
    private static final int DAYS_KEPT = 90;
    private static final int MOST_WAITING_BYTES = 8 << 20;

    /** @param outcome {@code ok}, or the code of the error */
    public record Event(
            Instant time,
            String user,
            String address,
            String action,
            @Nullable String project,
            String target,
            String outcome) {}

    private final Path folder;

    /** Entries wait here while the file cannot be written. */
    private final Queue<byte[]> waiting = new ArrayDeque<>();

    private long waitingBytes;
    private long diverted;
    private @Nullable String failure;
    private @Nullable File file;
    private LocalDate day = LocalDate.MIN;
    private OutputStream out = OutputStream.nullOutputStream();

    public AuditLog(Path serverFolder) {
        folder = serverFolder.resolve("audit");
        try {
            createFolder();
        } catch (IOException e) {
            throw new AshlarException(
                    AshlarException.Code.IO, "Cannot create " + folder + ". Choose another --dir.", e);
        }
    }

    public void record(
            String user, String address, String action, @Nullable String project, String target, String outcome) {
        Event event = new Event(
                Instant.now(),
                brief(user),
                address,
                action,
                project == null ? null : brief(project),
                brief(target),
                outcome);
        byte[] json = ApiJson.write(event);
        byte[] line = Arrays.copyOf(json, json.length + 1);
        line[json.length] = '\n';
        append(line);
    }

    /** Writes the entries that wait, and says why if it cannot. */
    public synchronized Optional<String> flush() {
        try {
            for (byte[] line = waiting.peek(); line != null; line = waiting.peek()) {
                output().write(line);
                waitingBytes -= waiting.remove().length;
                failure = null;
            }
        } catch (IOException e) {
            if (failure == null) {
                LOG.log(Logger.Level.ERROR, "The audit log cannot be written. Its entries wait in memory.", e);
            }
            failure = RequestErrors.reason(e);
            file = null;
        }
        return Optional.ofNullable(failure);
    }

    /** How many entries are not in the file yet. */
    synchronized long waiting() {
        flush();
        return waiting.size();
    }

    /** How many entries found no room to wait, and went to the server's own log. */
    synchronized long diverted() {
        return diverted;
    }

    /** The latest events that match, newest first. */
    public List<Event> latest(Predicate<Event> wanted, int limit) throws IOException {
        List<Event> events = new ArrayList<>();
        for (Path file : newestFirst()) {
            try (ReversedLinesFileReader lines = ReversedLinesFileReader.builder()
                    .setPath(file)
                    .setCharset(UTF_8)
                    .get()) {
                for (String line = lines.readLine(); line != null && events.size() < limit; line = lines.readLine()) {
                    // A crash may have cut a line short.
                    if (line.endsWith("\"}") && line.lastIndexOf("{\"time\":") == 0) {
                        Optional.of(ApiJson.MAPPER.readValue(line, Event.class))
                                .filter(wanted)
                                .ifPresent(events::add);
                    }
                }
            }
        }
        return events;
    }

    @Override
    public synchronized void close() throws IOException {
        flush();

        waiting.forEach(AuditLog::divert);
        waiting.clear();
        out.close();
    }

    private synchronized void append(byte[] line) {
        if (waitingBytes > MOST_WAITING_BYTES && flush().isPresent()) {
            diverted++;
            divert(line);
            return;
        }
        waiting.add(line);
        waitingBytes += line.length;
        flush();
    }

    /** The server's own log is the last place for an entry. */
    private static void divert(byte[] line) {
        LOG.log(Logger.Level.ERROR, "Not in the audit log: " + new String(line, UTF_8).strip());
    }

    /** Today's file. One that was deleted, as to free a disk, is made anew. */
    private OutputStream output() throws IOException {
        LocalDate today = LocalDate.now(ZoneOffset.UTC);
        if (file == null || !today.equals(day) || !file.exists()) {
            out.close();
            File next = createFolder().resolve(today + ".jsonl").toFile();
            // Unlike a channel, this stream outlives an interrupt of the thread that writes.
            out = new FileOutputStream(next, true);
            if (endsWithinALine(next)) {
                out.write('\n');
            }
            file = next;
            day = today;
            for (Path old : newestFirst().stream().skip(DAYS_KEPT).toList()) {
                Files.deleteIfExists(old);
            }
        }
        return out;
    }

    /** After a full disk or a crash. */
    private static boolean endsWithinALine(File file) throws IOException {
        try (RandomAccessFile text = new RandomAccessFile(file, "r")) {
            text.seek(Math.max(0, text.length() - 1));
            return text.length() > 0 && text.read() != '\n';
        }
    }

    private Path createFolder() throws IOException {
        return Files.createDirectories(
                folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    }

    private List<Path> newestFirst() throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file -> file.getFileName().toString().matches("[-0-9]{10}\\.jsonl"))
                    .sorted(Comparator.reverseOrder())
                    .toList();
        }
    }

    private static String brief(String text) {
        return StringUtils.abbreviate(text, LONGEST_TEXT);
    }
}
