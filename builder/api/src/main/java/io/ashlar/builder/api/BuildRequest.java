package io.ashlar.builder.api;

import io.ashlar.schema.star.Star;
import io.ashlar.storage.metadata.DistinctDictionary;
import io.ashlar.storage.metadata.LookupSnapshot;
import io.ashlar.storage.metadata.PartitionRange;
import io.ashlar.storage.metadata.Segment;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the builder is to write. It commits nothing: the result goes into the catalog with one swap.
 *
 * @param lookups the project's snapshots; the star's tables that are missing here are read from their sources
 * @param read ranges to read from the fact table's source, one segment each
 * @param recube segments to make anew from their raw rows, keeping the cuboids that still fit the star and the lookups
 * @param dryRun stop once the cuboids are planned
 * @param settings for this build alone, in place of the builder's system properties of the same names
 * @param parts the only parts of the fact table's source that have rows to read; null if that is not known
 * @param erasure rows to leave out of the given snapshot of a lookup, or out of the stored rows of each rewrite
 */
public record BuildRequest(
        String store,
        String project,
        Star star,
        List<LookupSnapshot> lookups,
        List<DistinctDictionary> distinctDictionaries,
        List<PartitionRange> read,
        List<Segment> recube,
        boolean dryRun,
        Map<String, String> settings,
        List<SegmentRewrite> rewrites,
        @Nullable List<String> parts,
        @Nullable Erasure erasure) {

    public BuildRequest(
            String store,
            String project,
            Star star,
            List<LookupSnapshot> lookups,
            List<DistinctDictionary> distinctDictionaries,
            List<PartitionRange> read,
            List<Segment> recube,
            boolean dryRun) {
        this(
                store,
                project,
                star,
                lookups,
                distinctDictionaries,
                read,
                recube,
                dryRun,
                Map.of(),
                List.of(),
                null,
                null);
    }

    public BuildRequest withSettings(Map<String, String> others) {
        return with(copy -> copy.settings = others);
    }

    public BuildRequest withRewrites(List<SegmentRewrite> others) {
        return with(copy -> copy.rewrites = others);
    }

    public BuildRequest withParts(List<String> others) {
        return with(copy -> copy.parts = others);
    }

    public BuildRequest erasing(Erasure rows) {
        return with(copy -> copy.erasure = rows);
    }

    /** For the segments of some of its ranges, with other dictionaries to go on from. */
    public BuildRequest only(Predicate<PartitionRange> wanted, List<DistinctDictionary> dictionaries) {
        return with(copy -> {
            copy.distinctDictionaries = dictionaries;
            copy.read = read.stream().filter(wanted).toList();
            copy.recube = recube.stream()
                    .filter(segment -> wanted.test(segment.range()))
                    .toList();
            copy.rewrites = rewrites.stream()
                    .filter(rewrite -> wanted.test(rewrite.range()))
                    .toList();
        });
    }

    /** Every range that is read from the source: whole segments, then what each rewrite reads. */
    public List<PartitionRange> sourceRanges() {
        return Stream.concat(read.stream(), rewrites.stream().flatMap(rewrite -> rewrite.read().stream()))
                .toList();
    }

    private BuildRequest with(Consumer<Copy> change) {
        Copy copy = new Copy();
        change.accept(copy);
        return new BuildRequest(
                store,
                project,
                star,
                lookups,
                copy.distinctDictionaries,
                copy.read,
                copy.recube,
                dryRun,
                copy.settings,
                copy.rewrites,
                copy.parts,
                copy.erasure);
    }

    /** The components in which a copy may differ. */
    private final class Copy {
        List<DistinctDictionary> distinctDictionaries = distinctDictionaries();
        List<PartitionRange> read = read();
        List<Segment> recube = recube();
        Map<String, String> settings = settings();
        List<SegmentRewrite> rewrites = rewrites();

        @Nullable
        List<String> parts = parts();

        @Nullable
        Erasure erasure = erasure();
    }
}
