package io.ashlar.storage.aggregate;

import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Exprs;
import io.ashlar.schema.expr.Measure;
import io.ashlar.schema.expr.Op;
import io.ashlar.storage.eval.Evaluator;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Vector;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs one {@link AggregateSpec}: finds the rows that count, hands them to the accumulator, and knows which groups got
 * none.
 */
final class GroupedAggregator {
    private final AggregateSpec fold;
    private final Accumulator accumulator;
    private final @Nullable ReferencedColumns filteredInputs;
    private int capacity;
    /** The groups below this one all have a row. While every row counts, that is all there is to know. */
    private int covered;

    private boolean @Nullable [] given;

    GroupedAggregator(AggregateSpec spec, AggregationMemory memory) {
        this.fold = withoutCase(spec);
        this.accumulator = Accumulator.of(fold, memory);
        this.filteredInputs = Exprs.isTrue(fold.measure().filter()) ? null : new ReferencedColumns().addOperands(fold);
    }

    /** Picking the rows of {@code CASE WHEN condition THEN value END} costs less than making its NULLs and skipping them. */
    private static AggregateSpec withoutCase(AggregateSpec spec) {
        Measure measure = spec.measure();
        if (measure.args().size() == 1
                && measure.args().get(0) instanceof Expr.Call call
                && call.op() == Op.CASE
                && call.args().size() == 3
                && call.args().get(2) instanceof Expr.Literal otherwise
                && otherwise.value() == null) {
            return new AggregateSpec(
                    new Measure(
                            measure.kind(),
                            List.of(Exprs.cast(call.args().get(1), call.type())),
                            Exprs.and(List.of(measure.filter(), call.args().get(0)))),
                    spec.mode(),
                    spec.weight());
        }
        return spec;
    }

    int bytesPerGroup() {
        return accumulator.bytesPerGroup() + 1;
    }

    void grow(int newCapacity) {
        capacity = newCapacity;
        accumulator.grow(capacity);
        given = given == null ? null : Arrays.copyOf(given, capacity);
    }

    /** {@code size} is how many groups there are, this batch's included. */
    void add(Batch all, RowGroupIds allGroups, int size, ScratchArrays scratch) {
        Batch batch = all;
        RowGroupIds groups = allGroups;
        if (filteredInputs != null) {
            int[] rows = Evaluator.select(fold.measure().filter(), all);
            if (rows.length < all.size()) {
                trackGroups();
                if (rows.length == 0) {
                    return;
                }
                batch = filteredInputs.batch(rows.length, input -> scratch.take(all.column(input), rows, rows.length));
                groups = allGroups.take(rows, rows.length, scratch);
            }
        }
        List<Expr> exprs = fold.measure().args();
        Vector[] args = new Vector[exprs.size()];
        for (int i = 0; i < args.length; i++) {
            args[i] = ReferencedColumns.evaluate(exprs.get(i), batch);
        }
        Expr weight = fold.mode() == AggregateSpec.Mode.STATES ? null : fold.weight();
        Vector weights = weight == null ? null : ReferencedColumns.evaluate(weight, batch);
        accumulate(args, weights, fold.mode() == AggregateSpec.Mode.STATES, groups, size, scratch);
    }

    void merge(Vector states, RowGroupIds groups, int size, ScratchArrays scratch) {
        accumulate(new Vector[] {states}, null, true, groups, size, scratch);
    }

    private void accumulate(
            Vector[] args,
            @Nullable Vector weightVector,
            boolean states,
            RowGroupIds all,
            int size,
            ScratchArrays scratch) {
        long[] weights = weightVector == null ? null : weightVector.longs();
        RowGroupIds groups = all;
        boolean[] nulls = args.length == 1 && weights == null ? args[0].nulls() : null;
        if (nulls != null && addsZeroForNull()) {
            addWithZeros(args[0], nulls, states, all, size, scratch);
            return;
        }
        if (weightVector != null || mayHoldNulls(args)) {
            int[] rows = scratch.ints();
            int count = countingRows(args, weightVector, all.rows(), rows);
            if (count < all.rows()) {
                trackGroups();
                if (count == 0) {
                    return;
                }
                for (int i = 0; i < args.length; i++) {
                    args[i] = args[i].isLongs()
                            ? Vector.ofLongs(args[i].type(), scratch.take(args[i].longs(), rows, count), null, count)
                            : args[i].take(rows, count);
                }
                weights = weights == null ? null : scratch.take(weights, rows, count);
                groups = all.take(rows, count, scratch);
            }
        }
        if (states) {
            accumulator.merge(args[0], groups, scratch);
        } else {
            accumulator.add(args, weights, groups, scratch);
        }
        note(groups, size);
    }

