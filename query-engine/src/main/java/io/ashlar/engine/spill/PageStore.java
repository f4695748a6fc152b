package io.ashlar.engine.spill;

import io.ashlar.engine.pipeline.OperatorStats;
import io.ashlar.engine.pipeline.TaskContext;
import io.ashlar.storage.vector.Batch;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Keeps batches in memory until the query runs short of it. All of them then go to disk, and so do later ones. Thread-safe. */
public final class PageStore implements TaskContext.Resource {
    private final TaskContext task;
    private final Set<Page> inMemory = new LinkedHashSet<>(4);
    private volatile List<ColumnForm> lastForms = List.of();
    private long heldBytes;
    private int livePages;
    private boolean spilling;
    private @Nullable SpillFile file;

    /** One batch that is kept. */
    public final class Page {
        private final int rows;
        private final long bytes;
        private volatile @Nullable Batch batch;
        private volatile @Nullable SpilledBatch spilled;
        private long held;

        final List<ColumnForm> forms;

        private boolean released;

        private Page(Batch batch, List<ColumnForm> forms) {
            this.rows = batch.size();
            this.bytes = batch.bytes();
            this.batch = batch;
            this.forms = forms;
        }

        public int rows() {
            return rows;
        }

        /** What it takes in memory. */
        public long bytes() {
            return bytes;
        }

        boolean isSpilled() {
            return spilled != null;
        }

        public Batch read() {
            task.control().check();
            Batch kept = batch;
            // A copy of the vectors, or text that a reader decodes would stay with them uncounted.
            return kept != null
                    ? kept.slice(0, rows)
                    : Objects.requireNonNull(spilled).read(forms);
        }

        /** Reads it for the last time. */
        public Batch take() {
            Batch kept = batch;
            Batch last = kept != null ? kept : read();
            release();
            return last;
        }

        void release() {
            synchronized (PageStore.this) {
                if (!released) {
                    released = true;
                    batch = null;
                    spilled = null;
                    inMemory.remove(this);
                    hold(this, 0);
                    if (--livePages == 0) {
                        close();
                    }
                }
            }
        }
    }

    public PageStore(TaskContext task) {
        this.task = task;
    }

    /** Writes every batch to disk, for rows that are known not to fit. */
    public static PageStore onDisk(TaskContext task) {
        PageStore store = new PageStore(task);
        store.spilling = true;
        return store;
    }

    public Page add(Batch batch) {
        List<ColumnForm> forms = batch.columns().stream().map(ColumnForm::of).toList();
        // There may be very many pages, and nearly all have the same forms.
        List<ColumnForm> last = lastForms;
        forms = forms.equals(last) ? last : forms;
        lastForms = forms;
        Page page = new Page(batch, forms);
        List<Page> toWrite;
        SpillFile target;
        synchronized (this) {
            if (livePages++ == 0) {
                task.track(this);
            }
            inMemory.add(page);
            spilling = spilling || !task.hasRoom(heldBytes + page.bytes, page.bytes);
            if (!spilling) {
                hold(page, page.bytes);
                return page;
            }
            toWrite = List.copyOf(inMemory);
            inMemory.clear();
            file = file == null ? new SpillFile() : file;
            target = file;
        }
        toWrite.forEach(kept -> write(kept, target));
        return page;
    }

    private void write(Page page, SpillFile target) {
        SpilledBatch written = SpilledBatch.write(page.read(), target);
        OperatorStats stats = task.stats();
        if (stats != null) {
            stats.spilled(written.length());
        }
        synchronized (this) {
            page.spilled = written;
            page.batch = null;
            hold(page, written.heapBytes());
        }
    }

    private void hold(Page page, long bytes) {
        long more = Math.max(-heldBytes, bytes - page.held);
        page.held = bytes;
        heldBytes += more;
        task.control().reserve(more);
    }

    @Override
    public synchronized void close() {
        task.forget(this);
        task.control().reserve(-heldBytes);
        heldBytes = 0;
        for (Page page : inMemory) {
            page.released = true;
            page.batch = null;
        }
        inMemory.clear();
        SpillFile open = file;
        file = null;
        if (open != null) {
            open.close();
        }
    }
}
