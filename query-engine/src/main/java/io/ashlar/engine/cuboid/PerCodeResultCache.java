package io.ashlar.engine.cuboid;

import io.ashlar.engine.expr.TypeCoercion;
import io.ashlar.engine.plan.QueryContext;
import io.ashlar.schema.AshlarException;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.Exprs;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.schema.expr.Values;
import io.ashlar.storage.StoreHandle;
import io.ashlar.storage.control.ParallelTasks;
import io.ashlar.storage.dictionary.Dictionary;
import io.ashlar.storage.eval.Evaluator;
import io.ashlar.storage.lookup.LookupReader;
import io.ashlar.storage.request.LongRangeSet;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.TextDictionary;
import io.ashlar.storage.vector.Vector;
import io.ashlar.storage.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.function.ObjIntConsumer;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What is worked out once for each code of a field, and kept in the store's cache. Entries are named by the content
 * that they come from, so segments share them. Terms are bound and have a pivot. A term that fails for some
 * value has no table: that value may never be reached, so the caller evaluates row by row.
 */
public final class PerCodeResultCache {
    private static final int CHUNK = 8192;
    private static final int MOST_RANKS = 1 << 20;
    private static final int BYTES_PER_NODE = 64;

    private enum Kind {
        CODES,
        VALUES,
        RANKS,
        SET,
        ROOT_SET,
        IDS
    }

    private record Key(Kind kind, Expr expr, List<?> sources) {}

    /** A term's values for the codes {@code [from, to)} of its pivot. */
    @FunctionalInterface
    private interface Evaluation {
        @Nullable
        Vector of(int from, int to);
    }

    private record Entry(@Nullable Object table) {}

    /**
     * An order-preserving code map.
     *
     * @param codes for each code of the pivot, a position in {@code values}
     * @param values ascending and distinct, then NULL
     */
    public record Ranks(int[] codes, Vector values, UnaryOperator<Vector> decoder) {}

    private PerCodeResultCache() {}

    /** For each code of a field, the code of one that follows from it. */
    public static int[] codes(CuboidOrLookupColumn.Coded from, CuboidOrLookupColumn.Coded to, StoreHandle store) {
        CuboidOrLookupColumn.Coded parent = Objects.requireNonNull(to.parent);
        if (parent == from) {
            return step(to, store);
        }
        Key key = new Key(Kind.CODES, Expr.Literal.TRUE, List.of(from.path, to.path));
        return Objects.requireNonNull(cached(store, key, int[].class, table -> 4L * table.length, () -> {
            UnaryOperator<Vector> recode = recoder(from, to, store);
            int[] table = new int[from.size];
            for (int first = 0; first < table.length; first += CHUNK) {
                int end = Math.min(table.length, first + CHUNK);
                long[] codes = recode.apply(run(first, end)).longs();
                for (int code = first; code < end; code++) {
                    table[code] = (int) codes[code - first];
                }
            }
            return table;
        }));
    }

    /** The same mapping for a vector of codes, one lookup at a time. It makes no table of a large lookup's column. */
    public static UnaryOperator<Vector> recoder(
            CuboidOrLookupColumn.Coded from, CuboidOrLookupColumn.Coded to, StoreHandle store) {
        if (to == from) {
            return codes -> codes;
        }
        UnaryOperator<Vector> before = recoder(from, Objects.requireNonNull(to.parent), store);
        UnaryOperator<Vector> last =
                to instanceof CuboidOrLookupColumn.Cell cell && !store.cache().affordsTable(cell.row.size)
                        ? new LookupReader(store, cell.row.lookup).codesAt(cell.name)
                        : through(step(to, store));
        return codes -> last.apply(before.apply(codes));
    }

    private static UnaryOperator<Vector> through(int[] table) {
        return given -> {
            long[] from = given.longs();
            long[] codes = new long[given.size()];
            for (int i = 0; i < codes.length; i++) {
                codes[i] = table[(int) from[i]];
            }
            return Vector.ofLongs(SqlType.INTEGER, codes);
        };
    }

    private static Vector run(int from, int to) {
        long[] codes = new long[to - from];
        Arrays.setAll(codes, i -> from + i);
        return Vector.ofLongs(SqlType.INTEGER, codes);
    }

    private static int[] step(CuboidOrLookupColumn.Coded to, StoreHandle store) {
        if (to instanceof CuboidOrLookupColumn.Cell cell) {
            return new LookupReader(store, cell.row.lookup).codesByRow(cell.name);
        }
        CuboidOrLookupColumn.Row row = (CuboidOrLookupColumn.Row) to;
        Dictionary foreignKey = store.dictionary(((CuboidOrLookupColumn.Valued) row.keys.get(0)).dictionary);
        return new LookupReader(store, row.lookup).rowsByCode(row.keyColumns.get(0), foreignKey);
    }

