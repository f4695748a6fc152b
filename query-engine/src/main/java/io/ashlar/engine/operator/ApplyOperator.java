package io.ashlar.engine.operator;

import io.ashlar.engine.join.HashJoinOperator;
import io.ashlar.engine.pipeline.Batches;
import io.ashlar.engine.pipeline.OperatorMemory;
import io.ashlar.engine.pipeline.Pipeline;
import io.ashlar.engine.plan.InputExprs;
import io.ashlar.engine.plan.KeyFilter;
import io.ashlar.engine.plan.Operator;
import io.ashlar.engine.plan.OperatorContext;
import io.ashlar.engine.plan.Plan;
import io.ashlar.engine.plan.ReadHints;
import io.ashlar.engine.spill.RowBuffer;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.storage.eval.Evaluator;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Cursor;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A correlated sub-query that no join can express: it runs once for each distinct combination of the values it reads.
 *
 * @param kind INNER, LEFT or SINGLE
 * @param slots the parameter that each of {@code exprs} fills
 */
public record ApplyOperator(HashJoinOperator.Kind kind, Plan input, Plan query, List<Integer> slots, List<Expr> exprs)
        implements Operator.Extension {
    @Override
    public List<SqlType> types() {
        return InputExprs.concat(input.types(), query.types());
    }

    @Override
    public List<Plan> inputs() {
        return List.of(input, query);
    }

    @Override
    public Plan with(List<Plan> inputs, UnaryOperator<Expr> rewrite) {
        return new ApplyOperator(
                kind,
                inputs.get(0),
                inputs.get(1),
                slots,
                exprs.stream().map(rewrite).toList());
    }

    @Override
    public String describe() {
        return "ForEach(" + kind + ", " + exprs + ")";
    }

    @Override
    public Pipeline open(OperatorContext context, ReadHints hints) {
        Rows rows = new Rows(
                context,
                context.open(
                                input,
                                new ReadHints(
                                        KeyFilter.beneath(hints.filters(), InputExprs.of(input)),
                                        hints.stopsEarly(),
                                        null))
                        .rows(context.task()));
        return Pipeline.serial(() -> rows).onClose(rows::close);
    }

    /** Pairs each input row with its sub-query's rows, a bounded number at a time. Results are kept while there is room. */
    private final class Rows implements Cursor<Batch> {
        private static final int BYTES_PER_RESULT = 96;

        /** Each may hold a spill file open. */
        private static final int MOST_LARGE_RESULTS = 32;

        private final OperatorContext context;
        private final OperatorMemory memory;
        private final Cursor<Batch> batches;
        private final Map<List<@Nullable Object>, Batch> results = new HashMap<>();
        private final Map<List<@Nullable Object>, RowBuffer> largeResults = new HashMap<>();
        private Batch batch = new Batch(0, List.of());
        private Batch values = batch;
        private int row;

        /** The rest of a result of several batches, paired with its input row. */
        private Cursor<Batch> large = () -> null;

        Rows(OperatorContext context, Cursor<Batch> batches) {
            this.context = context;
            this.memory = new OperatorMemory(context.task());
            this.batches = batches;
        }

        @Override
        public @Nullable Batch next() {
            Batch more = large.next();
            if (more != null) {
                return more;
            }
            while (row == batch.size()) {
                Batch following = batches.next();
                if (following == null) {
                    return null;
                }
                batch = following;
                values = Evaluator.project(context.bind(exprs), batch);
                row = 0;
            }
            context.task().control().check();
            if (!context.task().hasRoom(memory.bytes(), 0) || largeResults.size() > MOST_LARGE_RESULTS) {
                forgetResults();
            }
            List<Batch> parts = new ArrayList<>();
            IntStream.Builder repeated = IntStream.builder();
            for (long size = 0; row < batch.size() && size < Batches.ROWS; row++) {
                List<@Nullable Object> key = Batches.row(values, row);
                Batch result = results.get(key);
                if (result == null) {
                    RowBuffer known = largeResults.get(key);
                    RowBuffer rows = known != null ? known : run(key, context);
                    if (rows.rows() > Batches.ROWS) {
                        largeResults.put(key, rows);
                        Batch own = batch.slice(row, ++row);
                        large = rows.read()
                                .rows(context.task())
                                .map(some -> Batches.beside(own.take(new int[some.size()], some.size()), some));
                        break;
                    }
                    result = rows.rows() == 0 && kind != HashJoinOperator.Kind.INNER
                            ? Batches.nulls(query.types(), 1)
                            : rows.load(memory);
                    memory.reserve(BYTES_PER_RESULT);
                    results.put(key, result);
                }
                parts.add(result);
                size += result.size();
                for (int i = 0; i < result.size(); i++) {
                    repeated.add(row);
                }
            }
            int[] rows = repeated.build().toArray();
            return Batches.beside(batch.take(rows, rows.length), Batch.concat(query.types(), parts));
        }

        @Override
        public void close() {
            large.close();
            forgetResults();
            memory.close();
            batches.close();
        }

        private void forgetResults() {
            results.clear();
            largeResults.values().forEach(RowBuffer::release);
            largeResults.clear();
            memory.set(0);
        }
    }

    private RowBuffer run(List<@Nullable Object> values, OperatorContext context) {
        List<List<Expr.Literal>> parameters = new ArrayList<>(context.query().parameters());
        for (int i = 0; i < slots.size(); i++) {
            parameters.set(
                    slots.get(i),
                    List.of(new Expr.Literal(values.get(i), exprs.get(i).type())));
        }
        RowBuffer rows = context.repeatedWith(parameters).collect(query, List.of());
        if (rows.rows() > 1 && kind == HashJoinOperator.Kind.SINGLE) {
            throw Batches.tooManyRows();
        }
        return rows;
    }
}
