package io.ashlar.storage.lookup;

import com.google.common.collect.Lists;
import io.ashlar.schema.AshlarException;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.storage.StoreHandle;
import io.ashlar.storage.block.Block;
import io.ashlar.storage.dictionary.Dictionary;
import io.ashlar.storage.metadata.Cuboid;
import io.ashlar.storage.metadata.LookupSnapshot;
import io.ashlar.storage.metadata.Part;
import io.ashlar.storage.metadata.StoredColumn;
import io.ashlar.storage.vector.BinarySearch;
import io.ashlar.storage.vector.Cursor;
import io.ashlar.storage.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Joins to a lookup snapshot, for builds and queries alike. Row number {@link #rows} stands for no match. Thread-safe. */
public final class LookupReader {
    private static final int[] AS_STORED = {};
    private static final int CODES_AT_ONCE = 1 << 16;

    /** Something that is made from some columns of a snapshot. */
    private record Made(String snapshot, String what, Object from) {}

    private final StoreHandle store;
    private final LookupSnapshot lookup;
    private final List<Part> parts;
    /** In the order of the blocks' columns. */
    private final List<StoredColumn.Coded> columns = new ArrayList<>();

    private final Map<String, Integer> positions = new HashMap<>();
    private final int keyWidth;

    public LookupReader(StoreHandle store, LookupSnapshot lookup) {
        this.store = store;
        this.lookup = lookup;
        Cuboid raw = lookup.rows().raw();
        List<StoredColumn> all = lookup.rows().columns();
        for (StoredColumn column : raw == null ? all : Lists.transform(raw.columns(), all::get)) {
            if (column instanceof StoredColumn.Coded coded && coded.expr() instanceof Expr.Column named) {
                positions.put(named.name(), columns.size());
            }
            columns.add((StoredColumn.Coded) column);
        }
        this.parts = raw == null ? List.of() : raw.parts();
        this.keyWidth = raw == null ? 0 : raw.keyWidth();
    }

    public int rows() {
        return Math.toIntExact(lookup.rows().rows());
    }

    /** The row that each key finds. A key with a NULL finds none. Exact numbers match across types. */
    public Vector find(List<String> keyColumns, List<Vector> keys) {
        if (rows() == 0) {
            return Vector.ofLongs(SqlType.INTEGER, new long[keys.get(0).size()]);
        }
        SortedMap<Integer, long[]> codes = new TreeMap<>();
        for (int i = 0; i < keys.size(); i++) {
            Dictionary dictionary = dictionary(keyColumns.get(i));
            long[] own = dictionary
                    .encode(JoinKeyCoercion.as(keys.get(i), dictionary.ref().type()))
                    .longs();
            for (int row = 0, size = dictionary.ref().size(); row < own.length; row++) {
                own[row] = own[row] == size ? -1 : own[row];
            }
            codes.merge(position(keyColumns.get(i)), own, LookupReader::whereEqual);
        }
        List<Integer> key = List.copyOf(codes.keySet());
        long[][] wanted = codes.values().toArray(long[][]::new);
        return Vector.ofLongs(
                SqlType.INTEGER, key.size() == 1 ? findSingle(key, wanted[0]) : findComposite(key, wanted));
    }

    /** For each code of a foreign key's dictionary, NULL's included, the row that it finds. Cached and shared. */
    public int[] rowsByCode(String keyColumn, Dictionary foreignKey) {
        return cached("rows by foreign code", List.of(keyColumn, foreignKey.ref()), () -> {
            int[] rows = new int[foreignKey.ref().size() + 1];
            for (int from = 0, to; from < rows.length; from = to) {
                to = from + Math.min(CODES_AT_ONCE, rows.length - from);
                copy(
                        find(List.of(keyColumn), List.of(foreignKey.values(from, to)))
                                .longs(),
                        to - from,
                        rows,
                        from);
            }
            return rows;
        });
    }

    /** For each row, a column's code, and then NULL's code for no match. Cached and shared. */
    public int[] codesByRow(String column) {
        return codesByRow(position(column));
    }

    /** From row numbers to the same codes, with no array of them all. It runs on any thread. */
    public UnaryOperator<Vector> codesAt(String column) {
        int position = position(column);
        Supplier<PackedLookupColumn> read = () -> new PackedLookupColumn(store, parts, position, nullCode(position));
        PackedLookupColumn packed = parts.isEmpty()
                ? read.get()
                : store.cache()
                        .get(
                                new Made(parts.get(0).id(), "packed codes", position),
                                PackedLookupColumn.class,
                                read,
                                PackedLookupColumn::heapBytes);
        return packed::at;
    }

    public Dictionary dictionary(String column) {
        return store.dictionary(columns.get(position(column)).dictionary());
    }

    /** For a key column that must equal two foreign keys. */
    private static long[] whereEqual(long[] codes, long[] others) {
        Arrays.setAll(codes, i -> codes[i] == others[i] ? codes[i] : -1);
        return codes;
    }

    private long[] findSingle(List<Integer> key, long[] codes) {
        StoredColumn.Coded column = columns.get(key.get(0));
        int none = rows();
        // Where the rows are sorted by a key that has a code for each of them, the code is the row.
        if (!isStoredOrder(key) || column.hasNulls() || column.dictionary().size() != none) {
            int[] rowOfCode = cached("rows by code", key, () -> rowOfCode(key));
            for (int i = 0; i < codes.length; i++) {
                codes[i] = codes[i] < 0 ? -1 : rowOfCode[(int) codes[i]];
            }
        }
        for (int i = 0; i < codes.length; i++) {
            codes[i] = codes[i] < 0 ? none : codes[i];
        }
        return codes;
    }

    private int[] rowOfCode(List<Integer> key) {
        int[] codes = codesByRow(key.get(0));
        int[] rows = new int[nullCode(key.get(0))];
        Arrays.fill(rows, -1);
        for (int row = 0; row < codes.length; row++) {
            if (codes[row] < rows.length) {
                if (rows[codes[row]] >= 0) {
                    throw repeated(key, row);
                }
                rows[codes[row]] = row;
            }
        }
        return rows;
    }

    private long[] findComposite(List<Integer> key, long[][] wanted) {
        int[][] codes = key.stream().map(this::codesByRow).toArray(int[][]::new);
        int[] order = cached("order", key, () -> order(key, codes));
        int none = rows();
        long[] found = new long[wanted[0].length];
        for (int i = 0; i < found.length; i++) {
            int item = i;
            int rank = BinarySearch.find(none, at -> {
                int sign = 0;
                for (int column = 0; sign == 0 && column < codes.length; column++) {
                    sign = Long.compare(codes[column][rowAt(order, at)], wanted[column][item]);
                }
                return sign;
            });
            found[i] = rank < 0 ? none : rowAt(order, rank);
        }
        return found;
    }

    /** The rows in the order of a key, which must not repeat. */
    private int[] order(List<Integer> key, int[][] codes) {
        int[] order = AS_STORED;
        for (int column = isStoredOrder(key) ? -1 : key.size() - 1; column >= 0; column--) {
            order = sortStably(order, codes[column], nullCode(key.get(column)));
        }
        int[] nullCodes = key.stream().mapToInt(this::nullCode).toArray();
        for (int rank = 1; rank < rows(); rank++) {
            boolean same = true;
            for (int column = 0; same && column < codes.length; column++) {
                int code = codes[column][rowAt(order, rank)];
                same = code != nullCodes[column] && code == codes[column][rowAt(order, rank - 1)];
            }
            if (same) {
                throw repeated(key, rowAt(order, rank));
            }
        }
        return order;
    }

    private int[] sortStably(int[] order, int[] codes, int largestCode) {
        int[] starts = new int[largestCode + 2];
        int[] sorted = new int[rows()];
        for (int row = 0; row < sorted.length; row++) {
            starts[codes[row] + 1]++;
        }
        for (int code = 0; code <= largestCode; code++) {
            starts[code + 1] += starts[code];
        }
        for (int rank = 0; rank < sorted.length; rank++) {
            int row = rowAt(order, rank);
            sorted[starts[codes[row]]++] = row;
        }
        return sorted;
    }

    private static int rowAt(int[] order, int rank) {
        return order.length == 0 ? rank : order[rank];
    }

    /** {@code key} is ascending positions. */
    private boolean isStoredOrder(List<Integer> key) {
        return key.size() <= keyWidth && key.get(key.size() - 1) == key.size() - 1;
    }

    private int[] codesByRow(int column) {
        return cached("codes by row", column, () -> {
            int[] codes = new int[rows() + 1];
            long[] unpacked = new long[Block.MAX_ROWS];
            BitSet wanted = new BitSet();
            wanted.set(column);
            int row = 0;
            for (Part part : parts) {
                int[] all = IntStream.range(0, part.blocks()).toArray();
                try (Cursor<Block> blocks = store.store().read(part, store.index(part), all, wanted)) {
                    for (Block block = blocks.next(); block != null; block = blocks.next()) {
                        block.readLongs(column, 0, block.rows(), unpacked);
                        copy(unpacked, block.rows(), codes, row);
                        row += block.rows();
                    }
                }
            }
            codes[rows()] = nullCode(column);
            return codes;
        });
    }

    private static void copy(long[] from, int count, int[] into, int start) {
        for (int i = 0; i < count; i++) {
            into[start + i] = (int) from[i];
        }
    }

    private int[] cached(String what, Object from, Supplier<int[]> make) {
        if (parts.isEmpty()) {
            return make.get();
        }
        Made key = new Made(parts.get(0).id(), what, from);
        return store.cache().get(key, int[].class, make, made -> (long) Integer.BYTES * made.length);
    }

    private int nullCode(int column) {
        return columns.get(column).dictionary().size();
    }

    private int position(String column) {
        Integer position = positions.get(column);
        if (position == null) {
            throw new AshlarException(
                    AshlarException.Code.NOT_BUILT,
                    "The snapshot of %s has no column '%s'. Build the model again.".formatted(lookup.table(), column));
        }
        return position;
    }

    private AshlarException repeated(List<Integer> key, int row) {
        List<String> equalities = new ArrayList<>();
        for (int position : key) {
            StoredColumn.Coded column = columns.get(position);
            int code = codesByRow(position)[row];
            Object value =
                    store.dictionary(column.dictionary()).values(code, code + 1).get(0);
            equalities.add(column.expr() + " = "
                    + new Expr.Literal(value, column.expr().type()));
        }
        return new AshlarException(
                AshlarException.Code.BAD_SOURCE,
                "Lookup table %s has more than one row with %s. Remove the repeat, or join on a unique key."
                        .formatted(lookup.table(), String.join(" and ", equalities)));
    }
}
