package io.ashlar.engine.spill;

import com.google.common.collect.Lists;
import io.ashlar.schema.AshlarException;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Rows that are read by position: one batch, or pages of which the last few that were read are kept. For one thread. */
public final class RandomAccessRows {
    private static final int PAGES_KEPT = 6;

    private final List<SqlType> types;
    private final IntFunction<Batch> pages;

    /** The first row of each page, and then the number of rows. */
    private final int[] starts;

    private final Map<Integer, Batch> kept = new LinkedHashMap<>(2 * PAGES_KEPT, 1, true);
    private Batch page = new Batch(0, List.of());
    private int pageStart;

    private RandomAccessRows(List<SqlType> types, IntFunction<Batch> pages, int[] starts) {
        this.types = types;
        this.pages = pages;
        this.starts = starts;
    }

    public static RandomAccessRows of(Batch rows) {
        return new RandomAccessRows(
                Lists.transform(rows.columns(), Vector::type), unused -> rows, new int[] {0, rows.size()});
    }

    /** The buffer stays the caller's to release. */
    public static RandomAccessRows of(RowBuffer rows) {
        if (rows.rows() >= Integer.MAX_VALUE) {
            throw new AshlarException(
                    AshlarException.Code.LIMIT_EXCEEDED,
                    "A window's partition or an ordered aggregate's group may have at most %s rows."
                            .formatted(Integer.MAX_VALUE - 1));
        }
        int[] starts = new int[rows.pages().size() + 1];
        for (int i = 1; i < starts.length; i++) {
            starts[i] = starts[i - 1] + rows.pages().get(i - 1).rows();
        }
        return new RandomAccessRows(
                rows.types(), position -> rows.pages().get(position).read(), starts);
    }

    public int size() {
        return starts[starts.length - 1];
    }

    public boolean isOneBatch() {
        return starts.length <= 2;
    }

    /** Makes a row's page the {@link #page}, and returns its position there. */
    public int seek(int row) {
        if (row < pageStart || row - pageStart >= page.size()) {
            turnTo(row);
        }
        return row - pageStart;
    }

    public Batch page() {
        return page;
    }

    public Batch slice(int from, int to) {
        List<Batch> parts = new ArrayList<>(1);
        for (int row = from; row < to; row = pageStart + page.size()) {
            int start = seek(row);
            parts.add(page.slice(start, Math.min(page.size(), to - pageStart)));
        }
        return Batch.concat(types, parts);
    }

    /** Some columns at the first {@code count} of these rows, of which there is at least one. Each page is read once. */
    public Batch take(List<Integer> columns, int[] rows, int count) {
        if (isOneBatch()) {
            int unused = seek(0);
            return page.select(columns).take(rows, count);
        }
        List<Batch> parts = new ArrayList<>();
        int[] waiting = IntStream.range(0, count).toArray();
        int[] places = new int[count];
        int[] local = new int[count];
        for (int left = count; left > 0; ) {
            int unused = seek(rows[waiting[0]]);
            int found = 0;
            for (int i = 0; i < left; i++) {
                int item = waiting[i];
                int row = rows[item] - pageStart;
                if (row >= 0 && row < page.size()) {
                    places[item] = count - left + found;
                    local[found++] = row;
                } else {
                    waiting[i - found] = item;
                }
            }
            parts.add(page.select(columns).take(local, found));
            left -= found;
        }
        return parts.size() == 1
                ? parts.get(0)
                : Batch.concat(Lists.transform(columns, types::get), parts).take(places, count);
    }

    private void turnTo(int row) {
        int found = Arrays.binarySearch(starts, row);
        int position = found >= 0 ? found : -found - 2;
        page = kept.computeIfAbsent(position, pages::apply);
        pageStart = starts[position];
        if (kept.size() > PAGES_KEPT) {
            kept.remove(kept.keySet().iterator().next());
        }
    }
}
