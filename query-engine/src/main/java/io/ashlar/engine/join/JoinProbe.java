package io.ashlar.engine.join;

import io.ashlar.engine.pipeline.Batches;
import io.ashlar.schema.expr.Exprs;
import io.ashlar.storage.aggregate.ReferencedColumns;
import io.ashlar.storage.control.QueryControl;
import io.ashlar.storage.eval.Evaluator;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Cursor;
import io.ashlar.storage.vector.Vector;
import java.util.ArrayList;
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
    private final long[] encoded;
    private final BitSet matched;

    /** For each probe row, the next build row to try. */
    private final int[] candidates;

    private boolean owesUnmatched;
    private int row;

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
        int count = 0;
        for (int at = row; at < candidates.length; at++) {
            int candidate = first && matched.get(at) ? JoinHashTable.END : candidates[at];
            for (; candidate != JoinHashTable.END; candidate = table.next(candidate)) {
                if (count == probeRows.length) {
                    candidates[at] = candidate;
                    row = at;
                    return count;
                }
                if (table.hasKey(candidate, encoded[at], keys, at)) {
                    probeRows[count] = at;
                    buildRows[count++] = candidate;
                    if (firstSettles) {
                        break;
                    }
                }
            }
        }
        row = candidates.length;
        return count;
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
