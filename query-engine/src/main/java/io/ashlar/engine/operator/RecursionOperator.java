package io.ashlar.engine.operator;

import io.ashlar.engine.pipeline.Batches;
import io.ashlar.engine.pipeline.OperatorMemory;
import io.ashlar.engine.pipeline.Pipeline;
import io.ashlar.engine.plan.BufferScan;
import io.ashlar.engine.plan.Operator;
import io.ashlar.engine.plan.OperatorContext;
import io.ashlar.engine.plan.Plan;
import io.ashlar.engine.plan.Plans;
import io.ashlar.engine.plan.ReadHints;
import io.ashlar.engine.spill.PageStore;
import io.ashlar.engine.spill.RowBuffer;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Cursor;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** WITH RECURSIVE: the seed's rows, then the step's rows for the last round's, until a round adds none. */
public record RecursionOperator(Plan seed, Plan step, boolean distinct) implements Operator {
    private static final int BYTES_PER_SEEN_ROW = 96;

    /** In a step, the rows of the round before. */
    public record LastRound(List<SqlType> types) implements Plan.Executable {
        @Override
        public String describe() {
            return "LastRound";
        }

        @Override
        public Pipeline open(OperatorContext context, ReadHints hints) {
            throw new IllegalStateException("Each round puts its rows in this one's place");
        }
    }

    @Override
    public List<SqlType> types() {
        return seed.types();
    }

    @Override
    public List<Plan> inputs() {
        return List.of(seed, step);
    }

    @Override
    public List<Expr> exprs() {
        return List.of();
    }

    @Override
    public Plan with(List<Plan> inputs, UnaryOperator<Expr> rewrite) {
        return new RecursionOperator(inputs.get(0), inputs.get(1), distinct);
    }

    @Override
    public String describe() {
        return "Recursion";
    }

    @Override
    public Pipeline open(OperatorContext context, ReadHints hints) {
        Rounds rounds = new Rounds(context);
        return Pipeline.serial(() -> rounds.flatMap(rows -> rows.read().rows(context.task())))
                .onClose(rounds::close);
    }

    /** The new rows of each round. With DISTINCT, all rows so far are held in memory. */
    private final class Rounds implements Cursor<RowBuffer> {
        private final OperatorContext context;
        private final OperatorMemory memory;
        private final Set<List<@Nullable Object>> seen = new HashSet<>();
        private @Nullable RowBuffer last;

        Rounds(OperatorContext context) {
            this.context = context;
            this.memory = new OperatorMemory(context.task());
        }

        @Override
        public @Nullable RowBuffer next() {
            RowBuffer before = last;
            if (before != null && before.rows() == 0) {
                return null;
            }
            OperatorContext round = context.repeatedWith(context.query().parameters());
            Cursor<Batch> rows = round.open(before == null ? seed : fill(step, before), ReadHints.NONE)
                    .rows(context.task());
            last = RowBuffer.collect(distinct ? rows.map(this::unseen) : rows, types(), new PageStore(context.task()));
            if (before != null) {
                before.release();
            }
            // Without this, a recursion with no end would run until its time limit.
            memory.reserve(BYTES_PER_SEEN_ROW);
            return last;
        }

        private Batch unseen(Batch rows) {
            Batch fresh = Batches.keep(
                    rows,
                    IntStream.range(0, rows.size())
                            .filter(row -> seen.add(Batches.row(rows, row)))
                            .toArray());
            memory.reserve(fresh.decoded().bytes() + (long) BYTES_PER_SEEN_ROW * fresh.size());
            return fresh;
        }

        @Override
        public void close() {
            memory.close();
            if (last != null) {
                last.release();
            }
        }
    }

    private static Plan fill(Plan plan, RowBuffer rows) {
        if (plan instanceof LastRound last) {
            return new BufferScan(last.describe(), rows);
        }
        if (plan instanceof RecursionOperator inner) {
            return new RecursionOperator(fill(inner.seed, rows), inner.step, inner.distinct);
        }
        return Plans.with(
                plan, plan.inputs().stream().map(input -> fill(input, rows)).toList());
    }
}
