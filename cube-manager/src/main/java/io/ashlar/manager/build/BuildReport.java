package io.ashlar.manager.build;

import io.ashlar.builder.api.SegmentRewrite;
import io.ashlar.manager.project.Ranges;
import io.ashlar.manager.project.Units;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.lattice.PlannedCuboid;
import io.ashlar.schema.star.TableName;
import io.ashlar.storage.metadata.ModelState;
import io.ashlar.storage.metadata.PartitionRange;
import io.ashlar.storage.metadata.Segment;
import io.ashlar.storage.metadata.SegmentPlan;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a build did, or in a dry run, would do.
 *
 * @param model as it now is in the catalog; of no use after a dry run
 * @param snapshots the lookups that were read
 * @param work on the model, then on each other model that shares a changed lookup
 * @param warnings all that it left out or kept back
 * @param isBehind whether the source has rows, changes or columns that were not built
 */
public record BuildReport(
        ModelState model,
        boolean dryRun,
        List<TableName> snapshots,
        List<Work> work,
        List<Merged> merged,
        List<String> warnings,
        boolean isBehind) {
    /** So many segments became one. */
    public record Merged(PartitionRange range, int segments) {}

    /**
     * The work on one model.
     *
     * @param updated segments that took some rows from the source, and kept the others
     * @param expired ranges that retention dropped, or left unread
     * @param plans in range order; so are {@code built}, of which a dry run has none
     */
    public record Work(
            String model,
            List<PartitionRange> read,
            List<PartitionRange> recubed,
            List<SegmentRewrite> updated,
            List<PartitionRange> expired,
            List<SegmentPlan> plans,
            List<Segment> built) {
        private String origin(PartitionRange range) {
            return updated.stream()
                    .filter(rewrite -> rewrite.range().equals(range))
                    .map(rewrite -> rewrite.read().isEmpty()
                            ? "without " + Ranges.text(rewrite.removed())
                            : "with " + Ranges.text(rewrite.read()) + " from the source")
                    .findFirst()
                    .orElse(read.contains(range) ? "from the source" : "from its stored rows");
        }
    }

    /** The ranges that were read from the source. */
    public List<PartitionRange> read() {
        return work.isEmpty() ? List.of() : work.get(0).read();
    }

    /** The ranges that were cubed anew from their stored rows. */
    public List<PartitionRange> recubed() {
        return work.isEmpty() ? List.of() : work.get(0).recubed();
    }

    public boolean changed() {
        return !snapshots.isEmpty()
                || !merged.isEmpty()
                || work.stream()
                        .anyMatch(
                                one -> !one.plans().isEmpty() || !one.expired().isEmpty());
    }

    /** With the merges that followed. */
    BuildReport then(BuildReport merges) {
        return new BuildReport(merges.model(), dryRun, snapshots, work, merges.merged(), warnings, isBehind);
    }

    BuildReport warning(String more) {
        return new BuildReport(
                model,
                dryRun,
                snapshots,
                work,
                merged,
                Stream.concat(warnings.stream(), Stream.of(more)).toList(),
                isBehind);
    }

    public List<String> lines() {
        String holds = "'%s' holds %s in %s."
                .formatted(
                        model.name(),
                        Units.count(Units.rows(model.segments()), "row"),
                        Units.count(model.segments().size(), "segment"));
        if (!changed()) {
            boolean ready = !dryRun && model.star().settings().stream() != null && Units.rows(model.segments()) == 0;
            return List.of(
                    ready
                            ? "'%s' is ready to receive its stream. Next: ashlar serve".formatted(model.name())
                            : (isBehind ? "Nothing was built, and the source has more: " : "Nothing to do: ")
                                    + holds
                                    + (model.history().coverage().sealed().isEmpty()
                                            ? ""
                                            : " Values in sealed days are not compared with the source."));
        }
        List<String> lines = new ArrayList<>();
        if (!snapshots.isEmpty()) {
            lines.add((dryRun ? "Would read lookups: " : "Read lookups: ")
                    + snapshots.stream().map(TableName::toString).collect(Collectors.joining(", ")));
        }
        for (Work one : work) {
            if (dryRun) {
                one.plans().forEach(plan -> describe(one.model(), plan, one.origin(plan.range()), lines));
            }
            one.built().forEach(segment -> lines.add(describe(one.model(), segment, one.origin(segment.range()))));
        }
        merged.forEach(merge -> lines.add("%s %s into %s"
                .formatted(
                        dryRun ? "Would merge" : "Merged",
                        Units.count(merge.segments(), "segment"),
                        Ranges.text(merge.range()))));
        lines.add(dryRun ? "This was a dry run: nothing has changed." : "The model " + holds);
        return lines;
    }

    private static String describe(String name, Segment segment, String from) {
        return "Built %s, %s, %s: %s, %s, %s"
                .formatted(
                        name,
                        Ranges.text(segment.range()),
                        from,
                        Units.count(segment.rows(), "row"),
                        Units.count(segment.cuboids().size(), "cuboid"),
                        Units.bytes(Units.bytes(segment)));
    }

    private static void describe(String name, SegmentPlan plan, String from, List<String> lines) {
        lines.add("Would build %s, %s, %s: %s, about %s of raw rows and %s in %s"
                .formatted(
                        name,
                        Ranges.text(plan.range()),
                        from,
                        Units.count(plan.rows(), "row"),
                        Units.bytes(plan.rawBytes()),
                        Units.bytes(plan.cuboids().stream()
                                .mapToLong(PlannedCuboid::bytes)
                                .sum()),
                        Units.count(plan.cuboids().size(), "cuboid")));
        for (PlannedCuboid cuboid : plan.cuboids()) {
            lines.add("  %s (%s): about %s, %s"
                    .formatted(
                            cuboid.cube(),
                            cuboid.dimensions().stream().map(Expr::toString).collect(Collectors.joining(", ")),
                            Units.count(cuboid.rows(), "row"),
                            Units.bytes(cuboid.bytes())));
        }
    }
}
