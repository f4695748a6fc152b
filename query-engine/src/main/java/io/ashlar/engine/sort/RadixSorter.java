package io.ashlar.engine.sort;

import com.google.common.math.IntMath;
import com.google.common.primitives.Ints;
import io.ashlar.engine.pipeline.Batches;
import io.ashlar.engine.pipeline.TaskContext;
import io.ashlar.storage.vector.Batch;
import java.math.RoundingMode;
import java.util.Arrays;

/**
 * Sorts a batch's rows. As much of the keys as fits is packed with each row's place into one long, the longs are sorted
 * by their leading bits, and rows that still tie are sorted again by what was left out. Ties keep their places.
 */
public final class RadixSorter {
    /** What it needs while it works. */
    static final int BYTES_PER_ROW = 32;

    private static final int FEW_ROWS = 10;
    private static final int FEW_LONGS = 40;
    private static final int MOST_RADIX_BITS = 11;
    private static final int PARALLEL_ROWS = 1 << 15;
    private static final int TASKS = 16;

    /** Text with long shared beginnings is compared, once so many rounds have not told it apart. */
    private static final int MOST_ROUNDS = 32;

    private final Batch batch;
    private final RowOrder order;
    private final TaskContext task;
    private final int[] rows;
    private final int wantedFrom;
    private final int wantedTo;

    private RadixSorter(Batch batch, RowOrder order, int wantedFrom, int wantedTo, TaskContext task) {
        this.batch = batch;
        this.order = order;
        this.task = task;
        this.wantedFrom = wantedFrom;
        this.wantedTo = wantedTo;
        this.rows = new int[batch.size()];
        for (int row = 0; row < rows.length; row++) {
            rows[row] = row;
        }
    }

    static int[] sort(Batch batch, RowOrder order, TaskContext task) {
        return sort(batch, order, 0, batch.size(), task);
    }

    /** The first rows, in order. Groups often come in the order that is wanted. */
    public static Batch first(Batch batch, RowOrder order, long wanted, TaskContext task) {
        int count = (int) Math.min(wanted, batch.size());
        int sorted = 1;
        while (sorted < batch.size() && order.compare(0, batch, sorted - 1, batch, sorted) <= 0) {
            sorted++;
        }
        return sorted >= batch.size() ? batch.slice(0, count) : batch.take(sort(batch, order, 0, count, task), count);
    }

    /** The row that belongs at each place. Only the places {@code [from, to)} are sure to be right. */
    static int[] sort(Batch batch, RowOrder order, int from, int to, TaskContext task) {
        RadixSorter sorter = new RadixSorter(batch, order, from, to, task);
        sorter.sort(0, batch.size(), 0, 0);
        return sorter.rows;
    }

    /** The rows at these places tie on the keys before {@code firstKey}. */
    private void sort(int from, int to, int firstKey, int round) {
        int count = to - from;
        if (count < 2 || firstKey == order.keys().size() || !isWanted(from, to)) {
            return;
        }
        if (count <= FEW_ROWS) {
            insert(from, to, firstKey);
            return;
        }
        if (count > Batches.ROWS) {
            task.control().check();
        }
        PackedSortKeys packed =
                round < MOST_ROUNDS ? PackedSortKeys.of(batch, order.keys(), firstKey, rows, from, to) : null;
        if (packed == null) {
            compareAll(from, to, firstKey);
            return;
        }
        new Round(packed, from, to, round).run();
    }

    private boolean isWanted(int from, int to) {
        return from < wantedTo && to > wantedFrom;
    }

    private void insert(int from, int to, int firstKey) {
        for (int next = from + 1; next < to; next++) {
            int row = rows[next];
            int at = next;
            for (; at > from && order.compare(firstKey, batch, rows[at - 1], batch, row) > 0; at--) {
                rows[at] = rows[at - 1];
            }
            rows[at] = row;
        }
    }

