package io.ashlar.manager.build;

import io.ashlar.manager.apply.ModelResolver;
import io.ashlar.manager.apply.ResolvedModel;
import io.ashlar.manager.plan.DeletionGuard;
import io.ashlar.manager.plan.SourceDiscrepancies;
import io.ashlar.manager.project.BuildOptions;
import io.ashlar.manager.project.BuildScope;
import io.ashlar.manager.project.BuilderClient;
import io.ashlar.manager.project.LookupRefreshPlan;
import io.ashlar.manager.project.Projects;
import io.ashlar.schema.AshlarException;
import io.ashlar.schema.star.Join;
import io.ashlar.schema.star.TableName;
import io.ashlar.storage.metadata.LookupSnapshot;
import io.ashlar.storage.metadata.ModelState;
import io.ashlar.storage.metadata.ModelVersion;
import io.ashlar.storage.metadata.Project;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What new snapshots of a model's lookups mean for the other models that join them.
 *
 * @param draft the model whose build or rollback replaces the snapshots
 * @param tables the lookups that are replaced
 */
record SharedLookupUpdate(BuilderClient builder, Project base, ResolvedModel draft, Set<TableName> tables) {
    /** The other models that join one of the tables. */
    List<ModelState> models() {
        return sharing(base);
    }

    /** Cubes another model anew where it stores something of a lookup that has changed. */
    ModelBuild.Outcome follow(ModelState other, List<LookupSnapshot> lookups) {
        ResolvedModel live = ModelResolver.withLookupsOf(draft, base, other, other.live());
        ModelVersion theirChange = other.pending();
        List<LookupSnapshot> theirs = LookupRefreshPlan.serving(
                Stream.concat(
                                base.lookups().stream().filter(lookup -> !tables.contains(lookup.table())),
                                lookups.stream().filter(lookup -> tables.contains(lookup.table())))
                        .toList(),
                live.star());
        ModelBuild.Outcome outcome = new ModelBuild(
                        builder,
                        other,
                        live,
                        theirs,
                        BuildScope.STORED,
                        BuildOptions.CHANGES,
                        new DeletionGuard(live.star(), BuildOptions.CHANGES))
                .run((state, taken) -> {});
        ModelState after = outcome.state();
        return new ModelBuild.Outcome(
                after.withVersions(
                        live.version(),
                        theirChange == null
                                ? null
                                : ModelResolver.withLookupsOf(draft, base, other, theirChange)
                                        .version()),
                outcome.lookups(),
                outcome.work(),
                outcome.discrepancies());
    }

    /** A damaged model is left as it is. Queries pass over its outdated cuboids, and its own next build replaces them. */
    ModelBuild.Outcome followUnlessDamaged(ModelState other, List<LookupSnapshot> lookups) {
        try {
            return follow(other, lookups);
        } catch (AshlarException e) {
            if (e.code() == AshlarException.Code.BAD_SOURCE) { // Deletes are accepted for one model at a time.
                throw new AshlarException(
                        e.code(),
                        "A lookup has changed that '%1$s' shares, so first run: ashlar build %1$s. %2$s"
                                .formatted(other.name(), e.getMessage()),
                        e);
            }
            if (e.code() != AshlarException.Code.DAMAGED
                    || !ModelResolver.withLookupsOf(draft, base, other, other.live())
                            .star()
                            .equals(other.star())) {
                throw e;
            }
            return new ModelBuild.Outcome(
                    other,
                    lookups,
                    new BuildReport.Work(
                            other.name(), List.of(), List.of(), List.of(), List.of(), List.of(), List.of()),
                    new SourceDiscrepancies(
                            List.of("'%s' shares a lookup, and was not cubed anew. %s"
                                    .formatted(other.name(), e.getMessage())),
                            true));
        }
    }

    /** Fails with a conflict if another commit has changed the models that are to be committed, their lookups, or who shares them. */
    void requireUnchanged(Project expected, Project latest, List<ModelState> models) {
        boolean unchanged = sharing(latest).equals(sharing(expected))
                && models.stream()
                        .map(ModelState::name)
                        .allMatch(name -> latest.model(name).equals(expected.model(name)))
                && Stream.concat(
                                tables.stream(),
                                models.stream()
                                        .flatMap(model -> model.star().joins().stream())
                                        .map(Join::table))
                        .allMatch(table -> latest.lookup(table).equals(expected.lookup(table)));
        if (!unchanged) {
            throw Projects.conflict(draft.star().name());
        }
    }

    private List<ModelState> sharing(Project project) {
        return Projects.sharing(project, draft.star(), tables);
    }
}
