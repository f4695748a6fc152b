package io.ashlar.engine.sort;

import com.google.common.math.LongMath;
import io.ashlar.engine.pipeline.OperatorMemory;
import io.ashlar.engine.pipeline.Pipeline;
import io.ashlar.engine.pipeline.TaskContext;
import io.ashlar.engine.plan.KeyFilter;
import io.ashlar.engine.plan.OperatorContext;
import io.ashlar.engine.plan.Plan;
import io.ashlar.engine.plan.ReadHints;
import io.ashlar.engine.plan.RowEstimate;
import io.ashlar.engine.spill.RowBuffer;
import io.ashlar.schema.AshlarException;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Exprs;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.storage.eval.Evaluator;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Cursor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** ORDER BY, OFFSET and LIMIT. Rows that tie keep the order that they came in, but for a page of groups. */
public final class SortOperator {
    /** A guess at what a value takes, held several times over, to judge whether the first rows will fit. */
    private static final int TOP_N_BYTES_PER_VALUE = 128;

    private static final int ALWAYS_TOP_N = 128;

    private SortOperator() {}

    public static Pipeline open(Plan.Sort sort, OperatorContext context, ReadHints hints) {
        long offset = count(sort.offset(), 0, context);
        long limit = count(sort.limit(), Long.MAX_VALUE, context);
        if (limit == 0) {
            return Pipeline.empty();
        }
        long end = LongMath.saturatedAdd(offset, limit);
        TaskContext task = context.task();
        List<KeyFilter> filters = offset == 0 && limit == Long.MAX_VALUE ? hints.filters() : List.of();
        if (sort.keys().isEmpty()) {
            return range(
                    context.open(
                            sort.input(), new ReadHints(filters, hints.stopsEarly() || limit != Long.MAX_VALUE, null)),
                    offset,
                    end,
                    task);
        }
        List<SqlType> types = sort.types();
        List<Plan.SortKey> keys = (offset > 0 || limit != Long.MAX_VALUE) && isGrouping(sort.input())
                ? withoutTies(sort.keys(), types)
                : sort.keys();
        boolean few = end <= Math.max(ALWAYS_TOP_N, task.laneBytes() / TOP_N_BYTES_PER_VALUE / types.size());
        TopN top = few ? new TopN(types, keys, (int) end, task) : null;
        Pipeline input = context.open(
                sort.input(),
                new ReadHints(
                        filters,
                        false,
                        top == null
                                ? null
                                : new ReadHints.TopRows(sort.keys().get(0).column(), top::candidates)));
        RowOrder order = new RowOrder(keys);
        Batch whole = input.whole();
        Batch first = whole != null && task.hasRoom(whole.bytes(), 0)
                ? RadixSorter.first(whole, order, end, task)
                : top != null ? top.of(input) : null;
        if (first == null) {
            return sorted(RowBuffer.collect(input, types, task), order, offset, end, task);
        }
        return Pipeline.of(offset == 0 ? first : first.slice((int) Math.min(offset, first.size()), first.size()), task);
    }

    public static RowEstimate estimate(Plan.Sort sort, OperatorContext context) {
        RowEstimate input = context.estimate(sort.input(), List.of());
        return input.withRows(Math.min(input.rows(), (double) count(sort.limit(), Long.MAX_VALUE, context)));
    }

    private static boolean isGrouping(Plan plan) {
        return (plan instanceof Plan.Project || plan instanceof Plan.Filter)
                ? isGrouping(plan.inputs().get(0))
                : plan instanceof Plan.Rollup || plan instanceof Plan.Aggregate;
    }

    /** The order of groups depends on how they were made, so a page of them is sorted by all their other columns too. */
    private static List<Plan.SortKey> withoutTies(List<Plan.SortKey> keys, List<SqlType> types) {
        List<Plan.SortKey> all = new ArrayList<>(keys);
        BitSet used = new BitSet();
        keys.forEach(key -> used.set(key.column()));
        for (int column = 0; column < types.size(); column++) {
            if (!used.get(column) && !types.get(column).equals(SqlType.OBJECT)) {
                all.add(new Plan.SortKey(column, false, false));
            }
        }
        return all;
    }

    /** Whether it can be sorted in memory. The sorter's own arrays are brief, so they may take more than is spare. */
    static boolean fits(RowBuffer rows, TaskContext task) {
        long sorting = rows.rows() * RadixSorter.BYTES_PER_ROW;
        return rows.bytes() + sorting <= task.laneBytes()
                || (rows.fits(Integer.BYTES, task) && sorting <= task.control().memoryLimit() / 3);
    }

    private static Pipeline sorted(RowBuffer input, RowOrder order, long offset, long end, TaskContext task) {
        if (offset >= input.rows()) {
            input.release();
            return Pipeline.empty();
        }
        if (!fits(input, task)) {
            return range(ExternalSort.sort(input, order, task), offset, end, task);
        }
        OperatorMemory memory = new OperatorMemory(task);
        Batch rows = input.load(memory);
        int to = (int) Math.min(end, rows.size());
        memory.reserve((long) Integer.BYTES * rows.size());
        int[] places = RadixSorter.sort(rows, order, (int) offset, to, task);
        return Pipeline.ofRange(
                        (int) offset,
                        to,
                        (from, until) -> rows.take(Arrays.copyOfRange(places, from, until), until - from))
                .onClose(memory::close);
    }

    /** The rows {@code [from, to)} of a pipeline, which is read no further. */
    private static Pipeline range(Pipeline input, long from, long to, TaskContext task) {
        if (from == 0 && to == Long.MAX_VALUE) {
            return input;
        }
        Cursor<Batch> rows = input.rows(task);
        long[] passed = {0};
        Cursor<Batch> range = () -> {
            for (Batch batch; passed[0] < to && (batch = rows.next()) != null; ) {
                long start = passed[0];
                passed[0] += batch.size();
                if (passed[0] > from) {
                    return batch.slice((int) Math.max(0, from - start), (int) Math.min(batch.size(), to - start));
                }
            }
            return null;
        };
        return Pipeline.serial(() -> range).onClose(rows::close);
    }

    private static long count(@Nullable Expr expr, long otherwise, OperatorContext context) {
        Long count = expr == null ? null : (Long) Evaluator.constant(Exprs.cast(context.bind(expr), SqlType.BIGINT));
        if (count != null && count < 0) {
            throw new AshlarException(
                    AshlarException.Code.BAD_QUERY, "LIMIT and OFFSET cannot be negative, but got " + count + ".");
        }
        return count == null ? otherwise : count;
    }
}
