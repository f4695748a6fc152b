package io.ashlar.streaming.receiver;

import io.ashlar.streaming.cluster.StreamContext;
import io.ashlar.streaming.cluster.StreamState;
import io.ashlar.streaming.fragment.EventChunk;
import io.ashlar.streaming.fragment.LogPositions;
import io.ashlar.streaming.fragment.RejectedEvent;

/** Raises an alert when an event is set aside, since every answer then lacks it. */
record RejectedEventMonitor(StreamContext context) {
    /** Called before the chunk is appended, so that no crash keeps its events and loses their alert. */
    void check(int partition, EventChunk chunk) {
        String cause = "unreadable " + partition;
        StreamState state = context.state();
        if (state.alerts.open.containsKey(cause)) {
            return;
        }
        long acknowledged = state.acknowledged.getOrDefault(partition, 0L);
        chunk.setAside().stream()
                .mapToLong(RejectedEvent::offset)
                .filter(position -> position >= acknowledged)
                .min()
                .ifPresent(first -> {
                    String text =
                            "Events in partition %s, the first at offset %s, could not be read and do not count. latestSetAside gives the reasons."
                                    .formatted(partition, LogPositions.offset(first));
                    context.update(next -> next.alerts.raise(cause, text));
                });
    }
}
