package io.ashlar.engine.operator;

import com.google.common.collect.Lists;
import io.ashlar.engine.expr.TypedExprs;
import io.ashlar.engine.pipeline.Batches;
import io.ashlar.engine.pipeline.OperatorMemory;
import io.ashlar.engine.pipeline.Pipeline;
import io.ashlar.engine.plan.InputExprs;
import io.ashlar.engine.plan.OperatorContext;
import io.ashlar.engine.plan.Plan;
import io.ashlar.engine.plan.ReadHints;
import io.ashlar.engine.spill.RowBuffer;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Vector;
import java.util.ArrayList;
import java.util.List;

/**
 * Runs the sub-queries that do not depend on a row, and then the query with their results as parameters. To a cuboid
 * they are constants, so they narrow its key ranges like any other.
 *
 * @param slots how many parameters there are in all, the statement's own first
 */
public record SubQueryFirstOperator(List<Binding> bindings, int slots, Plan query) implements Plan.Executable {
    private static final int LITERAL_BYTES = 128;

    /**
     * A sub-query and the first of the parameters that it fills.
     *
     * @param list false for one parameter for each column of its only row; true for three: its values, whether there
     *     are any, and whether one is NULL
     */
    public record Binding(Plan plan, boolean list, int slot) {}

    @Override
    public List<SqlType> types() {
        return query.types();
    }

    @Override
    public List<Plan> inputs() {
        return InputExprs.concat(Lists.transform(bindings, Binding::plan), List.of(query));
    }

    @Override
    public String describe() {
        return "SubQueryFirst(" + bindings.size() + ")";
    }

    @Override
    public Pipeline open(OperatorContext context, ReadHints hints) {
        return bind(context).open(query, hints);
    }

    /** The context with every parameter filled. Those that a row fills later are NULL for now. */
    OperatorContext bind(OperatorContext context) {
        List<List<Expr.Literal>> values = new ArrayList<>(context.query().parameters());
        while (values.size() < slots) {
            values.add(List.of(TypedExprs.NULL));
        }
        OperatorContext bound = context.with(values);
        // It is given back at the end of the query.
        OperatorMemory literals = new OperatorMemory(context.task());
        for (Binding binding : bindings) {
            Plan plan = binding.list()
                    ? binding.plan()
                    : new Plan.Sort(binding.plan(), List.of(), null, TypedExprs.integer(2));
            RowBuffer kept = bound.collect(plan, List.of());
            literals.reserve(LITERAL_BYTES * kept.rows());
            Batch rows = kept.load(literals);
            List<List<Expr.Literal>> results = binding.list() ? asList(rows.column(0)) : asRow(rows);
            for (int i = 0; i < results.size(); i++) {
                values.set(binding.slot() + i, results.get(i));
            }
        }
        return bound;
    }

    private static List<List<Expr.Literal>> asRow(Batch rows) {
        if (rows.size() > 1) {
            throw Batches.tooManyRows();
        }
        return rows.columns().stream()
                .map(column -> List.of(new Expr.Literal(rows.size() == 0 ? null : column.get(0), column.type())))
                .toList();
    }

    private static List<List<Expr.Literal>> asList(Vector column) {
        List<Expr.Literal> values = column.toList().stream()
                .map(value -> new Expr.Literal(value, column.type()))
                .toList();
        Expr.Literal missing = new Expr.Literal(null, column.type());
        return List.of(
                values.isEmpty() ? List.of(missing) : values,
                List.of(new Expr.Literal(!values.isEmpty(), SqlType.BOOLEAN)),
                List.of(new Expr.Literal(values.contains(missing), SqlType.BOOLEAN)));
    }
}
