package io.ashlar.storage.eval;

import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Op;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.TextDictionary;
import io.ashlar.storage.vector.Vector;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Evaluates a function of one coded text once for each code that a batch has, and not for each row. */
final class DistinctCodeEvaluator {
    private DistinctCodeEvaluator() {}

    /** Null unless the first operand is a column of codes that must repeat, and the others are constants. */
    static @Nullable Vector evaluate(Expr expr, Batch batch) {
        List<Expr> args = expr.args();
        if (args.isEmpty()
                || !(args.get(0) instanceof Expr.Input input)
                || input.type().kind() != SqlType.Kind.VARCHAR
                || (expr instanceof Expr.Call call && (call.op() == Op.IS_NULL || call.op() == Op.IS_NOT_NULL))) {
            return null;
        }
        Vector column = batch.column(input.index());
        TextDictionary dictionary = column.dictionary();
        if (dictionary == null
                || dictionary.nullCode() >= batch.size() / 2
                || !args.stream().skip(1).allMatch(Expr.Literal.class::isInstance)) {
            return null;
        }
        long[] codes = column.longs();
        int[] placeOfCode = new int[dictionary.nullCode() + 1];
        long[] distinct = new long[placeOfCode.length];
        int[] places = new int[batch.size()];
        int count = 0;
        for (int row = 0; row < places.length; row++) {
            int code = (int) codes[row];
            if (placeOfCode[code] == 0) {
                distinct[count] = code;
                placeOfCode[code] = ++count;
            }
            places[row] = placeOfCode[code] - 1;
        }
        Vector values = Vector.ofCodes(dictionary, distinct, count).decoded();
        return Evaluator.evaluate(expr, new Batch(count, Collections.nCopies(input.index() + 1, values)))
                .take(places, places.length);
    }
}
