package io.ashlar.schema.star;

import io.ashlar.schema.expr.Expr;
import io.ashlar.schema.expr.SqlType;
import java.util.List;

/** A table with the columns that are stored, in the source's order. */
public record Table(TableName name, Source source, List<Field> fields) {
    public record Field(String name, SqlType type) {}

    public Table {
        fields = List.copyOf(fields);
    }

    public List<Expr.Column> columns(String alias) {
        return fields.stream()
                .map(field -> new Expr.Column(alias, field.name(), field.type()))
                .toList();
    }
}
