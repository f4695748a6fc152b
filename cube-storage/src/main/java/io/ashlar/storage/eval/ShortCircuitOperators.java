package io.ashlar.storage.eval;

import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Op;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Vector;
import io.ashlar.storage.vector.VectorBuilder;
import java.util.AbstractList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** The operators that evaluate an operand only for rows still undecided, so that {@code x <> 0 AND 1 / x > 0} is safe. */
final class ShortCircuitOperators {
    private ShortCircuitOperators() {}

    /** AND or OR. */
    static Vector connect(Op op, List<Expr> terms, Batch batch) {
        return connect(op, terms, batch, false);
    }

    /**
     * A condition of which only TRUE matters. NULL then ends an AND as FALSE does, so a row that an access rule leaves
     * undecided reaches no later term.
     */
    static Vector holds(Expr condition, Batch batch) {
        return condition instanceof Expr.Call call && (call.op() == Op.AND || call.op() == Op.OR)
                ? BranchFreeOperators.suit(call.args())
                        ? BranchFreeOperators.holds(call.op(), call.args(), batch)
                        : connect(call.op(), call.args(), batch, true)
                : Evaluator.evaluate(condition, batch);
    }

    private static Vector connect(Op op, List<Expr> terms, Batch batch, boolean nullIsFalse) {
        int size = batch.size();
        long decisive = op == Op.OR ? 1 : 0;
        long[] result = new long[size];
        Arrays.fill(result, 1 - decisive);
        boolean[] unknown = null;
        int[] open = everyRow(size);
        int count = size;
        for (int term = 0; term < terms.size() && count > 0; term++) {
            Batch undecided = narrowed(batch, open, count);
            Vector truth =
                    nullIsFalse ? holds(terms.get(term), undecided) : Evaluator.evaluate(terms.get(term), undecided);
            long[] values = truth.longs();
            boolean[] nulls = truth.nulls();
            if (nulls != null && unknown == null) {
                unknown = new boolean[size];
            }
            int left = 0;
            for (int i = 0; i < count; i++) {
                int row = open[i];
                boolean isNull = nulls != null && nulls[i];
                boolean decided = isNull ? nullIsFalse && op == Op.AND : values[i] == decisive;
                result[row] = decided ? decisive : 1 - decisive;
                if (unknown != null) {
                    unknown[row] = !decided && (isNull || unknown[row]);
                }
                open[left] = row;
                left += decided ? 0 : 1;
            }
            count = left;
        }
        return Vector.ofLongs(SqlType.BOOLEAN, result, unknown, size);
    }

    /** CASE. */
    static Vector choose(List<Expr> args, SqlType type, Batch batch) {
        Vector blended = BranchFreeOperators.suit(args) ? BranchFreeOperators.choose(args, type, batch) : null;
        if (blended != null) {
            return blended;
        }
        Picks picks = new Picks(type, batch.size());
        for (int i = 0; i + 1 < args.size() && picks.openCount > 0; i += 2) {
            Vector truth = holds(args.get(i), picks.open(batch));
            int[] rows = picks.close(truth::isTrue);
            if (rows.length > 0) {
                picks.give(rows, Evaluator.evaluate(args.get(i + 1), narrowed(batch, rows, rows.length)));
            }
        }
        return picks.finish(args.get(args.size() - 1), batch);
    }

    static Vector coalesce(List<Expr> args, SqlType type, Batch batch) {
        Vector blended = BranchFreeOperators.suit(args) ? BranchFreeOperators.coalesce(args, type, batch) : null;
        if (blended != null) {
            return blended;
        }
        Picks picks = new Picks(type, batch.size());
        for (int i = 0; i + 1 < args.size() && picks.openCount > 0; i++) {
            Vector values = Evaluator.evaluate(args.get(i), picks.open(batch));
            int[] present = IntStream.range(0, picks.openCount)
                    .filter(row -> !values.isNull(row))
                    .toArray();
            picks.give(picks.close(row -> !values.isNull(row)), values.take(present, present.length));
        }
        return picks.finish(args.get(args.size() - 1), batch);
    }

    private static int[] everyRow(int size) {
        int[] rows = new int[size];
        for (int row = 0; row < size; row++) {
            rows[row] = row;
        }
        return rows;
    }

    /** Some rows of a batch. Only the columns that are asked for are copied. */
    private static Batch narrowed(Batch batch, int[] rows, int count) {
        if (count == batch.size()) {
            return batch;
        }
        return new Batch(count, new AbstractList<>() {
            @Override
            public Vector get(int index) {
                return batch.column(index).take(rows, count);
            }

            @Override
            public int size() {
                return batch.columns().size();
            }
        });
    }

    /** Values gathered branch by branch, and where each row's value lies among them. */
    private static final class Picks {
        private final SqlType type;
        private final VectorBuilder values;
        private final int[] positions;
        private final int[] open;
        private int openCount;

        Picks(SqlType type, int size) {
            this.type = type;
            this.values = new VectorBuilder(type, size);
            this.positions = new int[size];
            this.open = everyRow(size);
            this.openCount = size;
        }

        Batch open(Batch batch) {
            return narrowed(batch, open, openCount);
        }

        /** Takes out the open rows whose place among the open ones passes a test. */
        int[] close(IntPredicate test) {
            int[] closed = new int[openCount];
            int count = 0;
            for (int i = 0; i < openCount; i++) {
                if (test.test(i)) {
                    closed[count++] = open[i];
                } else {
                    open[i - count] = open[i];
                }
            }
            openCount -= count;
            return Arrays.copyOf(closed, count);
        }

        void give(int[] rows, Vector branch) {
            for (int i = 0; i < rows.length; i++) {
                positions[rows[i]] = values.size() + i;
            }
            values.addAll(Casts.cast(branch, type).slice(0, rows.length));
        }

        Vector finish(Expr otherwise, Batch batch) {
            if (openCount > 0) {
                give(Arrays.copyOf(open, openCount), Evaluator.evaluate(otherwise, open(batch)));
            }
            return values.build().take(positions, positions.length);
        }
    }
}