    private boolean addsZeroForNull() {
        return fold.measure().kind() == Measure.Kind.COUNT || fold.measure().kind() == Measure.Kind.SUM;
    }

    /** Adding zeros costs less than picking out the other rows, and keeps runs whole. */
    private void addWithZeros(
            Vector arg, boolean[] nulls, boolean states, RowGroupIds groups, int size, ScratchArrays scratch) {
        int rows = groups.rows();
        long[] terms = scratch.longs();
        if (fold.measure().kind() == Measure.Kind.COUNT && !states) {
            for (int row = 0; row < rows; row++) {
                terms[row] = nulls[row] ? 0 : 1;
            }
            accumulator.add(new Vector[0], terms, groups, scratch);
            return;
        }
        long[] values = arg.longs();
        for (int row = 0; row < rows; row++) {
            terms[row] = values[row] & ((nulls[row] ? 1 : 0) - 1L);
        }
        Vector filled = arg.drawn(terms, null, rows);
        if (states) {
            accumulator.merge(filled, groups, scratch);
        } else {
            accumulator.add(new Vector[] {filled}, null, groups, scratch);
        }
        boolean[] marks = trackGroups();
        if (areAllMarked(marks, size)) {
            return;
        }
        int[] ids = groups.ids();
        int[] ends = groups.ends();
        for (int run = 0; run < groups.count(); run++) {
            if (!marks[ids[run]]) {
                int row = ends == null ? run : run == 0 ? 0 : ends[run - 1];
                int end = ends == null ? run + 1 : ends[run];
                while (row < end && nulls[row]) {
                    row++;
                }
                marks[ids[run]] = row < end;
            }
        }
    }

    static boolean mayHoldNulls(Vector[] args) {
        for (Vector arg : args) {
            if (!arg.isLongs() || arg.nulls() != null) {
                return true;
            }
        }
        return false;
    }

    private static int countingRows(Vector[] args, @Nullable Vector weights, int size, int[] rows) {
        int count = 0;
        for (int row = 0; row < size; row++) {
            rows[count] = row;
            count += weights == null || weights.isTrue(row) ? 1 : 0;
        }
        for (Vector arg : args) {
            int kept = 0;
            for (int i = 0; i < count; i++) {
                int row = rows[i];
                rows[kept] = row;
                kept += arg.isNull(row) ? 0 : 1;
            }
            count = kept;
        }
        return count;
    }

    boolean[] trackGroups() {
        if (given == null) {
            given = new boolean[capacity];
            Arrays.fill(given, 0, covered, true);
        }
        return given;
    }

    private void note(RowGroupIds groups, int size) {
        boolean[] marks = given;
        if (marks == null) {
            covered = size;
            return;
        }
        if (areAllMarked(marks, size)) {
            return;
        }
        int[] ids = groups.ids();
        for (int i = 0; i < groups.count(); i++) {
            marks[ids[i]] = true;
        }
    }

    private boolean areAllMarked(boolean[] marks, int size) {
        while (covered < size && marks[covered]) {
            covered++;
        }
        return covered == size;
    }

    Vector finish(int size) {
        if (given == null && covered == size) {
            return accumulator.finish(size, null);
        }
        boolean[] marks = trackGroups();
        boolean any = false;
        for (int group = 0; group < size; group++) {
            marks[group] = !marks[group];
            any |= marks[group];
        }
        return accumulator.finish(size, any ? marks : null);
    }
}
