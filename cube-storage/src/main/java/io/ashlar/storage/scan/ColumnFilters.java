package io.ashlar.storage.scan;

import io.ashlar.schema.expr.SqlType;
import io.ashlar.storage.aggregate.ScratchArrays;
import io.ashlar.storage.block.Block;
import io.ashlar.storage.request.LongRangeSet;
import io.ashlar.storage.request.ScanSelection;
import io.ashlar.storage.vector.Vector;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Applies a selection's column filters to one block after another, learning which of them drop the most rows. */
final class ColumnFilters {
    private static final int RARE = 32;
    private static final int SHORTEST_RUN = 3;

    private final Check[] checks;
    private final @Nullable LongRangeSet[] keySets;

    private static final class Check {
        final int column;
        final LongRangeSet values;
        boolean needed;
        long tested = 2;
        long passed = 1;

        Check(ScanSelection.ColumnFilter filter) {
            this.column = filter.column();
            this.values = filter.values();
        }

        boolean passesRarely() {
            return passed < tested / RARE;
        }

        boolean isStricterThan(Check other) {
            return (double) passed * (double) other.tested < (double) other.passed * (double) tested;
        }
    }

    ColumnFilters(List<ScanSelection.ColumnFilter> filters, int keyWidth) {
        this.checks = new Check[filters.size()];
        Arrays.setAll(checks, i -> new Check(filters.get(i)));
        this.keySets = new LongRangeSet[keyWidth];
    }

    /** The rows that pass, or null when there are none. */
    @Nullable
    SelectedRows apply(Block block, ScratchArrays scratch) {
        int width = 0;
        for (Check check : checks) {
            check.needed = true;
            if (block.isPlainLongs(check.column)) {
                long min = block.min(check.column);
                long max = block.max(check.column);
                if (!check.values.containsAny(min, max)) {
                    return null;
                }
                check.needed = !check.values.containsAll(min, max);
            }
            if (check.column < keySets.length) {
                keySets[check.column] = check.needed ? check.values : null;
                width = check.needed ? Math.max(width, check.column + 1) : width;
            }
        }
        int[] positions = scratch.ints();
        SortKeyFilter runs = new SortKeyFilter(block, keySets, width, positions);
        SelectedRows rows = new SelectedRows(block, runs, scratch);
        long[] buffer = scratch.longs();
        int[] starts = scratch.ints();
        // Runs can be tested only while the block is whole, and then cost so little that they go before a stricter
        // check.
        for (int i = 0; i < checks.length && rows.isWholeBlock(); i++) {
            Check check = checks[i];
            if (check.needed
                    && check.column >= runs.settled()
                    && (i == 0 || check.passed < check.tested / 3)
                    && testRuns(check, block, rows, buffer, starts, positions)) {
                check.needed = false;
                check.tested += block.rows();
                check.passed += rows.count();
            }
        }
        for (int i = 0; i < checks.length && rows.count() > 0; i++) {
            Check check = checks[i];
            if (check.needed && check.column >= runs.settled()) {
                check.tested += rows.count();
                if (!testRuns(check, block, rows, buffer, starts, positions)) {
                    test(check, block, rows, buffer, positions);
                }
                check.passed += rows.count();
            }
            if (i > 0 && check.isStricterThan(checks[i - 1])) {
                checks[i] = checks[i - 1];
                checks[i - 1] = check;
            }
        }
        return rows.count() == 0 ? null : rows;
    }

    /** Tests each run of equal values once, if the column is stored in few enough. */
    private static boolean testRuns(
            Check check, Block block, SelectedRows rows, long[] buffer, int[] starts, int[] positions) {
        int column = check.column;
        int runs = rows.isWholeBlock() && block.isPlainLongs(column)
                ? block.readRuns(column, rows.count() / SHORTEST_RUN, buffer, starts)
                : -1;
        if (runs >= 0) {
            int kept = check.values
                    .membership()
                    .select(buffer, runs, block.min(column), block.max(column), check.passesRarely(), positions);
            rows.keepRuns(starts, positions, kept);
        }
        return runs >= 0;
    }

    private static void test(Check check, Block block, SelectedRows rows, long[] buffer, int[] positions) {
        LongRangeSet set = check.values;
        boolean needle = check.passesRarely() && set.ranges() == 1 && set.first(0) == set.last(0);
        int kept = needle ? rows.find(check.column, set.first(0), positions) : -1;
        if (kept < 0) {
            kept = select(check, block, rows, buffer, positions);
        }

        rows.keep(positions, kept);
    }

    private static int select(Check check, Block block, SelectedRows rows, long[] buffer, int[] positions) {
        Vector values = rows.read(check.column, SqlType.BIGINT, buffer);
        boolean[] nulls = values.nulls();
        // The long under a NULL may be anything.
        long min = nulls == null ? block.min(check.column) : Long.MIN_VALUE;
        int kept = check.values
                .membership()
                .select(values.longs(), rows.count(), min, block.max(check.column), check.passesRarely(), positions);
        if (nulls != null) {
            int members = kept;
            kept = 0;
            for (int i = 0; i < members; i++) {
                int position = positions[i];
                positions[kept] = position;
                kept += nulls[position] ? 0 : 1;
            }
        }
        return kept;
    }
}
