package io.ashlar.storage.catalog;

import com.google.common.util.concurrent.Uninterruptibles;
import io.ashlar.storage.Blobs;
import io.ashlar.storage.Format;
import io.ashlar.storage.Store;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads and replaces one project's root. */
public final class Catalog {
    /** Readers trust a look at the root for this long, and a commit waits as long before it returns. */
    private static final Duration FRESHNESS = Duration.ofMillis(100);

    private static final long FRESH_NANOS = FRESHNESS.toNanos();

    private record Version(byte @Nullable [] bytes, Root root, Map<String, Object> manifests, Project project) {}

    private record Look(Version version, long began) {}

    private final Store store;
    private final String name;
    private final RootFile file;
    private final Set<Lease> leases = ConcurrentHashMap.newKeySet();
    private final Runnable guard;
    private final Readers readers;
    private volatile Look look;

    public Catalog(Store store, String project) {
        this.store = store;
        this.name = project;
        this.file = new RootFile(store, Root.PREFIX + Blobs.label(project));
        this.guard = () -> {};
        this.readers = new Readers(store, this::current);
        this.look = new Look(load(null, Map.of()), System.nanoTime() - FRESH_NANOS);
    }

    private Catalog(Catalog other, Runnable guard) {
        this.store = other.store;
        this.name = other.name;
        this.file = other.file;
        this.guard = guard;
        this.readers = other.readers;
        this.look = other.look;
    }

    /**
     * The same catalog, with leases of its own, for a writer that may lose its right to commit. The guard throws once
     * it has. It runs after the root is read and before that root is swapped, so no commit that it would refuse can
     * follow a {@link #fence}, however long the writer was held up in between.
     */
    public Catalog guardedBy(Runnable check) {
        return new Catalog(this, check);
    }

    /** Commits no change, which makes every commit that is under way start again and ask its guard. */
    public void fence() {
        commit(same -> same, true);
    }

    /** The names of the store's projects. */
    public static List<String> projects(Store store) {
        return store.roots().stream()
                .filter(root -> root.startsWith(Root.PREFIX))
                .map(root -> new RootFile(store, root))
                .flatMap(file -> Stream.ofNullable(file.read())
                        .map(bytes -> file.parse(bytes, Root.class).project()))
                .toList();
    }

    /** The newest version whose commit has returned, in any process. The same object until it changes, and cheap. */
    public Project current() {
        Look last = look;
        long now = System.nanoTime();
        return (now - last.began() < FRESH_NANOS ? last.version() : since(now - FRESH_NANOS)).project();
    }

    /**
     * Applies a change to the newest version and swaps the root, starting again if another commit came first. The
     * change throws to refuse, or returns what it was given to leave things as they are.
     */
    public Project commit(UnaryOperator<Project> change) {
        return commit(change, false);
    }

    @SuppressWarnings("ReferenceEquality")
    private Project commit(UnaryOperator<Project> change, boolean evenIfSame) {
        String mark = UUID.randomUUID().toString();
        Version base = since(System.nanoTime());
        while (!base.root().commits().contains(mark)) {
            Project changed = change.apply(base.project());
            if (changed == base.project() && !evenIfSame) {
                break;
            }
            byte[] expected = base.bytes();
            if (expected == null) {
                file.create(base.root());
                expected = file.read();
                if (expected == null || file.parse(expected, Root.class).version() != 0) {
                    base = since(System.nanoTime());
                    continue;
                }
            }
            Root next = new Manifests(store, base.manifests()).write(base.root(), changed, mark);
            leases.forEach(Lease::check);
            guard.run();
            boolean swapped = file.replace(expected, next);
            base = since(System.nanoTime());
            if (swapped) {
                break;
            }
        }
        Uninterruptibles.sleepUninterruptibly(FRESHNESS);
        return base.project();
    }

    /**
     * Keeps every clean-up, in any process, away from what is written, reused or replaced from now on. A build holds
     * one from before it reads the catalog until it has committed.
     */
    public Lease lease() {
        Lease lease = new Lease(store, leases::remove);
        leases.add(lease);
        return lease;
    }

    /** As {@link #lease}, for work that only reads: null where it may not write, or the store is full. */
    public @Nullable Lease leaseIfWritable() {
        return Lease.ifWritable(store, Instant.now());
    }

    public Readers readers() {
        return readers;
    }

    /** To find or put work there, first take a {@link #lease}. */
    public Shelf shelf() {
        return new Shelf(file, name, () -> leases.forEach(Lease::check));
    }

    /** Deletes data that no project has referred to for the grace period, and says how many blobs that was. */
    public int cleanUp(Duration grace) {
        return new CleanUp(store).run(grace);
    }

    /** The version found by a look that began after this moment. */
    private synchronized Version since(long moment) {
        Version known = look.version();
        if (look.began() - moment <= 0) {
            long began = System.nanoTime();
            byte[] bytes = file.read();
            if (!Arrays.equals(bytes, known.bytes())) {
                Version read = load(bytes, known.manifests());
                // A clean-up rewrites the root and leaves the project as it was.
                boolean same = read.root().commits().equals(known.root().commits());
                known = same ? new Version(bytes, read.root(), known.manifests(), known.project()) : read;
            }
            look = new Look(known, began);
        }
        return known;
    }

    private Version load(byte @Nullable [] bytes, Map<String, Object> known) {
        return Format.parsing(store.describeRoot(file.name()), () -> {
            Root root = bytes == null ? Root.empty(name) : file.parse(bytes, Root.class);
            Manifests manifests = new Manifests(store, known);
            return new Version(bytes, root, manifests.of(root), manifests.read(root));
        });
    }
}
