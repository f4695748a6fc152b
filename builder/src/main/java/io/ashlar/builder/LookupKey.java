package io.ashlar.builder;

import io.ashlar.builder.cubing.Groups;
import io.ashlar.schema.AshlarException;
import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.star.TableName;
import io.ashlar.storage.dictionary.Dictionary;
import io.ashlar.storage.vector.Vector;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Some columns of a lookup's rows, taken as a key. The functions take a column's name. */
record LookupKey(
        TableName table,
        List<String> columns,
        Function<String, Dictionary> dictionaries,
        Function<String, int[]> codes) {
    Groups group(int rows) {
        List<Integer> radices = columns.stream()
                .map(column -> dictionaries.apply(column).ref().size() + 1)
                .toList();
        return Groups.of(
                rows,
                radices,
                position -> Arrays.stream(codes.apply(columns.get(position)))
                        .asLongStream()
                        .toArray());
    }

    /** Keys with a NULL match nothing, so they may repeat. */
    void requireUnique(int rows) {
        Groups groups = group(rows);
        if (groups.count() == rows) {
            return;
        }
        BitSet seen = new BitSet();
        for (int row = 0; row < rows; row++) {
            int group = (int) groups.ids()[row];
            if (seen.get(group) && !hasNull(row)) {
                throw new AshlarException(
                        AshlarException.Code.BAD_SOURCE,
                        "The lookup table '%s' repeats a key: more than one row has %s. A join must find at most one row, so remove the repeat or join on more columns."
                                .formatted(table, describe(row)));
            }
            seen.set(group);
        }
    }

    private boolean hasNull(int row) {
        return columns.stream()
                .anyMatch(column -> codes.apply(column)[row]
                        == dictionaries.apply(column).ref().size());
    }

    private String describe(int row) {
        return columns.stream()
                .map(column -> {
                    int code = codes.apply(column)[row];
                    Vector value = dictionaries.apply(column).values(code, code + 1);
                    return column + " = " + new Expr.Literal(value.get(0), value.type());
                })
                .collect(Collectors.joining(" and "));
    }
}
