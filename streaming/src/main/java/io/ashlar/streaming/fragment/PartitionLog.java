package io.ashlar.streaming.fragment;

import com.google.common.base.Preconditions;
import io.ashlar.storage.metadata.EventRange;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;

/**
 * A receiver's events of one partition: fragments on disk and then memory, with no offset missing or held twice. One
 * thread appends, one at a time flushes and compacts, and any number read.
 */
public final class PartitionLog {
    private static final int MOST_COMPACTED_ROWS = 1 << 19;
    private static final String DRAFT = "draft";

    /** The sizes of the stages, and what they hold past some offset. */
    public record Sizes(
            long start,
            long end,
            EventSummary summary,
            long memoryRows,
            long memoryBytes,
            long diskRows,
            long diskBytes,
            int fragments) {}

    /** What is held of the offsets from {@code start} on. Buffers are oldest first, and the last takes new events. */
    private record Stages(long start, List<Fragment> disk, List<MemoryBuffer> buffers) {}

    private final String id = UUID.randomUUID().toString();
    private final FragmentStore store;
    private final EventSchema schema;
    private final Path folder;
    private final Object files = new Object();
    private volatile Stages stages;
    private volatile long end;
    private List<OffsetCheckpoint> checkpoints;
    private long frozenEnd;
    private long unflushedSince;
    private boolean discarded;
    private long verifiedAt = System.nanoTime();
    private volatile boolean damaged;

    /** Takes up the files that continue from an offset without a break, and deletes the others. */
    public PartitionLog(FragmentStore store, EventSchema schema, Path folder, long from) throws IOException {
        this.store = store;
        this.schema = schema;
        this.folder = Files.createDirectories(folder);
        List<Fragment> found = new ArrayList<>();
        for (Path file : list()) {
            Fragment.open(file).filter(fragment -> file.equals(file(fragment))).ifPresent(found::add);
        }
        // A compaction that was cut short leaves its inputs beside its output, which is the longest.
        found.sort(Comparator.comparingLong(Fragment::from).thenComparingLong(fragment -> -fragment.to()));
        List<Fragment> chain = new ArrayList<>();
        long reached = from;
        for (Fragment fragment : found) {
            if (fragment.to() > reached
                    && (chain.isEmpty() ? fragment.from() <= reached : fragment.from() == reached)) {
                chain.add(store.register(fragment));
                reached = fragment.to();
            }
        }
        stages = new Stages(
                chain.isEmpty() ? from : chain.get(0).from(), chain, List.of(new MemoryBuffer(store, schema)));
        end = reached;
        frozenEnd = reached;
        checkpoints = chain.stream()
                .map(fragment -> fragment.summary().checkpoints())
                .reduce(List.of(), OffsetCheckpoint::concat);
        deleteOthers();
    }

    /** Differs each time the partition is taken up. */
    public String id() {
        return id;
    }

    public long start() {
        return stages.start;
    }

    public long end() {
        return end;
    }

    /** That of its end, unless it has read nothing yet. */
    public synchronized Optional<OffsetCheckpoint> checkpoint() {
        return OffsetCheckpoint.find(checkpoints, end);
    }

    public synchronized void append(EventChunk chunk) {
        Preconditions.checkState(chunk.from() == end, "offset %s does not follow %s", chunk.from(), end);
        if (end == frozenEnd) {
            unflushedSince = System.nanoTime();
        }
        List<OffsetCheckpoint> taken = OffsetCheckpoint.concat(checkpoints, chunk.checkpoints());
        stages.buffers.get(stages.buffers.size() - 1).add(chunk);
        checkpoints = taken;
        end = chunk.to();
        notifyAll();
    }

    /** Whether it gets to an offset by a moment of {@code System.nanoTime}. */
    public synchronized boolean await(long offset, long deadline) throws InterruptedException {
        while (end < offset && deadline - System.nanoTime() > 0) {
            TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
        }
        return end >= offset;
    }

    /** The fragments that overlap a run; empty if the start of the run has been dropped. */
    public Optional<List<Fragment>> fragments(EventRange.Run run) {
        Stages now = stages;
        return run.from() < now.start
                ? Optional.empty()
                : Optional.of(Stream.concat(
                                now.disk.stream(), now.buffers.stream().flatMap(memory -> memory.fragments().stream()))
                        .filter(fragment ->
                                fragment.to() > run.from() && fragment.from() < run.to() && run.from() < run.to())
                        .toList());
    }

    public long memoryBytes() {
        return stages.buffers.stream().mapToLong(MemoryBuffer::bytes).sum();
    }

    /** A fragment that is only partly past the offset counts for no more rows than it has offsets there. */
    public Sizes sizes(long past) {
        long reached = end;
        Stages now = stages;
        List<Fragment> disk =
                now.disk.stream().filter(fragment -> fragment.to() > past).toList();
        EventSummary memory =
                now.buffers.stream().map(MemoryBuffer::summary).reduce(EventSummary.NOTHING, EventSummary::and);
        return new Sizes(
                now.start,
                reached,
                reached <= past
                        ? EventSummary.NOTHING
                        : disk.stream()
                                .map(Fragment::summary)
                                .reduce(EventSummary.NOTHING, EventSummary::and)
                                .and(memory)
                                .past(past),
                Math.min(memory.rows(), Math.max(0, reached - past)),
                memoryBytes(),
                disk.stream()
                        .mapToLong(fragment -> Math.min(fragment.summary().rows(), fragment.to() - past))
                        .sum(),
                disk.stream().mapToLong(Fragment::bytes).sum(),
                disk.size());
    }

