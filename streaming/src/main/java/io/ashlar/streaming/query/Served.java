package io.ashlar.streaming.query;

import io.ashlar.streaming.cluster.Feed;
import io.ashlar.streaming.cluster.Peer;
import io.ashlar.streaming.cluster.StreamState;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/**
 * How far this server has answered in each partition, so that no later answer has less. The store keeps a ceiling some
 * way ahead of that, which tells a server that starts again, or another, how far a replica must have read. Thread-safe.
 */
public final class Served {
    /** A ceiling is written once in so many events. */
    private static final long MARGIN = 1_000_000;

    private final Feed feed;
    private final String server;
    private final Map<Integer, Peer.Reach> marks = new ConcurrentHashMap<>();

    public Served(Feed feed, String server) {
        this.feed = feed;
        this.server = server;
    }

    public Feed feed() {
        return feed;
    }

    Peer.Want want(int partition, long from) {
        Peer.Reach mark = marks.get(partition);
        long ceiling = feed.state().ceilings.entrySet().stream()
                .filter(other -> mark == null || !other.getKey().equals(server))
                .mapToLong(other -> other.getValue().getOrDefault(partition, 0L))
                .max()
                .orElse(0);
        return new Peer.Want(
                from, mark == null ? 0 : mark.to(), Long.MAX_VALUE, ceiling, mark == null ? "" : mark.log());
    }

    /** Called before anything of an answer is used. */
    synchronized void note(Map<Integer, Peer.Reach> reached) {
        Map<Integer, Long> ceilings = feed.state().ceilings.getOrDefault(server, Map.of());
        if (reached.entrySet().stream()
                .anyMatch(reach -> reach.getValue().to() > ceilings.getOrDefault(reach.getKey(), 0L))) {
            feed.update(state -> reached.forEach((partition, reach) ->
                    own(state).merge(partition, reach.to() + (state.paused ? 0 : MARGIN), Math::max)));
        }
        reached.forEach((partition, reach) ->
                marks.merge(partition, reach, (before, now) -> now.to() < before.to() ? before : now));
    }

    /** Lowers the ceilings to what was served, so that the next start need not wait for more, nor for Kafka. */
    public synchronized void settle() {
        if (!marks.isEmpty()) {
            feed.update(state -> {
                state.ceilings
                        .values()
                        .removeIf(ceilings -> ceilings.entrySet().stream()
                                .allMatch(ceiling -> ceiling.getValue() <= feed.uncubed(ceiling.getKey())));
                marks.forEach((partition, mark) -> own(state).put(partition, mark.to()));
            });
        }
    }

    private Map<Integer, Long> own(StreamState state) {
        return state.ceilings.computeIfAbsent(server, unused -> new TreeMap<>());
    }
}
