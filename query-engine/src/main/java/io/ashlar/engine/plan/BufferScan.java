package io.ashlar.engine.plan;

import io.ashlar.engine.pipeline.Pipeline;
import io.ashlar.engine.spill.RowBuffer;
import io.ashlar.schema.expr.SqlType;
import java.util.List;

/** Reads rows that another operator keeps. */
public record BufferScan(String describe, RowBuffer rows) implements Plan.Executable {
    @Override
    public List<SqlType> types() {
        return rows.types();
    }

    @Override
    public Pipeline open(OperatorContext context, ReadHints hints) {
        return rows.read();
    }

    @Override
    public RowEstimate estimate(OperatorContext context, List<KeyFilter> filters) {
        return RowEstimate.of((double) rows.rows());
    }
}