    /** The term's value for each code of its pivot. */
    public static @Nullable Vector values(CuboidTerm term, QueryContext context) {
        if (couldReveal(term, context)) {
            return null;
        }
        return cached(context.store(), key(Kind.VALUES, term), Vector.class, Vector::bytes, () -> {
            Batch[] chunks = new Batch[chunks(term)];
            if (!evaluate(term, context, (values, chunk) -> chunks[chunk] = Batch.of(values))) {
                return null;
            }
            Vector values = Batch.concat(List.of(chunks[0].column(0).type()), List.of(chunks))
                    .column(0);
            return values.isLongs() ? values.withBits(values.bits()) : values;
        });
    }

    public static @Nullable Ranks ranks(CuboidTerm term, QueryContext context) {
        if (couldReveal(term, context)) {
            return null;
        }
        return cached(
                context.store(),
                key(Kind.RANKS, term),
                Ranks.class,
                ranks -> 4L * ranks.codes.length + ranks.values.bytes(),
                () -> {
                    int[] codes = new int[pivot(term).size];
                    Map<Object, Integer> ids = new ConcurrentHashMap<>();
                    AtomicInteger next = new AtomicInteger();
                    boolean whole = evaluate(term, context, (values, chunk) -> {
                        for (int i = 0; i < values.size() && ids.size() <= MOST_RANKS; i++) {
                            Object value = values.get(i);
                            codes[chunk * CHUNK + i] =
                                    value == null ? -1 : ids.computeIfAbsent(value, unused -> next.getAndIncrement());
                        }
                    });
                    return whole && ids.size() <= MOST_RANKS
                            ? rank(codes, ids, term.expr().type())
                            : null;
                });
    }

    /** Turns ids, with -1 for NULL, into ranks. */
    private static Ranks rank(int[] codes, Map<Object, Integer> ids, SqlType type) {
        List<Object> sorted = ids.keySet().stream().sorted(Values::compare).toList();
        int[] rankOfId = new int[sorted.size()];
        for (int rank = 0; rank < rankOfId.length; rank++) {
            rankOfId[Objects.requireNonNull(ids.get(sorted.get(rank)))] = rank;
        }
        Arrays.setAll(codes, code -> codes[code] < 0 ? rankOfId.length : rankOfId[codes[code]]);
        Vector distinct = new VectorBuilder(type, sorted.size() + 1)
                .addAll(Vector.of(type, sorted))
                .add(null)
                .build();
        TextDictionary texts = new TextDictionary(sorted.size(), distinct::take);
        return new Ranks(
                codes,
                distinct,
                TypeCoercion.isText(type)
                        ? given -> Vector.ofCodes(texts, given.longs(), given.size())
                        : distinct::take);
    }

    private static int chunks(CuboidTerm term) {
        return (pivot(term).size + CHUNK - 1) / CHUNK;
    }

    /** Hands over a term's values for each chunk of its pivot's codes, on any thread. False if it fails for some code. */
    private static boolean evaluate(CuboidTerm term, QueryContext context, ObjIntConsumer<Vector> results) {
        Evaluation evaluator = evaluator(term, context);
        AtomicBoolean failed = new AtomicBoolean();
        new ParallelTasks(context.control()).run(chunks(term), chunk -> {
            Vector values =
                    failed.get() ? null : evaluator.of(chunk * CHUNK, Math.min(pivot(term).size, (chunk + 1) * CHUNK));
            if (values == null) {
                failed.set(true);
            } else {
                results.accept(values, chunk);
            }
        });
        return !failed.get();
    }

    /** The codes of its pivot for which a condition is TRUE. */
    public static @Nullable LongRangeSet set(CuboidTerm condition, QueryContext context) {
        if (couldReveal(condition, context)) {
            return null;
        }
        return cached(context.store(), key(Kind.SET, condition), LongRangeSet.class, PerCodeResultCache::bytes, () -> {
            long[] words = new long[pivot(condition).size / Long.SIZE + 1];
            boolean whole = evaluate(condition, context, (truths, chunk) -> {
                for (int i = 0; i < truths.size(); i++) {
                    words[(chunk * CHUNK + i) >>> 6] |= (truths.isTrue(i) ? 1L : 0L) << i;
                }
            });
            return whole ? LongRangeSet.of(BitSet.valueOf(words)) : null;
        });
    }

