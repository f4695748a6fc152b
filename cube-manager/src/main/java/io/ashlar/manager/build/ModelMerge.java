package io.ashlar.manager.build;

import io.ashlar.builder.api.BuildResult;
import io.ashlar.builder.api.SegmentRewrite;
import io.ashlar.manager.apply.ModelChange;
import io.ashlar.manager.project.BuilderClient;
import io.ashlar.manager.project.DailyProvenance;
import io.ashlar.manager.project.LookupRefreshPlan;
import io.ashlar.manager.project.Projects;
import io.ashlar.manager.project.Ranges;
import io.ashlar.manager.project.SegmentCopies;
import io.ashlar.manager.segments.StreamedSegments;
import io.ashlar.schema.star.Join;
import io.ashlar.storage.catalog.Catalog;
import io.ashlar.storage.metadata.LookupSnapshot;
import io.ashlar.storage.metadata.ModelState;
import io.ashlar.storage.metadata.Project;
import io.ashlar.storage.metadata.Segment;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Merges runs of a model's segments, each in a commit of its own. A merge changes no answer and gives no value a new
 * id, so builds of other ranges may commit meanwhile.
 */
final class ModelMerge {
    private final BuilderClient builder;
    private final Project base;
    private final ModelState before;

    ModelMerge(BuilderClient builder, Project base, ModelState before) {
        this.builder = builder;
        this.base = base;
        this.before = before;
    }

    BuildReport run(Catalog catalog, List<SegmentRewrite> merges) {
        List<LookupSnapshot> lookups = LookupRefreshPlan.serving(base.lookups(), before.star());
        List<BuildReport.Merged> merged = new ArrayList<>();
        ModelState model = before;
        for (SegmentRewrite merge : merges) {
            if (!builder.dryRun()) {
                builder.progress().report("Merging " + Ranges.text(merge.range()), 0);
                BuildResult result = builder.build(builder.request(
                                merge.range().events() == null
                                        ? before.star()
                                        : StreamedSegments.star(
                                                before.star(), before.star().filter(), List.of()),
                                lookups,
                                before.distinctDictionaries(),
                                List.of(),
                                List.of())
                        .withRewrites(List.of(merge)));
                Segment segment = SegmentCopies.withSource(
                        result.segments().get(0),
                        DailyProvenance.of(merge.stored()).stored());
                builder.progress().report("Committing", 0);
                model = catalog.commit(latest -> replacing(latest, merge.stored(), segment, result))
                        .model(before.name())
                        .orElse(model);
            }
            merged.add(new BuildReport.Merged(merge.range(), merge.stored().size()));
        }
        return new BuildReport(model, builder.dryRun(), List.of(), List.of(), merged, List.of(), false);
    }

    private Project replacing(Project latest, List<Segment> parts, Segment whole, BuildResult result) {
        ModelState model = latest.model(before.name()).orElseThrow(() -> Projects.conflict(before.name()));
        Set<String> ids = parts.stream().map(Segment::id).collect(Collectors.toSet());
        List<Segment> segments = new ArrayList<>(model.segments());
        segments.removeIf(segment -> ids.contains(segment.id()));
        boolean unchanged = segments.size() + ids.size() == model.segments().size()
                && ModelChange.between(before.star(), model.star()).need() == ModelChange.Need.NOTHING;
        for (Join join : before.star().joins()) {
            unchanged &= latest.lookup(join.table()).equals(base.lookup(join.table()));
        }
        // Every value should have its id by now. If one did not, the new ids must not clash with those of another
        // build.
        boolean grew = !result.distinctDictionaries().equals(before.distinctDictionaries());
        if (!unchanged || (grew && !model.distinctDictionaries().equals(before.distinctDictionaries()))) {
            throw Projects.conflict(before.name());
        }
        segments.add(whole);
        segments.sort(Comparator.comparing(Segment::range, Ranges.ORDER));
        return Projects.with(
                latest,
                List.of(model.withSegments(
                        segments, grew ? result.distinctDictionaries() : model.distinctDictionaries())),
                List.of());
    }
}
