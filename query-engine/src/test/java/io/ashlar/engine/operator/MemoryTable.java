package io.ashlar.engine.operator;

import com.google.common.collect.Lists;
import io.ashlar.engine.pipeline.Batches;
import io.ashlar.engine.pipeline.TaskContext;
import io.ashlar.engine.plan.BufferScan;
import io.ashlar.engine.plan.InputExprs;
import io.ashlar.engine.plan.Plan;
import io.ashlar.engine.spill.PageStore;
import io.ashlar.engine.spill.RowBuffer;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.storage.control.QueryControl;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.TextDictionary;
import io.ashlar.storage.vector.Vector;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Boxed rows that a plan can read, in morsels of a few batches. */
public record MemoryTable(List<SqlType> types, List<List<Object>> rows) {
    /** The order of SQL, for values that are not NULL. Text goes by code point. */
    public static final Comparator<Object> VALUES = MemoryTable::compare;

    private static final int ROWS_IN_A_BATCH = 2000;

    /** {@code row} gives the values of the row at a position. */
    public static MemoryTable of(int size, IntFunction<Object[]> row, SqlType... types) {
        return new MemoryTable(
                List.of(types),
                IntStream.range(0, size).mapToObj(row).map(Arrays::asList).toList());
    }

    public static Object pick(Random random, Object... values) {
        return values[random.nextInt(values.length)];
    }

    /** The value, or one time in ten NULL. */
    public static Object orNull(Random random, Object value) {
        return random.nextInt(10) == 0 ? null : value;
    }

    public static Comparator<List<Object>> order(List<Plan.SortKey> keys) {
        Comparator<List<Object>> order = Comparator.comparingInt(unused -> 0);
        for (Plan.SortKey key : keys) {
            Comparator<Object> values = key.descending() ? VALUES.reversed() : VALUES;
            order = order.thenComparing(
                    row -> row.get(key.column()),
                    key.nullsFirst() ? Comparator.nullsFirst(values) : Comparator.nullsLast(values));
        }
        return order;
    }

    public Expr column(int position) {
        return new Expr.Input(position, types.get(position));
    }

    /** For each group of the first so many columns, those and then some aggregates of its rows. */
    public List<List<Object>> groups(int keys, Function<List<List<Object>>, List<Object>> aggregates) {
        return rows.stream().collect(Collectors.groupingBy(row -> row.subList(0, keys))).entrySet().stream()
                .map(group -> InputExprs.concat(group.getKey(), aggregates.apply(group.getValue())))
                .toList();
    }

    public Plan scan() {
        return scan(Integer.MAX_VALUE, column -> column);
    }

    /** With text as codes, as segments give it: each so many rows have dictionaries of their own. */
    public Plan codedScan(int rowsInASegment) {
        return scan(rowsInASegment, column -> column.type().equals(SqlType.VARCHAR) ? coded(column.toList()) : column);
    }

    private Plan scan(int rowsInASegment, UnaryOperator<Vector> form) {
        PageStore store = new PageStore(TaskContext.start(QueryControl.unlimited()));
        List<PageStore.Page> pages = new ArrayList<>();
        for (int from = 0; from < rows.size(); from += rowsInASegment) {
            List<List<Object>> segment = rows.subList(from, from + Math.min(rowsInASegment, rows.size() - from));
            Batch all = new Batch(
                    segment.size(),
                    IntStream.range(0, types.size())
                            .mapToObj(column ->
                                    Vector.of(types.get(column), Lists.transform(segment, row -> row.get(column))))
                            .map(form)
                            .toList());
            Batches.slices(0, all.size(), ROWS_IN_A_BATCH, all::slice).drain(batch -> pages.add(store.add(batch)));
        }
        return new BufferScan("Table", new RowBuffer(types, pages));
    }

    private static Vector coded(List<Object> texts) {
        List<Object> sorted = new ArrayList<>(texts.stream()
                .filter(Objects::nonNull)
                .distinct()
                .sorted(VALUES)
                .toList());
        sorted.add(null);
        Map<Object, Integer> codes = new HashMap<>();
        sorted.forEach(text -> codes.put(text, codes.size()));
        TextDictionary dictionary = new TextDictionary(sorted.size() - 1, Vector.of(SqlType.VARCHAR, sorted)::take);
        return Vector.ofCodes(dictionary, texts.stream().mapToLong(codes::get).toArray(), texts.size());
    }

    private static int compare(Object left, Object right) {
        if (left instanceof String a && right instanceof String b) {
            int at = 0;
            while (at < a.length() && at < b.length() && a.codePointAt(at) == b.codePointAt(at)) {
                at += Character.charCount(a.codePointAt(at));
            }
            return at < a.length() && at < b.length()
                    ? Integer.compare(a.codePointAt(at), b.codePointAt(at))
                    : Integer.compare(a.length(), b.length());
        }
        if (left instanceof Double a && right instanceof Double b) {
            return Double.compare(a, b);
        }
        return left instanceof Long a && right instanceof Long b
                ? Long.compare(a, b)
                : ((BigDecimal) left).compareTo((BigDecimal) right);
    }
}
