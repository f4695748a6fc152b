package io.ashlar.planner.scan;

import io.ashlar.schema.expr.SqlType;
import io.ashlar.storage.catalog.DictionaryRef;
import io.ashlar.storage.catalog.Lookup;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Something that each row of a cuboid yields, by itself or through lookups. Fields are equal only to themselves. */
abstract sealed class Field {
    /** A column of the blocks that holds values or states. */
    static final class Plain extends Field {
        final int column;
        final SqlType type;
        final boolean hasNulls;

        Plain(int column, SqlType type, boolean hasNulls) {
            this.column = column;
            this.type = type;
            this.hasNulls = hasNulls;
        }
    }

    /** Numbers below {@code size}, of which the last stands for NULL, or for no row. */
    abstract static sealed class Coded extends Field {
        final int size;

        /** The field whose code alone decides this one's. */
        final @Nullable Coded parent;

        /** Names the content of all the dictionaries and lookups from {@link #top} to here. */
        final String path;

        Coded(int size, @Nullable Coded parent, String step) {
            this.size = size;
            this.parent = parent;
            this.path = parent == null ? step : parent.path + step;
        }

        Coded top() {
            return parent == null ? this : parent.top();
        }

        boolean followsFrom(Coded other) {
            return this == other || (parent != null && parent.followsFrom(other));
        }
    }

    /** Codes of a dictionary. */
    abstract static sealed class Valued extends Coded {
        final DictionaryRef dictionary;
        final boolean hasNulls;

        Valued(DictionaryRef dictionary, boolean hasNulls, @Nullable Coded parent, String step) {
            super(dictionary.size() + 1, parent, step);
            this.dictionary = dictionary;
            this.hasNulls = hasNulls;
        }
    }

    /** A column of the blocks that holds codes. */
    static final class Stored extends Valued {
        final int column;

        Stored(int column, DictionaryRef dictionary, boolean hasNulls) {
            super(dictionary, hasNulls, null, step(dictionary));
            this.column = column;
        }
    }

    /** The number of the lookup row that some other fields find. */
    static final class Row extends Coded {
        final Lookup lookup;
        final List<String> keyColumns;
        final List<Field> keys;

        Row(Lookup lookup, List<String> keyColumns, List<Field> keys) {
            super(
                    Math.toIntExact(lookup.rows().rows() + 1),
                    keys.size() == 1 && keys.get(0) instanceof Valued key ? key : null,
                    step(lookup.rows().id()) + step(keyColumns.get(0)));
            this.lookup = lookup;
            this.keyColumns = keyColumns;
            this.keys = keys;
        }
    }

    /** A column of a lookup row. */
    static final class Cell extends Valued {
        final Row row;
        final String name;

        Cell(Row row, String name, DictionaryRef dictionary) {
            super(dictionary, true, row, step(name) + step(dictionary));
            this.row = row;
            this.name = name;
        }
    }

    /** Adds the columns of the blocks that it is read from. */
    final void addColumns(Set<Integer> columns) {
        if (this instanceof Plain plain) {
            columns.add(plain.column);
        } else if (this instanceof Stored stored) {
            columns.add(stored.column);
        } else {
            Row row = this instanceof Cell cell ? cell.row : (Row) this;
            row.keys.forEach(key -> key.addColumns(columns));
        }
    }

    private static String step(DictionaryRef dictionary) {
        return step(dictionary.id()) + dictionary.type() + "*" + dictionary.size();
    }

    // The length keeps names that hold any character apart.
    private static String step(String name) {
        return "/" + name.length() + ":" + name;
    }
}
