package io.ashlar.manager.erase;

import com.google.common.util.concurrent.Uninterruptibles;
import io.ashlar.builder.api.RowSearch;
import io.ashlar.manager.build.DistinctDictionaryPruner;
import io.ashlar.manager.project.CatalogWriter;
import io.ashlar.manager.project.RetryingStore;
import io.ashlar.storage.StoreHandle;
import io.ashlar.storage.catalog.Catalog;
import io.ashlar.storage.metadata.ModelState;
import io.ashlar.storage.metadata.Project;
import io.ashlar.storage.store.ChecksummedBlobs;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Erases rows, and then every trace of them that it can reach. It is no job, since a job's request is stored. Each step
 * is done even if no row matches, so a call that was cut short is finished by making it again.
 */
public record Eraser(RetryingStore retrying, CatalogWriter writer) {
    /** How long it waits for builds and readers, whose leases hold back a clean-up. */
    private static final Duration PATIENCE = Duration.ofSeconds(15);

    private static final Duration PAUSE = Duration.ofSeconds(1);

    private record Matched(EraseTarget target, long rows) {}

    public EraseReport run(String name, @Nullable String table, String where, boolean dryRun) {
        try (StoreHandle handle = StoreHandle.open(retrying.store())) {
            Function<Project, EraseTarget> targets = project -> EraseTarget.of(project, name, table, where);
            EraseTarget first = targets.apply(handle.catalog(retrying.project()).current());
            boolean streams = first.star().settings().stream() != null
                    && !first.model().segments().isEmpty();
            Optional<LiveEvents> live = handle.attached(LiveEvents.class).filter(events -> streams);
            live.ifPresent(events -> events.cube(retrying.project(), name));

            Matched matched = remove(targets, dryRun);
            List<String> models =
                    matched.target().models().stream().map(ModelState::name).toList();
            List<String> notes = new ArrayList<>();
            if (streams && live.isEmpty()) {
                notes.add(
                        "Not reached: events that are not cubed yet, receivers' fragments, and events that were set aside. Only a server has those: use --url.");
            } else if (streams) {
                notes.add("Events that were set aside cannot be searched, so erasing deletes them all.");
            }
            boolean complete = false;
            if (!dryRun) {
                List<String> unreached = live.map(events -> events.discardCubed(retrying.project(), name))
                        .orElse(List.of());
                notes.addAll(unreached);
                complete = discardTraces(handle, models, notes) && unreached.isEmpty();
            }
            retrying.progress().report("Looking for the rows in the source", 0);
            notes.addAll(
                    0,
                    new EraseWarnings(
                                    writer.engine(),
                                    handle.store().location(),
                                    targets.apply(
                                            handle.catalog(retrying.project()).current()))
                            .all());
            notes.add(EraseWarnings.ELSEWHERE);
            return new EraseReport(
                    matched.target().erasure().table().toString(), models, matched.rows(), !dryRun, complete, notes);
        }
    }

    private Matched remove(Function<Project, EraseTarget> targets, boolean dryRun) {
        return retrying.opening(handle -> writer.leasing(handle, dryRun, (builder, catalog) -> {
            EraseTarget target = targets.apply(catalog.current());
            builder.progress().report("Looking for the rows", 0);
            List<RowSearch.Found> found = builder.engine().findRows(target.search(builder.store(), target.segments()));
            if (!dryRun) {
                new EraseBuild(builder, target).run(catalog, found);
            }
            return new Matched(
                    target, found.stream().mapToLong(RowSearch.Found::rows).sum());
        }));
    }

    /** Says whether all the old data is gone. */
    private boolean discardTraces(StoreHandle handle, List<String> models, List<String> notes) {
        retrying.progress().report("Deleting old data", 0);
        Catalog catalog = writer.catalog(handle);
        models.forEach(model -> retrying.opening(same -> {
            new DistinctDictionaryPruner(handle, catalog).run(model);
            return model;
        }));
        Instant deadline = Instant.now().plus(PATIENCE);
        boolean gone = catalog.discardOldVersions();
        while (!gone && Instant.now().isBefore(deadline)) {
            Uninterruptibles.sleepUninterruptibly(PAUSE);
            gone = catalog.discardOldVersions();
        }
        handle.cache().clear();
        if (!gone) {
            notes.add(
                    "No query sees the rows, but their old data is still in the store. A build or a long query is running on it, or"
                            + " 'ashlar check' finds a manifest lost. Once that is over, erase again.");
            return false;
        }
        retrying.progress().report("Purging deleted data", 0);
        notes.addAll(handle.store()
                .purge(Stream.concat(
                                models.stream().map(model -> ChecksummedBlobs.space(retrying.project(), model)),
                                Stream.of(ChecksummedBlobs.space(retrying.project(), null)))
                        .toList()));
        return true;
    }
}
