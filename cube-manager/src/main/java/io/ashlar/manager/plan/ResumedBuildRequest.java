package io.ashlar.manager.plan;

import io.ashlar.builder.api.BuildRequest;
import io.ashlar.builder.api.BuildResult;
import io.ashlar.manager.apply.ModelChange;
import io.ashlar.manager.project.CheckpointRecorder;
import io.ashlar.manager.project.Fingerprints;
import io.ashlar.storage.metadata.JobCheckpoint;
import io.ashlar.storage.metadata.LookupSnapshot;
import io.ashlar.storage.metadata.PartitionRange;
import io.ashlar.storage.metadata.Segment;
import io.ashlar.storage.metadata.SegmentSource;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Divides a request into the segments that an earlier attempt has made and the rest. A segment is taken over only if it
 * would be made from the same rows, model and lookups, and if its distinct ids still mean the same values.
 */
public final class ResumedBuildRequest {
    private final CheckpointRecorder checkpoints;
    private final BuildRequest request;

    /** For each range that is still to be made, a fingerprint of the rows that go into it. */
    private final Map<PartitionRange, String> origins = new LinkedHashMap<>();

    private final BuildResult kept;

    /** {@code sources} gives what the source was seen to hold for a range of the request. */
    public ResumedBuildRequest(
            CheckpointRecorder checkpoints, BuildRequest request, Function<PartitionRange, SegmentSource> sources) {
        this.checkpoints = checkpoints;
        this.request = request;
        request.read().forEach(range -> origins.put(range, ""));
        request.recube().forEach(segment -> origins.put(segment.range(), identity(segment)));
        request.rewrites()
                .forEach(rewrite -> origins.put(
                        rewrite.range(),
                        Fingerprints.of(
                                rewrite.stored().stream()
                                        .map(ResumedBuildRequest::identity)
                                        .toList(),
                                rewrite.read(),
                                rewrite.removed())));
        origins.replaceAll((range, stored) -> Fingerprints.of(range, sources.apply(range), stored));

        Optional<JobCheckpoint.Run> run = checkpoints.run(request.star().name()).filter(this::fits);
        Map<String, JobCheckpoint.Piece> pieces =
                new LinkedHashMap<>(run.map(JobCheckpoint.Run::pieces).orElse(Map.of()));
        pieces.keySet().retainAll(Set.copyOf(origins.values()));
        origins.values().removeAll(pieces.keySet());
        this.kept = new BuildResult(
                pieces.values().stream().map(JobCheckpoint.Piece::segment).toList(),
                request.lookups(),
                pieces.isEmpty()
                        ? request.distinctDictionaries()
                        : run.orElseThrow().dictionaries(),
                pieces.values().stream().map(JobCheckpoint.Piece::plan).toList());
        remember(kept, pieces);
    }

    public BuildResult kept() {
        return kept;
    }

    /** What is still to be asked of the builder. */
    public Optional<BuildRequest> rest() {
        return origins.isEmpty()
                ? Optional.empty()
                : Optional.of(request.only(origins::containsKey, kept.distinctDictionaries()));
    }

    /** Records what the builder has stored, once that is known to be fit to commit. */
    public void add(BuildResult result) {
        checkpoints.add(result.lookups());
        Map<String, JobCheckpoint.Piece> pieces = checkpoints
                .run(request.star().name())
                .map(JobCheckpoint.Run::pieces)
                .orElseGet(LinkedHashMap::new);
        for (int i = 0; i < result.segments().size(); i++) {
            Segment segment = result.segments().get(i);
            String origin = origins.remove(segment.range());
            if (origin != null) {
                pieces.put(
                        origin, new JobCheckpoint.Piece(segment, result.plans().get(i)));
            }
        }
        remember(result, pieces);
    }

    private void remember(BuildResult latest, Map<String, JobCheckpoint.Piece> pieces) {
        checkpoints.put(new JobCheckpoint.Run(
                request.star(), fingerprints(latest.lookups()), latest.distinctDictionaries(), pieces));
    }

    private boolean fits(JobCheckpoint.Run run) {
        return ModelChange.between(run.star(), request.star()).need() == ModelChange.Need.NOTHING
                && run.star().fact().source().equals(request.star().fact().source())
                && run.lookupFingerprints().equals(fingerprints(request.lookups()))
                && request.distinctDictionaries().stream()
                        .allMatch(now -> run.dictionaries().stream().anyMatch(then -> then.continues(now)));
    }

    private static Map<String, Map<String, String>> fingerprints(List<LookupSnapshot> lookups) {
        return lookups.stream()
                .collect(Collectors.toMap(lookup -> Fingerprints.of(lookup.table()), LookupSnapshot::fingerprints));
    }

    /** A manifest may get a new id each time that a build is planned, but its parts do not. */
    static String identity(Segment segment) {
        return Fingerprints.of(Stream.concat(Stream.ofNullable(segment.raw()), segment.cuboids().stream())
                .toList());
    }
}