    private void compareAll(int from, int to, int firstKey) {
        int[] comparisons = {0};
        Ints.asList(rows).subList(from, to).sort((left, right) -> {
            if (++comparisons[0] % PARALLEL_ROWS == 0) {
                task.control().check();
            }
            return order.compare(firstKey, batch, left, batch, right);
        });
    }

    /** Sorts one range of places by its packed keys. Positions in it count from the range's start. */
    private final class Round {
        private final PackedSortKeys packed;
        private final int offset;
        private final int number;
        private final long[] words;
        private final long[] spare;
        private final int[] unsorted;

        Round(PackedSortKeys packed, int from, int to, int number) {
            this.packed = packed;
            this.offset = from;
            this.number = number;
            this.words = packed.words();
            this.spare = new long[words.length <= FEW_LONGS ? 0 : words.length];
            this.unsorted = Arrays.copyOfRange(rows, from, to);
        }

        void run() {
            int topBit = packed.placeBits() + packed.keyBits();
            if (words.length < PARALLEL_ROWS || packed.keyBits() == 0) {
                radix(0, words.length, topBit);
                finish(0, words.length);
                return;
            }
            int bits = Math.min(MOST_RADIX_BITS, packed.keyBits());
            int[] ends = distribute(0, words.length, topBit - bits, bits);
            int tasks = Math.min(ends.length, 4 * TASKS);
            task.inParallel(tasks, share -> {
                for (int bucket = share * ends.length / tasks; bucket < (share + 1) * ends.length / tasks; bucket++) {
                    int start = bucket == 0 ? 0 : ends[bucket - 1];
                    if (isWanted(offset + start, offset + ends[bucket])) {
                        radix(start, ends[bucket], topBit - bits);
                        finish(start, ends[bucket]);
                    }
                }
            });
        }

        private void radix(int from, int to, int topBit) {
            int count = to - from;
            int left = topBit - packed.placeBits();
            if (count < 2 || left == 0 || !isWanted(offset + from, offset + to)) {
                return;
            }
            if (count <= FEW_LONGS) {
                insertWords(from, to);
                return;
            }
            int bits = Math.min(left, Math.min(MOST_RADIX_BITS, IntMath.log2(count, RoundingMode.FLOOR) - 1));
            int start = from;
            for (int end : distribute(from, to, topBit - bits, bits)) {
                if (end - start > 1) {
                    radix(start, end, topBit - bits);
                }
                start = end;
            }
        }

        /** Orders by some bits, keeping ties in place, and returns where each of their values ends. */
        private int[] distribute(int from, int to, int shift, int bits) {
            long[] source = words;
            long[] target = spare;
            int mask = (1 << bits) - 1;
            int[] next = new int[mask + 1];
            for (int i = from; i < to; i++) {
                next[(int) (source[i] >>> shift) & mask]++;
            }
            for (int bucket = 0, start = from; bucket <= mask; bucket++) {
                int size = next[bucket];
                next[bucket] = start;
                start += size;
            }
            for (int i = from; i < to; i++) {
                target[next[(int) (source[i] >>> shift) & mask]++] = source[i];
            }
            System.arraycopy(target, from, source, from, to - from);
            return next;
        }

        private void insertWords(int from, int to) {
            long[] all = words;
            for (int next = from + 1; next < to; next++) {
                long word = all[next];
                int at = next;
                for (; at > from && all[at - 1] > word; at--) {
                    all[at] = all[at - 1];
                }
                all[at] = word;
            }
        }

        /** Puts the rows in their places, and sorts those whose packed keys tie. */
        private void finish(int from, int to) {
            int placeBits = packed.placeBits();
            long mask = (1L << placeBits) - 1;
            for (int i = from; i < to; i++) {
                rows[offset + i] = unsorted[(int) (words[i] & mask)];
            }
            for (int start = from, end;
                    start < to && packed.nextKey() < order.keys().size();
                    start = end) {
                end = start + 1;
                while (end < to && (words[end] ^ words[start]) >>> placeBits == 0) {
                    end++;
                }
                if (end - start > 1) {
                    sort(offset + start, offset + end, packed.nextKey(), number + 1);
                }
            }
        }
    }
}
