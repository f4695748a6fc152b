package io.ashlar.engine.scan;

import io.ashlar.engine.cuboid.CuboidMatch;
import io.ashlar.engine.cuboid.CuboidOrLookupColumn;
import io.ashlar.engine.cuboid.CuboidTerm;
import io.ashlar.engine.cuboid.ExprValueCodes;
import io.ashlar.engine.plan.QueryContext;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Exprs;
import io.ashlar.schema.expr.Measure;
import io.ashlar.schema.expr.Op;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.storage.aggregate.AggregateSpec;
import io.ashlar.storage.aggregate.GroupKey;
import io.ashlar.storage.request.LongRangeSet;
import io.ashlar.storage.request.ScanInput;
import io.ashlar.storage.request.ScanRequest;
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

    final SegmentRead read;
    final ScanInputs inputs;

    /** For each key; null for one that is grouped by value. */
    final @Nullable ExprValueCodes[] codings;

    final List<AggregateSpec> specs = new ArrayList<>();

    SegmentRollup(SegmentRead read, QueryContext context) {
        this.read = read;
        inputs = new ScanInputs(context, read.scan().rows(), false);
        List<CuboidTerm> keys = read.match().columns();
        codings = new ExprValueCodes[keys.size()];
        for (int key = 0; key < codings.length; key++) {
            codings[key] = inputs.coding(keys.get(key));
        }
    }

    CuboidMatch.StateSource stateSource(int slot) {
        return read.match().stateSources().get(slot);
    }

    /** Adds a slot's aggregate as the cuboid match gives it. */
    void addAggregate(int slot) {
        CuboidMatch.StateSource stateSource = stateSource(slot);
        List<Expr> args = new ArrayList<>(stateSource.args().size());
        for (CuboidTerm arg : stateSource.args()) {
            boolean orders = stateSource.kind() == Measure.Kind.MIN || stateSource.kind() == Measure.Kind.MAX;
            // Codes compare faster than text, but a coprocessor can be sent only a table of values.
            args.add(
                    orders && arg.bare() instanceof CuboidOrLookupColumn.Valued field && field.size > MIN_NARROWED_CODES
                            ? inputs.output(arg)
                            : inputs.value(arg));
        }
        CuboidTerm weight = stateSource.weight();
        specs.add(new AggregateSpec(
                new Measure(stateSource.kind(), args, inputs.value(stateSource.filter())),
                stateSource.mode(),
                weight == null ? null : inputs.value(weight)));
    }

    /** Adds a slot's aggregate as a bitmap: of its argument's codes, or of the ids that a table gives them. */
    void addBitmapAggregate(int slot, ExprValueCodes coding, int @Nullable [] ids) {
        Expr member = ids == null
                ? coding.codes()
                : new Expr.Input(inputs.add(new ScanInput.Recoded(coding.input(), ids)), SqlType.INTEGER);
        Expr filter = inputs.value(stateSource(slot).filter());
        if (coding.hasNulls()) {
            filter = Exprs.and(
                    List.of(filter, Exprs.predicate(Op.LESS, coding.codes(), ScanInputs.code(coding.size() - 1L))));
        }
        specs.add(new AggregateSpec(
                new Measure(Measure.Kind.DISTINCT, List.of(member), filter), AggregateSpec.Mode.IDS, null));
    }

    /**
     * What to ask of the kernel.
     *
     * @param restore turns the kernel's partial into one with the codes of each key that has a coding
     */
    record Request(ScanRequest scan, UnaryOperator<Batch> restore) {}

    Request request() {
        boolean narrow = possibleGroups() > Math.max(FEW_GROUPS, read.scan().rows() / 4);
        List<GroupKey> keys = new ArrayList<>(codings.length);
        @Nullable Vector[] survivors = new Vector[codings.length];
        for (int key = 0; key < codings.length; key++) {
            CuboidTerm term = read.match().columns().get(key);
            ExprValueCodes coding = codings[key];
            if (coding == null) {
                keys.add(GroupKey.ofValues(inputs.value(term)));
                continue;
            }
            Vector codes = narrow ? survivingCodes(term) : null;
            survivors[key] = codes;
            keys.add(codes == null ? new GroupKey(coding.codes(), coding.size()) : renumbered(coding, codes));
        }
        return new Request(new ScanRequest(read.selection(inputs), keys, specs), partial -> {
            List<Vector> columns = new ArrayList<>(partial.columns());
            for (int key = 0; key < codings.length; key++) {
                Vector codes = survivors[key];
                if (codes != null) {
                    columns.set(key, codes.take(columns.get(key)));
                }
            }
            return new Batch(partial.size(), columns);
        });
    }

    private double possibleGroups() {
        double groups = 1;
        for (ExprValueCodes coding : codings) {
            groups *= coding == null ? 1 : coding.size();
        }
        return groups;
    }

    /** The codes of a key that its own filter lets through, when those are few enough to be worth renumbering. */
    private @Nullable Vector survivingCodes(CuboidTerm key) {
        if (!(key.bare() instanceof CuboidOrLookupColumn.Stored field)
                || field.size > Math.max(MIN_NARROWED_CODES, read.scan().rows())) {
            return null;
        }
        LongRangeSet set = read.boundFilter().setOf(field.column);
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

    private GroupKey renumbered(ExprValueCodes coding, Vector codes) {
        int[] positions = new int[coding.size()];
        for (int position = 0; position < codes.size(); position++) {
            positions[(int) codes.longs()[position]] = position;
        }
        int input = inputs.add(new ScanInput.Recoded(coding.input(), positions));
        return new GroupKey(new Expr.Input(input, SqlType.INTEGER), codes.size());
    }
}
