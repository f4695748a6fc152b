package io.ashlar.streaming;

import com.google.common.collect.Maps;
import io.ashlar.manager.Seam;
import io.ashlar.schema.AshlarException;
import io.ashlar.storage.catalog.Cuboid;
import io.ashlar.storage.catalog.Segment;
import io.ashlar.streaming.cluster.Feed;
import io.ashlar.streaming.cluster.Membership;
import io.ashlar.streaming.cluster.Peer;
import io.ashlar.streaming.cluster.StreamState;
import io.ashlar.streaming.coordinator.Coordinator;
import io.ashlar.streaming.coordinator.Replicas;
import io.ashlar.streaming.fragment.PartitionLog;
import io.ashlar.streaming.fragment.SetAside;
import io.ashlar.streaming.fragment.Summary;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a stream stands.
 *
 * @param coordinator whether the server that answers is the elected one
 * @param lag the offsets that no receiver has read yet; null while Kafka does not answer
 * @param cubing the number of the window that is being handed over
 * @param setAside how many events could not be counted; {@code latestSetAside} shows the last few
 * @param superseded how many cubed events fell on days that the source supplies
 * @param expired the offsets that Kafka deleted before they were read
 */
public record StreamStatus(
        String model,
        String topic,
        boolean paused,
        boolean coordinator,
        @Nullable Long lag,
        double eventsPerSecond,
        Stage memory,
        Stage disk,
        Stage cubed,
        @Nullable Long cubing,
        List<Partition> partitions,
        List<Replica> receivers,
        long setAside,
        List<SetAside> latestSetAside,
        long superseded,
        List<StreamState.Expired> expired,
        List<String> problems) {
    public record Stage(long rows, long bytes) {}

    /** {@code cubed}, {@code received} and {@code sent} are each the offset after the last that is so. */
    public record Partition(
            int partition,
            @Nullable String set,
            @Nullable String movingTo,
            long cubed,
            long received,
            @Nullable Long sent) {}

    public record Replica(
            String id,
            String set,
            boolean reachable,
            boolean leader,
            long received,
            double eventsPerSecond,
            Map<Integer, Long> offsets) {}

    /** With only the places of the events that were set aside. */
    public StreamStatus withoutValues() {
        List<SetAside> places = latestSetAside.stream()
                .map(event -> new SetAside(
                        event.partition(), event.offset(), "The project's administrators can see why.", ""))
                .toList();
        return new StreamStatus(
                model,
                topic,
                paused,
                coordinator,
                lag,
                eventsPerSecond,
                memory,
                disk,
                cubed,
                cubing,
                partitions,
                receivers,
                setAside,
                places,
                superseded,
                expired,
                problems);
    }

    static StreamStatus of(Feed feed, Membership membership, List<String> ownProblems) {
        feed.refresh();
        StreamState state = feed.state();
        Replicas replicas = new Replicas(membership.statuses(feed));
        Map<Integer, Long> sent = sent(feed);
        List<Partition> partitions = new ArrayList<>();
        List<PartitionLog.Sizes> logs = new ArrayList<>();
        List<Summary> uncubed = new ArrayList<>();
        for (int partition : state.starts.keySet()) {
            String set = state.owners.get(partition);
            long cubed = feed.uncubed(partition);
            Optional<PartitionLog.Sizes> log = replicas.foremost(set, partition);
            log.ifPresent(logs::add);
            log.ifPresent(sizes -> uncubed.add(sizes.summary()));
            partitions.add(new Partition(
                    partition,
                    set,
                    state.heirs.get(partition),
                    cubed,
                    Math.max(cubed, log.map(PartitionLog.Sizes::end).orElse(0L)),
                    sent.get(partition)));
        }
        List<Replica> receivers = new ArrayList<>();
        Map<String, Double> rates = new HashMap<>();
        Set<String> problems = new LinkedHashSet<>(state.problems.values());
        Optional.ofNullable(state.halted).ifPresent(problems::add);
        problems.addAll(ownProblems);
        for (Membership.Member member : membership.members()) {
            Peer.Status status =
                    replicas.statuses().getOrDefault(member, new Peer.Status(false, Map.of(), 0, 0, List.of()));
            receivers.add(new Replica(
                    member.id(),
                    member.set(),
                    replicas.statuses().containsKey(member),
                    status.leader(),
                    status.received(),
                    status.eventsPerSecond(),
                    new TreeMap<>(Maps.transformValues(status.partitions(), PartitionLog.Sizes::end))));
            rates.merge(member.set(), status.eventsPerSecond(), Math::max);
            problems.addAll(status.problems());
        }
        state.owners.values().stream()
                .filter(set -> !replicas.sets().contains(set))
                .forEach(set -> problems.add("No replica of the set '" + set + "' answers."));
        state.expired.forEach(
                run -> problems.add("Kafka expired the offsets [%s, %s) of partition %s before they were read."
                        .formatted(run.from(), run.to(), run.partition())));
        problems.addAll(Seam.problems(feed.model(), state.supersededByDay));
        List<Segment> segments = feed.model().segments().stream()
                .filter(segment -> segment.range().events() != null)
                .toList();
        Summary held = uncubed.stream().reduce(Summary.NOTHING, Summary::and);
        return new StreamStatus(
                feed.key().star().name(),
                feed.topic().name(),
                state.paused,
                membership.isCoordinator(),
                !state.surveyed || sent.size() < partitions.size()
                        ? null
                        : partitions.stream()
                                .mapToLong(each -> Math.max(0, sent.getOrDefault(each.partition, 0L) - each.received))
                                .sum(),
                rates.values().stream().mapToDouble(Double::doubleValue).sum(),
                new Stage(
                        logs.stream().mapToLong(PartitionLog.Sizes::memoryRows).sum(),
                        logs.stream().mapToLong(PartitionLog.Sizes::memoryBytes).sum()),
                new Stage(
                        logs.stream().mapToLong(PartitionLog.Sizes::diskRows).sum(),
                        logs.stream().mapToLong(PartitionLog.Sizes::diskBytes).sum()),
                new Stage(
                        segments.stream().mapToLong(Segment::rows).sum(),
                        segments.stream()
                                .flatMap(segment ->
                                        Stream.concat(Stream.ofNullable(segment.raw()), segment.cuboids().stream()))
                                .mapToLong(Cuboid::bytes)
                                .sum()),
                state.window == null ? null : state.windows,
                partitions,
                receivers,
                state.setAside + held.setAside(),
                SetAside.latest(Stream.concat(state.shown.stream(), held.shown().stream())
                        .distinct()
                        .toList()),
                state.superseded,
                state.expired,
                List.copyOf(problems));
    }

    /** The coordinator has reported it if Kafka does not answer, and a status should not wait for it too. */
    private static Map<Integer, Long> sent(Feed feed) {
        try {
            return feed.state().problems.containsKey(Coordinator.KAFKA)
                    ? Map.of()
                    : feed.topic().ends(feed.state().starts.keySet());
        } catch (AshlarException e) {
            return Map.of();
        }
    }
}
