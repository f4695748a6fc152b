package io.ashlar.server.avatica;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.ashlar.server.Limits;
import io.ashlar.server.Refusals;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.calcite.avatica.Meta;

/** What stock clients' statements hold between requests: prepared SQL and unread rows, both within bounds. */
final class Statements {
    private static final int CHARACTERS_OF_SQL = 16 << 20;
    private static final int CHARACTERS_FOR_AN_ENTRY = 100;

    private record Key(StockConnection connection, int id) {}

    /** A client may still hold an id from before a restart. */
    private final AtomicInteger ids =
            new AtomicInteger(ThreadLocalRandom.current().nextInt());

    private final Cache<Key, String> prepared = Caffeine.newBuilder()
            .maximumWeight(CHARACTERS_OF_SQL)
            .<Key, String>weigher((key, sql) -> sql.length() + CHARACTERS_FOR_AN_ENTRY)
            .build();
    private final Cache<Key, Frames> unread;

    Statements(Limits limits) {
        unread = Caffeine.newBuilder()
                .maximumSize(2L * limits.queries())
                .expireAfterAccess(Duration.ofSeconds(limits.idleSeconds()))
                .executor(Runnable::run)
                .<Key, Frames>removalListener(
                        (key, frames, cause) -> Objects.requireNonNull(frames).close())
                .build();
    }

    int create() {
        return ids.incrementAndGet() & Integer.MAX_VALUE;
    }

    int prepare(StockConnection connection, String sql) {
        int id = create();
        prepared.put(new Key(connection, id), sql);
        return id;
    }

    Optional<String> sql(StockConnection connection, int id) {
        return Optional.ofNullable(prepared.getIfPresent(new Key(connection, id)));
    }

    /** The first frame. The rest, if any, is kept for {@link #fetch}. */
    Meta.Frame start(StockConnection connection, int id, Frames frames, int rows) {
        Meta.Frame first = frames.next(0, rows);
        if (!first.done) {
            unread.put(new Key(connection, id), frames);
        }
        return first;
    }

    /** Rows that are gone are an error. Told that its statement is missing, a client would take them to have ended. */
    Meta.Frame fetch(StockConnection connection, int id, long offset, int rows) {
        Frames frames = unread.getIfPresent(new Key(connection, id));
        if (frames == null) {
            throw Refusals.conflict("The server no longer holds the rest of this result. Run the query again.");
        }
        Meta.Frame frame = frames.next(offset, rows);
        if (frame.done) {
            closeRows(connection, id);
        }
        return frame;
    }

    void closeRows(StockConnection connection, int id) {
        unread.invalidate(new Key(connection, id));
    }

    void close(StockConnection connection, int id) {
        closeRows(connection, id);
        prepared.invalidate(new Key(connection, id));
    }
}
