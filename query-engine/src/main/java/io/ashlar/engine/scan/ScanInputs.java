package io.ashlar.engine.scan;

import io.ashlar.engine.cuboid.CuboidOrLookupColumn;
import io.ashlar.engine.cuboid.CuboidTerm;
import io.ashlar.engine.cuboid.ExprValueCodes;
import io.ashlar.engine.cuboid.PerCodeResultCache;
import io.ashlar.engine.expr.TypeCoercion;
import io.ashlar.engine.plan.QueryContext;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Exprs;
import io.ashlar.schema.expr.Op;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.storage.control.MemoryCache;
import io.ashlar.storage.dictionary.Dictionary;
import io.ashlar.storage.lookup.LookupReader;
import io.ashlar.storage.request.LongRangeSet;
import io.ashlar.storage.request.ScanInput;
import io.ashlar.storage.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Gathers the inputs of one scan. A scan that is large enough evaluates a term once per dictionary code, not per row.
 */
final class ScanInputs {
    /** Tables of so many codes are always worth making, since they are kept. */
    static final int SMALL_TABLE = 1 << 14;

    private static final int MAX_VALUE_TABLE = 1 << 20;
    private static final int MAX_COMPARED_RANGES = 2;

    private final QueryContext context;
    private final long codeLimit;
    private final long valueLimit;

    /** The most codes for which to work out an expression whose table takes a number for each. */
    private final long numberLimit;

    private final List<ScanInput> inputs = new ArrayList<>();
    private final Map<CuboidOrLookupColumn, Integer> asStored = new HashMap<>();
    private final Map<CuboidOrLookupColumn, Integer> decoded = new HashMap<>();

    /** A scan that is {@code lazy} may stop long before its last row. */
    ScanInputs(QueryContext context, long rows, boolean lazy) {
        this.context = context;
        this.codeLimit = tableLimit(rows);
        this.valueLimit = Math.min(codeLimit, lazy ? SMALL_TABLE : MAX_VALUE_TABLE);
        this.numberLimit = lazy
                ? valueLimit
                : Math.max(
                        valueLimit, Math.min(rows / 2, context.store().cache().capacity() / 8 / Long.BYTES));
    }

    /** The most codes that are worth visiting for a scan of so many rows. */
    static long tableLimit(long rows) {
        return Math.max(SMALL_TABLE, 2 * rows);
    }

    List<ScanInput> list() {
        return inputs;
    }

    int add(ScanInput input) {
        inputs.add(input);
        return inputs.size() - 1;
    }

    /** A term as an expression of the inputs. */
    Expr value(CuboidTerm term) {
        return boundValue(term.bind(context));
    }

    /** The same for a term that leaves the scan: text stays codes where it has them. */
    Expr output(CuboidTerm term) {
        ExprValueCodes coding = TypeCoercion.isText(term.expr().type()) ? coding(term) : null;
        return coding == null
                ? value(term)
                : new Expr.Input(
                        add(new ScanInput.Computed(
                                List.of(coding.input()),
                                codes -> coding.decoder().apply(codes.get(0)))),
                        SqlType.VARCHAR);
    }

    /** A condition: that a test picks an input's value. */
    Expr passes(Expr.Input input, Function<Vector, int[]> test) {
        return new Expr.Input(
                add(new ScanInput.Computed(List.of(input.index()), values -> {
                    long[] truths = new long[values.get(0).size()];
                    for (int row : test.apply(values.get(0))) {
                        truths[row] = 1;
                    }
                    return Vector.ofLongs(SqlType.BOOLEAN, truths);
                })),
                SqlType.BOOLEAN);
    }

    private Expr boundValue(CuboidTerm term) {
        Expr expr = term.expr();
        CuboidOrLookupColumn bare = term.bare();
        if (bare != null) {
            return new Expr.Input(values(bare), expr.type());
        }
        if (term.fields().isEmpty()) {
            return expr;
        }
        CuboidOrLookupColumn.Coded pivot = term.pivot();
        Vector table = pivot != null
                        && pivot.size
                                <= (TypeCoercion.isText(expr.type())
                                                || expr.type().equals(SqlType.OBJECT)
                                        ? valueLimit
                                        : numberLimit)
                ? PerCodeResultCache.values(term, context)
                : null;
        if (pivot != null && table != null) {
            return new Expr.Input(add(new ScanInput.Mapped(codes(pivot), table)), expr.type());
        }
        List<Expr> args = new ArrayList<>(expr.args().size());
        for (Expr arg : expr.args()) {
            args.add(arg instanceof Expr.Literal ? arg : boundValue(term.part(arg)));
        }
        return Exprs.withArgs(expr, args);
    }

    /** A term as codes, or null when it is to be had only as values. */
    @Nullable
    ExprValueCodes coding(CuboidTerm unbound) {
        if (unbound.bare() instanceof CuboidOrLookupColumn.Valued field) {
            Dictionary dictionary = context.store().dictionary(field.dictionary);
            return new ExprValueCodes(
                    codes(field), field.size, field.hasNulls, field.dictionary, dictionary::decodeLazily);
        }
        CuboidOrLookupColumn.Coded pivot = unbound.pivot();
        if (pivot == null || pivot.size > numberLimit || unbound.expr().type().equals(SqlType.OBJECT)) {
            return null;
        }
        CuboidTerm term = unbound.bind(context);
        PerCodeResultCache.Ranks ranks = PerCodeResultCache.ranks(term, context);
        if (ranks == null) {
            return null;
        }
        int input = add(new ScanInput.Recoded(codes(pivot), ranks.codes()));
        return new ExprValueCodes(
                input, ranks.values().size(), true, PerCodeResultCache.meaning(term), ranks.decoder());
    }

