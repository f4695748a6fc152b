package io.ashlar.manager.build;

import io.ashlar.manager.apply.ProjectNameCheck;
import io.ashlar.manager.apply.ResolvedModel;
import io.ashlar.manager.plan.DeletionGuard;
import io.ashlar.manager.project.BuildOptions;
import io.ashlar.manager.project.BuildScope;
import io.ashlar.manager.project.BuilderClient;
import io.ashlar.manager.project.LookupRefreshPlan;
import io.ashlar.manager.project.Projects;
import io.ashlar.manager.segments.SegmentDrop;
import io.ashlar.schema.star.Star;
import io.ashlar.schema.star.TableName;
import io.ashlar.storage.catalog.Catalog;
import io.ashlar.storage.metadata.LookupSnapshot;
import io.ashlar.storage.metadata.ModelState;
import io.ashlar.storage.metadata.ModelVersion;
import io.ashlar.storage.metadata.Project;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One attempt at a build: the model, its lookups and the models that share them, and its commits. */
final class ProjectBuild {
    private final BuilderClient builder;
    private final Project base;
    private final ResolvedModel draft;
    private final Star star;
    private final @Nullable ModelVersion pending;
    private final @Nullable UndoLog undo;
    private Project expected;

    /** {@code pending} is a change that is to go on waiting. Work that changes no row needs no {@code undo}. */
    ProjectBuild(
            BuilderClient builder,
            Project base,
            ResolvedModel draft,
            @Nullable ModelVersion pending,
            @Nullable UndoLog undo) {
        this.pending = pending;
        this.undo = undo;
        this.builder = builder;
        this.base = base;
        this.expected = base;
        this.draft = draft;
        this.star = draft.star();
    }

    BuildReport run(Catalog catalog, BuildScope scope, BuildOptions options) {
        if (options.hasRange()) {
            SegmentDrop.requirePartitioned(star);
        }
        LookupRefreshPlan snapshots = LookupRefreshPlan.check(base, star, scope, builder);
        Set<TableName> due = snapshots.due().keySet();
        ModelState before = base.model(star.name()).orElse(new ModelState(draft.version(), null, List.of(), List.of()));
        SharedLookupUpdate update = new SharedLookupUpdate(builder, base, draft, due);
        List<ModelState> sharing = update.models();
        // Only the new snapshots tell which segments are out of date, so where there are segments they come first.
        boolean early = !due.isEmpty()
                && !builder.dryRun()
                && !(before.segments().isEmpty() && sharing.isEmpty() && star.settings().stream() == null);
        List<LookupSnapshot> given = builder.checkpoints().known(snapshots);
        List<LookupSnapshot> known = early
                ? builder.build(builder.request(star, given, List.of(), List.of(), List.of()))
                        .lookups()
                : given;
        builder.checkpoints().add(known);
        List<String> emptied = new ArrayList<>();
        DeletionGuard guard = new DeletionGuard(star, options);
        if (early) {
            emptied.addAll(guard.checkLookups(base, known, sharing));
        }
        ModelBuild own = new ModelBuild(builder, before, draft, known, scope, options, guard);
        if (undo != null && own.renumbers()) {
            undo.discard();
        }
        List<LookupSnapshot> shared = early ? snapshots.stamp(known) : known;
        List<ModelBuild.Outcome> others = sharing.stream()
                .map(other -> update.followUnlessDamaged(other, shared))
                .toList();
        BiConsumer<ModelState, List<LookupSnapshot>> commit = (state, lookups) -> commit(
                catalog,
                Stream.concat(
                                Stream.of(state.withVersions(state.live(), pending)),
                                others.stream().map(ModelBuild.Outcome::state))
                        .toList(),
                snapshots.stamp(lookups),
                update);
        ModelBuild.Outcome outcome = own.run(commit);
        if (builder.dryRun()) {
            emptied.addAll(guard.checkLookups(base, outcome.lookups(), sharing));
            guard.enforce();
        } else {
            commit.accept(outcome.state(), outcome.lookups());
        }
        List<ModelBuild.Outcome> outcomes =
                Stream.concat(Stream.of(outcome), others.stream()).toList();
        return new BuildReport(
                builder.dryRun()
                        ? outcome.state().withVersions(draft.version(), pending)
                        : Projects.require(expected, star.name()),
                builder.dryRun(),
                List.copyOf(due),
                outcomes.stream().map(ModelBuild.Outcome::work).toList(),
                List.of(),
                Stream.of(
                                draft.warnings().stream(),
                                snapshots.warnings().stream(),
                                emptied.stream(),
                                outcomes.stream().flatMap(each -> each.discrepancies().notes().stream()))
                        .flatMap(warnings -> warnings)
                        .toList(),
                !draft.unapplied().isEmpty() || outcome.discrepancies().isBehind());
    }

    private void commit(
            Catalog catalog, List<ModelState> built, List<LookupSnapshot> lookups, SharedLookupUpdate update) {
        List<ModelState> states = undo == null ? built : undo.prepare(built, lookups);
        Project next = Projects.with(expected, states, lookups);
        if (!next.equals(expected)) {
            builder.progress().report("Committing", 0);
            catalog.commit(latest -> {
                update.requireUnchanged(expected, latest, states);
                ProjectNameCheck.check(latest, draft.model(), star);
                return Projects.with(latest, states, lookups);
            });
            expected = next;
            if (undo != null) {
                undo.committed();
            }
        }
        builder.checkpoints().committed();
    }
}
