package io.ashlar.engine.plan;

import com.google.common.base.Suppliers;
import io.ashlar.engine.expr.TypeCoercion;
import io.ashlar.engine.spill.RowBuffer;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.storage.aggregate.Aggregation;
import io.ashlar.storage.aggregate.GroupKey;
import io.ashlar.storage.control.QueryControl;
import io.ashlar.storage.dictionary.Dictionary;
import io.ashlar.storage.eval.Evaluator;
import io.ashlar.storage.metadata.DictionaryRef;
import io.ashlar.storage.request.LongRangeSet;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Vector;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The values of a join key in some rows, or a superset of them. It is worked out when it is first used.
 * Only {@link #keep} may be called on several threads. */
public final class KeySet {
    private static final long MOST_ROWS = 1 << 22;
    private static final long MOST_LISTED = 1 << 17;
    private static final long MOST_BITS = 1 << 26;
    private static final int CODES_AT_ONCE = 1 << 12;

    /** Looking a value up in a dictionary costs about as much as testing so many of the dictionary's. */
    private static final int TESTS_FOR_A_SEARCH = 24;

    /**
     * @param longs null unless the values are held as longs
     * @param texts null unless they are text, and few enough to list
     */
    private record Members(
            double distinct,
            Supplier<@Nullable LongRangeSet> longs,
            @Nullable Vector texts) {}

    private final SqlType type;
    private final Supplier<Members> members;
    private final Supplier<Set<@Nullable Object>> textSet;
    private final Map<DictionaryRef, Optional<LongRangeSet>> codes = new HashMap<>();

    /** The rows must not be released while the set is in use, unless {@link #settle} was called. */
    public KeySet(RowBuffer rows, Expr key) {
        this.type = key.type();
        this.members = Suppliers.memoize(() -> {
            boolean text = TypeCoercion.isText(type);
            if (rows.isSpilled() || rows.rows() > (text ? MOST_LISTED : MOST_ROWS) || type.equals(SqlType.OBJECT)) {
                return unknown(rows.rows());
            }
            List<Vector> values = rows.pages().stream()
                    .map(page -> Evaluator.evaluate(key, page.read()))
                    .toList();
            return text
                    ? ofTexts(values)
                    : values.stream().allMatch(Vector::isLongs) ? ofLongs(values, rows.rows()) : unknown(rows.rows());
        });
        this.textSet = Suppliers.memoize(
                () -> new HashSet<>(Objects.requireNonNull(members.get().texts).toList()));
    }

    /** Whether equal values of two types are the same longs, or the same text. */
    public static boolean areAlike(SqlType left, SqlType right) {
        return (left.isExact() && right.isExact()) ? left.scale() == right.scale() : left.equals(right);
    }

    public SqlType type() {
        return type;
    }

    /** Works it out now, after which it has no need of its rows. */
    public void settle() {
        Members unused = members.get();
    }

    /** About how many values there are. */
    public double distinct() {
        return members.get().distinct;
    }

    /** Null if any value may be a member. */
    public @Nullable LongRangeSet longs() {
        return members.get().longs.get();
    }

    /** The codes that a dictionary gives the members; null if that is unknown, or takes over so many tests to find. */
    public @Nullable LongRangeSet codesIn(Dictionary dictionary, long mostTests) {
        return codes.computeIfAbsent(dictionary.ref(), unused -> Optional.ofNullable(findCodes(dictionary, mostTests)))
                .orElse(null);
    }

    /** Drops the rows whose column is surely not a member. */
    public Batch keep(Batch rows, int column) {
        Vector values = rows.column(column);
        LongRangeSet longs = longs();
        int[] kept = new int[rows.size()];
        int count = 0;
        if (longs != null && values.isLongs()) {
            int members =
                    longs.membership().select(values.longs(), kept.length, Long.MIN_VALUE, Long.MAX_VALUE, false, kept);
            for (int i = 0; i < members; i++) {
                kept[count] = kept[i];
                count += values.isNull(kept[count]) ? 0 : 1;
            }
        } else if (longs != null || members.get().texts != null) {
            for (int row = 0; row < kept.length; row++) {
                kept[count] = row;
                count += !values.isNull(row)
                                && (longs == null
                                        ? textSet.get().contains(values.get(row))
                                        : contains(longs, values, row))
                        ? 1
                        : 0;
            }
        } else {
            return rows;
        }
        return count == kept.length ? rows : rows.take(kept, count);
    }

    private static boolean contains(LongRangeSet longs, Vector decimals, int row) {
        Vector one = Vector.repeat(decimals.type(), decimals.get(row), 1);
        return one.isLongs() && longs.contains(one.longs()[0]);
    }

    /** Which of some values may be members; null for all. */
    public @Nullable LongRangeSet positionsIn(Vector values) {
        LongRangeSet longs = longs();
        if (longs == null || !values.isLongs()) {
            return null;
        }
        LongRangeSet.Builder found = new LongRangeSet.Builder();
        addPositions(longs, values, Long.MIN_VALUE, Long.MAX_VALUE, 0, found);
        return found.build();
    }

    private @Nullable LongRangeSet findCodes(Dictionary dictionary, long mostTests) {
        int size = dictionary.ref().size();
        Vector texts = members.get().texts;
        if (texts != null) {
            long[] found = texts.dictionary()
                            == dictionary
                                    .decodeLazily(Vector.ofLongs(SqlType.INTEGER))
                                    .dictionary()
                    ? Arrays.copyOf(texts.longs(), texts.size())
                    : (long) TESTS_FOR_A_SEARCH * texts.size() > mostTests
                            ? null
                            : dictionary.encode(texts).longs();
            return found == null ? null : LongRangeSet.of(found).and(LongRangeSet.range(0, size - 1L));
        }
        LongRangeSet longs = longs();
        if (longs == null) {
            return null;
        }
        LongRangeSet.Builder found = new LongRangeSet.Builder();
        if ((long) TESTS_FOR_A_SEARCH * longs.ranges() < Math.min(size, mostTests)) {
            for (int range = 0; range < longs.ranges(); range++) {
                int first = dictionary.find(
                        Vector.box(longs.first(range), dictionary.ref().type()));
                int last = longs.first(range) == longs.last(range)
                        ? first
                        : dictionary.find(
                                Vector.box(longs.last(range), dictionary.ref().type()));
                found.add(first >= 0 ? first : -first - 1, last >= 0 ? last : -last - 2);
            }
            return found.build();
        }
        for (int from = 0; from < size; from += CODES_AT_ONCE) {
            Vector values = dictionary.values(from, Math.min(size, from + CODES_AT_ONCE));
            if (size > mostTests || !values.isLongs()) {
                return null;
            }
            addPositions(longs, values, values.longs()[0], values.longs()[values.size() - 1], from, found);
        }
        return found.build();
    }

    private static void addPositions(
            LongRangeSet set, Vector values, long min, long max, int offset, LongRangeSet.Builder found) {
        int[] positions = new int[values.size()];
        int count = set.membership().select(values.longs(), values.size(), min, max, false, positions);
        for (int i = 0; i < count; i++) {
            if (!values.isNull(positions[i])) {
                found.add((long) offset + positions[i], (long) offset + positions[i]);
            }
        }
    }

    private static Members unknown(long rows) {
        return new Members((double) rows, () -> null, null);
    }

    private static Members ofTexts(List<Vector> values) {
        Aggregation distinct = new Aggregation(
                List.of(GroupKey.ofValues(new Expr.Input(0, SqlType.VARCHAR))), List.of(), 0, QueryControl.unlimited());
        values.forEach(some -> distinct.add(Batch.of(some)));
        Vector texts = distinct.finish().column(0);
        return new Members(texts.size(), () -> null, texts);
    }

    private static Members ofLongs(List<Vector> values, long rows) {
        long min = Long.MAX_VALUE;
        long max = Long.MIN_VALUE;
        for (Vector some : values) {
            long[] longs = some.longs();
            for (int row = 0; row < some.size(); row++) {
                if (!some.isNull(row)) {
                    min = Math.min(min, longs[row]);
                    max = Math.max(max, longs[row]);
                }
            }
        }
        long least = min;
        LongRangeSet range = LongRangeSet.range(min, max);
        if (!range.isEmpty() && range.count() <= Math.min(MOST_BITS, (1 << 16) + 1024 * rows)) {
            long[] words = new long[(int) (range.count() / Long.SIZE) + 1];
            for (Vector some : values) {
                long[] longs = some.longs();
                for (int row = 0; row < some.size(); row++) {
                    if (!some.isNull(row)) {
                        words[(int) ((longs[row] - least) >>> 6)] |= 1L << (longs[row] - least);
                    }
                }
            }
            BitSet bits = BitSet.valueOf(words);
            return new Members(bits.cardinality(), Suppliers.memoize(() -> LongRangeSet.of(bits, least)), null);
        }
        if (rows > MOST_LISTED) {
            return new Members((double) rows, () -> range, null);
        }
        LongRangeSet listed = LongRangeSet.of(values.stream()
                .flatMapToLong(some -> IntStream.range(0, some.size())
                        .filter(row -> !some.isNull(row))
                        .mapToLong(row -> some.longs()[row]))
                .toArray());
        return new Members((double) listed.count(), () -> listed, null);
    }
}
