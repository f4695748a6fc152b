package io.ashlar.engine.plan;

import io.ashlar.engine.pipeline.Pipeline;
import io.ashlar.engine.pipeline.TaskContext;
import io.ashlar.engine.spill.RowBuffer;
import io.ashlar.schema.expr.Expr;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** What an operator is opened in. It is used by one thread at a time, which is never a morsel's among several. */
public interface OperatorContext {
    QueryContext query();

    TaskContext task();

    /** Starts one of the operator's inputs. */
    Pipeline open(Plan input, ReadHints hints);

    RowEstimate estimate(Plan input, List<KeyFilter> filters);

    /** The same execution with other parameters, for inputs that may be opened any number of times. */
    OperatorContext repeatedWith(List<List<Expr.Literal>> parameters);

    /** The same execution with more parameters. */
    OperatorContext with(List<List<Expr.Literal>> parameters);

    /** The results that are kept until the query ends, by the id of their shared plan. */
    Map<Integer, RowBuffer> sharedResults();

    default Expr bind(Expr expr) {
        return query().bind(expr);
    }

    default List<Expr> bind(List<Expr> exprs) {
        List<Expr> bound = new ArrayList<>(exprs.size());
        for (Expr expr : exprs) {
            bound.add(bind(expr));
        }
        return bound;
    }

    /** Runs an input to its end. */
    default RowBuffer collect(Plan input, List<KeyFilter> filters) {
        return RowBuffer.collect(open(input, ReadHints.of(filters)), input.types(), task());
    }
}