    /** Writes memory to a fragment if it has reached a size or an age. After a failure, it is all still there. */
    public void flush(long bytes, Duration age) throws IOException {
        synchronized (files) {
            if (discarded) {
                return;
            }
            freeze(bytes, age);
            while (stages.buffers.size() > 1) {
                Fragment written = write(stages.buffers.get(0).all());
                List<MemoryBuffer> buffers = stages.buffers;
                stages = new Stages(stages.start, with(stages.disk, written), buffers.subList(1, buffers.size()));
            }
        }
    }

    private synchronized void freeze(long bytes, Duration age) {
        if (end > frozenEnd
                && stages.buffers.size() == 1
                && (memoryBytes() >= bytes || System.nanoTime() - unflushedSince >= age.toNanos())) {
            stages = new Stages(stages.start, stages.disk, with(stages.buffers, new MemoryBuffer(store, schema)));
            frozenEnd = end;
        }
    }

    /** Merges small fragments, apart from those that hold offsets which are cubed, and will soon go. */
    public void compact(long cubed) throws IOException {
        synchronized (files) {
            List<Fragment> disk = stages.disk;
            List<Fragment> due = FragmentCompaction.due(
                    disk.stream().filter(fragment -> fragment.from() >= cubed).toList(), MOST_COMPACTED_ROWS);
            if (!due.isEmpty() && !discarded) {
                Fragment merged = write(FragmentCompaction.merge(store, schema, due, List.of()));
                stages = new Stages(
                        stages.start, with(disk.subList(0, disk.size() - due.size()), merged), stages.buffers);
                deleteOthers();
            }
        }
    }

    /** Checks its files, unless it has done so within an interval. Once one is damaged, it writes no more. */
    public void verify(Duration interval) {
        synchronized (files) {
            if (System.nanoTime() - verifiedAt >= interval.toNanos()) {
                verifiedAt = System.nanoTime();
                // Each is checked, so that none that is damaged lends its dictionaries to another.
                if (!stages.disk.stream()
                        .filter(fragment -> !fragment.isIntact())
                        .toList()
                        .isEmpty()) {
                    discarded = true;
                    damaged = true;
                }
            }
        }
    }

    /** Then a new log on its folder takes up the files before the damaged one. */
    public boolean isDamaged() {
        return damaged;
    }

    /** Deletes the fragments that lie wholly below an offset. */
    public void dropBelow(long offset) throws IOException {
        synchronized (files) {
            List<Fragment> disk = stages.disk;
            int gone = (int)
                    disk.stream().filter(fragment -> fragment.to() <= offset).count();
            if (gone > 0 && !discarded) {
                stages = new Stages(
                        disk.get(gone - 1).to(), List.copyOf(disk.subList(gone, disk.size())), stages.buffers);
                deleteOthers();
            }
        }
    }

    /** Keeps nothing below an offset: a fragment that lies across it is written again. */
    public void eraseBelow(long offset) throws IOException {
        synchronized (files) {
            flush(0, Duration.ZERO);
            dropBelow(offset);
            List<Fragment> disk = new ArrayList<>(stages.disk);
            if (!disk.isEmpty() && disk.get(0).from() < offset && !discarded) {
                EventChunk whole = disk.get(0).read(store.handle());
                disk.set(
                        0,
                        write(whole.within(new EventRange.Run(offset, whole.to()))
                                .with(whole.checkpoints().stream()
                                        .filter(checkpoint -> checkpoint.position() > offset)
                                        .toList())));
                stages = new Stages(offset, List.copyOf(disk), stages.buffers);
                deleteOthers();
            }
            store.handle().cache().clear();
        }
    }

    /** Deletes its files, and writes no more. Queries that have begun go on. */
    public void discard() throws IOException {
        synchronized (files) {
            discarded = true;
            PathUtils.deleteDirectory(folder);
        }
    }

    // The folder is not synced: a file whose name a power cut loses is read from Kafka again.
    private Fragment write(EventChunk chunk) throws IOException {
        Fragment fragment = FragmentWriter.indexed(store, schema, chunk).save(folder.resolve(DRAFT));
        Files.move(folder.resolve(DRAFT), file(fragment), StandardCopyOption.ATOMIC_MOVE);
        return store.register(fragment);
    }

    private void deleteOthers() throws IOException {
        Set<Path> kept = stages.disk.stream().map(this::file).collect(Collectors.toSet());
        for (Path file : list()) {
            if (!kept.contains(file)) {
                Files.delete(file);
            }
        }
    }

    private List<Path> list() throws IOException {
        try (Stream<Path> all = Files.list(folder)) {
            return all.toList();
        }
    }

    private Path file(Fragment fragment) {
        return folder.resolve(fragment.from() + "-" + fragment.to() + ".fragment");
    }

    private static <T> List<T> with(List<T> list, T last) {
        return Stream.concat(list.stream(), Stream.of(last)).toList();
    }
}
