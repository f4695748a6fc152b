package io.ashlar.planner.scan;

import io.ashlar.planner.QueryContext;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Exprs;
import io.ashlar.schema.expr.Measure;
import io.ashlar.schema.expr.Op;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.storage.QueryControl;
import io.ashlar.storage.aggregate.Fold;
import io.ashlar.storage.aggregate.GroupKey;
import io.ashlar.storage.scan.LongSet;
import io.ashlar.storage.scan.ScanInput;
import io.ashlar.storage.scan.ScanRequest;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Aggregates one segment. Keys stay codes wherever they can. */
final class SegmentRollup {
    /** An array of so many groups costs next to nothing. */
    private static final long FEW_GROUPS = 1 << 10;

    private static final int MIN_NARROWED_CODES = 1 << 12;

    final Reading reading;
    final Inputs inputs;

    /** For each key; null for one that is grouped by value. */
    final @Nullable Coding[] codings;

    final List<Fold> folds = new ArrayList<>();

    SegmentRollup(Reading reading, QueryContext context) {
        this.reading = reading;
        inputs = new Inputs(context, reading.scan().rows(), false);
        List<Term> keys = reading.route().columns();
        codings = new Coding[keys.size()];
        for (int key = 0; key < codings.length; key++) {
            codings[key] = inputs.coding(keys.get(key));
        }
    }

    Route.Gather gather(int slot) {
        return reading.route().gathers().get(slot);
    }

    /** Adds the next fold as its route has it. */
    void addFold(int slot) {
        Route.Gather gather = gather(slot);
        List<Expr> args = new ArrayList<>(gather.args().size());
        for (Term arg : gather.args()) {
            args.add(inputs.value(arg));
        }
        Term weight = gather.weight();
        folds.add(new Fold(
                new Measure(gather.kind(), args, inputs.value(gather.filter())),
                gather.mode(),
                weight == null ? null : inputs.value(weight)));
    }

    /** Adds the next fold as a bitmap: of its argument's codes, or of the ids that a table gives them. */
    void addBitmapFold(int slot, Coding coding, int @Nullable [] ids) {
        Expr member = ids == null
                ? coding.codes()
                : new Expr.Input(inputs.add(new ScanInput.Recoded(coding.input(), ids)), SqlType.INTEGER);
        Expr filter = inputs.value(gather(slot).filter());
        if (coding.hasNulls()) {
            filter = Exprs.and(
                    List.of(filter, Exprs.predicate(Op.LESS, coding.codes(), Inputs.code(coding.size() - 1L))));
        }
        folds.add(new Fold(new Measure(Measure.Kind.DISTINCT, List.of(member), filter), Fold.Mode.IDS, null));
    }

    /** The partial, with the codes of each key that has a coding. */
    Batch run(QueryControl control, UnaryOperator<Batch> thin) {
        boolean narrow = possibleGroups() > Math.max(FEW_GROUPS, reading.scan().rows() / 4);
        List<GroupKey> keys = new ArrayList<>(codings.length);
        @Nullable Vector[] survivors = new Vector[codings.length];
        for (int key = 0; key < codings.length; key++) {
            Term term = reading.route().columns().get(key);
            Coding coding = codings[key];
            if (coding == null) {
                keys.add(GroupKey.ofValues(inputs.value(term)));
                continue;
            }
            Vector codes = narrow ? survivingCodes(term) : null;
            survivors[key] = codes;
            keys.add(codes == null ? new GroupKey(coding.codes(), coding.size()) : renumbered(coding, codes));
        }
        Batch partial =
                reading.scan().aggregate(new ScanRequest(reading.selection(inputs), keys, folds), control, thin);
        if (!narrow) {
            return partial;
        }
        List<Vector> columns = new ArrayList<>(partial.columns());
        for (int key = 0; key < codings.length; key++) {
            Vector codes = survivors[key];
            if (codes != null) {
                columns.set(key, codes.take(columns.get(key)));
            }
        }
        return new Batch(partial.size(), columns);
    }

    private double possibleGroups() {
        double groups = 1;
        for (Coding coding : codings) {
            groups *= coding == null ? 1 : coding.size();
        }
        return groups;
    }

    /** The codes of a key that its own filter lets through, when those are few enough to be worth renumbering. */
    private @Nullable Vector survivingCodes(Term key) {
        if (!(key.bare() instanceof Field.Stored field)
                || field.size > Math.max(MIN_NARROWED_CODES, reading.scan().rows())) {
            return null;
        }
        LongSet set = reading.filtering().setOf(field.column);
        if (set == null || set.count() > field.size / 2) {
            return null;
        }
        long[] codes = new long[(int) set.count()];
        int next = 0;
        for (int range = 0; range < set.ranges(); range++) {
            for (long code = set.first(range); code <= set.last(range); code++) {
                codes[next++] = code;
            }
        }
        return Vector.ofLongs(SqlType.INTEGER, codes);
    }

    private GroupKey renumbered(Coding coding, Vector codes) {
        int[] positions = new int[coding.size()];
        for (int position = 0; position < codes.size(); position++) {
            positions[(int) codes.longs()[position]] = position;
        }
        int input = inputs.add(new ScanInput.Recoded(coding.input(), positions));
        return new GroupKey(new Expr.Input(input, SqlType.INTEGER), codes.size());
    }
}
