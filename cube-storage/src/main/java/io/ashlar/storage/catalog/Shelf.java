package io.ashlar.storage.catalog;

import io.ashlar.schema.Json;
import io.ashlar.storage.Blobs;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Holds the {@link KeptWork} of a project's jobs, one for each model. The root lists each as a manifest that retires some
 * days from now, and letting go of one retires it at once. So whoever takes a lease and then finds work here may rely on
 * it, as on a manifest of the catalog.
 */
public final class Shelf {
    static final String KIND = "kept";

    /** Long enough for a job that fails on a Friday. */
    private static final Duration LIFE = Duration.ofDays(4);

    private final RootFile file;
    private final String project;
    private final Runnable requireLease;

    Shelf(RootFile file, String project, Runnable requireLease) {
        this.file = file;
        this.project = project;
        this.requireLease = requireLease;
    }

    public Optional<KeptWork> find(String job) {
        byte[] bytes = file.read();
        Instant safe = Instant.now().plus(Lease.SKEW);
        return Stream.ofNullable(bytes)
                .flatMap(root -> file.parse(root, Root.class).retired().stream())
                .filter(entry -> entry.isKeptAfter(safe))
                .map(entry -> read(entry.manifest()))
                .filter(work -> work.job().equals(job))
                .findFirst();
    }

    /** In place of what any job of the same model left. */
    public void put(KeptWork work) {
        String name = Blobs.putByContent(file.store(), KIND, Json.write(work));
        if (file.read() == null) {
            file.create(Root.empty(project));
        }
        Root.rewrite(file, root -> {
            requireLease.run();
            return root.releasing(other -> read(other).model().equalsIgnoreCase(work.model()))
                    .keeping(name, Instant.now().plus(LIFE));
        });
    }

    public void release(Predicate<KeptWork> unwanted) {
        Root.rewrite(file, root -> root.releasing(name -> unwanted.test(read(name))));
    }

    private KeptWork read(String name) {
        return Blobs.getJson(file.store(), name, KeptWork.class);
    }
}