    /** A condition: that a field's code is in a set. */
    Expr isAmong(CuboidOrLookupColumn.Coded field, LongRangeSet set) {
        int input = codes(field);
        if (set.ranges() > MAX_COMPARED_RANGES && !context.store().cache().affordsTable(2L * field.size)) {
            BitSet members = PerCodeResultCache.bits(set);
            return new Expr.Input(
                    add(new ScanInput.Computed(List.of(input), codes -> {
                        long[] given = codes.get(0).longs();
                        long[] truths = new long[codes.get(0).size()];
                        Arrays.setAll(truths, row -> members.get((int) given[row]) ? 1 : 0);
                        return Vector.ofLongs(SqlType.BOOLEAN, truths);
                    })),
                    SqlType.BOOLEAN);
        }
        if (set.ranges() > MAX_COMPARED_RANGES) {
            long[] members = new long[field.size];
            PerCodeResultCache.bits(set).stream().forEach(code -> members[code] = 1);
            int mapped = add(new ScanInput.Mapped(input, Vector.ofLongs(SqlType.BOOLEAN, members)));
            return new Expr.Input(mapped, SqlType.BOOLEAN);
        }
        Expr code = new Expr.Input(input, SqlType.INTEGER);
        Expr[] ranges = new Expr[set.ranges()];
        Arrays.setAll(
                ranges,
                range -> Exprs.predicate(
                        Op.AND,
                        Exprs.predicate(Op.GREATER_OR_EQUAL, code, code(set.first(range))),
                        Exprs.predicate(Op.LESS_OR_EQUAL, code, code(set.last(range)))));
        return ranges.length == 1 ? ranges[0] : Exprs.predicate(Op.OR, ranges);
    }

    static Expr code(long code) {
        return new Expr.Literal(code, SqlType.INTEGER);
    }

    private int values(CuboidOrLookupColumn field) {
        if (field instanceof CuboidOrLookupColumn.Plain plain) {
            return asStored.computeIfAbsent(field, unused -> add(new ScanInput.Stored(plain.column, plain.type)));
        }
        CuboidOrLookupColumn.Valued valued = (CuboidOrLookupColumn.Valued) field;
        int codes = codes(valued);
        return decoded.computeIfAbsent(field, unused -> add(decoding(valued, codes)));
    }

    private ScanInput decoding(CuboidOrLookupColumn.Valued field, int codes) {
        if (field.size <= valueLimit) {
            CuboidTerm all = new CuboidTerm(new Expr.Input(0, field.dictionary.type()), List.of(field), field);
            Vector values = Objects.requireNonNull(PerCodeResultCache.values(all, context));
            // The NULL that ends the table would cost a pass over the rows, to find that none has its code.
            return new ScanInput.Mapped(
                    codes,
                    field.hasNulls || !values.isLongs() ? values : values.drawn(values.longs(), null, values.size()));
        }
        Dictionary dictionary = context.store().dictionary(field.dictionary);
        return new ScanInput.Computed(List.of(codes), vectors -> dictionary.decode(vectors.get(0)));
    }

    private int codes(CuboidOrLookupColumn.Coded field) {
        Integer input = asStored.get(field);
        if (input == null) {
            input = add(coded(field));
            asStored.put(field, input);
        }
        return input;
    }

    private ScanInput coded(CuboidOrLookupColumn.Coded field) {
        if (field instanceof CuboidOrLookupColumn.Stored stored) {
            return new ScanInput.Stored(stored.column, SqlType.INTEGER);
        }
        CuboidOrLookupColumn.Coded root = field.root();
        MemoryCache cache = context.store().cache();
        // Finding a row by its key costs far more than reading its cell, so that one table is made at any size.
        if (root != field
                && root.size <= codeLimit
                && (cache.affordsTable(root.size)
                        || (field instanceof CuboidOrLookupColumn.Row && field.parent == root))) {
            return new ScanInput.Recoded(codes(root), PerCodeResultCache.codes(root, field, context.store()));
        }
        if (field instanceof CuboidOrLookupColumn.Cell cell && !cache.affordsTable(cell.row.size)) {
            UnaryOperator<Vector> recode = PerCodeResultCache.recoder(cell.row, cell, context.store());
            return new ScanInput.Computed(List.of(codes(cell.row)), rows -> recode.apply(rows.get(0)));
        }
        if (field instanceof CuboidOrLookupColumn.Cell cell) {
            return new ScanInput.Recoded(codes(cell.row), PerCodeResultCache.codes(cell.row, cell, context.store()));
        }
        CuboidOrLookupColumn.Row row = (CuboidOrLookupColumn.Row) field;
        LookupReader lookup = new LookupReader(context.store(), row.lookup);
        return new ScanInput.Computed(
                row.keys.stream().map(this::values).toList(), keys -> lookup.find(row.keyColumns, keys));
    }
}
