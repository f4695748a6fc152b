package io.ashlar.schema.star;

import io.ashlar.schema.expr.Expr;
import java.util.List;

/**
 * A many-to-one join to a lookup table.
 *
 * @param keys the lookup's key columns, under this join's alias
 * @param foreignKeys what each key equals: a column of the facts or of an earlier join
 * @param frozen lookup columns that are copied into the facts at build time
 */
public record Join(
        String alias, TableName table, List<Expr.Column> keys, List<Expr.Column> foreignKeys, List<Frozen> frozen) {
    /** A column of the fact table that holds what {@code from} was when the row was built. */
    public record Frozen(Expr.Column column, Expr.Column from) {}

    public Join {
        keys = List.copyOf(keys);
        foreignKeys = List.copyOf(foreignKeys);
        frozen = List.copyOf(frozen);
    }
}
