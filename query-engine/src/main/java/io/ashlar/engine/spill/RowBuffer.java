package io.ashlar.engine.spill;

import com.google.common.collect.Lists;
import com.google.common.primitives.Longs;
import io.ashlar.engine.expr.TypeCoercion;
import io.ashlar.engine.pipeline.Batches;
import io.ashlar.engine.pipeline.OperatorMemory;
import io.ashlar.engine.pipeline.Pipeline;
import io.ashlar.engine.pipeline.TaskContext;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Cursor;
import io.ashlar.storage.vector.TextDictionary;
import io.ashlar.storage.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/** Rows in order, each page of them in memory or on disk. */
public final class RowBuffer {
    private static final int ROWS_IN_A_MORSEL = 1 << 15;

    private final List<SqlType> types;
    private final List<PageStore.Page> pages;
    private final long rows;
    private final long bytes;

    /** What text adds when it is loaded, in the columns whose pages have different dictionaries. */
    private final long decodedBytes;

    public RowBuffer(List<SqlType> types, List<PageStore.Page> pages) {
        this.types = types;
        this.pages = pages;
        long allRows = 0;
        long allBytes = 0;
        for (PageStore.Page page : pages) {
            allRows += page.rows();
            allBytes += page.bytes();
        }
        this.rows = allRows;
        this.decodedBytes = IntStream.range(0, types.size())
                .filter(column -> TypeCoercion.isText(types.get(column)))
                .mapToLong(column -> decodedBytes(pages, column))
                .sum();
        this.bytes = allBytes + decodedBytes;
    }

    private static long decodedBytes(List<PageStore.Page> pages, int column) {
        if (pages.size() < 2
                || pages.stream()
                                .map(page -> page.forms.get(column))
                                .filter(ColumnForm::holdsText)
                                .distinct()
                                .limit(2)
                                .count()
                        < 2) {
            return 0;
        }
        return pages.stream()
                .mapToLong(page -> {
                    TextDictionary dictionary = page.forms.get(column).dictionary();
                    return dictionary == null ? 0 : page.rows() * dictionary.bytesPerText();
                })
                .sum();
    }

    public static RowBuffer collect(Pipeline input, List<SqlType> types, TaskContext task) {
        return collect(input, types, new PageStore(task), task);
    }

    public static RowBuffer collect(Pipeline input, List<SqlType> types, PageStore store, TaskContext task) {
        List<PageStore.Page> pages = new ArrayList<>();
        input.reduceMorsels(task, batches -> collect(batches, types, store).pages)
                .forEach(pages::addAll);
        return new RowBuffer(types, pages);
    }

    public static RowBuffer collect(Cursor<Batch> input, List<SqlType> types, PageStore store) {
        List<PageStore.Page> pages = new ArrayList<>();
        input.drain(batch -> {
            if (batch.size() > 0) {
                pages.add(store.add(batch));
            }
        });
        return new RowBuffer(types, pages);
    }

    public List<SqlType> types() {
        return types;
    }

    public List<PageStore.Page> pages() {
        return pages;
    }

    public long rows() {
        return rows;
    }

    /** What it would take in memory. */
    public long bytes() {
        return bytes;
    }

    public boolean isSpilled() {
        return !pages.isEmpty() && pages.get(pages.size() - 1).isSpilled();
    }

    /** Whether there is room to {@link #load} it, and to keep so much more for each row. */
    public boolean fits(int bytesPerRow, TaskContext task) {
        long more = rows * bytesPerRow;
        return rows < Integer.MAX_VALUE / 4 && task.hasRoom(bytes + more, more + (isSpilled() ? bytes : decodedBytes));
    }

    /** All the rows as one batch, which {@code memory} then counts. The buffer is released. */
    public Batch load(OperatorMemory memory) {
        if (pages.size() == 1) {
            memory.reserve(bytes);
            return pages.get(0).take();
        }
        List<VectorBuilder> columns = types.stream()
                .map(type -> new VectorBuilder(type, Math.toIntExact(rows)))
                .toList();
        for (PageStore.Page page : pages) {
            Batch batch = page.take();
            memory.reserve(page.bytes());
            for (int column = 0; column < columns.size(); column++) {
                columns.get(column).addAll(batch.column(column));
            }
        }
        Batch all =
                new Batch((int) rows, columns.stream().map(VectorBuilder::build).toList());
        memory.reserve(decodedBytes);
        return all;
    }

    /** Cuts it into runs of whole pages, each of which takes about so much with {@code bytesPerRow} more for each row. */
    public List<RowBuffer> split(long bytesEach, int bytesPerRow) {
        return split(bytesEach, page -> page.bytes() + (bytesPerRow + decodedBytes / rows) * page.rows());
    }

    /** The rows, which can be read again. */
    public Pipeline read() {
        return morsels(PageStore.Page::read);
    }

    /** The rows for the last time: each page is released as it is read. */
    public Pipeline drain() {
        return morsels(PageStore.Page::take).onClose(this::release);
    }

    public void release() {
        pages.forEach(PageStore.Page::release);
    }

    private Pipeline morsels(Function<PageStore.Page, Batch> read) {
        long each = Longs.constrainToRange(rows / 16, 2L * Batches.ROWS, ROWS_IN_A_MORSEL);
        return Pipeline.of(Lists.transform(
                split(each, PageStore.Page::rows),
                part -> () -> Cursor.of(part.pages).map(read)));
    }

    private List<RowBuffer> split(long most, ToLongFunction<PageStore.Page> weight) {
        List<RowBuffer> parts = new ArrayList<>();
        for (int from = 0, to; from < pages.size(); from = to) {
            long total = weight.applyAsLong(pages.get(from));
            to = from + 1;
            while (to < pages.size() && (total += weight.applyAsLong(pages.get(to))) <= most) {
                to++;
            }
            parts.add(new RowBuffer(types, pages.subList(from, to)));
        }
        return parts;
    }
}
