package io.ashlar.planner.postgres;

import com.google.common.base.Splitter;
import io.ashlar.engine.pipeline.Pipeline;
import io.ashlar.engine.plan.OperatorContext;
import io.ashlar.engine.plan.Plan;
import io.ashlar.engine.plan.ReadHints;
import io.ashlar.schema.expr.SqlType;
import io.ashlar.schema.expr.Values;
import io.ashlar.schema.star.Table;
import io.ashlar.schema.star.TableName;
import io.ashlar.storage.vector.Batch;
import io.ashlar.storage.vector.Vector;
import io.ashlar.storage.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** A table of {@code pg_catalog} or {@code information_schema}, and how its rows follow from the relations. */
record PgCatalogTable(
        TableName name,
        List<Table.Field> fields,
        List<@Nullable Object> defaults,
        BiConsumer<PgRelations, Rows> filler) {

    /** Takes rows by their leading values. The other columns have their defaults. */
    static final class Rows {
        private final List<List<@Nullable Object>> added = new ArrayList<>();

        void add(@Nullable Object... values) {
            added.add(Arrays.asList(values));
        }
    }

    /** @param columns each as {@code name [type [default]]}; the type is VARCHAR and the default NULL unless given */
    static PgCatalogTable of(String schema, String name, String columns, BiConsumer<PgRelations, Rows> filler) {
        List<Table.Field> fields = new ArrayList<>();
        List<@Nullable Object> defaults = new ArrayList<>();
        for (String column : Splitter.on(',').trimResults().split(columns)) {
            List<String> words = Splitter.on(' ').limit(3).splitToList(column);
            SqlType type = words.size() > 1 ? SqlType.parse(words.get(1)) : SqlType.VARCHAR;
            fields.add(new Table.Field(words.get(0), type));
            defaults.add(words.size() > 2 ? Values.parse(words.get(2).replace("'", ""), type) : null);
        }
        return new PgCatalogTable(new TableName(schema, name), fields, defaults, filler);
    }

    Plan read(PgRelations relations) {
        Rows rows = new Rows();
        filler.accept(relations, rows);
        List<Vector> columns = new ArrayList<>();
        for (int i = 0; i < fields.size(); i++) {
            VectorBuilder column = new VectorBuilder(fields.get(i).type(), rows.added.size());
            for (List<@Nullable Object> row : rows.added) {
                Object value = i < row.size() ? row.get(i) : defaults.get(i);
                column.add(value instanceof Integer number ? (Object) number.longValue() : value);
            }
            columns.add(column.build());
        }
        return new Scan(name, new Batch(rows.added.size(), columns));
    }

    private record Scan(TableName name, Batch rows) implements Plan.Executable {
        @Override
        public List<SqlType> types() {
            return rows.columns().stream().map(Vector::type).toList();
        }

        @Override
        public String describe() {
            return "SystemScan(" + name + ")";
        }

        @Override
        public Pipeline open(OperatorContext context, ReadHints hints) {
            return Pipeline.of(rows, context.task());
        }
    }
}
