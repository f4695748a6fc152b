package io.ashlar.manager;

import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.lattice.PlannedCuboid;
import io.ashlar.schema.star.TableName;
import io.ashlar.storage.build.BuildResult;
import io.ashlar.storage.catalog.ModelState;
import io.ashlar.storage.catalog.PartitionRange;
import io.ashlar.storage.catalog.Segment;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/**
 * What a build did, or in a dry run, would do.
 *
 * @param model as it now is in the catalog; of no use after a dry run
 * @param snapshots the lookups that were read
 * @param work on the model, then on each other model that shares a changed lookup
 */
public record BuildReport(
        ModelState model, boolean dryRun, List<TableName> snapshots, List<Work> work, List<String> warnings) {
    /**
     * The work on one model.
     *
     * @param plans one for each range read, then one for each cubed anew; so are {@code built}, except in a dry run
     */
    public record Work(
            String model,
            List<PartitionRange> read,
            List<PartitionRange> recubed,
            List<BuildResult.SegmentPlan> plans,
            List<Segment> built) {}

    /** The ranges that were read from the source. */
    public List<PartitionRange> read() {
        return work.get(0).read();
    }

    /** The ranges that were cubed anew from their stored rows. */
    public List<PartitionRange> recubed() {
        return work.get(0).recubed();
    }

    public boolean changed() {
        return !snapshots.isEmpty() || !read().isEmpty() || !recubed().isEmpty();
    }

    public List<String> lines() {
        String holds = "'%s' holds %s in %s."
                .formatted(
                        model.name(),
                        Units.count(Units.rows(model.segments()), "row"),
                        Units.count(model.segments().size(), "segment"));
        if (!changed()) {
            return List.of("Nothing to do: " + holds);
        }
        List<String> lines = new ArrayList<>();
        if (!snapshots.isEmpty()) {
            lines.add((dryRun ? "Would read lookups: " : "Read lookups: ")
                    + snapshots.stream().map(TableName::toString).collect(Collectors.joining(", ")));
        }
        for (Work one : work) {
            for (int i = 0; i < (dryRun ? one.plans() : one.built()).size(); i++) {
                String from = i < one.read().size() ? "from the source" : "from its stored rows";
                if (dryRun) {
                    describe(one.model(), one.plans().get(i), from, lines);
                } else {
                    lines.add(describe(one.model(), one.built().get(i), from));
                }
            }
        }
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

    private static void describe(String name, BuildResult.SegmentPlan plan, String from, List<String> lines) {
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
