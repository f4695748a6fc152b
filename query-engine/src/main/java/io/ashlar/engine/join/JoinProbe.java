package io.ashlar.engine.join;

import com.google.common.math.IntMath;
import io.ashlar.engine.pipeline.Batches;
import io.ashlar.schema.expr.Exprs;
import io.ashlar.storage.aggregate.ReferencedColumns;
import io.ashlar.storage.control.QueryControl;
import io.ashlar.storage.eval.Evaluator;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Cursor;
import io.ashlar.storage.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Joins one batch to a hash table, a bounded number of pairs at a time. */
final class JoinProbe implements Cursor<Batch> {
    private final JoinSpec spec;
    private final JoinHashTable table;
    private final Batch probe;
    private final QueryControl control;
    private final List<Vector> keys;
    private final List<Vector> buildKeys;
    private final long[] encoded;
    private final BitSet matched;

    /** For each probe row, the next build row to try. */
    private final int[] candidates;

    private boolean owesUnmatched;
    private int row;

    /** Where one match settles a row, it tries only so many candidates before the other rows have had their turn. */
    private int turn;

    private boolean unsettled;

    /**
     * @param matched the probe rows that earlier parts of the build side matched; it is added to
     * @param last whether no part of the build side is still to come
     */
    JoinProbe(JoinSpec spec, JoinHashTable table, Batch probe, BitSet matched, boolean last, QueryControl control) {
        this.spec = spec;
        this.table = table;
        this.probe = probe;
        this.matched = matched;
        this.control = control;
        this.keys = spec.probeKeys(probe);
        this.encoded = table.encode(keys, probe.size());
        this.candidates = table.candidates(encoded);
        this.buildKeys = table.keysLike(keys);
        this.turn = spec.mode() == JoinSpec.Mode.FIRST && !Exprs.isTrue(spec.residual()) ? 1 : Integer.MAX_VALUE;
        if (!Exprs.isTrue(spec.probeGuard())) {
            Vector passes = Evaluator.evaluate(spec.probeGuard(), probe);
            Arrays.setAll(candidates, at -> passes.isTrue(at) ? candidates[at] : JoinHashTable.END);
        }
        this.owesUnmatched = last && spec.mode().keepsProbeRows();
    }

    @Override
    public @Nullable Batch next() {
        while (row < candidates.length) {
            control.check();
            Batch pairs = nextPairs();
            if (pairs != null) {
                return pairs;
            }
        }
        if (!owesUnmatched) {
            return null;
        }
        owesUnmatched = false;
        int[] rows = new int[probe.size() - matched.cardinality()];
        for (int i = 0, at = -1; i < rows.length; i++) {
            at = matched.nextClearBit(at + 1);
            rows[i] = at;
        }
        return rows.length == 0 ? null : spec.withoutBuild(Batches.keep(probe, rows));
    }

    private @Nullable Batch nextPairs() {
        int[] probeRows = new int[Math.max(Batches.ROWS, probe.size())];
        int[] buildRows = new int[probeRows.length];
        int count = findPairs(probeRows, buildRows);
        if (count > 0 && !Exprs.isTrue(spec.residual())) {
            count = keepResidual(probeRows, buildRows, count);
        }
        if (spec.mode() != JoinSpec.Mode.INNER) {
            count = noteMatches(probeRows, buildRows, count);
        }
        if (count == 0) {
            return null;
        }
        boolean inPlace = count == probe.size();
        for (int i = 0; i < count && inPlace; i++) {
            inPlace = probeRows[i] == i;
        }
        int width = spec.probeTypes().size();
        List<Vector> columns = new ArrayList<>(spec.outputs().size());
        for (int column : spec.outputs()) {
            columns.add(
                    column >= width
                            ? table.rows.column(column - width).take(buildRows, count)
                            : inPlace
                                    ? probe.column(column)
                                    : probe.column(column).take(probeRows, count));
        }
        return new Batch(count, columns);
    }

    private int findPairs(int[] probeRows, int[] buildRows) {
        boolean first = spec.mode() == JoinSpec.Mode.FIRST;
        boolean firstSettles = first && Exprs.isTrue(spec.residual());
        boolean exact = table.isExact();
        int count = 0;
        for (int at = row; at < candidates.length; at++) {
            int candidate = first && matched.get(at) ? JoinHashTable.END : candidates[at];
            for (int left = turn;
                    candidate != JoinHashTable.END && left > 0;
                    candidate = table.next(candidate), left--) {
                if (count == probeRows.length) {
                    candidates[at] = candidate;
                    row = at;
                    return count;
                }
                if (table.mayHaveKey(candidate, encoded[at]) && (exact || hasSameKeys(at, candidate))) {
                    probeRows[count] = at;
                    buildRows[count++] = candidate;
                    left = firstSettles ? 0 : left;
                }
            }
            if (first && !firstSettles) {
                candidates[at] = candidate;
                unsettled |= candidate != JoinHashTable.END;
            }
        }
        row = unsettled ? 0 : candidates.length;
        turn = IntMath.saturatedMultiply(turn, 2);
        unsettled = false;
        return count;
    }

    private boolean hasSameKeys(int probeRow, int buildRow) {
        for (int key = 0; key < keys.size(); key++) {
            if (!buildKeys.get(key).isSame(buildRow, keys.get(key), probeRow)) {
                return false;
            }
        }
        return true;
    }

    private int keepResidual(int[] probeRows, int[] buildRows, int count) {
        int width = spec.probeTypes().size();
        Batch pairs = new ReferencedColumns()
                .add(spec.residual())
                .batch(
                        count,
                        column -> column < width
                                ? probe.column(column).take(probeRows, count)
                                : table.rows.column(column - width).take(buildRows, count));
        int[] passed = Evaluator.select(spec.residual(), pairs);
        for (int i = 0; i < passed.length; i++) {
            probeRows[i] = probeRows[passed[i]];
            buildRows[i] = buildRows[passed[i]];
        }
        return passed.length;
    }

    /** Returns how many pairs are left, since only a row's first may count. */
    private int noteMatches(int[] probeRows, int[] buildRows, int count) {
        int kept = 0;
        for (int i = 0; i < count; i++) {
            boolean again = matched.get(probeRows[i]);
            if (again && spec.mode() == JoinSpec.Mode.SINGLE) {
                throw Batches.tooManyRows();
            }
            if (!again || spec.mode() != JoinSpec.Mode.FIRST) {
                matched.set(probeRows[i]);
                probeRows[kept] = probeRows[i];
                buildRows[kept++] = buildRows[i];
            }
            if (spec.mode().keepsBuildRows()) {
                table.matched[buildRows[i]] = true;
            }
        }
        return kept;
    }
}