    /** The codes of a field's root, such as a foreign key, that map to any of these codes of the field. */
    public static LongRangeSet rootSet(CuboidOrLookupColumn.Coded field, LongRangeSet codes, StoreHandle store) {
        if (codes.isEmpty()) {
            return codes;
        }
        Key key = new Key(Kind.ROOT_SET, Expr.Literal.TRUE, List.of(field.path, codes));
        return Objects.requireNonNull(cached(store, key, LongRangeSet.class, set -> bytes(set) + bytes(codes), () -> {
            long[] wanted = Arrays.copyOf(bits(codes).toLongArray(), field.size / Long.SIZE + 1);
            int size = field.root().size;
            long[] found = new long[size / Long.SIZE + 1];
            if (store.cache().affordsTable(size)) {
                int[] table = codes(field.root(), field, store);
                for (int code = 0; code < size; code++) {
                    found[code >>> 6] |= bit(wanted, table[code]) << code;
                }
            } else {
                UnaryOperator<Vector> recode = recoder(field.root(), field, store);
                for (int first = 0; first < size; first += CHUNK) {
                    long[] own = recode.apply(run(first, Math.min(size, first + CHUNK)))
                            .longs();
                    for (int i = 0; i < own.length; i++) {
                        found[(first + i) >>> 6] |= bit(wanted, (int) own[i]) << (first + i);
                    }
                }
            }
            return LongRangeSet.of(BitSet.valueOf(found));
        }));
    }

    private static long bit(long[] words, int position) {
        return (words[position >>> 6] >>> position) & 1;
    }

    public static BitSet bits(LongRangeSet codes) {
        BitSet bits = new BitSet();
        for (int range = 0; range < codes.ranges(); range++) {
            bits.set((int) codes.first(range), (int) codes.last(range) + 1);
        }
        return bits;
    }

    /** For each of some codings, a table from its codes to ids that equal values share in all of them. */
    public static int[][] sharedIds(List<ExprValueCodes> codings, QueryContext context) {
        Key key = new Key(
                Kind.IDS,
                Expr.Literal.TRUE,
                codings.stream().map(ExprValueCodes::meaning).toList());
        ToLongFunction<int[][]> bytes = tables ->
                Stream.of(tables).mapToLong(table -> 4L * table.length).sum();
        return Objects.requireNonNull(cached(
                context.store(), key, int[][].class, bytes, () -> CrossSegmentCodeIds.of(codings, context.control())));
    }

    /** A key that is equal for terms whose tables are equal. */
    public static Object meaning(CuboidTerm term) {
        return key(Kind.RANKS, term);
    }

    /** It holds the tables that it needs, so they are made once even if the cache cannot keep them. */
    private static Evaluation evaluator(CuboidTerm term, QueryContext context) {
        CuboidOrLookupColumn.Coded pivot = pivot(term);
        List<BiFunction<Integer, Integer, Vector>> columns = new ArrayList<>();
        for (CuboidOrLookupColumn field : term.fields()) {
            CuboidOrLookupColumn.Valued valued = (CuboidOrLookupColumn.Valued) field;
            Dictionary dictionary = context.store().dictionary(valued.dictionary);
            UnaryOperator<Vector> recode = recoder(pivot, valued, context.store());
            columns.add(
                    valued == pivot
                            ? dictionary::values
                            : (from, to) -> dictionary.decode(recode.apply(run(from, to))));
        }
        return (from, to) -> {
            context.control().check();
            return attempt(
                    term.expr(),
                    new Batch(
                            to - from,
                            columns.stream()
                                    .map(column -> column.apply(from, to))
                                    .toList()));
        };
    }

    /** An expression's values, or null if it fails for any row. */
    public static @Nullable Vector attempt(Expr expr, Batch rows) {
        try {
            return Evaluator.evaluate(expr, rows);
        } catch (AshlarException failure) {
            return null;
        }
    }

    /** A function of text can be made slow for one value, so under row filters it runs only on rows that pass them. */
    private static boolean couldReveal(CuboidTerm term, QueryContext context) {
        return context.hidesRows()
                && Exprs.contains(
                        term.expr(),
                        part -> part instanceof Expr.Function
                                && Exprs.contains(
                                        part,
                                        operand -> TypeCoercion.isText(operand.type())
                                                || operand.type().equals(SqlType.OBJECT)));
    }

    private static CuboidOrLookupColumn.Coded pivot(CuboidTerm term) {
        return Objects.requireNonNull(term.pivot());
    }

    private static Key key(Kind kind, CuboidTerm term) {
        List<String> paths = new ArrayList<>(term.fields().size() + 1);
        paths.add(pivot(term).path);
        for (CuboidOrLookupColumn field : term.fields()) {
            paths.add(((CuboidOrLookupColumn.Coded) field).path);
        }
        return new Key(kind, term.expr(), paths);
    }

    private static <T> @Nullable T cached(
            StoreHandle store, Key key, Class<T> type, ToLongFunction<T> bytes, Supplier<@Nullable T> make) {
        ToLongFunction<Entry> weight = entry -> BYTES_PER_NODE * (nodes(key.expr) + 4L * key.sources.size())
                + (entry.table == null ? 0 : bytes.applyAsLong(type.cast(entry.table)));
        return type.cast(store.cache().get(key, Entry.class, () -> new Entry(make.get()), weight).table);
    }

    private static long nodes(Expr expr) {
        return 1 + expr.args().stream().mapToLong(PerCodeResultCache::nodes).sum();
    }

    private static long bytes(LongRangeSet set) {
        return 16L * set.ranges();
    }
}
